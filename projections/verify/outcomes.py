"""That each stored outcome is the one that the rules give."""

from collections.abc import Sequence
from contextlib import suppress

from ledger.actions.corrections import Correction, Redo, Undo
from ledger.corrections.plan import plan_command, plan_toggle
from ledger.corrections.result import work_out
from ledger.corrections.story import Story
from ledger.corrections.targets import aimed
from ledger.decision import decide
from ledger.dice.cup import Cup
from ledger.dice.roll import Roll
from ledger.entry import Entry
from ledger.errors import Refused
from ledger.games import game_named
from ledger.language import _
from ledger.store import Store
from ledger.store.codec import read_outcome
from ledger.world import World
from projections.verify.dice import total_follows
from projections.verify.recent import Passed, RecentStory
from projections.verify.report import Report

KEPT = 16  # states


class OutcomeCheck:
    """Fed the entries in order, it decides each again in its own world."""

    def __init__(self, report: Report, store: Store, span: range, world: World) -> None:
        self.report, self.store, self.world = report, store, world
        self.passed: dict[int, Passed] = {}  # where coming corrections start from
        self.reaches: set[int] = set()
        with suppress(Refused):
            self.reaches = store.indexes.reaches(span.start, span.stop - 1)

    def check_entry(self, entry: Entry) -> None:
        """Its events are applied to the world, whether they are right or not."""
        stored, world = entry.outcome, self.world
        if entry.number in self.reaches:
            self._keep(entry)
        if 0 < stored.rules < game_named(world.game or vars(stored.action)["game"]).revision:
            self.report.counts["other_rules"] += 1
        elif entry.revisions:
            story = RecentStory(self.store, entry.number - 1, self.passed)
            check_correction(self.report, story, entry, world)
        else:
            try:
                decided, edit = decide(world, stored.action, Cup(stored.rolls), entry.number)
            except Refused as refusal:
                self._fault(entry, _("The rules refuse it: {cause}").format(cause=refusal.text))
            else:
                if decided == stored:
                    self.report.counts["outcomes"] += 1
                    return
                edit.revert()
                self._fault(entry, _("Its outcome does not follow from the rules."))
        world.fold(stored.events)

    def _fault(self, entry: Entry, text: str) -> None:
        if any(not roll.spare and not total_follows(roll) for roll in entry.outcome.rolls):
            text = _("A total does not follow from its faces.")
        self.report.fault(entry.number, text)

    def _keep(self, entry: Entry) -> None:
        self.passed[entry.number] = self.world.copy(), entry
        if len(self.passed) > KEPT:
            del self.passed[min(self.passed)]


def check_correction(report: Report, story: Story, entry: Entry, world: World) -> None:
    """Make the correction again, on the story as it was."""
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
