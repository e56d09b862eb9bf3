"""What a dice expression is made of, and how each part is thrown."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ledger.errors import Refused
from ledger.i18n import _

Exact = int | Fraction  # only a division or a decimal makes a fraction
Draw = Callable[[int], int]  # sides -> face
Live = list[tuple[list[int], Any]]  # what still counts: (indexes in the throw, value)

FATE = 0  # the `sides` of a Fate die
ENDLESS = 10**12
COMPARISONS: dict[str, Callable[[Exact, Exact], Exact]] = {
    ">=": lambda left, right: int(left >= right),
    "<=": lambda left, right: int(left <= right),
    "==": lambda left, right: int(left == right),
    "!=": lambda left, right: int(left != right),
    ">": lambda left, right: int(left > right),
    "<": lambda left, right: int(left < right),
}
OPERATIONS: dict[str, Callable[[Exact, Exact], Exact]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "min": min,
    "max": max,
    **COMPARISONS,
}
FUNCTIONS: dict[str, Callable[[Exact], Exact]] = {
    "floor": floor,
    "ceil": ceil,
    "round": lambda value: floor(value + Fraction(1, 2)),  # a half goes up, as in every tool
    "abs": lambda value: max(value, -value),
}


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FATE else range(1, sides + 1)


def face_meant(written: int, sides: int) -> int:
    """A real d10 shows 0 for 10, and percentile dice show 00 for 100."""
    return sides if written == 0 and sides in (10, 100) else written


def die_name(sides: int) -> str:
    return "dF" if sides == FATE else f"d{sides}"


class Throw(Struct):
    """The faces of one roll, in rolling order: a term's dice first, then its extra ones."""

    draw: Draw
    values: Mapping[str, int]
    sides: list[int] = []
    faces: list[int] = []
    dropped: list[int] = []
    in_order: tuple[list[Exact], ...] = ()  # the values of each term that asks to be sorted

    def die(self, sides: int) -> tuple[list[int], int]:
        face = self.draw(sides)
        self.sides.append(sides)
        self.faces.append(face)
        return [len(self.faces) - 1], face

    def drop(self, live: Live) -> None:
        for indexes, _value in live:
            self.dropped += indexes


class Trigger(Struct, frozen=True):
    """The faces that call for another die."""

    on: Collection[int] = range(0)
    once: bool = False  # the new die cannot call for another
    cap: int = ENDLESS  # the most new dice, for the whole term


class RollAgain(Struct, frozen=True):
    """Rerolls and explosions. Where it has both, each applies to the other's new dice."""

    reroll: Trigger = Trigger()
    explode: Trigger = Trigger()
    compound: bool = False  # extra dice add to the die that exploded
    toll: int = 0  # taken off each extra die, when penetrating

    def apply(self, live: Live, sides: int, throw: Throw) -> Live:
        reroll, explode = self.reroll, self.explode
        rerolls, explosions = reroll.cap, explode.cap
        settled: Live = []
        # `origin` is the place in `settled` of the die whose explosion brought this one.
        queue: list[tuple[list[int], int, int | None, bool]] = [(*die, None, False) for die in live]
        for indexes, face, origin, rerolled in queue:
            if face in reroll.on and rerolls and not (reroll.once and rerolled):
                rerolls -= 1
                throw.dropped += indexes
                queue.append((*throw.die(sides), origin, True))
                continue
            if face in explode.on and explosions and (origin is None or not explode.once):
                explosions -= 1
                queue.append((*throw.die(sides), len(settled) if origin is None else origin, False))
            if origin is None:
                settled.append((indexes, face))
            elif self.compound:
                settled[origin] = (settled[origin][0] + indexes, settled[origin][1] + face)
            else:
                settled.append((indexes, face - self.toll))
        return settled


class Keep(Struct, frozen=True):
    number: int
    highest: bool
    drop: bool  # `number` counts the dice dropped, not those kept

    def apply(self, live: Live, sides: int, throw: Throw) -> Live:
        ranked = sorted(live, key=operator.itemgetter(1), reverse=self.highest)
        chosen, others = ranked[: self.number], ranked[self.number :]
        kept, dropped = (others, chosen) if self.drop else (chosen, others)
        throw.drop(dropped)
        return sorted(kept)


class Select(Struct, frozen=True):
    """Keeps or drops by value, and not by rank."""

    on: Collection[int]
    drop: bool

    def keeps(self, value: int) -> bool:
        return (value in self.on) != self.drop

    def apply(self, live: Live, sides: int, throw: Throw) -> Live:
        throw.drop([each for each in live if not self.keeps(each[1])])
        return [each for each in live if self.keeps(each[1])]


class Clamp(Struct, frozen=True):
    """A floor or a cap on each die."""

    lowest: int = -ENDLESS
    highest: int = ENDLESS

    def of(self, value: int) -> int:
        return min(max(value, self.lowest), self.highest)

    def apply(self, live: Live, sides: int, throw: Throw) -> Live:
        return [(indexes, self.of(value)) for indexes, value in live]


class Sort(Struct, frozen=True):
    """It changes no total, and the faces stay in rolling order."""

    descending: bool

    def apply(self, live: Live, sides: int, throw: Throw) -> Live:
        throw.in_order += (sorted((value for _indexes, value in live), reverse=self.descending),)
        return live


Modifier = RollAgain | Keep | Select | Clamp | Sort


class Modified(Struct, frozen=True, kw_only=True):
    """Values that go through modifiers, and are then added up or counted."""

    modifiers: tuple[Modifier, ...] = ()  # in the order that they apply
    successes: range | None = None
    failures: range = range(0)
    marked: bool = False  # by a `cs` or a `cf` that changes no total

    def score(self, value: Any) -> Any:
        if self.successes is None:
            return value
        return (value in self.successes) - (value in self.failures)

    def modify(self, live: Live, sides: int, throw: Throw) -> Live:
        for modifier in self.modifiers:
            live = modifier.apply(live, sides, throw)
        return live


class Dice(Modified, frozen=True):
    number: int
    sides: int

    def live(self, throw: Throw) -> Live:
        live = [throw.die(self.sides) for _die in range(self.number)]
        return self.modify(live, self.sides, throw)

    def total(self, throw: Throw) -> int:
        if not self.modifiers and self.successes is None:
            total = 0  # most rolls come this way, so it spares a call for each die
            for _die in range(self.number):
                face = throw.draw(self.sides)
                throw.sides.append(self.sides)
                throw.faces.append(face)
                total += face
            return total
        return sum([self.score(value) for _indexes, value in self.live(throw)])


class ComputedDice(Struct, frozen=True):
    """Dice whose number comes from a trait, or from other dice."""

    count: "Term"
    dice: Dice  # with the largest number that it can have

    def given(self, count: Exact) -> Dice:
        return replace(self.dice, number=max(0, floor(count)))

    def total(self, throw: Throw) -> int:
        return self.given(self.count.total(throw)).total(throw)


class Group(Modified, frozen=True):
    """As in `{1d8,1d6}kh1`: its modifiers choose among the members' totals."""

    members: tuple["Term", ...]

    def total(self, throw: Throw) -> Exact:
        live: Live = []
        for member in self.members:
            first, total = len(throw.faces), member.total(throw)
            live.append(([*sorted({*range(first, len(throw.faces))} - {*throw.dropped})], total))
        return sum([self.score(value) for _indexes, value in self.modify(live, 0, throw)])


class Pool(Modified, frozen=True):
    """As in `{2d6+1d8}kh1` or `{3d20+5}>21`: its modifiers choose among the members' dice."""

    members: tuple[Dice, ...]
    bonus: "Term"  # without dice: added to the total, or to each die that is counted

    def total(self, throw: Throw) -> Exact:
        live = [die for member in self.members for die in member.live(throw)]
        values = [value for _indexes, value in self.modify(live, 0, throw)]
        bonus = self.bonus.total(throw)
        if self.successes is None:
            return bonus + sum(values)
        return sum([self.score(value + bonus) for value in values])


class Number(Struct, frozen=True):
    value: Exact

    def total(self, throw: Throw) -> Exact:
        return self.value


class Variable(Struct, frozen=True):
    name: str

    def total(self, throw: Throw) -> int:
        return throw.values[self.name]


class Operation(Struct, frozen=True):
    symbol: str
    left: "Term"
    right: "Term"

    def total(self, throw: Throw) -> Exact:
        return OPERATIONS[self.symbol](self.left.total(throw), self.right.total(throw))


class Function(Struct, frozen=True):
    name: str
    argument: "Term"

    def total(self, throw: Throw) -> Exact:
        return FUNCTIONS[self.name](self.argument.total(throw))


Term = Dice | ComputedDice | Group | Pool | Number | Variable | Operation | Function


def terms_in(term: Term) -> Iterator[Term]:
    """The term and all its parts, from left to right."""
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        match part:
            case Operation(_, left, right) | ComputedDice(left, right):
                waiting += right, left
            case Function(_, argument):
                waiting.append(argument)
            case Group(members):
                waiting += reversed(members)
            case Pool(members, bonus):
                waiting += bonus, *reversed(members)


def holds(term: Term, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in terms_in(term))


def value_of(term: Term, values: Mapping[str, int]) -> Exact:
    """The total of a term that has no dice."""
    return term.total(Throw(int, values))


def divides(term: Term) -> bool:
    """Whether it has a division or a decimal."""
    return any(
        (isinstance(part, Operation) and part.symbol == "/")
        or (isinstance(part, Number) and part.value.denominator > 1)
        for part in terms_in(term)
    )


def rounding_matters(term: Term) -> bool:
    """Whether rounding each division down could give another total than rounding down once."""
    for part in terms_in(term):
        if isinstance(part, Operation):
            left, right = divides(part.left), divides(part.right)
            if {"+": left and right, "-": right}.get(part.symbol, left or right):
                return True
    return False


class Expression(Struct, frozen=True):
    text: str  # without its comment
    root: Term
    dice: int  # before any reroll or explosion; a number read from traits counts as 1
    variables: tuple[str, ...]
    divisors: tuple[str, ...]  # the variables that it divides by
    notation: str
    rounded: Callable[[Exact], int]
    counts: tuple[tuple[Term, float], ...]  # each number of dice read from traits; throws a die
    room: float  # for those throws, under the limit
    foreign: bool  # it has a modifier that the notation's own tool lacks

    def most_dice(self, values: Mapping[str, int]) -> int:
        """Before any reroll or explosion."""
        if not self.counts:
            return self.dice
        return self.dice + sum(max(0, floor(value_of(n, values))) - 1 for n, _each in self.counts)

    def check(self, values: Mapping[str, int]) -> None:
        """Refuse values that it cannot be thrown with, whatever the faces."""
        if not all(values[name] for name in self.divisors):
            raise Refused(_("The expression divides by zero."), _("Change the divisor."))
        if sum(max(0, value_of(n, values) // 1) * each for n, each in self.counts) > self.room:
            text = _("With these traits, the expression throws too many dice.")
            raise Refused(text, _("Throw fewer dice."))

    def throw(self, draw: Draw, values: Mapping[str, int]) -> tuple[int, Throw]:
        """The total, rounded once, and the faces that gave it."""
        if self.variables:
            self.check(values)
        throw = Throw(draw, values)
        return self.rounded(self.root.total(throw)), throw

    def replay(self, faces: Sequence[int], values: Mapping[str, int]) -> tuple[int, Throw] | None:
        """Throw these faces again, or give None unless it uses exactly those.

        The caller compares the throw's `sides` with the dice that showed the faces.
        """
        unused = list(reversed(faces))
        try:
            outcome = self.throw(lambda _sides: unused.pop(), values)
        except (IndexError, ZeroDivisionError):  # too few faces, or a 0 that no divisor can show
            return None
        return None if unused else outcome
