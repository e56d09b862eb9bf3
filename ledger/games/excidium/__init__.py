"""Excidium 2.0: humans and androids, a d20 rolled under a score, and slow healing."""

from collections.abc import Callable, Mapping

from ledger import typed
from ledger.actions import COMMON
from ledger.armour import Armour
from ledger.character import Character
from ledger.game import Game, Gauge, Sheet
from ledger.games.excidium import settings, wounds
from ledger.games.excidium.care import Repair, Treat
from ledger.games.excidium.checks import Check, StayUp
from ledger.games.excidium.combat import Attack
from ledger.games.excidium.rest import Rest, let_time_pass
from ledger.games.excidium.sheets import AddCharacter, binding_laws, is_android, rule_on_laws
from ledger.turn import Turn

__all__ = ["GAME", "AddCharacter", "Attack", "Check", "Repair", "Rest", "StayUp", "Treat"]


class Excidium(Game):
    title = "Excidium 2.0"
    actions = (*COMMON, AddCharacter, Check, Attack, StayUp, Treat, Repair, Rest)
    settings = settings.ALL
    traits = ("constitution", "robustesse", "conscience", "biotech", "robotique", "medtech")
    conditions = ("active", "unconscious", "coma", "impaired", "dead", "destroyed")

    def wound(self, turn: Turn, character: Character, amount: int) -> None:
        wounds.wound(turn, character, amount)

    def heal(self, turn: Turn, character: Character, amount: int) -> None:
        super().heal(turn, character, amount)
        wounds.treated(turn, character)

    def life_changed(self, turn: Turn, character: Character) -> None:
        wounds.settle(turn, character)

    def life_from_traits(self, character: Character, traits: Mapping[str, int]) -> int | None:
        body = traits.get("robustesse" if is_android(character) else "constitution")
        return None if body is None else 10 + body

    def time_passes(self, turn: Turn, minutes: int) -> None:
        let_time_pass(turn, minutes)

    def settings_changed(self, turn: Turn) -> None:
        for character in turn.world.in_play():
            wounds.settle_penalty(turn, turn.character(character.id))

    def overrule(self, turn: Turn, being: Character | Armour, fields: dict[str, str]) -> None:
        character = turn.character(being.id)
        turn.set_pending(character, "structural-damage", False)
        if character.condition != "unconscious":
            turn.set_pending(character, "stay-up", False)
        if "penalty" in fields:
            wounds.rule_on_penalty(turn, character, typed.number(fields.pop("penalty"), high=0))
        if "laws" in fields:
            rule_on_laws(turn, character, fields.pop("laws"))

    def gauge(self, being: Character | Armour) -> Gauge:
        assert isinstance(being, Character)
        death = wounds.lowest_life(being) - 1
        if is_android(being):
            thresholds = {"impaired": -1, "destroyed": death}
            return Gauge("structure", being.life, being.max_life, thresholds)
        return Gauge("life", being.life, being.max_life, {"coma": -1, "dead": death})

    def sheet(self, being: Character | Armour, name_of: Callable[[int], str]) -> Sheet:
        assert isinstance(being, Character)
        sheet = super().sheet(being, name_of)
        return sheet | {"laws": binding_laws(being)} if is_android(being) else sheet


GAME = Excidium()
