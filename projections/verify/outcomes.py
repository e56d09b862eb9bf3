"""That each stored outcome is the one that the rules give."""

from ledger.decision import decide
from ledger.dice.cup import Cup
from ledger.entry import Entry
from ledger.errors import Refused
from ledger.games import game_named
from ledger.language import _
from ledger.world import World
from projections.verify.corrections import CorrectionCheck
from projections.verify.dice import total_follows
from projections.verify.report import Report


class OutcomeCheck:
    """Fed the entries in order, it decides each again in its own world."""

    def __init__(self, report: Report, world: World, corrections: CorrectionCheck) -> None:
        self.report, self.world, self.corrections = report, world, corrections

    def check_entry(self, entry: Entry) -> None:
        """Its events are applied to the world, whether they are right or not."""
        stored, world = entry.outcome, self.world
        if entry.number in self.corrections.reaches:
            self.corrections.keep(entry, world)
        if 0 < stored.rules < game_named(world.game or vars(stored.action)["game"]).revision:
            self.report.counts["other_rules"] += 1
        elif entry.revisions:
            self.corrections.add(entry, world)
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
