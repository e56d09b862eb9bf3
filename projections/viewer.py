"""Who is reading: the GM, or the players."""

from typing import NamedTuple

from ledger import Campaign, secrecy
from ledger.armour import Armour
from ledger.being import Being
from ledger.changes import Change, changes_of
from ledger.character import Character
from ledger.dice.roll import Roll
from ledger.edit import Edit
from ledger.entry import Outcome
from ledger.game import Gauge, Sheet
from ledger.masks import UNKNOWN, as_seen, public_name


class Viewer(NamedTuple):
    """Every projection reads through one of these, and `ledger.secrecy` decides for players."""

    campaign: Campaign
    players: bool = False

    def name(self, being: Being | None) -> str:
        if self.players:
            return public_name(being)
        return being.name if being else UNKNOWN

    def sheet(self, being: Character | Armour | None, edit: Edit) -> Sheet | None:
        def name_of(who: int) -> str:
            return self.name(edit.find(who))

        if self.players:
            return secrecy.public_sheet(self.campaign.game, being, name_of)
        return self.campaign.game.sheet(being, name_of) if being else None

    def sees_numbers(self, being: Being) -> bool:
        return not self.players or ((seen := as_seen(being)) is not None and not seen.npc)

    def gauge(self, being: Character | Armour) -> Gauge | None:
        return self.campaign.game.gauge(being) if self.sees_numbers(being) else None

    def changes(self, edit: Edit) -> list[Change]:
        return changes_of(edit, lambda being: self.sheet(being, edit))

    def reads(self, outcome: Outcome, edit: Edit) -> bool:
        return not self.players or secrecy.is_open(outcome, edit)

    def rolls(self, outcome: Outcome, edit: Edit) -> list[Roll]:
        if self.players:
            return secrecy.public_rolls(outcome, edit)
        return [roll for roll in outcome.rolls if not roll.spare]
