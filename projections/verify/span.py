"""Every check on a run of entries that starts just after a checkpoint."""

from collections.abc import Mapping, Sequence

from ledger.batches import batches, uncollected
from ledger.corrections.story import Story
from ledger.dice.seeds import OPEN, SECRET
from ledger.entry import Entry
from ledger.errors import Refused
from ledger.store import Store
from ledger.store.checkpoints import PLAYED
from ledger.store.codec import read_entry
from ledger.store.journal import Row
from ledger.world import World
from projections.verify.corrections import CorrectionCheck
from projections.verify.derived import DerivedCheck, stale
from projections.verify.dice import DiceCheck, Seal
from projections.verify.links import Links, hash_before, surviving_rows
from projections.verify.outcomes import OutcomeCheck
from projections.verify.played import PlayedCheck
from projections.verify.report import MALFORMED, Receipt, Report


class SpanCheck:
    def __init__(
        self, store: Store, span: range, seals: Mapping[int, Seal], receipts: Sequence[Receipt]
    ) -> None:
        self.store, self.span, self.report = store, span, Report()
        own = [receipt for receipt in receipts if receipt.entry in span]
        self.links = Links(self.report, own, hash_before(store, span.start))
        self.dice = DiceCheck(self.report, seals, span.start)
        world, session = self._start()
        self.derived = DerivedCheck(store, span, self.report, session)
        self.corrections = CorrectionCheck(self.report, store, span)
        self.outcomes = OutcomeCheck(self.report, world.copy(), self.corrections)
        self.played = PlayedCheck(self.report, world, session, self.derived)

    def _start(self) -> tuple[World, int]:
        """The state and the session taken on trust, which the span before this one checks."""
        first = self.span.start
        try:
            if first > 1:
                before = self.store.journal.entry(first - 1)
                self.dice.counters = {OPEN: before.draws, SECRET: before.secret_draws}
                return self.store.checkpoints.load(PLAYED, first - 1), before.session
        except Refused as error:
            self.report.fault(first, error.text)
        return World(), 0

    @uncollected()
    def run(self, as_of: int) -> None:
        rows = surviving_rows(self.store, self.span.start, self.span.stop - 1, self.report)
        for batch in batches(rows):
            self._check(batch)
        self.corrections.check_waiting()
        self.links.finish()
        if not self.report.problems:
            self.derived.check_corrected(Story(self.store, as_of))

    def _check(self, batch: list[Row]) -> None:
        for number, _kind, stored in batch:
            self.links.check_stored(number, stored)
        entries = self._read(batch)
        for each in (self.dice, self.outcomes, self.played, self.derived):
            check = each.check_entry
            for entry in entries:
                try:
                    check(entry)
                except MALFORMED as error:
                    self.report.malformed(entry.number, error)

    def _read(self, batch: list[Row]) -> list[Entry]:
        entries = []
        for number, kind, stored in batch:
            try:
                entries.append(entry := read_entry(number, stored))
            except MALFORMED as error:
                self.report.malformed(number, error)
                continue
            if kind != entry.outcome.action.kind:
                self.report.fault(number, stale())
        return entries
