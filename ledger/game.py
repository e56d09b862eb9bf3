"""What a game's rules decide. As it stands, this class is the rule-free game."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

from ledger import typed
from ledger.action import Action
from ledger.armour import Armour
from ledger.character import Character, CharacterHealed, CharacterWounded, PenaltyChanged
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.rules import Setting, rule
from ledger.turn import Turn

Sheet = dict[str, Any]  # a character or an armour, as `status --json` shows it
DOWN = rule("down", default=N_("A character at 0 life or less is down. Only a ruling kills one."))
CAPPED = rule(
    "capped",
    N_("{who:name} stops at the maximum: {restored} of {amount} restored"),
    default=N_("Healing, repair and regeneration stop at the maximum."),
)


class Gauge(NamedTuple):
    label: str  # a key of `ledger.terms`
    value: int
    maximum: int
    thresholds: dict[str, int]  # by condition, the highest value that brings it


class Game:
    title: ClassVar[str] = N_("any game")
    revision: ClassVar[int] = 1  # raise it with any change to what an action decides
    actions: ClassVar[tuple[type[Action], ...]] = ()
    settings: ClassVar[tuple[Setting, ...]] = ()
    traits: ClassVar[tuple[str, ...]] = ()  # those that the rules read
    conditions: ClassVar[tuple[str, ...]] = ("active", "down", "dead")

    def __init__(self) -> None:
        self.verbs = {action.verb(): action for action in self.actions}

    def wound(self, turn: Turn, character: Character, amount: int) -> None:
        if amount:
            turn.emit(CharacterWounded(who=character.id, amount=amount))
            self.life_changed(turn, character)

    def heal(self, turn: Turn, character: Character, amount: int) -> None:
        restored = min(amount, character.max_life - character.life)
        if restored < amount:
            turn.step(CAPPED, who=character.id, amount=amount, restored=restored)
        if restored > 0:
            turn.emit(CharacterHealed(who=character.id, amount=restored))
            self.life_changed(turn, character)

    def life_changed(self, turn: Turn, character: Character) -> None:
        if character.life <= 0 and character.condition == "active":
            turn.step(DOWN, who=character.id)
        turn.set_condition(character, "active" if character.life > 0 else "down")

    def life_from_traits(self, character: Character, traits: Mapping[str, int]) -> int | None:
        """The maximum life that these traits would give, in a game that derives it."""
        return None

    def time_passes(self, turn: Turn, minutes: int) -> None:
        pass

    def settings_changed(self, turn: Turn) -> None:
        pass

    def overrule(self, turn: Turn, being: Character | Armour, fields: dict[str, str]) -> None:
        """Apply the fields of a ruling that are this game's own, and take them out of `fields`."""
        if "penalty" in fields:
            penalty = typed.number(fields.pop("penalty"), high=0)
            turn.emit(PenaltyChanged(who=being.id, penalty=penalty))

    def gauge(self, being: Character | Armour) -> Gauge:
        assert isinstance(being, Character)
        return Gauge("life", being.life, being.max_life, {"down": 0})

    def sheet(self, being: Character | Armour, name_of: Callable[[int], str]) -> Sheet:
        assert isinstance(being, Character)
        return {
            "name": being.name,
            "life": being.life,
            "max_life": being.max_life,
            "condition": being.condition,
            "penalty": being.penalty,
            "xp": being.xp,
            "traits": being.traits,
            "npc": being.npc,
            "retired": being.retired,
        }

    def setting_named(self, key: str) -> Setting:
        if found := next((each for each in self.settings if each.key == key), None):
            return found
        raise Refused(
            _("This game has no setting “{key}”."),
            _("Its settings: {keys}.") if self.settings else "",
            key=key,
            keys=", ".join(each.key for each in self.settings),
        )
