"""Every check on a run of entries that starts just after a checkpoint."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec.json import decode

from ledger.actions.corrections import CORRECTED as CORRECTIONS
from ledger.actions.sessions import Init
from ledger.corrections.story import Story
from ledger.dice.seeds import OPEN, SECRET
from ledger.edit import Edit
from ledger.entry import Entry, Outcome
from ledger.errors import Refused
from ledger.games import game_named
from ledger.language import _
from ledger.store import Store, chain
from ledger.store.checkpoints import PLAYED
from ledger.store.codec import read_entry, read_outcome
from ledger.store.journal import Row
from ledger.store.public import write_public
from ledger.world import World
from projections.verify.derived import DerivedCheck
from projections.verify.dice import DiceCheck, Seal
from projections.verify.links import Links, hash_before, surviving_rows
from projections.verify.outcomes import check_action, check_correction
from projections.verify.recent import KEPT, Recent, RecentStory
from projections.verify.report import MALFORMED, Receipt, Report

# One kind of check at a time is a seventh faster than all of them by entry. A larger batch would
# wake the garbage collector.
BATCH = 24


class SpanCheck:
    def __init__(
        self, store: Store, span: range, seals: Mapping[int, Seal], receipts: Sequence[Receipt]
    ) -> None:
        self.store, self.span, self.report = store, span, Report()
        own = [receipt for receipt in receipts if receipt.entry in span]
        self.links = Links(self.report, own, hash_before(store, span.start))
        self.dice = DiceCheck(self.report, seals, span.start)
        self.derived = DerivedCheck(store, span, self.report)
        self.world, self.session = World(), 0
        self.recent: Recent = deque(maxlen=KEPT)
        self.checkpoints: set[int] = set()

    def run(self, as_of: int) -> None:
        self._start()
        rows = surviving_rows(self.store, self.span.start, self.span.stop - 1, self.report)
        while batch := list(islice(rows, BATCH)):
            self._check(batch)
        self.links.finish()
        if not self.report.problems:
            self.derived.check_corrected(Story(self.store, as_of))

    def _start(self) -> None:
        first, checkpoints = self.span.start, self.store.checkpoints
        try:
            self.checkpoints = set(checkpoints.between(first, self.span.stop - 1))
            if first > 1:  # the span before this one checks what is taken on trust here
                before = self.store.journal.entry(first - 1)
                self.world, self.session = checkpoints.load(PLAYED, first - 1), before.session
                self.dice.counters = {OPEN: before.draws, SECRET: before.secret_draws}
        except Refused as error:
            self.report.fault(first, error.text)

    def _check(self, batch: list[Row]) -> None:
        for number, _kind, stored in batch:
            self.links.check_stored(number, stored)
        entries = []
        for number, kind, stored in batch:
            try:
                entries.append((read_entry(number, stored), kind))
            except MALFORMED as error:
                self.report.malformed(number, error)
        for entry, _kind in entries:
            try:
                self.dice.check_entry(entry)
            except MALFORMED as error:
                self.report.malformed(entry.number, error)
        for entry, kind in entries:
            try:
                self._check_outcome(entry)
                self._check_place(entry, kind)
            except MALFORMED as error:
                self.report.malformed(entry.number, error)

    def _check_outcome(self, entry: Entry) -> None:
        outcome, world = entry.outcome, self.world
        subject = read_outcome(entry.revisions[0]) if outcome.action.kind in CORRECTIONS else None
        if 0 < outcome.rules < game_named(world.game or vars(outcome.action)["game"]).revision:
            self.report.counts["other_rules"] += 1
            edit = Edit(world, outcome.events)
        elif subject:
            story = RecentStory(self.store, entry.number - 1, world, self.recent)
            check_correction(self.report, story, entry, subject, world)
            edit = Edit(world, outcome.events)
        else:
            edit = check_action(self.report, entry, world)
        self.recent.append((entry, edit))
        self._check_public(entry, edit, subject)

    def _check_public(self, entry: Entry, edit: Edit, subject: Outcome | None) -> None:
        published, due = chain.public_of(entry.stored), write_public(entry, edit, subject)
        if published != due and decode(published) != decode(due):
            text = _("Its public part does not agree with its private part.")
            self.report.fault(entry.number, text)

    def _check_place(self, entry: Entry, kind: str) -> None:
        number, session, self.session = entry.number, self.session, entry.session
        if (number == 1) != (entry.outcome.action.kind == Init.kind):
            self.report.fault(number, _("A campaign starts once, at its first entry."))
        if entry.clock != self.world.clock or not 0 <= entry.session - session <= 1:
            text = _("Its clock or its session does not follow from the one before.")
            self.report.fault(number, text)
        self.derived.check_indexes(entry, kind, session)
        if number in self.checkpoints:
            self.derived.check_played(number, self.world)
