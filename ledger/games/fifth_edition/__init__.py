"""The fifth edition: the rules of damage and dying of the System Reference Document 5.1.

docs/fifth-edition.md credits that document, which is the book here.
"""

from collections.abc import Callable, Mapping, Sequence

from ledger.actions import COMMON
from ledger.dice.roll import Roll
from ledger.errors import Refused
from ledger.games.fifth_edition import abilities, concentration, conditions, damage, defences, dying
from ledger.games.fifth_edition.bestiary import read_monsters
from ledger.games.fifth_edition.checks import Check, Save
from ledger.games.fifth_edition.combat import Attack, Hit
from ledger.games.fifth_edition.conditions import INCAPACITATING, first_of
from ledger.games.fifth_edition.defences import AddCharacter, SetTraits
from ledger.games.fifth_edition.dying import DeathSave, Stabilize
from ledger.games.fifth_edition.effects import ApplyEffect
from ledger.games.fifth_edition.rest import LONG_REST_EVERY, Rest
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import Character, Effect
from ledger.model.table import Settings
from ledger.rules.action import Action
from ledger.rules.context import Context
from ledger.rules.game import Game, Gauge, Sheet, Template
from ledger.rules.settings import INITIATIVE, ROUND_SECONDS
from ledger.rules.terms import modifier, shown, term

__all__ = [
    *("GAME", "AddCharacter", "ApplyEffect", "Attack", "Check", "DeathSave", "Hit", "Rest"),
    *("Save", "SetTraits", "Stabilize"),
]


class FifthEdition(Game):
    title = N_("the fifth edition")
    actions = (
        *COMMON,
        *(AddCharacter, SetTraits, ApplyEffect, Hit, Rest),
        *(Attack, Check, Save, DeathSave, Stabilize),
    )
    settings = (
        INITIATIVE._replace(default="1d20+@dex_mod", book=N_("Initiative is a Dexterity check.")),
        ROUND_SECONDS._replace(default=6, book=N_("A round lasts about six seconds.")),
        LONG_REST_EVERY,
    )
    traits = abilities.TRAITS
    conditions = ("active", "dying", "stable", "dead")
    has_temporary_life = True

    def wound(self, context: Context, character: Character, amount: int) -> None:
        dying.wound(context, character, amount)

    def life_changed(self, context: Context, character: Character) -> None:
        dying.settle(context, character)

    def traits_of(self, character: Character, armour: Armour | None) -> Mapping[str, int]:
        return abilities.traits_of(character)

    def hindrance(self, character: Character) -> str:
        if character.condition == "stable":  # which would not say why they cannot act
            return "unconscious"
        return super().hindrance(character) or first_of(character, INCAPACITATING)

    def checks_of(self, character: Character) -> dict[str, int]:
        traits = abilities.traits_of(character)
        return {modifier(bonus): traits[bonus] for bonus in abilities.BONUSES}

    def check_on(self, character: Character, traits: list[str]) -> Action:
        keys = [*map(abilities.check_bonus, traits)]
        if len(keys) > 1 or keys[0] not in abilities.BONUSES:
            raise Refused(_("Choose one ability, one skill or one save."))
        if ability := abilities.SAVES.get(keys[0]):
            return Save(names=[character.id], ability=modifier(f"{ability}_mod"))
        return Check(name=character.id, traits=traits)

    def turn_starts(self, context: Context, character: Character) -> None:
        context.set_pending(character, dying.DEATH_SAVE, character.condition == "dying")

    def effect_ended(self, context: Context, bearer: Character, effect: Effect) -> None:
        concentration.release(context, bearer, effect)

    def retirement_changed(self, context: Context, entity: Character | Armour) -> None:
        if entity.retired:
            concentration.leave_play(context, context.character(entity.id))

    def read_bestiary(self, data: bytes) -> Mapping[str, Template]:
        return read_monsters(data)

    def overrule(
        self, context: Context, entity: Character | Armour, fields: dict[str, str]
    ) -> None:
        character = context.character(entity.id)
        defences.overrule(context, character, fields)
        dying.overrule(context, character, fields)
        if concentration.CONCENTRATION not in character.pending:
            concentration.drop_saves(context, character)

    def gauge(self, entity: Character | Armour) -> Gauge:
        return Gauge("life", *entity.gauge, {"dead" if entity.npc else "dying": 0})

    def sheet(self, entity: Character | Armour, name_of: Callable[[int], str]) -> Sheet:
        assert isinstance(entity, Character)
        own = {
            "death_saves": dying.death_saves(entity),
            "concentrating": concentration.is_concentrating(entity),
        }
        return super().sheet(entity, name_of) | own | defences.on_sheet(entity)

    def remarks(self, sheet: Sheet) -> list[str]:
        ac = abilities.in_english(sheet["traits"] | sheet.get("traits_now", {})).get("ac")
        remarks = [] if ac is None else [_("AC {ac}").format(ac=ac)]
        if sheet["condition"] == "dying":
            remarks.append(shown("death_saves", sheet["death_saves"]))
        remarks += [_("concentrating")] if sheet["concentrating"] else []
        return remarks + super().remarks(sheet)

    def advice(
        self, before: Character | Armour, after: Character | Armour, house_rules: Settings
    ) -> str:
        assert isinstance(before, Character) and isinstance(after, Character)
        for key, effect in after.effects.items():
            if key not in before.effects and (meant := conditions.misspelt(key)):
                text = _("“{label}” is no condition of the rules. Did you mean {meant}?")
                return text.format(label=effect.name, meant=term(meant))
        return ""

    def vocabulary(self, kind: str) -> Sequence[str]:
        words = {
            "ABILITY": [*abilities.ABILITIES, concentration.CONCENTRATION],
            "EFFECT": [*map(term, conditions.WORDS)],
            "TRAIT": [*abilities.ABILITIES, *abilities.SKILLS],
            "TYPE": [*map(term, damage.TYPES)],
        }
        return words.get(kind, ())

    def word_for(self, key: str) -> str:
        if (bonus := f"{key}_mod" if key in abilities.ABILITIES else key) in abilities.BONUSES:
            return modifier(bonus)
        return _("AC") if key == "ac" else super().word_for(key)

    def decider(self, rolls: Sequence[Roll]) -> str:
        return super().decider(rolls) and _("the higher total wins, and a tie changes nothing")


GAME = FifthEdition()
