"""Every check on a run of entries that starts just after a checkpoint."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from pydantic_core import from_json

from ledger.actions import sessions
from ledger.actions.corrections import CORRECTED as CORRECTIONS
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
from projections.verify.recent import EVERY, RecentStates, RecentStory
from projections.verify.report import Receipt, Report

T = TypeVar("T")
BATCH = 200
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
        self.recent = RecentStates()
        self.world, self.session, self.index_rows = World(), 0, 0
        self._saved: set[int] = set()
        self._kinds: dict[int, str] = {}

    def run(self, as_of: int) -> None:
        self._start()
        rows = surviving_rows(self.store, self.span.start, self.span.stop - 1, self.report)
        # One kind of check at a time over a batch is a fifth faster than all of them by entry.
        while batch := list(islice(rows, BATCH)):
            self._kinds = {number: kind for number, kind, _stored in batch}
            for number, _kind, stored in batch:
                self.links.check_stored(number, stored)
            entries = [self._guarded(row[0], read_entry, row[0], row[2]) for row in batch]
            for check in (self._check_dice, self._check_outcome):
                for entry in filter(None, entries):
                    self._guarded(entry.number, check, entry)
        self.links.finish()
        if not self.report.problems:
            self._check_corrected(Story(self.store, as_of), sorted(self._saved))

    def _start(self) -> None:
        first, checkpoints = self.span.start, self.store.checkpoints
        try:
            self._saved = set(checkpoints.between(first, self.span.stop - 1))
            if first > 1:  # the span before this one checks what is taken on trust here
                before = self.store.journal.entry(first - 1)
                self.world, self.session = checkpoints.load(PLAYED, first - 1), before.session
                self.dice.counters = {OPEN: before.draws, SECRET: before.secret_draws}
        except Refused as error:
            self.report.fault(first, error.text)

    def _guarded(self, number: int, work: Callable[..., T], *arguments: object) -> T | None:
        try:
            return work(*arguments)
        except NewerFormat as error:
            self.report.fault(number, error.text)
        except MALFORMED:
            self.report.fault(number, _("It cannot be read, or does not fit what comes before."))
        return None

    def _check_dice(self, entry: Entry) -> None:
        action, rolls, number = entry.outcome.action, entry.outcome.rolls, entry.number
        if entry.revisions:
            rolls = [roll for roll in rolls if roll.correction == number]
        elif not action.correctable and isinstance(action, sessions.Seal):
            reveals = action.seed or isinstance(action, sessions.EndSession)
            self.dice.check_seal(number, vars(action), (OPEN, SECRET) if reveals else ())
        elif action.kind == ImportedRoll.kind:
            self.report.counts["mismatched"] += vars(action)["mismatch"]
        if rolls:
            self.dice.check_rolls(number, rolls, action.secret)
        counters = self.dice.counters
        if entry.draws != counters[OPEN] or entry.secret_draws != counters[SECRET]:
            self.dice.check_counter(number, OPEN, entry.draws, counters)
            self.dice.check_counter(number, SECRET, entry.secret_draws, counters)

    def _check_outcome(self, entry: Entry) -> None:
        outcome, report, number = entry.outcome, self.report, entry.number
        action = outcome.action
        subject = read_outcome(entry.revisions[0]) if action.kind in CORRECTIONS else None
        if (number == 1) != (action.kind == sessions.Init.kind):
            report.fault(number, _("A campaign starts once, at its first entry."))
        if 0 < outcome.rules < game_named(self.world.game or vars(action)["game"]).revision:
            report.counts["other_rules"] += 1
            edit = Edit(self.world, outcome.events)
        elif subject:
            check_correction(
                report, RecentStory(self.store, number - 1, self.recent), entry, self.world
            )
            edit = Edit(self.world, outcome.events)
        else:
            edit = check_action(report, entry, self.world)
        if subject:
            self.recent.forget_from(vars(action)["reach"])
        published = from_json(chain.unframe(entry.stored)[1])
        if published != header_of(entry) | public_part(outcome, edit, subject):
            report.fault(number, _("Its public part does not agree with its private part."))
        if entry.clock != self.world.clock or not 0 <= entry.session - self.session <= 1:
            report.fault(number, _("Its clock or its session does not follow from the one before."))
        self._check_derived(entry)
        if number % EVERY == 0:
            self.recent.remember(number, self.world)

    def _check_derived(self, entry: Entry) -> None:
        agrees = self._kinds[entry.number] == entry.outcome.action.kind
        session, self.session = self.session, entry.session
        try:
            for table, rows in rows_for(entry, session).items():
                self.index_rows += len(rows)
                agrees &= all(self.store.indexes.holds(table, row) for row in rows)
            if entry.number in self._saved:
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
