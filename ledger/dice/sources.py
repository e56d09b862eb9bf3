"""The dice of one decision: faces typed in, else those already thrown, else new ones."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from ledger.dice.expression import Expression, die_name, face_meant, faces_of
from ledger.dice.roll import Face, Origin, Roll, Source
from ledger.errors import Refused, quoted
from ledger.i18n import _, ngettext

MAX_ENTRY_DICE = 20_000


class FreshDice(Protocol):
    """Where new faces come from. `counter` is that of the next."""

    source: Source
    stream: str
    counter: int

    def draw(self, sides: int) -> int: ...


class MissingFace(Refused):
    pass


class FaceSource:
    def __init__(
        self,
        kept: Sequence[Roll] = (),
        given: Iterable[int] = (),
        fresh: FreshDice | None = None,
        correction: int | None = None,
        covert: FreshDice | None = None,
    ) -> None:
        """`covert` takes the place of `fresh` for a secret roll in an open entry."""
        self.kept, self.given, self.correction = kept, list(given), correction
        self.fresh, self.covert = fresh, covert or fresh
        self.unused = [(roll.role, face) for roll in kept for face in roll.faces()]
        self.reserved: set[str] = set()  # the roles still to come, whose faces no other may take
        self.rolls: list[Roll] = []
        self.spare: list[tuple[str, Face]] = []
        self.dice = 0

    def roll(
        self, role: str, expression: Expression, values: Mapping[str, int], secret: bool = False
    ) -> Roll:
        self.dice += expression.most_dice(values)
        if self.dice > MAX_ENTRY_DICE:
            text = _("One entry throws at most {limit} dice.")
            raise Refused(text, _("Split it."), limit=MAX_ENTRY_DICE)
        faces: list[Face] = []
        typed = bool(self.given)

        def draw(sides: int) -> int:
            if typed:
                faces.append(self._typed(sides))
            else:
                faces.append(self._kept(role, sides) or self._fresh(sides, expression, secret))
            return faces[-1].value

        total, throw = expression.throw(draw, values)
        self.reserved.discard(role)
        if faces:
            roll = Roll.of(role, self._recognised(role, faces) if typed else faces)
        else:
            roll = Roll(role, "physical", [], [])
        roll.expression, roll.total, roll.dropped = expression.text, total, throw.dropped
        roll.secret, roll.notation = secret, expression.notation
        self.rolls.append(roll)
        return roll

    def only_compared_with(self, totals: Sequence[int]) -> None:
        """Say that the next roll matters only by which of these it reaches. It shortens odds."""

    def as_logged(self) -> Roll:
        """The roll that another tool made, which is not counted again."""
        self.rolls, self.unused = list(self.kept[:1]), []
        return self.rolls[0]

    def skip(self, role: str, expression: Expression, reserve: int = 0) -> None:
        """Keep the faces typed in for a roll that is not made, but for the last `reserve`."""
        faces: list[Face] = []

        def draw(sides: int) -> int:
            faces.append(self._typed(sides))
            return faces[-1].value

        self.reserved.discard(role)
        if len(self.given) > reserve:
            with suppress(MissingFace):
                expression.throw(draw, dict.fromkeys(expression.variables, 1))
            self.spare += [(role, face) for face in self._recognised(role, faces)]

    def finish(self) -> list[Roll]:
        """The rolls made, then every other face as a spare: none is ever lost."""
        if extra := len(self.given):
            text = ngettext(
                "--dice has {n} face too many.", "--dice has {n} faces too many.", extra
            )
            hint = _("Give one face for each die, in rolling order.")
            if self.kept:
                hint = _(
                    "Give only the faces that it now needs: a hit that is no longer critical has "
                    "fewer dice. The entry keeps its other faces."
                )
            raise Refused(text, hint, n=extra)
        left: dict[str, list[Face]] = {}
        for role, face in self.spare + self.unused:
            left.setdefault(role, []).append(face)
        return self.rolls + [Roll.of(role, faces, spare=True) for role, faces in left.items()]

    def _kept(self, role: str, sides: int) -> Face | None:
        """An unused face of this size: of the same role first, then in rolling order."""
        other = None
        for index, (owner, face) in enumerate(self.unused):
            if face.sides == sides and owner == role:
                return self.unused.pop(index)[1]
            if face.sides == sides and other is None and owner not in self.reserved:
                other = index
        return None if other is None else self.unused.pop(other)[1]

    def _fresh(self, sides: int, expression: Expression, secret: bool) -> Face:
        if not (dice := self.covert if secret else self.fresh):
            raise MissingFace(
                _("It needs a face that nobody rolled, for {expression}."),
                _("Give one face for each die, in rolling order."),
                expression=expression.text,
            )
        origin = Origin(dice.source, dice.stream, dice.counter, self.correction)
        return Face(sides, dice.draw(sides), origin)

    def _typed(self, sides: int) -> Face:
        if not self.given:
            raise MissingFace(
                _("--dice lacks a face for a {die}."),
                _("Give one face for each die, in rolling order."),
                die=die_name(sides),
            )
        value, possible = face_meant(self.given.pop(0), sides), faces_of(sides)
        if value not in possible:
            raise Refused(
                _("A {die} cannot show {face}."),
                _("Its faces go from {low} to {high}. Give them in rolling order."),
                die=die_name(sides),
                face=quoted(value),
                low=possible[0],
                high=possible[-1],
            )
        return Face(sides, value, Origin("physical", correction=self.correction))

    def _recognised(self, role: str, typed: list[Face]) -> list[Face]:
        """Typing a recorded face again changes nothing: it keeps its origin."""
        faces = []
        for new in typed:
            old = self._kept(role, new.sides)
            faces.append(old if old and old.value == new.value else new)
            if old and old.value != new.value:
                self.spare.append((role, old))
        return faces
