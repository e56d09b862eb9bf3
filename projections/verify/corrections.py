"""That each correction gives what it says, when it is made again."""

from collections.abc import Sequence
from contextlib import suppress

from ledger.actions.corrections import Correction, Redo, Undo
from ledger.corrections.plan import plan_command, plan_toggle
from ledger.corrections.result import work_out
from ledger.corrections.story import Story
from ledger.corrections.targets import aimed
from ledger.dice.cup import Cup
from ledger.dice.roll import Roll
from ledger.entry import Entry
from ledger.errors import Refused
from ledger.language import _
from ledger.store import Store
from ledger.store.codec import read_outcome
from ledger.world import World
from projections.verify.recent import Passed, RecentStory
from projections.verify.report import MALFORMED, Report

# Corrections are checked faster in a row, but each holds two states until then.
TOGETHER = 6
KEPT = TOGETHER + 3


class CorrectionCheck:
    def __init__(self, report: Report, store: Store, span: range) -> None:
        self.report, self.store = report, store
        self.waiting: list[Passed] = []
        self.passed: dict[int, Passed] = {}
        self.reaches: set[int] = set()  # only a hint of what is worth keeping
        with suppress(Refused):
            self.reaches = store.indexes.reaches(span.start, span.stop - 1)

    def keep(self, entry: Entry, world: World) -> None:
        """A coming correction starts from here."""
        self.passed[entry.number] = world.copy(), entry
        if len(self.passed) > KEPT:
            del self.passed[min(self.passed)]

    def add(self, entry: Entry, world: World) -> None:
        self.waiting.append((world.copy(), entry))
        if len(self.waiting) == TOGETHER:
            self.check_waiting()

    def check_waiting(self) -> None:
        for world, entry in self.waiting:
            try:
                story = RecentStory(self.store, entry.number - 1, self.passed)
                _check(self.report, story, entry, world)
            except MALFORMED as error:
                self.report.malformed(entry.number, error)
        self.waiting.clear()


def _check(report: Report, story: Story, entry: Entry, world: World) -> None:
    stored, subject = entry.outcome, read_outcome(entry.revisions[0])
    assert isinstance(stored.action, Correction)

    def recorded_dice(earlier: Sequence[Roll], _secret: bool) -> Cup:
        known = [roll.faces_only() for roll in earlier]
        for roll in subject.rolls:
            if roll.dice and roll.correction != entry.number and roll.faces_only() not in known:
                report.fault(entry.number, _("It passes off new faces as those first rolled."))
        return Cup(subject.rolls)

    try:
        asked = aimed(story, stored.action)
        if isinstance(asked, Undo | Redo):
            plan = plan_toggle(story, asked)
        else:
            plan = plan_command(story, asked, subject.action, recorded_dice)
        result = work_out(story, plan, world)
    except Refused as refusal:
        report.fault(entry.number, _("The rules refuse it: {cause}").format(cause=refusal.text))
        return
    same = result.revisions == entry.revisions or [*map(read_outcome, result.revisions)] == [
        *map(read_outcome, entry.revisions)
    ]
    if same and result.outcome == stored:
        report.counts["outcomes"] += 1
    else:
        report.fault(entry.number, _("The correction does not give what it says it gives."))
