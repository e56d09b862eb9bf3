"""Every check on a run of entries that starts just after a checkpoint."""

from collections.abc import Mapping, Sequence

from pydantic_core import from_json

from ledger.actions import sessions
from ledger.actions.corrections import Correction
from ledger.actions.imports import ImportedRoll
from ledger.corrections.story import Story
from ledger.dice.seeds import OPEN, SECRET
from ledger.entry import Entry
from ledger.errors import Refused
from ledger.games import game_named
from ledger.language import _
from ledger.secrecy import public_part
from ledger.store import Store, chain
from ledger.store.checkpoints import CORRECTED, PLAYED
from ledger.store.codec import header_of, read_entry, read_outcome
from ledger.store.database import NewerFormat
from ledger.store.indexes import rows_for
from ledger.world import Edit, World
from projections.verify.dice import DiceCheck, Seal
from projections.verify.links import Links, hash_before, surviving_rows
from projections.verify.outcomes import check_action, check_correction
from projections.verify.recent import EVERY, RecentStates
from projections.verify.report import Receipt, Report

# A forged entry can fail in any of these ways; each is a finding, not a crash.
MALFORMED = (
    Refused,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    AssertionError,
    ArithmeticError,
    NotImplementedError,
)


class SpanCheck:
    def __init__(
        self, store: Store, span: range, seals: Mapping[int, Seal], receipts: Sequence[Receipt]
    ) -> None:
        self.store, self.span, self.report = store, span, Report()
        own = [receipt for receipt in receipts if receipt.entry in span]
        self.links = Links(self.report, own, hash_before(store, span.start))
        self.dice = DiceCheck(self.report, seals, span.start)
        self.recent = RecentStates(store)
        self.world, self.session, self.index_rows = World(), 0, 0

    def run(self, as_of: int) -> None:
        first, last = self.span.start, self.span.stop - 1
        try:
            saved = set(self.store.checkpoints.between(first, last))
            if first > 1:  # the span before this one checks what is taken on trust here
                before = self.store.journal.entry(first - 1)
                self.world, self.session = (
                    self.store.checkpoints.load(PLAYED, first - 1),
                    before.session,
                )
                self.dice.counters = {OPEN: before.draws, SECRET: before.secret_draws}
        except Refused as error:
            saved = set()
            self.report.fault(first, error.text)
        for number, kind, stored in surviving_rows(self.store, first, last, self.report):
            self.links.check_stored(number, stored)
            try:
                entry = read_entry(number, stored)
                self._check(entry)
                self._check_derived(entry, kind, number in saved)
                if number % EVERY == 0:
                    self.recent.remember(number, self.world)
            except NewerFormat as error:
                self.report.fault(number, error.text)
            except MALFORMED:
                self.report.fault(
                    number, _("It cannot be read, or does not fit what comes before.")
                )
        self.links.finish()
        if not self.report.problems:
            self._check_corrected(Story(self.store, as_of), sorted(saved))

    def _check(self, entry: Entry) -> None:
        outcome, report, number = entry.outcome, self.report, entry.number
        action, rolls, subject = outcome.action, outcome.rolls, None
        if (number == 1) != isinstance(action, sessions.Init):
            report.fault(number, _("A campaign starts once, at its first entry."))
        if isinstance(action, Correction):
            subject = read_outcome(entry.revisions[0])
            rolls = [roll for roll in rolls if roll.correction == number]
        elif isinstance(action, sessions.Seal):
            reveals = (
                (OPEN, SECRET) if action.seed or isinstance(action, sessions.EndSession) else ()
            )
            self.dice.check_seal(number, vars(action), reveals)
        elif isinstance(action, ImportedRoll):
            report.counts["mismatched"] += action.mismatch
        if rolls:
            self.dice.check_rolls(number, rolls, action.secret)
        counters = self.dice.counters
        if entry.draws != counters[OPEN] or entry.secret_draws != counters[SECRET]:
            self.dice.check_counter(number, OPEN, entry.draws, counters)
            self.dice.check_counter(number, SECRET, entry.secret_draws, counters)
        if 0 < outcome.rules < game_named(self.world.game or vars(action)["game"]).revision:
            report.counts["other_rules"] += 1
            edit = Edit(self.world, outcome.events)
        elif subject:
            check_correction(report, self.recent.store, entry, self.world)
            edit = Edit(self.world, outcome.events)
        else:
            edit = check_action(report, entry, self.world)
        published = from_json(chain.unframe(entry.stored)[1])
        if published != header_of(entry) | public_part(outcome, edit, subject):
            report.fault(number, _("Its public part does not agree with its private part."))
        if entry.clock != self.world.clock or not 0 <= entry.session - self.session <= 1:
            report.fault(number, _("Its clock or its session does not follow from the one before."))

    def _check_derived(self, entry: Entry, kind: str, has_checkpoint: bool) -> None:
        agrees = kind == entry.outcome.action.kind
        session, self.session = self.session, entry.session
        try:
            for table, rows in rows_for(entry, session).items():
                self.index_rows += len(rows)
                agrees &= all(self.store.indexes.holds(table, row) for row in rows)
            if has_checkpoint:
                agrees &= self.store.checkpoints.load(PLAYED, entry.number) == self.world
        except Refused:
            agrees = False
        if not agrees:
            self.report.fault(entry.number, stale())

    def _check_corrected(self, story: Story, saved: list[int]) -> None:
        first = self.span.start
        try:
            world = self.store.checkpoints.load(CORRECTED, first - 1)
            for checkpoint in saved:
                story.fold(world, first, checkpoint)
                saved_world = self.store.checkpoints.load(CORRECTED, checkpoint)
                # A correction made while we verify moves these checkpoints on.
                if world != saved_world and not self.store.indexes.corrected_after(story.as_of):
                    return self.report.fault(checkpoint, stale())
                first = checkpoint + 1
        except Refused:
            self.report.fault(first, stale())


def stale() -> str:
    return _("The derived data disagrees with the entries; campaign rebuild makes it again.")
