"""Sharing a long reading out among processes. It needs none of them to finish.

A `multiprocessing.Pool` would wait for ever on a helper that dies, and complain if we are killed.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache
from typing import Any, Generic, TypeVar

from ledger.i18n import current_language, speaking

T = TypeVar("T")
Work = Callable[[range], Iterable[T]]  # what comes of reading a part

PART = 2000  # entries, as a rule
LARGEST_PART = 50_000  # a helper holds all that comes of one
VERY_LONG = 300_000
PATIENCE_SECONDS = 10
_AHEAD = 4  # parts held for each process


def shared_out(
    work: Work[T], parts: Sequence[range], reopen: Callable[[], Work[T]] | None
) -> Iterator[T]:
    """All that comes of each part, in order. `reopen` is pickled, and gives a helper its `work`."""
    waiting, helpers = deque(parts), list[_Helper[T]]()
    if reopen and (count := _helpers_for(parts)):
        yield from work(waiting.popleft())  # whoever wants only the start needs no helper
        with ExitStack() as stack:
            with suppress(OSError):  # the system may have no process to spare
                helpers = [stack.enter_context(closing(_Helper(reopen))) for _n in range(count)]
            yield from _in_turns(work, waiting, helpers) if helpers else ()
    for part in waiting:
        yield from work(part)


def _helpers_for(parts: Sequence[range]) -> int:
    if not parts or max(map(len, parts)) > LARGEST_PART:
        return 0
    most = 2 if parts[-1].stop > VERY_LONG else 4  # each holds every name there has ever been
    return max(0, min(os.cpu_count() or 1, sum(map(len, parts)) // (4 * PART), most) - 1)


class _Helper(Generic[T]):
    """Another process. It answers for each part in turn, with None if it cannot."""

    def __init__(self, reopen: Callable[[], Work[T]]) -> None:
        from multiprocessing import get_context

        context, self.asked = get_context("spawn"), deque[range]()
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=[theirs], daemon=True)
        with theirs, ExitStack() as stack:
            with suppress(ValueError):  # only the main thread may change it
                usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # which it inherits
                stack.callback(signal.signal, signal.SIGINT, usual)
            self.process.start()
        self._send((reopen, current_language()))  # apart, since no Ctrl-C is heard during `start`

    def ask(self, part: range) -> None:
        self.asked.append(part)
        self._send(part)

    def _send(self, message: object) -> None:
        with suppress(OSError):
            self.pipe.send(message)

    def has_answer(self, within: float = 0) -> bool:
        with suppress(OSError):
            return bool(self.asked) and self.pipe.poll(within)
        return bool(self.asked)

    def answer(self) -> dict[range, list[T] | None]:
        part = self.asked.popleft()
        with suppress(OSError, EOFError):
            return {part: self.pipe.recv()}
        return {part: None}

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _in_turns(work: Work[T], waiting: deque[range], helpers: list[_Helper[T]]) -> Iterator[T]:
    """Keep the helpers supplied, and take a part rather than wait for one of them."""
    begun, done = deque[range](), dict[range, list[T] | None]()
    while begun or waiting:
        has_room = waiting and len(begun) < _AHEAD * (len(helpers) + 1)
        if ready := next((each for each in helpers if each.has_answer()), None):
            done |= ready.answer()
        elif has_room and (idle := next((each for each in helpers if len(each.asked) < 2), None)):
            begun.append(part := waiting.popleft())
            idle.ask(part)
        elif begun[0] in done:
            found = done.pop(part := begun.popleft())
            yield from work(part) if found is None else found
        elif has_room:
            begun.append(part := waiting.popleft())
            done[part] = _tried(lambda: work, part)
        else:
            late = next(each for each in helpers if begun[0] in each.asked)
            if not late.has_answer(PATIENCE_SECONDS):
                late.close()


def _tried(work: Callable[[], Work[T]], part: range) -> list[T] | None:
    """None if it fails. The part is then read again in its turn, which raises what it must."""
    with suppress(Exception):
        return [*work()(part)]
    return None


def _serve(pipe: Any) -> None:
    """A helper's whole life. It ignores Ctrl-C, which is for the command to answer."""
    from concurrent.futures import ThreadPoolExecutor

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    # A thread sends, so that the next part does not wait until the command has time to read.
    with ThreadPoolExecutor(1) as sender, suppress(OSError, EOFError):
        reopen, language = pipe.recv()
        work = cache(reopen)
        with speaking(language):
            while True:
                sender.submit(pipe.send, _tried(work, pipe.recv()))
