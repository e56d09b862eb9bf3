"""The entries in order: as they were played, or as corrected since."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ledger.actions.imports import ImportedRoll
from ledger.corrections.story import Story
from ledger.edit import Edit
from ledger.entry import Entry, Outcome
from ledger.names import name_key
from ledger.store.codec import read_entry, read_outcome
from ledger.store.journal import PAGE, fold_line, own_events, pages
from projections.rows import Row, row_of
from projections.undo import Fate, fate_of
from projections.viewer import Viewer

# Says from an entry's stored bytes whether it might be wanted, so that the rest are only folded.
Sieve = Callable[[bytes], bool]


class Moment(NamedTuple):
    """An outcome just applied. Use it before asking for the next: the world moves on."""

    entry: Entry
    outcome: Outcome
    edit: Edit
    fate: Fate

    def row(self, viewer: Viewer) -> Row:
        row = row_of(viewer, self.entry, self.outcome, self.edit)
        row.fate = self.fate._replace(revised_by=None) if viewer.players else self.fate
        return row


def as_played(story: Story, first: int, last: int, sieve: Sieve | None = None) -> Iterator[Moment]:
    store, world = story.store, story.played_at(first - 1)
    for start, end in pages(first, last):
        revisions = store.indexes.revisions(start, end, story.as_of)
        for number, _kind, stored in store.journal.rows(start, end):
            if sieve and not sieve(stored):
                fold_line(world, number, own_events(stored))
                continue
            entry = read_entry(number, stored)
            fate = fate_of(story, entry.outcome, revisions.get(number, []))
            if (fate.amended_by or fate.undone_by) and story.version(number).action.secret:
                entry.outcome.action = entry.outcome.action.model_copy(update={"secret": True})
            yield Moment(entry, entry.outcome, Edit(world, entry.outcome.events), fate)


def as_corrected(
    story: Story, first: int, last: int, sieve: Sieve | None = None
) -> Iterator[Moment]:
    """Only what stands, each insertion in its place, and no correction."""
    world, journal = story.world_at(first - 1), story.store.journal
    for slot in story.slots(first, last):
        if slot.undone:
            continue
        if sieve and not any(map(sieve, slot.lines)):
            fold_line(world, slot.entry, slot.lines[1])
            continue
        entry = read_entry(slot.entry, slot.stored) if slot.stored else journal.entry(slot.entry)
        outcome = (
            entry.outcome
            if entry.stored.endswith(b"\n".join(slot.lines))
            else read_outcome(slot.lines)
        )
        if slot.place != slot.entry:
            entry.session = journal.header(slot.place).session
        if story.stands(outcome):
            edit = Edit(world, outcome.events)
            yield Moment(entry, outcome, edit, Fate(amended_by=outcome.amendment))


def mentioning(who: int) -> Sieve:
    digits = b"%d" % who
    return lambda stored: digits in stored


@dataclass(frozen=True)
class Filter:
    who: int | str | None = None  # an identity, or the speaker of imported rolls
    kind: str = ""
    text: str = ""

    def sieve(self) -> Sieve | None:
        if isinstance(self.who, int):
            return mentioning(self.who)
        return (lambda stored: self.kind.encode() in stored) if self.kind else None

    def row(self, viewer: Viewer, moment: Moment) -> Row | None:
        action = moment.outcome.action
        if self.kind and self.kind not in kind_words(action.verb()):
            return None
        if isinstance(self.who, int) and self.who not in _involved(moment):
            return None
        speaker = action.speaker if isinstance(action, ImportedRoll) else ""
        if isinstance(self.who, str) and name_key(speaker) != name_key(self.who):
            return None
        row = moment.row(viewer)
        found = not self.text or name_key(self.text) in name_key(f"{row.text} {row.note}")
        return row if found else None


def kind_words(verb: str) -> tuple[str, ...]:
    """`session` finds `session-end`, and `roll` finds `imported-roll`."""
    return verb, *verb.split("-")


def _involved(moment: Moment) -> set[int]:
    subject = [read_outcome(lines) for lines in moment.entry.revisions[:1]]
    return {who for outcome in (moment.outcome, *subject) for who in outcome.involved()}


def log(
    viewer: Viewer, story: Story, span: range, wanted: Filter, most: int | None = None
) -> Iterator[Row]:
    """The entries as played; with `most`, the last so many, found by reading from the end."""

    def rows(first: int, last: int) -> Iterator[Row]:
        moments = as_played(story, first, last, wanted.sieve())
        return filter(None, (wanted.row(viewer, moment) for moment in moments))

    first = span.start
    if most is not None:
        first, missing, size = span.stop, most, max(1, min(most, PAGE))
        while missing > 0 and first > span.start:
            start = max(span.start, first - size)
            numbers = [row.entry for row in rows(start, first - 1)][-missing:]
            missing, size = missing - len(numbers), size * 2
            first = numbers[0] if numbers and not missing else start
    return rows(first, span.stop - 1)
