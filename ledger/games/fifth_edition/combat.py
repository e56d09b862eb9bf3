"""Attacks, and damage that needs no attack."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ledger.actions import life
from ledger.actions.checks import adjustments, circumstances
from ledger.actions.life import HIT, HIT_ON_THE_DEAD, distinct_characters, living
from ledger.dice.roll import Roll
from ledger.dice.sources import MissingFace
from ledger.errors import Objection, Refused
from ledger.games.fifth_edition import damage, defences, dying
from ledger.games.fifth_edition.checks import Ability, ability_named, save_role, saving_throw
from ledger.games.fifth_edition.conditions import (
    ATTACK_BADLY,
    DEFENCELESS,
    EASY_TO_HIT,
    condition_named,
    first_of,
    state_in_words,
)
from ledger.games.fifth_edition.d20 import ADVANTAGE, D20, DISADVANTAGE, Swayed, natural
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.rules.action import Amount, CharacterRef, MaybeNumber, Natural, Number, Syntax
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.game import is_dead
from ledger.rules.terms import define_terms

define_terms({"attack": N_("attack")})
AGAINST_AC = rule(
    "5e.against-ac",
    N_("{total} against AC {ac}"),
    book=N_(
        "An attack hits when it reaches the AC. With no armour, that is 10 + Dexterity's modifier."
    ),
)
FUMBLED = rule("5e.attack-1", N_("A natural 1 misses"), book=N_("A 1 misses, whatever the bonus."))
CRITICAL = rule(
    "5e.attack-20",
    N_("A natural 20: a critical hit"),
    book=N_("A 20 always hits, and is critical: the damage dice are thrown twice."),
)
POINT_BLANK = rule(
    "5e.point-blank",
    N_("{who:name} {state}: a critical hit"),
    derived=state_in_words,
    book=N_("Within 5 feet, any hit on someone paralyzed or unconscious is critical."),
)
MISSED = rule("5e.missed", N_("{attacker:name} misses {defender:name}"), headline=True)
STRUCK = rule("5e.struck", N_("{attacker:name} hits {defender:name} for {amount}"), headline=True)
SAVE_AGAINST = rule(
    "5e.save-against",
    N_("{who:name} saves with {save} against DC {dc}: {verdict:term}"),
    book=N_("Damage is rolled once for all its targets. A save spares one all of it, or half."),
)


class Harmful(Swayed):
    magical: bool = Field(
        default=False, description=N_("A defence against nonmagical weapons does not count.")
    )


class Attack(Harmful):
    kind = "5e.attack"
    summary = N_("Roll an attack against an AC, and its damage.")
    example = "attack Ana Orc --bonus 5 --damage 1d8+3[slashing]"
    arguments = ("attacker", "defender")
    actor, aim = arguments
    each = arguments

    attacker: Annotated[CharacterRef, Syntax(N_("ATTACKER"))]
    defender: Annotated[CharacterRef, Syntax(N_("DEFENDER"))]
    bonus: Number = Field(default=0, description=N_("The attack bonus."))
    malus: Natural = Field(default=0, description=N_("Makes the attack harder, as cover does."))
    damage: Amount = Field(description=N_("The damage, such as 1d8+3[piercing]+2d6[fire]."))
    ranged: bool = Field(default=False, description=N_("It comes from over 5 feet away."))

    def check(self) -> None:
        damage.portions(self.damage, critical=True)

    def roles(self) -> Sequence[str]:
        return ["attack", *(each.role for each in damage.portions(self.damage))]

    def decide(self, context: Context) -> None:
        attacker, defender = context.actor(self.attacker), context.character(self.defender)
        _refuse_the_charmed(context, attacker, defender)
        damage.try_out(context, self.damage, attacker)
        roll = self.roll(context, attacker, defender)
        exposed = "" if self.ranged else first_of(defender, DEFENCELESS)
        critical = natural(roll) == 20 or bool(exposed)
        portions = damage.portions(self.damage, critical)
        if not roll.success:
            context.step(MISSED)
            damage.skip(context, portions)
            return
        if exposed:
            context.step(POINT_BLANK, who=defender.id, condition=exposed)
        try:
            rolled = damage.roll(context, portions, attacker)
        except MissingFace as refusal:
            if critical:
                refusal.hint = _("The hit is critical, so give two faces for each die of damage.")
            raise
        if is_dead(defender):
            context.step(HIT_ON_THE_DEAD, who=defender.id)
            return
        amount = defences.taken(context, defender, rolled, self.magical, halved=False)
        context.step(STRUCK, amount=amount)
        dying.wound(context, defender, amount, critical)

    def roll(self, context: Context, attacker: Character, defender: Character) -> Roll:
        """The AC stays out of the roll, which players may read whole."""
        d20 = D20(context, self)
        d20.sway(ADVANTAGE, attacker, ["invisible"])
        d20.sway(ADVANTAGE, defender, EASY_TO_HIT)
        d20.sway(DISADVANTAGE if self.ranged else ADVANTAGE, defender, ["prone"])
        d20.sway(DISADVANTAGE, attacker, ATTACK_BADLY)
        d20.sway(DISADVANTAGE, defender, ["invisible"])
        modifiers = adjustments(self.bonus, self.malus) | circumstances(attacker)
        ac, added = context.traits(defender)["ac"], sum(modifiers.values())
        context.faces.only_compared_with([2 + added, ac, 20 + added])
        roll = d20.roll("attack", attacker, modifiers)
        if (face := natural(roll)) in (1, 20):
            roll.success = face == 20
            context.step(CRITICAL if roll.success else FUMBLED)
        else:
            roll.success = face + added >= ac
            context.step(AGAINST_AC, total=face + added, ac=ac)
        return roll


def _refuse_the_charmed(context: Context, attacker: Character, defender: Character) -> None:
    for key, effect in attacker.effects.items():
        if condition_named(key) == "charmed" and effect.by == defender.id:
            text = _("{name} is charmed by {other}, and cannot attack them.")
            hint = _("Add --force to let them.")
            context.object(Objection(text, hint, name=attacker.name, other=defender.name))


class Hit(Harmful, life.Hit):
    kind = "5e.hit"
    summary = N_("Deal damage to one target or several, with or without a save.")
    example = "hit Ana Orc 8d6[fire] --save dex --dc 15 --half"

    save: Ability = Field(default="", description=N_("Each target saves with this ability."))
    dc: MaybeNumber = Field(default=None, description=N_("The total that a save must reach."))
    half: bool = Field(default=False, description=N_("A success takes half, instead of none."))
    critical: bool = Field(default=False, description=N_("It is a critical hit: twice the dice."))

    def among(self, members: list[Character | Armour]) -> list[Character | Armour]:
        return living(members) if self.save else members

    def check(self) -> None:
        damage.portions(self.amount, self.critical)
        if self.save:
            ability_named(self.save)
        about_a_save = self.dc is not None or self.half or self.adv or self.dis
        if self.dc is None if self.save else about_a_save:
            hint = _("For example: --save dex --dc 15 --half")
            raise Refused(_("A save needs both its ability and its DC."), hint)

    def succeeded(self, rolls: list[Roll]) -> None:
        """Its verdicts are those of its targets."""

    def decide(self, context: Context) -> None:
        targets = distinct_characters(context, self.targets)
        by = None if self.by is None else context.character(self.by)
        portions = damage.portions(self.amount, self.critical)
        damage.try_out(context, self.amount, by)
        context.reserve([*map(save_role, self.targets), *(each.role for each in portions)])
        saved = [bool(self.save) and self.is_saved(context, target) for target in targets]
        is_needed = self.half or not all(saved)
        rolled = damage.roll(context, portions, by) if is_needed else damage.skip(context, portions)
        for target, has_saved in zip(targets, saved, strict=True):
            if is_dead(target):
                context.step(HIT_ON_THE_DEAD, who=target.id)
                continue
            due = {} if has_saved and not self.half else rolled
            amount = defences.taken(context, target, due, self.magical, halved=has_saved)
            context.step(HIT, who=target.id, amount=amount)
            dying.wound(context, target, amount, self.critical)

    def is_saved(self, context: Context, target: Character) -> bool:
        ability = ability_named(self.save)
        if not (roll := saving_throw(context, self, target, ability, self.dc, {})):
            return False
        roll.target = roll.margin = None  # players may read the roll, and the DC may be an NPC's
        context.step(SAVE_AGAINST, who=target.id, verdict="success" if roll.success else "failure")
        return bool(roll.success)
