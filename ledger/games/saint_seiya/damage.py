"""Damage to a character, and through them to their armour."""

from typing import Annotated

from pydantic import Field

from ledger.action import Beings
from ledger.actions import life
from ledger.armour import Armour, ArmourDamaged
from ledger.character import Character
from ledger.errors import Refused
from ledger.games.saint_seiya.condition import given, settle
from ledger.games.saint_seiya.settings import RESISTANCE_PER_PROTECTION
from ledger.language import N_, _
from ledger.rules import rule
from ledger.turn import Turn

_FINAL_DAMAGE = N_(
    "Final damage is the attack's damage less the victim's Résistance, never below 0. "
    "The victim loses all of it from life."
)
RESISTED = rule(
    "saint-seiya.resisted",
    N_("{who:name} takes {final} ({amount} − {resistance} Résistance)"),
    headline=True,
    book=_FINAL_DAMAGE,
    default=N_("The GM counts an armour's Protection and attribute bonus in the sheet's traits."),
    setting=RESISTANCE_PER_PROTECTION.key,
)
UNRESISTED = rule(
    "saint-seiya.unresisted", N_("{who:name} takes {final}"), headline=True, book=_FINAL_DAMAGE
)
PSYCHIC = rule(
    "saint-seiya.psychic",
    default=N_(
        "A psychic attack uses resistance_psychique if the sheet has it, else resistance. "
        "A sheet with neither subtracts 0."
    ),
)
PROTECTED = rule(
    "saint-seiya.protected",
    N_("Résistance counts {protection} Protection × {multiplier} from {who:name}"),
    setting=RESISTANCE_PER_PROTECTION.key,
)
ARMOUR_HIT = rule(
    "saint-seiya.armour-hit",
    N_("{who:name} is hit for {final}"),
    headline=True,
    default=N_("An armour hit by its own name loses the excess too, with no Résistance."),
)
_EXCESS = N_(
    "If final damage is greater than the worn armour's maximum Structure, "
    "the armour loses the excess from its current Structure."
)
EXCESS = rule(
    "saint-seiya.excess",
    N_("{who:name} loses the excess: {final} − {maximum} = {excess}"),
    book=_EXCESS,
    default=N_("A broken armour that is still worn goes on losing the excess."),
)
HELD = rule("saint-seiya.held", N_("{who:name} holds: {final} is not over {maximum}"), book=_EXCESS)


class Hit(life.Hit):
    kind = "saint-seiya.hit"
    example = "hit Aethys 775"

    targets: Annotated[Beings, Field(min_length=1)]
    final: bool = Field(default=False, description=N_("Résistance is already subtracted."))
    psychic: bool = Field(default=False, description=N_("The attack is psychic."))

    def decide(self, turn: Turn) -> None:
        for target in map(turn.being, self.targets):
            if isinstance(target, Armour) and target.wearer in self.targets:
                raise Refused(
                    _("{armour} is worn by another of the targets, and would be hit twice."),
                    _("Name the wearer alone: the hit reaches the armour through them."),
                    armour=target.name,
                )
        super().decide(turn)

    def strike(self, turn: Turn, target: Character | Armour, amount: int) -> None:
        if isinstance(target, Armour):
            turn.step(ARMOUR_HIT, who=target.id, final=amount)
            damage_armour(turn, target, amount)
            return
        armour = None if target.armour is None else turn.armour(target.armour)
        resistance = 0 if self.final else self.resistance(turn, target, armour)
        final = max(0, amount - resistance)
        if resistance:
            turn.step(RESISTED, who=target.id, final=final, amount=amount, resistance=resistance)
        else:
            turn.step(UNRESISTED, who=target.id, final=final)
        turn.game.wound(turn, target, final)
        if armour and armour.condition != "dead":
            damage_armour(turn, armour, final)

    def resistance(self, turn: Turn, victim: Character, armour: Armour | None) -> int:
        resistance = victim.traits.get("resistance", 0)
        if self.psychic:
            turn.step(PSYCHIC)
            resistance = victim.traits.get("resistance_psychique", resistance)
        if armour and (multiplier := int(turn.setting(RESISTANCE_PER_PROTECTION))):
            protection = given(armour, "protection")
            turn.step(PROTECTED, who=armour.id, protection=protection, multiplier=multiplier)
            resistance += protection * multiplier
        return resistance


def damage_armour(turn: Turn, armour: Armour, final: int) -> None:
    maximum = armour.max_structure
    if final <= maximum:
        turn.step(HELD, who=armour.id, final=final, maximum=maximum)
        return
    turn.step(EXCESS, who=armour.id, final=final, maximum=maximum, excess=final - maximum)
    turn.emit(ArmourDamaged(who=armour.id, amount=final - maximum))
    settle(turn, armour, can_die=True)
