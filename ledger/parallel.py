"""Sharing a long reading out among processes. It needs none of them to finish."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from ledger.i18n import current_language, speaking

if TYPE_CHECKING:
    from multiprocessing.pool import AsyncResult, Pool

T = TypeVar("T")
Work = Callable[[range], Iterable[T]]  # what comes of reading a part

PART = 2000  # entries, as a rule
LARGEST_PART = 50_000  # a helper holds all that comes of one
VERY_LONG = 300_000
PATIENCE_SECONDS = 5
_AHEAD = 4  # parts held for each process


def shared_out(
    work: Work[T], parts: Sequence[range], reopen: Callable[[], Work[T]] | None
) -> Iterator[T]:
    """All that comes of each part, in order. `reopen` is pickled, and gives a helper its `work`."""
    waiting, helpers = deque(parts), _helpers_for(parts)
    if reopen and helpers:
        yield from work(waiting.popleft())  # whoever wants only the start needs no helper
        if pool := _start(helpers, reopen):
            with pool:
                yield from _in_turns(work, waiting, pool, helpers)
    for part in waiting:
        yield from work(part)


def _helpers_for(parts: Sequence[range]) -> int:
    if not parts or max(map(len, parts)) > LARGEST_PART:
        return 0
    most = 2 if parts[-1].stop > VERY_LONG else 4  # each holds everyone there has ever been
    return max(0, min(os.cpu_count() or 1, sum(map(len, parts)) // (4 * PART), most) - 1)


def _in_turns(work: Work[T], waiting: deque[range], pool: "Pool", helpers: int) -> Iterator[T]:
    """Keep the helpers supplied, and take a part rather than wait for one of them."""
    begun = deque[range]()
    asked: dict[range, AsyncResult[list[T] | None]] = {}
    own: dict[range, list[T] | None] = {}
    while begun or (waiting and helpers):
        busy = [part for part, result in asked.items() if not result.ready()]
        has_room = waiting and len(begun) < _AHEAD * (helpers + 1)
        if has_room and len(busy) < 2 * helpers:
            begun.append(part := waiting.popleft())
            asked[part] = pool.apply_async(_help, [part])
        elif has_room and begun[0] in busy:
            begun.append(part := waiting.popleft())
            own[part] = _tried(lambda: work, part)
        else:
            if result := asked.pop(part := begun.popleft(), None):
                result.wait(PATIENCE_SECONDS if helpers else 0)
                own[part], helpers = (result.get(), helpers) if result.ready() else (None, 0)
            yield from work(part) if (found := own.pop(part)) is None else found


def _tried(work: Callable[[], Work[T]], part: range) -> list[T] | None:
    """None if it fails. The part is then read again in its turn, which raises what it must."""
    with suppress(Exception):
        return [*work()(part)]
    return None


def _start(helpers: int, reopen: Callable[[], Work[T]]) -> "Pool | None":
    """None where processes cannot be had. They ignore Ctrl-C, which is for this one to answer."""
    import multiprocessing

    with ExitStack() as stack, suppress(OSError):
        with suppress(ValueError):  # only the main thread may change it
            usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, usual)
        context = multiprocessing.get_context("spawn")
        return context.Pool(helpers, _become_helper, [reopen, current_language()])
    return None


_helper: dict[str, Any] = {}  # in a helper's process, what it was started with


def _become_helper(reopen: Callable[[], Work[T]], language: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows they do not inherit it
    _helper.update(work=cache(reopen), language=language)


def _help(part: range) -> list[Any] | None:
    with speaking(_helper["language"]):
        return _tried(_helper["work"], part)
