"""Recording the rolls that another tool logged, each of them once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, cast

from ledger.actions.imports import Import, ImportedRoll
from ledger.app.writer import Recorded, Writer
from ledger.corrections.history import History
from ledger.dice.roll import Roll
from ledger.dice.sources import FaceSource
from ledger.errors import Refused
from ledger.i18n import _
from ledger.rebuild import Progress
from ledger.rules.entry import Entry, Outcome
from ledger.store.indexes import IMPORT

BEYOND_CHANCE = 20  # two sheets that start with as many rolls in common are one sheet
_STREAK = 6  # rolls in a row; where half of these come again, a session does
_TWIN = "~"  # ends a stored key, once for each roll of another sheet that has the same


class SheetChanged(Refused):
    def __init__(self, batch: int) -> None:
        text = _(
            "Rows have changed since #{entry} imported this sheet, so the rolls below them would "
            "count twice."
        )
        hint = _(
            "If this is another log, rename its file. If not, take that import back, and then "
            "import again: campaign undo {entry}"
        )
        super().__init__(text, hint, entry=batch)


class Position(NamedTuple):
    """Where something is in a log. What does not apply is left empty."""

    line: int = 0
    sheet: str = ""
    message: str = ""


class Series(NamedTuple):
    """The column of a sheet that some rolls come from. A chat has none."""

    sheet: str = ""
    column: str = ""
    other_sheets: frozenset[str] = frozenset()
    other_columns: frozenset[str] = frozenset()


@dataclass(slots=True)
class LoggedRoll:
    key: str  # the same for this roll in any copy of the log, so that it is imported once
    expression: str  # as logged; it need not be notation that we can read
    sides: list[int]
    dice: list[int]
    total: int | None = None
    dropped: list[int] = field(default_factory=list)  # indexes in `dice`
    mismatch: bool = False  # the total does not follow from the faces
    decimal_total: str = ""  # in place of `total`, when that is not a whole number
    speaker: str = ""
    time: str = ""  # ISO 8601, with an offset only if the log gives one
    session: str = ""  # rolls that follow each other with the same value share a session
    label: str = ""
    secret: bool = False
    by_order: bool = False  # its key rests on the rolls above it, so another sheet may have it
    position: Position = field(default=Position(), compare=False)
    series: Series = field(default=Series(), compare=False)

    def same_dice(self) -> "LoggedRoll":
        """Another roll that fell alike. `copy` would take several times as long."""
        result = self.total, self.dropped, self.mismatch, self.decimal_total
        return LoggedRoll("", self.expression, self.sides, self.dice, *result)


class Imported(NamedTuple):
    entries: list[int | None]  # of each roll; None for a new one that is only previewed
    new: int
    closing: Recorded | None = None
    namesake: int | None = None  # an import of a sheet of this name, whose rows may have moved


class _Run(NamedTuple):
    """The rolls that one import took from one session of one series."""

    batch: int
    source: str
    sheet: str
    column: str
    entries: dict[str, int]  # by key


def _rolls_of(history: History, closing: Outcome) -> Iterator[tuple[Entry, ImportedRoll]]:
    first = closing.entry - cast(Import, closing.action).count
    for entry in history.store.journal.entries(first, closing.entry - 1):
        yield entry, cast(ImportedRoll, entry.outcome.action)


def _standing(history: History) -> tuple[list[_Run], set[str]]:
    """The rolls of the imports that are not undone, and their keys as they are stored."""
    runs: list[_Run] = []
    keys: set[str] = set()
    number = 0
    while number := history.store.indexes.tagged_after(IMPORT, number + 1) or 0:
        if (closing := history.version(number)).undone:
            continue
        found: dict[tuple[int, str, str], dict[str, int]] = defaultdict(dict)
        for entry, roll in _rolls_of(history, closing):
            found[entry.session, roll.sheet, roll.column][roll.key.rstrip(_TWIN)] = entry.number
            keys.add(roll.key)
        source = cast(Import, closing.action).source
        runs += [
            _Run(number, source, sheet, column, each) for (_n, sheet, column), each in found.items()
        ]
    return runs, keys


def refuse_twice(history: History, closing: Outcome) -> None:
    _runs, keys = _standing(history)
    if any(roll.key in keys for _entry, roll in _rolls_of(history, closing)):
        text = _("Some of the rolls of #{number} have been imported again since.")
        raise Refused(text, _("Import its file again to add the others."), number=closing.entry)


def _recognise(runs: list[_Run], rolls: Sequence[LoggedRoll], source: str) -> list[int | None]:
    """The entry that already holds each roll, if there is one."""
    grouped: dict[Series, dict[str, LoggedRoll]] = defaultdict(dict)
    for roll in rolls:
        grouped[roll.series][roll.key] = roll
    found: dict[Series, dict[str, int]] = {}
    taken: set[int] = set()
    for series, own in grouped.items():
        # A tab or a header that is gone from the file may only have been renamed.
        overlaps = [
            (run, run.entries.keys() & own.keys())
            for run in runs
            if run.sheet not in series.other_sheets and run.column not in series.other_columns
        ]
        overlaps.sort(key=lambda overlap: len(overlap[1]))  # the closest has the last word
        shared = {
            key: run.entries[key]
            for run, keys in overlaps
            for key in keys
            if run.entries[key] not in taken
        }
        is_same_log = (
            len(shared) >= min(len(own), BEYOND_CHANCE)
            or not all(own[key].by_order for key in shared)
            or any(_continues(run, len(keys), source) for run, keys in overlaps)
        )
        found[series] = shared if is_same_log else {}
        taken.update(found[series].values())
    return [found[roll.series].get(roll.key) for roll in rolls]


def _continues(run: _Run, shared: int, source: str) -> bool:
    """Whether a file holds the whole run, or has its name and at least half of it."""
    return shared * (2 if source == run.source else 1) >= len(run.entries)


def _namesake(
    history: History,
    runs: list[_Run],
    rolls: Sequence[LoggedRoll],
    entries: list[int | None],
    source: str,
) -> int | None:
    """Rows that are known by their order look new once a row above them has changed.

    Where the new ones surely repeat those of an earlier import, the file is refused.
    """
    new, found, batches = defaultdict(list), {*entries}, []
    for roll, entry in zip(rolls, entries, strict=True):
        if roll.by_order and not entry:
            new[roll.series[:2]].append((roll.speaker, *roll.dice))
    streaks = cache(lambda series: _streaks(new[series]))
    for run in runs:
        series, lost = (run.sheet, run.column), sorted({*run.entries.values()} - found)
        if lost and run.source == source and series in new:
            batches.append(run.batch)
            outcomes = (history.entry(each).outcome for each in lost)
            old = _streaks(
                [(vars(each.action)["speaker"], *each.rolls[0].dice) for each in outcomes]
            )
            if old and 2 * len(old & streaks(series)) >= len(old):
                raise SheetChanged(run.batch)
    return max(batches, default=None)


def _streaks(throws: Sequence[object]) -> set[tuple[object, ...]]:
    """Each few rolls in a row."""
    return {tuple(throws[start : start + _STREAK]) for start in range(len(throws) - _STREAK + 1)}


def preview_rolls(history: History | None, rolls: Sequence[LoggedRoll], source: str) -> Imported:
    """What an import would find, in a campaign or before there is one."""
    runs = _standing(history)[0] if history else []
    entries = _recognise(runs, rolls, source)
    namesake = _namesake(history, runs, rolls, entries, source) if history else None
    return Imported(entries, entries.count(None), None, namesake)


def import_rolls(
    writer: Writer, rolls: Sequence[LoggedRoll], source: str, progress: Progress | None = None
) -> Imported:
    """Record the rolls that are new, if any, then the entry that closes them."""
    with writer.writing():
        runs, keys = _standing(history := History(writer.store, writer.last))
        entries = _recognise(runs, rolls, source)
        if not (new := [index for index, entry in enumerate(entries) if entry is None]):
            return Imported(entries, 0)
        namesake = _namesake(history, runs, rolls, entries, source)
        closing, tip = Import(source=source, count=len(new)), writer.tip
        batch, label = writer.last + len(new) + 1, rolls[new[0]].session
        session = tip.session + 1 if tip and tip.number > 1 else 1
        for done, index in enumerate(new, 1):
            logged = rolls[index]
            session, label = session + (logged.session != label), logged.session
            key = logged.key
            while key in keys:
                key += _TWIN
            keys.add(key)
            action, roll = _imported(logged, key, batch)
            entries[index] = writer.record(action, FaceSource([roll]), session).entry.number
            if progress:
                progress(done, len(new))
        return Imported(entries, len(new), writer.record(closing, FaceSource(), session), namesake)


def _imported(logged: LoggedRoll, key: str, batch: int) -> tuple[ImportedRoll, Roll]:
    action = ImportedRoll(
        key=key,
        batch=batch,
        expression=logged.expression,
        speaker=logged.speaker,
        time=logged.time,
        mismatch=logged.mismatch,
        decimal_total=logged.decimal_total,
        sheet=logged.series.sheet,
        column=logged.series.column,
        note=logged.label,
        secret=logged.secret,
    )
    roll = Roll("roll", "imported", logged.sides, logged.dice, logged.expression, logged.total)
    roll.dropped = logged.dropped
    return action, roll
