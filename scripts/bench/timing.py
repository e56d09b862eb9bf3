"""Clocks, for functions and for whole processes."""

import gc
import os
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from cli.words import split

CAMPAIGN = str(Path(sysconfig.get_path("scripts"), "campaign"))
# A child's peak memory starts from its parent's, so the parent that measures it is a bare Python.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ,
                     file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
_pid, status, usage = os.wait4(pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status and 1)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work: Callable[[], object], repeat: int = 3) -> float:
    gc.collect()
    return min(seconds(work) for _run in range(repeat))


def process(words: Sequence[str], stdin: str = "") -> Cost:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *words]
    output = subprocess.check_output(
        launch, input=stdin, text=True, env=os.environ | {"LANGUAGE": "en"}
    )
    return Cost(*map(float, output.split()))


def command(path: Path, line: str, stdin: str = "") -> Cost:
    return process([CAMPAIGN, "--file", str(path), *split(line)], stdin)


def medians(works: Sequence[Callable[[], float]], repeat: int) -> list[float]:
    """Taken in turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[work() for work in works] for _round in range(repeat)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
