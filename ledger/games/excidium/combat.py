"""Attack and parry."""

from typing import Annotated

from pydantic import Field

from ledger.action import Amount, CharacterRef, Natural, Trait, Typed
from ledger.actions.checks import Checked, adjustments, wounded
from ledger.actions.life import DEAD, HIT_ON_THE_DEAD
from ledger.character import Character
from ledger.dice.notation import parse
from ledger.dice.roll import Roll
from ledger.dice.seeds import StandInDice
from ledger.errors import Refused
from ledger.games.excidium.checks import D20, check
from ledger.games.excidium.settings import DAMAGE
from ledger.language import N_, _
from ledger.rules import rule
from ledger.traits import variables
from ledger.turn import CANNOT_ACT, Turn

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

    attacker: Annotated[CharacterRef, Typed(N_("ATTACKER"))]
    defender: Annotated[CharacterRef, Typed(N_("DEFENDER"))]
    skill: Trait = Field(description=N_("The attacker's trait, or a score."))
    parry: Trait = Field(default="", description=N_("The defender's trait, or a score."))
    damage: Annotated[Amount, Field(description=N_("May use @mdr, @gap and traits."))] = ""
    parry_bonus: Natural = Field(default=0, description=N_("Makes the parry easier by this much."))
    parry_malus: Natural = Field(default=0, description=N_("Makes the parry harder by this much."))

    def decide(self, turn: Turn) -> None:
        attacker, defender = turn.actor(self.attacker), turn.character(self.defender)
        damage = self.formula(turn, attacker)
        skill = turn.score(attacker, self.skill) | adjustments(self.bonus, self.malus)
        guard = turn.score(defender, self.parry) if self.parry else {}
        attack = check(turn, "attack", attacker, skill | wounded(attacker))
        margin, parried = attack.margin or 0, 0
        if guard and attack.success and defender.condition not in CANNOT_ACT:
            guard |= adjustments(self.parry_bonus, self.parry_malus) | wounded(defender)
            parried = max(0, check(turn, "parry", defender, guard).margin or 0)
        elif guard and attack.success:
            turn.step(NO_PARRY)
            turn.cup.skip("parry", parse(D20), reserve=parse(damage).dice)
        elif guard:
            turn.cup.skip("parry", parse(D20))
        if margin <= parried:
            turn.step(PARRIED if parried else MISSED, margin=margin, parried=parried)
            turn.cup.skip("damage", parse(damage))
            return
        if parried:
            turn.step(OUTDONE, margin=margin, parried=parried)
        amount = turn.amount("damage", damage, attacker, {"mdr": margin, "gap": margin - parried})
        if defender.condition in DEAD:
            turn.step(HIT_ON_THE_DEAD, who=defender.id)
        else:
            turn.step(STRUCK, amount=amount)
            turn.game.wound(turn, defender, amount)

    def succeeded(self, rolls: list[Roll]) -> bool:
        margins = {roll.role: roll.margin or 0 for roll in rolls}
        return margins["attack"] > max(0, margins.get("parry", 0))

    def formula(self, turn: Turn, attacker: Character) -> str:
        """Tried before any die is thrown: a refusal that came only on a hit would betray one."""
        if not (damage := self.damage or str(turn.setting(DAMAGE))):
            hint = _("Add --damage AMOUNT, or set it once: campaign setting damage=1d6+@mdr")
            raise Refused(_("The attack needs its damage."), hint)
        expression, margins = parse(damage), {"mdr": 1, "gap": 1}
        if not expression.dice:
            turn.amount("damage", damage, attacker, margins)
            return damage
        values = variables(expression, attacker, margins)
        if "/" in damage:
            expression.throw(StandInDice().draw, values)
        return damage
