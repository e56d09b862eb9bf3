"""That each entry's public part is what its stored events give, and follows the one before."""

from msgspec.json import decode

from ledger.actions.sessions import Init
from ledger.edit import Edit
from ledger.entry import Entry
from ledger.language import _
from ledger.store import chain
from ledger.store.codec import read_outcome
from ledger.store.public import write_public
from ledger.world import World
from projections.verify.derived import DerivedCheck
from projections.verify.report import Report


class PlayedCheck:
    """Fed the entries in order, it folds them into its own world. It knows no rules."""

    def __init__(self, report: Report, world: World, session: int, derived: DerivedCheck) -> None:
        self.report, self.world, self.session, self.derived = report, world, session, derived

    def check_entry(self, entry: Entry) -> None:
        number, session, self.session = entry.number, self.session, entry.session
        edit = Edit(self.world, entry.outcome.events)
        subject = read_outcome(entry.revisions[0]) if entry.revisions else None
        published, due = chain.public_of(entry.stored), write_public(entry, edit, subject)
        if published != due and decode(published) != decode(due):
            self.report.fault(number, _("Its public part does not agree with its private part."))
        if (number == 1) != (type(entry.outcome.action) is Init):
            self.report.fault(number, _("A campaign starts once, at its first entry."))
        if entry.clock != self.world.clock or not 0 <= entry.session - session <= 1:
            text = _("Its clock or its session does not follow from the one before.")
            self.report.fault(number, text)
        if number in self.derived.checkpoints:
            self.derived.check_played(number, self.world)
