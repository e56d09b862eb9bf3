"""The state last asked for. Readers go forward, so the next is often a few entries on from it."""

from collections.abc import Callable

from ledger.world import World

NEAR = 128  # entries; folding so few beats loading a checkpoint
Start = Callable[[int], tuple[int, World]]  # the nearest saved state up to a place, and its place
Fold = Callable[[World, int, int], None]


class Bookmark:
    def __init__(self, latest_checkpoint: Callable[[int], int]) -> None:
        self.latest_checkpoint = latest_checkpoint
        self._kept: tuple[int, World] | None = None

    def forget(self) -> None:
        self._kept = None

    def state_at(self, place: int, start: Start, fold: Fold) -> World:
        kept, self._kept = self._kept, None  # a fold that fails leaves it half done
        reached, world = kept if kept and self._is_on_the_way(kept[0], place) else start(place)
        fold(world, reached + 1, place)
        self._kept = place, world
        return world.copy()

    def _is_on_the_way(self, kept: int, place: int) -> bool:
        return kept <= place and (place - kept < NEAR or self.latest_checkpoint(place) <= kept)
