"""Saint Seiya Legend: living armours that break, die and regenerate."""

from collections.abc import Callable

from ledger.actions import COMMON
from ledger.armour import Armour
from ledger.character import Character
from ledger.game import Game, Gauge, Sheet
from ledger.games.saint_seiya import settings
from ledger.games.saint_seiya.blood import Sacrifice
from ledger.games.saint_seiya.check import Check
from ledger.games.saint_seiya.condition import death_threshold, given
from ledger.games.saint_seiya.damage import Hit
from ledger.games.saint_seiya.improvement import Improve
from ledger.games.saint_seiya.regeneration import Rest, regenerate
from ledger.games.saint_seiya.rejection import Withhold
from ledger.games.saint_seiya.repair import Repair
from ledger.games.saint_seiya.rulings import rule_on_armour
from ledger.games.saint_seiya.wearing import AddArmour, Unwear, Urn, Wear
from ledger.turn import Turn

__all__ = [
    *("GAME", "AddArmour", "Check", "Hit", "Improve", "Repair"),
    *("Rest", "Sacrifice", "Unwear", "Urn", "Wear", "Withhold"),
]


class SaintSeiya(Game):
    title = "Saint Seiya Legend"
    actions = (
        *COMMON,
        *(Check, Hit, Rest, AddArmour, Wear, Unwear, Urn, Repair, Sacrifice, Improve, Withhold),
    )
    settings = settings.ALL
    traits = (
        *("resistance", "resistance_psychique", "intelligence"),
        *("forge_cosmique", "vigueur", "psychisme"),
    )

    def time_passes(self, turn: Turn, minutes: int) -> None:
        for being in turn.world.in_play():
            if isinstance(being, Armour):
                regenerate(turn, being, minutes)

    def overrule(self, turn: Turn, being: Character | Armour, fields: dict[str, str]) -> None:
        if isinstance(being, Armour):
            rule_on_armour(turn, being, fields)
        super().overrule(turn, being, fields)

    def gauge(self, being: Character | Armour) -> Gauge:
        if isinstance(being, Character):
            return super().gauge(being)
        thresholds = {"broken": 0, "dead": death_threshold(being)}
        return Gauge("structure", being.structure, being.max_structure, thresholds)

    def sheet(self, being: Character | Armour, name_of: Callable[[int], str]) -> Sheet:
        if isinstance(being, Character):
            return super().sheet(being, name_of)
        return {
            "name": being.name,
            "structure": being.structure,
            "max_structure": being.max_structure,
            "condition": being.condition,
            "protection": being.protection,
            "protection_given": given(being, "protection"),
            "regen_hours": being.regen_hours,
            "cosmos": being.cosmos,
            "attributes": being.attributes,
            "attributes_given": given(being, "attributes"),
            "freezing_point": being.freezing_point,
            "assets": list(being.assets),
            "place": being.place,
            "wearer": None if being.wearer is None else name_of(being.wearer),
            "npc": being.npc,
            "retired": being.retired,
        }


GAME = SaintSeiya()
