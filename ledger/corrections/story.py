"""The campaign as corrected: each action in its place, in its latest version."""

from collections.abc import Iterator
from functools import lru_cache

from ledger.actions.corrections import Insert
from ledger.actions.imports import ImportedRoll
from ledger.corrections.slots import Insertion, Slot, slots
from ledger.entry import Entry, Outcome
from ledger.store import Store
from ledger.store.bookmark import Bookmark
from ledger.store.checkpoints import CORRECTED
from ledger.store.codec import read_outcome
from ledger.store.indexes import Revision
from ledger.store.journal import fold_line
from ledger.world import World


class Story:
    """Later entries are ignored, so a reader needs no lock to see one consistent story."""

    def __init__(self, store: Store, as_of: int) -> None:
        self.store, self.as_of = store, as_of
        self._entries = lru_cache(maxsize=8)(store.journal.entry)
        self._imports: dict[int, int | None] = {}
        self._bookmark = Bookmark(store.checkpoints.latest)

    def entry(self, number: int) -> Entry:
        """As first recorded. A correction or an audit asks for the same few again and again."""
        return self._entries(number)

    def import_undone_by(self, batch: int) -> int | None:
        if batch not in self._imports:  # it is asked again for each imported roll
            self._imports[batch] = self.undone_by(batch)
        return self._imports[batch]

    def revisions(self, entry: int) -> list[Revision]:
        return self.store.indexes.revisions(entry, entry, self.as_of).get(entry, [])

    def versions(self, entry: int) -> list[Outcome]:
        """Oldest first. Those of an `insert` are of the action that it inserted."""
        first = self.entry(entry).outcome
        revised = [read_outcome(each.lines) for each in self.revisions(entry)]
        return revised if isinstance(first.action, Insert) else [first, *revised]

    def version(self, entry: int) -> Outcome:
        if revisions := self.revisions(entry):
            return read_outcome(revisions[-1].lines)
        return self.entry(entry).outcome

    def undone_by(self, entry: int) -> int | None:
        revisions = self.revisions(entry)
        return revisions[-1].correction if revisions and revisions[-1].undone else None

    def stands(self, outcome: Outcome) -> bool:
        imported = outcome.action if isinstance(outcome.action, ImportedRoll) else None
        return not outcome.undone and not (imported and self.import_undone_by(imported.batch))

    def slots(self, first: int, last: int, inserting: Insertion | None = None) -> Iterator[Slot]:
        return slots(self.store, self.as_of, first, last, inserting)

    def is_latest(self) -> bool:
        """Whether no correction has come since."""
        return not self.store.indexes.corrected_after(self.as_of)

    def played_at(self, number: int) -> World:
        """The state as the table saw it just after an entry."""
        return self.store.checkpoints.world_at(number)

    def world_at(self, place: int) -> World:
        """The state just after a place in the story."""
        return self._bookmark.state_at(place, self._saved_before, self.fold)

    def _saved_before(self, place: int) -> tuple[int, World]:
        if self.is_latest():
            start = self.store.checkpoints.latest(place)
            world = self.store.checkpoints.load(CORRECTED, start)
            if self.is_latest():  # asked again: that checkpoint may hold one that has just come
                return start, world
        return (start := self._unreached(place)), self.played_at(start)

    def _unreached(self, place: int) -> int:
        """The last point, up to a place, that is still as it was played."""
        indexes, last = self.store.indexes, self.as_of
        while (reach := indexes.furthest_reach(place + 1, last)) and reach <= place:
            place, last = reach - 1, place
        return place

    def reached_checkpoints(self, first: int, last: int) -> Iterator[tuple[int, World]]:
        """The state at each checkpoint that can differ from the one played, from the one before."""
        checkpoints, start, world = self.store.checkpoints, 0, World()
        for number in checkpoints.reached(first, last, self.as_of):
            if (previous := checkpoints.latest(number - 1)) != start:
                start, world = previous, checkpoints.load(CORRECTED, previous)
            self.fold(world, start + 1, number)
            start = number
            yield number, world

    def fold(self, world: World, first: int, last: int) -> None:
        for slot in self.slots(first, last):
            if not slot.undone:
                fold_line(world, slot.entry, slot.lines[1])
