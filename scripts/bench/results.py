"""A speed target, as a ratio to a peer that is measured in the same run."""

from typing import NamedTuple

SMALL, LARGE = 1000, 100_000  # entries


class Result(NamedTuple):
    work: str
    measured: str
    ratio: float
    at_least: float = 0.0
    at_most: float = float("inf")
