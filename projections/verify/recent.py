"""The last few states that a verification went through, so that a correction loads nothing."""

from ledger.corrections.story import Story
from ledger.store import Store
from ledger.world import World

EVERY = 32  # entries
KEPT = 6


class RecentStates:
    """States of the story as corrected so far, by place."""

    def __init__(self) -> None:
        self.states: dict[int, World] = {}

    def remember(self, place: int, world: World) -> None:
        self.states[place] = world.copy()
        if len(self.states) > KEPT:
            del self.states[min(self.states)]

    def forget_from(self, place: int) -> None:
        self.states = {each: world for each, world in self.states.items() if each < place}


class RecentStory(Story):
    def __init__(self, store: Store, as_of: int, recent: RecentStates) -> None:
        super().__init__(store, as_of)
        self.recent = recent

    def world_at(self, place: int) -> World:
        if start := max((each for each in self.recent.states if each <= place), default=0):
            world = self.recent.states[start].copy()
            self.fold(world, start + 1, place)
        else:
            world = super().world_at(place)
        if place - start >= EVERY:
            self.recent.remember(place, world)
        return world
