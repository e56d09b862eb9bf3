"""What a game's rules decide. As it stands, this class is the rule-free game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from ledger.dice.roll import Roll
from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import (
    Character,
    CharacterHealed,
    CharacterWounded,
    Effect,
    PenaltyChanged,
    TemporaryLifeChanged,
)
from ledger.model.entity import Entity, Event
from ledger.model.table import Settings, Table
from ledger.rules import parsing
from ledger.rules.action import Action
from ledger.rules.citations import Setting, rule
from ledger.rules.context import Context
from ledger.rules.lookup import read_trait
from ledger.rules.settings import COMMON_SETTINGS
from ledger.rules.terms import CONDITIONS, define_terms, term

Sheet = dict[str, Any]  # a character or an armour, as `status --json` shows it
DOWN = rule("down", default=N_("A character at 0 life or less is down. Only a ruling kills one."))
CAPPED = rule(
    "capped",
    N_("{who:name} stops at the maximum: {restored} of {amount} restored"),
    default=N_("Healing, repair and regeneration stop at the maximum."),
)

ABSORBED = rule(
    "absorbed",
    N_("Temporary life takes {absorbed} for {who:name}"),
    default=N_("Temporary life is lost first, and never adds up: the greater stays."),
)

define_terms({"recovered": N_("fully recovered, by resting")})


class Gauge(NamedTuple):
    label: str  # a key of `ledger.rules.terms`
    value: int
    maximum: int
    thresholds: dict[str, int]  # by condition, the highest value that brings it


class Milestone(NamedTuple):
    """A point of recovery, which `forecast` finds by letting time pass."""

    kind: str  # a key of `ledger.rules.terms`
    reached: Callable[[Character | Armour], bool]
    verb: str  # that lets the time pass
    first: Action | None = None


class Template(Struct, omit_defaults=True):
    """A sheet from elsewhere, for `add character --like`."""

    character: Character
    armour: Armour | None = None
    left_out: tuple[str, ...] = ()  # what the ledger could not take from its source


class Game:
    title: ClassVar[str] = N_("any game")
    actions: ClassVar[tuple[type[Action], ...]] = ()
    events: ClassVar[tuple[type[Event], ...]] = ()  # its own, each tagged "GAME.name"
    settings: ClassVar[tuple[Setting, ...]] = ()
    traits: ClassVar[tuple[str, ...]] = ()  # those that the rules read
    conditions: ClassVar[tuple[str, ...]] = ("active", "down", "dead")
    has_temporary_life: ClassVar[bool] = False
    open_items: ClassVar[tuple[str, ...]] = ()  # the pending items that players see on an NPC

    def __init__(self) -> None:
        self.verbs = {action.verb(): action for action in self.actions}
        self.house_rules = {each.key: each for each in (*COMMON_SETTINGS, *self.settings)}

    # What follows from the common actions

    def wound(self, context: Context, character: Character, amount: int) -> None:
        if amount := self.past_temporary_life(context, character, amount):
            context.emit(CharacterWounded(who=character.id, amount=amount))
            self.life_changed(context, character)

    def past_temporary_life(self, context: Context, character: Character, amount: int) -> int:
        if absorbed := min(amount, character.temporary_life):
            context.step(ABSORBED, who=character.id, absorbed=absorbed)
            context.emit(TemporaryLifeChanged(character.id, -absorbed))
        return amount - absorbed

    def heal(self, context: Context, character: Character, amount: int) -> None:
        restored = min(amount, character.max_life - character.life)
        if restored < amount:
            context.step(CAPPED, who=character.id, amount=amount, restored=restored)
        if restored > 0:
            context.emit(CharacterHealed(who=character.id, amount=restored))
            self.life_changed(context, character)

    def life_changed(self, context: Context, character: Character) -> None:
        if character.life <= 0 and character.condition == "active":
            context.step(DOWN, who=character.id)
        context.set_condition(character, "active" if character.life > 0 else "down")

    def maximum_moved(self, context: Context, character: Character, amount: int) -> None:
        """Their life has moved with it."""
        self.life_changed(context, character)

    def traits_of(self, character: Character, armour: Armour | None) -> Mapping[str, int]:
        """Those that count now, with every effect."""
        return with_changes(character.traits, (each.changes for each in character.effects.values()))

    def hindrance(self, character: Character) -> str:
        """What keeps them from acting, if anything."""
        return "" if CONDITIONS[character.condition].can_act else character.condition

    def turn_starts(self, context: Context, character: Character) -> None:
        pass

    def effect_ended(self, context: Context, bearer: Character, effect: Effect) -> None:
        """It has run out, was lifted, or is being replaced."""

    def copy_gear(self, context: Context, character: Character, armour: Armour) -> None:
        """Give someone who was added like another a copy of that one's armour."""

    def read_bestiary(self, data: bytes) -> Mapping[str, Template]:
        """The sheets in a JSON file, by name."""
        raise Refused(_("This game reads no file of monsters."), _("Name another campaign."))

    def life_from_traits(self, character: Character, traits: Mapping[str, int]) -> int | None:
        """The maximum life that these traits would give, in a game that derives it."""
        return None

    def time_passes(self, context: Context, minutes: int) -> None:
        pass

    def settings_changed(self, context: Context) -> None:
        pass

    def retirement_changed(self, context: Context, entity: Character | Armour) -> None:
        pass

    def overrule(
        self, context: Context, entity: Character | Armour, fields: dict[str, str]
    ) -> None:
        """Apply the fields of a ruling that are this game's own, and take them out of `fields`."""
        if "penalty" in fields:
            penalty = parsing.number(fields.pop("penalty"), high=0)
            context.emit(PenaltyChanged(who=entity.id, penalty=penalty))

    # What a player can roll, in a game that has `check`

    def checks_of(self, character: Character) -> dict[str, int]:
        """The words that they pick from, each with its score."""
        return {
            character.spellings.get(trait, trait).replace("_", " "): score
            for trait, score in character.traits.items()
        }

    def check_on(self, character: Character, traits: list[str]) -> Action:
        for trait in traits:
            read_trait(character, trait)  # a GM may give a number in its place; a player may not
        return self.verbs["check"].model_validate({"name": character.id, "traits": traits})

    # What is shown

    def gauge(self, entity: Character | Armour) -> Gauge:
        """The one that damage lowers."""
        return Gauge("life", *entity.gauge, {"down": 0})

    def other_gauges(self, entity: Character | Armour) -> list[Gauge]:
        return []

    def sheet(self, entity: Character | Armour, name_of: Callable[[int], str]) -> Sheet:
        assert isinstance(entity, Character)
        return {
            "name": entity.name,
            "life": entity.life,
            "max_life": entity.max_life,
            "condition": entity.condition,
            "penalty": entity.penalty,
            "xp": entity.xp,
            "traits": entity.traits,
            "npc": entity.npc,
            "retired": entity.retired,
        }

    def table_sheet(self, table: Table) -> Sheet:
        """This game's state on the campaign itself."""
        return {}

    def remarks(self, sheet: Sheet) -> list[str]:
        """What stands beside someone's gauge."""
        remarks = [f"{term('penalty')} {sheet['penalty']}"] if sheet.get("penalty") else []
        return remarks + ([f"{sheet['xp']} {term('xp')}"] if sheet.get("xp") else [])

    def alert(self, before: Character | Armour, after: Character | Armour) -> str:
        """What a reply must call out about someone whom an entry changed."""
        came = before.condition != after.condition
        return _(CONDITIONS[after.condition].alert).format(name=after.name) if came else ""

    def decider(self, rolls: Sequence[Roll]) -> str:
        """The rule that settles these rolls against each other, as a clause for a case file."""
        opposed = any(roll.role == "opposed" for roll in rolls)
        return _("the first roller needs the higher total") if opposed else ""

    def reminder(self, name: str, field: str, before: Any, after: Any) -> str:
        """A sentence for the GM, in the place of this change's usual line."""
        return ""

    def advice(
        self, before: Character | Armour, after: Character | Armour, house_rules: Settings
    ) -> str:
        """What the GM may want to do about a change."""
        return ""

    def vocabulary(self, kind: str) -> Sequence[str]:
        """The words that its rules know for a kind of field, such as `EFFECT`, to offer them."""
        return ()

    def word_for(self, key: str) -> str:
        """What a form calls a trait, a field or a choice."""
        return term(key)

    def milestones(self, entity: Character | Armour) -> list[Milestone]:
        return [] if is_whole(entity) else [Milestone("recovered", is_whole, "rest")]


def is_dead(entity: Entity) -> bool:
    return CONDITIONS[entity.condition].is_death


def is_whole(entity: Character | Armour) -> bool:
    value, maximum = entity.gauge
    return value >= maximum and not is_dead(entity)


def with_changes(
    traits: Mapping[str, int], changes: Iterable[Mapping[str, int]]
) -> Mapping[str, int]:
    for change in filter(None, changes):
        traits = {**traits, **{key: traits.get(key, 0) + amount for key, amount in change.items()}}
    return traits
