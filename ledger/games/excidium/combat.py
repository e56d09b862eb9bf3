"""Attack and parry."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ledger.actions.checks import Checked, adjustments, circumstances
from ledger.actions.life import HIT_ON_THE_DEAD
from ledger.dice.roll import Roll
from ledger.errors import Refused
from ledger.games.excidium.checks import D20, check
from ledger.i18n import N_, _
from ledger.model.character import Character
from ledger.rules.action import Amount, CharacterRef, Natural, Syntax, Trait
from ledger.rules.citations import Setting, rule
from ledger.rules.context import Context
from ledger.rules.game import is_dead
from ledger.rules.settings import dice_or_nothing
from ledger.rules.terms import CONDITIONS

MISSED = rule(
    "excidium.missed",
    N_("{attacker:name} misses {defender:name}"),
    headline=True,
    default=N_("A failed attack misses. A successful one hits if no parry succeeds."),
)
_AGAINST_A_PARRY = N_("Against a parry, the attacker hits only with a strictly greater margin.")
PARRIED = rule(
    "excidium.parried",
    N_("{defender:name} parries {attacker:name} (margin {parried} against {margin})"),
    headline=True,
    book=_AGAINST_A_PARRY,
)
OUTDONE = rule(
    "excidium.outdone", N_("Margin {margin} beats the parry's {parried}"), book=_AGAINST_A_PARRY
)
NO_PARRY = rule(
    "excidium.no-parry",
    N_("{defender:name} cannot parry"),
    default=N_("The parry of someone who cannot act does not count."),
)
DAMAGE = Setting(
    "damage",
    "",
    N_("The damage of an attack that gives no --damage. It may use @mdr, @gap and traits."),
    N_("The damage formula is cut off in our excerpt."),
    dice_or_nothing,
)
STRUCK = rule(
    "excidium.struck",
    N_("{attacker:name} hits {defender:name} for {amount}"),
    headline=True,
    book=N_("Damage comes straight off life."),
    default=N_("The GM gives the damage, which may use @mdr and @gap."),
    setting=DAMAGE.key,
)


class Attack(Checked):
    kind = "excidium.attack"
    summary = N_("Roll an attack, any parry, and the damage.")
    example = "attack Doc Ana --skill tir --parry esquive --damage 1d6+@gap"
    arguments = ("attacker", "defender")
    actor, aim = arguments
    each = arguments
    values = ("mdr", "gap")
    own_values = ("mdr",)  # `gap` holds the defender's margin

    attacker: Annotated[CharacterRef, Syntax(N_("ATTACKER"))]
    defender: Annotated[CharacterRef, Syntax(N_("DEFENDER"))]
    skill: Trait = Field(description=N_("The attacker's trait, or a score."))
    parry: Trait = Field(default="", description=N_("The defender's trait, or a score."))
    damage: Annotated[
        Amount, Field(description=N_("The damage. It may use @mdr, @gap and traits."))
    ] = ""
    parry_bonus: Natural = Field(default=0, description=N_("Makes the parry easier by this much."))
    parry_malus: Natural = Field(default=0, description=N_("Makes the parry harder by this much."))

    def decide(self, context: Context) -> None:
        attacker, defender = context.actor(self.attacker), context.character(self.defender)
        skill = self.modifiers(context, attacker, self.skill)
        damage = self.formula(context, attacker, best=max(1, sum(skill.values()) - 1))
        guard = context.score(defender, self.parry) if self.parry else {}
        attack = check(context, "attack", attacker, skill)
        margin, parried = attack.margin or 0, 0
        if guard and attack.success and CONDITIONS[defender.condition].can_act:
            guard |= adjustments(self.parry_bonus, self.parry_malus) | circumstances(defender)
            parried = max(0, check(context, "parry", defender, guard).margin or 0)
        elif guard and attack.success:
            context.step(NO_PARRY)
            context.skip("parry", D20, reserve=context.parse(damage).dice)
        elif guard:
            context.skip("parry", D20)
        if margin <= parried:
            context.step(PARRIED if parried else MISSED, margin=margin, parried=parried)
            context.skip("damage", damage)
            return
        if parried:
            context.step(OUTDONE, margin=margin, parried=parried)
        amount = context.amount(
            "damage", damage, attacker, {"mdr": margin, "gap": margin - parried}
        )
        if is_dead(defender):
            context.step(HIT_ON_THE_DEAD, who=defender.id)
        else:
            context.step(STRUCK, amount=amount)
            context.game.wound(context, defender, amount)

    def traits_read(self) -> Sequence[str]:
        return [self.skill]

    def roles(self) -> tuple[str, ...]:
        return ("attack", "parry", "damage") if self.parry else ("attack", "damage")

    def succeeded(self, rolls: list[Roll]) -> bool:
        margins = {roll.role: max(0, roll.margin or 0) for roll in rolls}
        attacks = (role for role in margins if role.startswith("attack"))
        return any(
            margins[role] > margins.get(role.replace("attack", "parry"), 0) for role in attacks
        )

    def formula(self, context: Context, attacker: Character, best: int) -> str:
        """Tried before any die is thrown: a refusal that came only on a hit would betray one."""
        if not (damage := self.damage or str(context.setting(DAMAGE))):
            hint = _("Add --damage AMOUNT, or set it once: campaign setting damage=1d6+@mdr")
            raise Refused(_("The attack needs its damage."), hint)
        expression, margins = context.parse(damage), {"mdr": 1, "gap": 1}
        if not expression.dice:
            context.amount("damage", damage, attacker, margins)
            return damage
        for mdr, gap in ((1, 1), (best, 1), (best, best)):  # a margin can be a number of dice
            expression.check(context.variables(expression, attacker, {"mdr": mdr, "gap": gap}))
        return damage
