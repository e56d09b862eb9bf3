"""Luck and fairness: every face thrown, counted once, with Pearson's χ² test of each die."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import erfc, exp, lgamma, log, sqrt
from typing import Any, TypeVar

from ledger.corrections.history import History
from ledger.dice.expression import faces_of
from ledger.model.world import ChangeSet
from ledger.names import name_key
from ledger.rebuild import Progress
from projections.viewer import Viewer, name_in

SIGNIFICANT = 0.01
FEWEST_PER_FACE = 5  # the usual floor under which χ² is not to be trusted
FEWEST_FOR_LUCK = 20
MOST_FACES_LISTED = 100


def chi_square_p_value(chi_square: float, freedom: int) -> float:
    """The upper tail, by its closed form for a whole number of degrees of freedom."""
    if chi_square <= 0:
        return 1.0
    half, odd = chi_square / 2, freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    series = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, series + odd * erfc(sqrt(half)))


def normal_p_value(deviations: float) -> float:
    return erfc(abs(deviations) / sqrt(2))


def _mean(sides: int) -> float:
    faces = faces_of(sides)
    return (faces[0] + faces[-1]) / 2


@dataclass
class DieTally:
    sides: int
    counts: Counter[int] = field(default_factory=Counter)
    undone: int = 0  # counted in `counts` too

    @property
    def rolls(self) -> int:
        return self.counts.total()

    @property
    def enough(self) -> bool:
        return self.sides != 1 and self.rolls >= FEWEST_PER_FACE * len(faces_of(self.sides))

    @property
    def chi_square(self) -> float:
        squares, rolls = sum(count * count for count in self.counts.values()), self.rolls
        return (squares * len(faces_of(self.sides)) - rolls * rolls) / rolls

    @property
    def p_value(self) -> float:
        return chi_square_p_value(self.chi_square, len(faces_of(self.sides)) - 1)

    def verdict(self, tests: int) -> str:
        """`tests` is how many dice are tested at once."""
        if not self.enough:
            return "too-few"
        return "uneven" if self.p_value * tests < SIGNIFICANT else "fair"

    def as_json(self, tests: int) -> dict[str, Any]:
        faces = faces_of(self.sides)
        listed = len(faces) <= MOST_FACES_LISTED
        return {
            "sides": self.sides,
            "rolls": self.rolls,
            "undone": self.undone,
            "counts": {
                str(face): self.counts[face] for face in (faces if listed else sorted(self.counts))
            },
            "mean": sum(face * count for face, count in self.counts.items()) / self.rolls,
            "expected": _mean(self.sides),
            "chi_square": self.chi_square,
            "p_value": self.p_value if listed or self.enough else None,
            "verdict": self.verdict(tests),
        }


class Tally:
    """The faces of one roller, one session, or everyone. Add them all before asking anything."""

    def __init__(self) -> None:
        self.rolls = 0
        self._faces: dict[tuple[int, bool, bool], list[int]] = defaultdict(list)

    def add(self, sides: int, faces: list[int], under: bool, undone: bool = False) -> None:
        """Low is lucky for a roll `under` its target."""
        self.rolls += len(faces)
        self._faces[sides, under, undone] += faces

    def include(self, other: "Tally") -> None:
        for (sides, under, undone), faces in other._faces.items():
            self.add(sides, faces, under, undone)

    @cached_property
    def dice(self) -> list[DieTally]:
        dice = {sides: DieTally(sides) for sides, _under, _undone in sorted(self._faces)}
        for (sides, _under, undone), faces in self._faces.items():
            dice[sides].counts.update(faces)
            dice[sides].undone += len(faces) * undone
        return [*dice.values()]

    def fortune(self) -> tuple[float, int]:
        """In standard deviations, and the number of faces that it rests on."""
        distance, count = 0.0, 0
        for (sides, under, _undone), faces in self._faces.items():
            if (size := len(faces_of(sides))) > 1:
                above = (sum(faces) - len(faces) * _mean(sides)) / sqrt((size * size - 1) / 12)
                distance += -above if under else above
                count += len(faces)
        return distance / sqrt(count or 1), count

    @cached_property
    def luck(self) -> float | None:
        """None with too few rolls to tell."""
        if self.rolls < FEWEST_FOR_LUCK:
            return None
        luck, count = self.fortune()
        return luck if count >= FEWEST_FOR_LUCK else None

    def dice_as_json(self, groups: int = 1) -> list[dict[str, Any]]:
        """`groups` is how many tallies are tested at once."""
        tests = self._tests(groups)
        return [die.as_json(tests) for die in self.dice]

    def has_uneven_die(self, groups: int) -> bool:
        tests = self._tests(groups)
        return any(die.verdict(tests) == "uneven" for die in self.dice)

    def is_unusual(self, groups: int) -> bool:
        return self.luck is not None and normal_p_value(self.luck) * groups < SIGNIFICANT

    def _tests(self, groups: int) -> int:
        return groups * sum(die.enough for die in self.dice)


Key = TypeVar("Key")


class Groups(dict[Key, Tally]):
    """The tallies of all the rollers, or of all the sessions.

    Of many, one is bound to look odd; so each is held to a stricter bar (Bonferroni).
    """

    def __missing__(self, key: Key) -> Tally:
        return self.setdefault(key, Tally())

    def by_luck(self) -> list[Key]:
        """Those with enough rolls to tell, luckiest first."""
        told = {key: tally.luck for key, tally in self.items() if tally.luck is not None}
        return sorted(told, key=lambda key: -told[key])

    def by_rolls(self) -> list[Key]:
        return sorted(self, key=lambda key: -self[key].rolls)

    def standing_out(self) -> list[Key]:
        """Those with unusual luck or an uneven die."""
        tested = len(keys := self.by_luck())
        return [
            key for key in keys if self[key].is_unusual(tested) or self[key].has_uneven_die(tested)
        ]

    def as_json(self, label: str, keys: Iterable[Key] | None = None) -> Iterator[dict[str, Any]]:
        """One at a time, since a long campaign has tens of thousands."""
        tested = len(self.by_luck())
        for key in self if keys is None else keys:
            tally = self[key]
            yield {
                label: key,
                "rolls": tally.rolls,
                "luck": tally.luck,
                "unusual": tally.is_unusual(tested),
                "dice": tally.dice_as_json(tested),
            }


@dataclass
class Stats:
    everyone: Tally = field(default_factory=Tally)
    rollers: Groups[str] = field(default_factory=Groups)
    sessions: Groups[int] = field(default_factory=Groups)
    sources: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def overall(self) -> dict[str, Any]:
        ranked = [*filter(None, self.rollers.by_luck())]
        return {
            "dice": self.everyone.dice_as_json(),
            "sources": self.sources,
            "luckiest": ranked[0] if len(ranked) > 1 else None,
            "unluckiest": ranked[-1] if len(ranked) > 1 else None,
        }


def stats(
    viewer: Viewer,
    history: History,
    span: range,
    who: int | str | None,
    progress: Progress | None = None,
) -> Stats:
    timeline, result = viewer.timeline(history), Stats()
    wanted = name_key(viewer.campaign[who].name if isinstance(who, int) else who or "")
    rollers = Groups[int | str]()
    for part, counts in timeline.throws(span):
        for (roller, session, sides, under, undone, source, _batch), faces in counts:
            if who in (None, roller) or (isinstance(roller, str) and name_key(roller) == wanted):
                result.sources[source] += len(faces)
                rollers[roller].add(sides, faces, under, undone)
                result.sessions[session].add(sides, faces, under, undone)
        if progress:
            progress(part.stop - span.start, len(span))
    identities = [roller for roller in rollers if isinstance(roller, int)]
    cast = ChangeSet(timeline.played_at(history.as_of, identities))
    spellings: dict[str, str] = {}
    for roller, tally in rollers.items():
        name = roller if isinstance(roller, str) else name_in(cast, roller)
        name = spellings.setdefault(name_key(name), name)
        if (namesake := result.rollers.setdefault(name, tally)) is not tally:
            namesake.include(tally)
    for tally in result.sessions.values():
        result.everyone.include(tally)
    return result
