"""Pearson's χ² test of one die."""

from collections import Counter
from dataclasses import dataclass, field
from math import erfc, exp, lgamma, log, sqrt
from typing import Any

from ledger.dice.terms import faces_of

SIGNIFICANT = 0.01
FEWEST_PER_FACE = 5  # the usual floor under which χ² is not to be trusted
MOST_FACES_LISTED = 100


def chi_square_p_value(chi_square: float, freedom: int) -> float:
    """The upper tail, by its closed form for a whole number of degrees of freedom."""
    if chi_square <= 0:
        return 1.0
    half, odd = chi_square / 2, freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    series = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, series + odd * erfc(sqrt(half)))


def normal_p_value(deviations: float) -> float:
    return erfc(abs(deviations) / sqrt(2))


@dataclass
class DieTally:
    sides: int
    counts: Counter[int] = field(default_factory=Counter)
    undone: int = 0  # counted in `counts` too

    @property
    def rolls(self) -> int:
        return self.counts.total()

    @property
    def expected(self) -> float:
        faces = faces_of(self.sides)
        return (faces[0] + faces[-1]) / 2

    @property
    def enough(self) -> bool:
        return self.sides != 1 and self.rolls >= FEWEST_PER_FACE * len(faces_of(self.sides))

    def as_json(self, tests: int) -> dict[str, Any]:
        """`tests` is how many dice are tested at once."""
        faces, rolls = faces_of(self.sides), self.rolls
        squares = sum(count * count for count in self.counts.values())
        chi_square = (squares * len(faces) - rolls * rolls) / rolls
        listed = len(faces) <= MOST_FACES_LISTED
        p_value = chi_square_p_value(chi_square, len(faces) - 1) if listed or self.enough else None
        uneven = p_value is not None and p_value * tests < SIGNIFICANT
        return {
            "sides": self.sides,
            "rolls": rolls,
            "undone": self.undone,
            "counts": {
                str(face): self.counts[face] for face in (faces if listed else sorted(self.counts))
            },
            "mean": sum(face * count for face, count in self.counts.items()) / rolls,
            "expected": self.expected,
            "chi_square": chi_square,
            "p_value": p_value,
            "verdict": ("uneven" if uneven else "fair") if self.enough else "too-few",
        }
