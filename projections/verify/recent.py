"""The last few states that a verification went through, as extra checkpoints."""

from copy import copy

from ledger.store import Store
from ledger.store.checkpoints import PLAYED, Checkpoints
from ledger.world import World

EVERY = 32  # entries
KEPT = 4


class RecentStates(Checkpoints):
    """Most corrections reach back a few entries; making one again then loads nothing."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.database, store.journal)
        self.states: dict[int, World] = {}
        self.store = copy(store)
        self.store.checkpoints = self

    def remember(self, number: int, world: World) -> None:
        self.states[number] = world.copy()
        self.states.pop(number - EVERY * KEPT, None)

    def latest(self, last: int) -> int:
        recent = last - last % EVERY
        return recent if recent in self.states else super().latest(last)

    def load(self, line: str, entry: int) -> World:
        if line == PLAYED and entry in self.states:
            return self.states[entry].copy()
        return super().load(line, entry)
