"""Luck and fairness: every face thrown, by die, by roller and by session."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from ledger.actions.corrections import Correction
from ledger.actions.imports import ImportedRoll
from ledger.corrections.story import Story
from ledger.dice.roll import Roll
from ledger.dice.terms import faces_of
from ledger.entry import Entry, Outcome
from ledger.importing import Progress
from ledger.names import name_key
from ledger.store.codec import read_entry, read_outcome
from ledger.store.journal import PAGE
from projections.chi_square import SIGNIFICANT, DieTally, normal_p_value
from projections.viewer import Viewer

FEWEST_FOR_LUCK = 20


@dataclass
class Tally:
    """The faces of one roller, one session, or everyone."""

    dice: dict[int, DieTally] = field(default_factory=dict)
    faces: int = 0
    fortune: float = 0.0  # the sum of each face's distance from the mean, in deviations

    def add(self, sides: int, face: int, under: bool, undone: bool, count: int) -> None:
        die = self.dice.setdefault(sides, DieTally(sides))
        die.counts[face] += count
        die.undone += count * undone
        if (size := len(faces_of(sides))) > 1:
            distance = (face - die.expected) / sqrt((size * size - 1) / 12)
            self.faces += count
            self.fortune += count * (
                -distance if under else distance
            )  # low is lucky, rolling under

    @property
    def luck(self) -> float | None:
        """In standard deviations; None with too few rolls to tell."""
        return self.fortune / sqrt(self.faces) if self.faces >= FEWEST_FOR_LUCK else None


@dataclass
class Stats:
    everyone: Tally = field(default_factory=Tally)
    rollers: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    sessions: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    sources: Counter[str] = field(default_factory=Counter)

    def by_luck(self) -> list[str]:
        """The rollers with enough rolls to tell, luckiest first."""
        told = {name: tally.luck for name, tally in self.rollers.items() if tally.luck is not None}
        return sorted(filter(None, told), key=lambda name: -told[name])

    def as_json(self) -> dict[str, Any]:
        ranked = self.by_luck()
        return {
            "dice": dice_as_json(self.everyone),
            "sources": self.sources,
            "rollers": groups_as_json("name", self.rollers),
            "sessions": groups_as_json("session", self.sessions),
            "luckiest": ranked[0] if len(ranked) > 1 else None,
            "unluckiest": ranked[-1] if len(ranked) > 1 else None,
        }


def dice_as_json(tally: Tally, groups: int = 1) -> list[dict[str, Any]]:
    tests = groups * sum(die.enough for die in tally.dice.values())
    return [die.as_json(tests) for _sides, die in sorted(tally.dice.items())]


def groups_as_json(label: str, groups: dict[Any, Tally]) -> list[dict[str, Any]]:
    """Of many groups, one is bound to look odd; so each is held to a stricter bar (Bonferroni)."""
    tested = sum(tally.luck is not None for tally in groups.values())
    return [
        {
            label: key,
            "rolls": sum(die.rolls for die in tally.dice.values()),
            "luck": tally.luck,
            "unusual": tally.luck is not None and normal_p_value(tally.luck) * tested < SIGNIFICANT,
            "dice": dice_as_json(tally, tested),
        }
        for key, tally in groups.items()
    ]


def stats(
    viewer: Viewer,
    story: Story,
    span: range,
    who: int | str | None,
    progress: Progress | None = None,
) -> Stats:
    world, result = viewer.campaign.world, Stats()
    seen: Counter[tuple[int | str, int, int, int, bool, bool]] = Counter()

    def add_up() -> None:
        for (roller, session, sides, face, under, undone), count in seen.items():
            name = roller if isinstance(roller, str) else viewer.name(world.get(roller))
            for tally in (result.everyone, result.rollers[name], result.sessions[session]):
                tally.add(sides, face, under, undone, count)
        seen.clear()

    for entry, roll, undone in _thrown(story, span):
        action = entry.outcome.action
        roller = action.speaker if isinstance(action, ImportedRoll) else roll.by or ""
        if (viewer.players and (action.secret or roll.spare)) or not _is_roller(
            roller, who, viewer
        ):
            continue
        result.sources["amended" if roll.correction and not roll.stream else roll.source] += len(
            roll.dice
        )
        for sides, face in zip(roll.sides, roll.dice, strict=False):
            seen[roller, entry.session, sides, face, roll.under, undone] += 1
        if len(seen) > 50_000:
            add_up()
        if progress:
            progress(entry.number - span.start, len(span))
    add_up()
    return result


def _is_roller(roller: int | str, who: int | str | None, viewer: Viewer) -> bool:
    if who is None or isinstance(roller, int):
        return who in (None, roller)
    name = who if isinstance(who, str) else viewer.campaign.scribe.world[who].name
    return name_key(roller) == name_key(name)


def _thrown(story: Story, span: range) -> Iterator[tuple[Entry, Roll, bool]]:
    """Each roll once, from the entry that brought its faces, and whether it was taken back."""
    for start in range(span.start, span.stop, PAGE):
        end = min(start + PAGE, span.stop) - 1
        revised = story.store.indexes.revisions(start, end, story.as_of)
        for number, _kind, stored in story.store.journal.rows(start, end):
            if b'"rolls":' not in stored:
                continue
            entry = read_entry(number, stored)
            latest, rolls = entry.outcome, entry.outcome.rolls
            if isinstance(latest.action, Correction):
                rolls = [roll for roll in rolls if roll.correction == number]
                latest = story.version(read_outcome(entry.revisions[0]).entry)
            elif not story.stands(latest):
                continue  # an import that was taken back never happened at this table
            elif number in revised:
                latest = read_outcome(revised[number][-1].lines)
            yield from ((entry, roll, not _counts_in(latest, roll)) for roll in rolls)


def _counts_in(latest: Outcome, roll: Roll) -> bool:
    return not latest.undone and any(
        (each.role, each.dice) == (roll.role, roll.dice) for each in latest.rolls
    )
