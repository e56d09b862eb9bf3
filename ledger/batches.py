"""Long work goes by batches: one step over many entries, then the next step.

That is faster than every step on each entry in turn, since the processor keeps the code of one step
at hand.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

BATCH = 125  # entries
T = TypeVar("T")


def batches(items: Iterator[T], size: int | None = None) -> Iterator[list[T]]:
    while batch := list(islice(items, size or BATCH)):
        yield batch


@contextmanager
def uncollected() -> Iterator[None]:
    """A batch is freed whole when it ends, so looking through it for garbage is time lost."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
