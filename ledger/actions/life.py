"""Damage and healing."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ledger.action import Action, Amount, Characters, MaybeCharacter, Ref
from ledger.armour import Armour
from ledger.being import Being
from ledger.character import Character
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.rules import rule
from ledger.terms import term
from ledger.turn import Turn

DEAD = ("dead", "destroyed")
HIT = rule(
    "hit",
    N_("{who:name} takes {amount}"),
    headline=True,
    default=N_("One hit on several targets is rolled once."),
)
HIT_ON_THE_DEAD = rule(
    "hit-on-the-dead",
    N_("{who:name} is beyond harm: the hit changes nothing"),
    headline=True,
    default=N_("A hit on a dead character or a dead armour is recorded and leaves it as it is."),
)
HEALED = rule("healed", N_("{who:name} is healed for {amount}"), headline=True)


class BeyondHealing(Refused):
    pass


def distinct(turn: Turn, names: Sequence[Ref]) -> list[Character | Armour]:
    beings = [turn.being(each) for each in names]
    if len(set(names)) < len(names):
        twice = next(each for each in beings if names.count(each.id) > 1)
        raise Refused(_("{name} is named twice."), _("Name each once."), name=twice.name)
    return beings


def refuse_the_dead(being: Being) -> None:
    if being.condition in DEAD:
        raise BeyondHealing(
            _("{name} is {condition}, and beyond healing."),
            _("If that is a mistake, undo the entry that did it; else make a ruling."),
            name=being.name,
            condition=term(being.condition),
        )


class Hit(Action):
    kind = "hit"
    summary = N_("Deal damage to one target or several.")
    example = "hit Ana Kilo 2d6+3"
    arguments = ("targets", "amount")

    targets: Annotated[Characters, Field(min_length=1)]
    amount: Amount
    by: MaybeCharacter = Field(default=None, description=N_("Who deals it."))

    def decide(self, turn: Turn) -> None:
        targets = distinct(turn, self.targets)
        by = None if self.by is None else turn.character(self.by)
        amount = turn.amount("damage", self.amount, by)
        for target in targets:
            if target.condition in DEAD:
                turn.step(HIT_ON_THE_DEAD, who=target.id)
            else:
                self.strike(turn, target, amount)

    def strike(self, turn: Turn, target: Character | Armour, amount: int) -> None:
        turn.step(HIT, who=target.id, amount=amount)
        turn.game.wound(turn, turn.character(target.id), amount)


class Heal(Action):
    kind = "heal"
    summary = N_("Give life back, by as much as the GM decides.")
    example = "heal Ana 1d8+2"
    arguments = ("targets", "amount")

    targets: Annotated[Characters, Field(min_length=1)]
    amount: Amount
    by: MaybeCharacter = Field(default=None, description=N_("Who heals."))

    def decide(self, turn: Turn) -> None:
        patients = [turn.character(each.id) for each in distinct(turn, self.targets)]
        for patient in patients:
            refuse_the_dead(patient)
        by = None if self.by is None else turn.character(self.by)
        amount = turn.amount("healing", self.amount, by)
        for patient in patients:
            turn.step(HEALED, who=patient.id, amount=amount)
            turn.game.heal(turn, patient, amount)
