"""Verifying a whole campaign."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ledger.actions.sessions import Commitment
from ledger.dice.seeds import OPEN, SECRET, commitment_to
from ledger.errors import Refused
from ledger.i18n import _
from ledger.parallel import PART, Work, shared_out
from ledger.rebuild import Progress, scratch_copy
from ledger.store import Store, open_store
from ledger.store.indexes import COMMITMENT
from ledger.verify.dice import Commitments, DiceCheck
from ledger.verify.links import Links, verify_chain
from ledger.verify.report import Receipt, Report, stale
from ledger.verify.span import SpanCheck
from ledger.verify.summaries import check_texts


class _Job(NamedTuple):
    last: int
    commitments: Commitments
    receipts: Sequence[Receipt]


class _Findings(NamedTuple):
    last: int
    report: Report
    index_rows: int
    player_streams: list[tuple[str, int]]


def verify(
    store: Store,
    receipts: Sequence[Receipt] = (),
    progress: Progress | None = None,
    *,
    location: str | None = None,
) -> Report:
    """`location` is given for a campaign as it was found, rather than a copy just made.

    A long one is then shared out among processes, and its faults are put to a second test.
    """
    last = store.journal.last()
    report, job = Report(entries=last), _Job(last, _commitments(store, last), receipts)
    dice, index_rows = DiceCheck(report, job.commitments), 0
    is_shared = location and not store.database.in_transaction
    reopen = partial(_reopened, str(location), job) if is_shared else None
    for found in shared_out(partial(_check, store, job), _spans(store, last), reopen):
        report.add(found.report)
        index_rows += found.index_rows
        dice.player_streams += found.player_streams
        if progress:
            progress(found.last, last)
    dice.check_reuse()
    Links(report, [receipt for receipt in receipts if not 1 <= receipt.entry <= last]).finish()
    if not last:
        report.fault(1, _("It is missing."))
    elif not report.problems:
        _check_the_end(store, report, job, index_rows)
        check_texts(store, report)
    elif location and any(each.text != stale() for each in report.problems):
        with suppress(Refused, OSError):
            return _on_fresh_data(store, report, receipts, progress)
    return report


def _on_fresh_data(
    store: Store, found: Report, receipts: Sequence[Receipt], progress: Progress | None
) -> Report:
    """A damaged index can make a sound entry look forged, and nobody must be accused of that."""
    if verify_chain(store, 1, found.entries, receipts).problems:
        return found
    with scratch_copy(store.journal.rows(1, found.entries)) as copy:
        report = verify(copy, receipts, progress)
    if vanished := set(found.problems) - set(report.problems):
        report.fault(min(vanished).entry, stale())
    return report


def _commitments(store: Store, last: int) -> dict[int, dict[str, Any]]:
    """Found by the index, which the spans check in turn."""
    commitments: dict[int, dict[str, Any]] = {}
    number = 0
    with suppress(Refused):
        while (number := store.indexes.tagged_after(COMMITMENT, number + 1) or last + 1) <= last:
            with suppress(Refused):
                (entry,) = store.journal.entries(number, number)
                if isinstance(action := entry.outcome.action, Commitment):
                    commitments[number] = vars(action)
    return commitments


def _spans(store: Store, last: int) -> list[range]:
    """Each is checked on its own, from the checkpoint before it."""
    starts = [1]
    with suppress(Refused):
        for snapshot in store.snapshots.between(1, last - 1):
            starts += [snapshot + 1] if snapshot >= starts[-1] + PART else []
    return [range(*bounds) for bounds in zip(starts, [*starts[1:], last + 1], strict=True)]


def _check(store: Store, job: _Job, span: range) -> Iterator[_Findings]:
    check = SpanCheck(store, span, job.commitments, job.receipts)
    check.run(job.last)
    yield _Findings(span.stop - 1, check.report, check.index_rows, check.dice.player_streams)


def _reopened(location: str, job: _Job) -> Work[_Findings]:
    return partial(_check, open_store(location), job)


def _check_the_end(store: Store, report: Report, job: _Job, index_rows: int) -> None:
    if store.indexes.size(job.last) != index_rows or not store.snapshots.latest(job.last):
        report.fault(job.last, stale())
    seeds, ahead = store.secrets.read(), store.derived_up_to()
    if store.journal.last() != job.last:
        return  # others have written since, and the seeds may have moved on
    if ahead > job.last:
        report.fault(
            job.last + 1, _("The derived data knows of entries from here on, which are gone.")
        )
    fields = job.commitments[max(job.commitments)]
    for kind, field in ((OPEN, "commitment"), (SECRET, "secret_commitment")):
        if seeds and commitment_to(seeds.get(kind, "")) != fields[field]:
            report.fault(
                max(job.commitments), _("The seed in use is not the one that it commits to.")
            )
