"""The story as a verification has seen it so far, so that a correction loads no checkpoint."""

from collections.abc import Mapping

from ledger.corrections.story import Story
from ledger.store import Store
from ledger.world import World


class RecentStory(Story):
    """`passed` holds the state just after some recent entries."""

    def __init__(self, store: Store, as_of: int, passed: Mapping[int, World]) -> None:
        super().__init__(store, as_of)
        self.passed = passed

    def is_latest(self) -> bool:
        return False

    def played_at(self, number: int) -> World:
        return self.passed[number].copy() if number in self.passed else super().played_at(number)
