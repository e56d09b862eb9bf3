import multiprocessing
import os
import time
from functools import partial

import pytest

from ledger import parallel
from ledger.errors import Refused
from ledger.i18n import current_language, speaking
from ledger.parallel import PART, shared_out

PARTS = [range(start, start + PART) for start in range(1, 12 * PART, PART)]
STARTS = [part.start for part in PARTS]


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(parallel, "PATIENCE_SECONDS", 60)


def signed(part):
    yield part.start, os.getpid(), current_language()


def failing_from(number, part):
    yield part.start
    if part.start >= number:
        raise Refused(f"damaged at {part.start}")


def giving(work):
    return work


def starts(found):
    return [start for start, _process, _language in found]


def processes(found):
    return {process for _start, process, _language in found}


def test_two_processes_give_the_parts_in_order_and_in_one_language():
    with speaking("fr"):
        found = [*shared_out(signed, PARTS, partial(giving, signed))]
    assert starts(found) == STARTS
    assert len(processes(found)) == 2
    assert {language for *_others, language in found} == {"fr"}


@pytest.mark.parametrize("parts", [PARTS[:3], [*PARTS, range(10**6)], []])
def test_a_short_reading_or_one_with_a_huge_part_is_not_shared(parts):
    found = [*shared_out(signed, parts, partial(giving, signed))]
    assert starts(found) == [part.start for part in parts]
    assert processes(found) <= {os.getpid()}


def test_the_first_part_needs_no_helper(monkeypatch):
    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", pytest.fail)
    assert next(shared_out(signed, PARTS, partial(giving, signed)))[0] == 1


def test_no_helper_outlives_a_reading_that_is_given_up():
    found = shared_out(signed, PARTS, partial(giving, signed))
    assert starts([next(found), next(found)]) == STARTS[:2]
    helpers = multiprocessing.active_children()
    found.close()
    assert {*helpers} - {*multiprocessing.active_children()}


def test_a_helper_that_cannot_open_the_campaign_is_done_without():
    found = [*shared_out(signed, PARTS, partial(open, "no such file"))]
    assert (starts(found), processes(found)) == (STARTS, {os.getpid()})


@pytest.mark.parametrize("reopen", [partial(os._exit, 1), partial(time.sleep, 600)])
def test_a_helper_that_dies_or_hangs_is_done_without(monkeypatch, reopen):
    monkeypatch.setattr(parallel, "PATIENCE_SECONDS", 1)
    found = [*shared_out(signed, PARTS, reopen)]
    assert (starts(found), processes(found)) == (STARTS, {os.getpid()})


def test_a_system_that_starts_no_process_reads_alone(monkeypatch):
    def refuse(*_arguments):
        raise OSError("too many processes")

    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", refuse)
    assert starts(shared_out(signed, PARTS, partial(giving, signed))) == STARTS


@pytest.mark.parametrize("place", [1, 4], ids=["a helper's part", "its own part"])
def test_the_first_fault_is_raised_after_all_that_precedes_it(place):
    work, found = partial(failing_from, STARTS[place]), []
    with pytest.raises(Refused, match=f"damaged at {STARTS[place]}"):
        found.extend(shared_out(work, PARTS, partial(giving, work)))
    assert found == STARTS[: place + 1]
