"""The story as a verification has seen it so far, so that a correction loads no checkpoint."""

from collections import deque
from itertools import islice

from ledger.corrections.story import Story
from ledger.edit import Edit
from ledger.entry import Entry
from ledger.store import Store
from ledger.world import World

KEPT = 128  # entries
Recent = deque[tuple[Entry, Edit]]


class RecentStory(Story):
    """`recent` holds the last entries, and the edits by which they led to `present`."""

    def __init__(self, store: Store, as_of: int, present: World, recent: Recent) -> None:
        super().__init__(store, as_of)
        self.present, self.recent = present, recent

    def _holds(self, number: int) -> bool:
        back = self.as_of - number
        return 0 <= back < len(self.recent) and self.recent[-1 - back][0].number == number

    def is_latest(self) -> bool:
        return False

    def entry(self, number: int) -> Entry:
        if self._holds(number):
            return self.recent[number - self.as_of - 1][0]
        return super().entry(number)

    def world_at(self, place: int) -> World:
        start, world = self._saved_before(place)  # asked once, so it keeps no bookmark
        self.fold(world, start + 1, place)
        return world

    def played_at(self, number: int) -> World:
        if not self._holds(number):
            return super().played_at(number)
        world = self.present.copy()
        for _entry, edit in islice(reversed(self.recent), self.as_of - number):
            edit.revert(world)
        return world
