"""The state last asked for. Readers go forward, so the next is often a few entries on from it."""

from collections.abc import Callable

from ledger.store.checkpoints import INTERVAL, Checkpoints
from ledger.world import World

Start = Callable[[int], tuple[int, World]]  # the nearest saved state up to a place, and its place
Fold = Callable[[World, int, int], None]


class Bookmark:
    def __init__(self, checkpoints: Checkpoints) -> None:
        self.checkpoints = checkpoints
        self._kept: tuple[int, World] | None = None

    def state_at(self, place: int, start: Start, fold: Fold) -> World:
        kept, self._kept = self._kept, None  # a fold that fails leaves it half done
        reached, world = kept if kept and self._is_on_the_way(kept[0], place) else start(place)
        fold(world, reached + 1, place)
        self._kept = place, world
        return world.copy()

    def _is_on_the_way(self, kept: int, place: int) -> bool:
        return kept <= place and (place - kept < INTERVAL or self.checkpoints.latest(place) <= kept)
