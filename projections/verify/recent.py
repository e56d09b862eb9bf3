"""The story as a verification has seen it so far, so that a correction loads no checkpoint."""

from collections.abc import Mapping

from ledger.corrections.story import Story
from ledger.entry import Entry
from ledger.store import Store
from ledger.world import World

Passed = tuple[World, Entry]  # an entry, after the state that it met


class RecentStory(Story):
    def __init__(self, store: Store, as_of: int, passed: Mapping[int, Passed]) -> None:
        super().__init__(store, as_of)
        self.passed = passed

    def is_latest(self) -> bool:
        return False

    def entry(self, number: int) -> Entry:
        return self.passed[number][1] if number in self.passed else super().entry(number)

    def played_at(self, number: int) -> World:
        following = self.passed.get(number + 1)
        return following[0].copy() if following else super().played_at(number)
