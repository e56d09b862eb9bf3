"""The story as a verification has seen it so far, so that a correction loads no checkpoint."""

from collections.abc import Sequence
from itertools import islice

from ledger.corrections.story import Story
from ledger.store import Store
from ledger.world import Edit, World

KEPT = 128  # entries


class RecentStory(Story):
    """`edits` are those of the last entries, which led to `present`."""

    def __init__(self, store: Store, as_of: int, present: World, edits: Sequence[Edit]) -> None:
        super().__init__(store, as_of)
        self.present, self.edits = present, edits

    def played_at(self, number: int) -> World:
        if (back := self.as_of - number) > len(self.edits):
            return super().played_at(number)
        world = self.present.copy()
        for edit in islice(reversed(self.edits), back):
            edit.revert(world)
        return world
