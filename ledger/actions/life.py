"""Damage and healing."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import Character, TemporaryLifeChanged
from ledger.model.entity import Entity
from ledger.names import name_key
from ledger.rules.action import Amount, Characters, Deed, MaybeCharacter
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.game import ABSORBED, is_dead
from ledger.rules.lookup import Ref
from ledger.rules.terms import term

HIT = rule(
    "hit",
    N_("{who:name} takes {amount}"),
    headline=True,
    default=N_("One hit on several targets is rolled once."),
    cited_if=lambda outcome: outcome.made() and len(vars(outcome.action).get("targets", ())) > 1,
)
HIT_ON_THE_DEAD = rule(
    "hit-on-the-dead",
    N_("{who:name} is beyond harm: the hit changes nothing"),
    headline=True,
    default=N_("A hit on a dead character or a dead armour is recorded and leaves it as it is."),
)
HEALED = rule("healed", N_("{who:name} regains {amount:points}"), headline=True)
SHIELDED = rule(
    "shielded",
    N_("{who:name} is given {amount} temporary life"),
    headline=True,
    default=ABSORBED.default,
)
FULL = ("full", "tout")


def distinct(context: Context, names: Sequence[Ref]) -> list[Character | Armour]:
    entities = [context.entity(each) for each in names]
    if len(set(names)) < len(names):
        twice = next(each for each in entities if names.count(each.id) > 1)
        raise Refused(_("{name} is named twice."), _("Name each once."), name=twice.name)
    return entities


def distinct_characters(context: Context, names: Sequence[Ref]) -> list[Character]:
    return [context.character(each.id) for each in distinct(context, names)]


def living(members: list[Character | Armour]) -> list[Character | Armour]:
    return [each for each in members if not is_dead(each)]


def refuse_the_dead(entity: Entity) -> None:
    if is_dead(entity):
        raise Refused(
            _("{name} is {condition}, and beyond healing."),
            _("If that is a mistake, undo the entry that did it; else make a ruling."),
            name=entity.name,
            condition=term(entity.condition),
        )


class _OnTargets(Deed):
    arguments = ("targets", "amount")
    aim = "targets"
    each = ("by",)

    targets: Annotated[Characters, Field(min_length=1)]
    amount: Amount


class Hit(_OnTargets):
    kind = "hit"
    summary = N_("Deal damage to one target or several.")
    example = "hit Ana Kilo 2d6+3"

    by: MaybeCharacter = Field(default=None, description=N_("Who deals it."))

    def decide(self, context: Context) -> None:
        targets = distinct(context, self.targets)
        by = None if self.by is None else context.character(self.by)
        amount = context.amount("damage", self.amount, by)
        for target in targets:
            if is_dead(target):
                context.step(HIT_ON_THE_DEAD, who=target.id)
            else:
                self.strike(context, target, amount)

    def strike(self, context: Context, target: Character | Armour, amount: int) -> None:
        context.step(HIT, who=target.id, amount=amount)
        context.game.wound(context, context.character(target.id), amount)


class Heal(_OnTargets):
    kind = "heal"
    summary = N_("Give life back: a number, dice, or “full”.")
    example = "heal Ana 1d8+2"

    by: MaybeCharacter = Field(default=None, description=N_("Who heals."))
    temporary: bool = Field(default=False, description=N_("Give temporary life instead."))

    def among(self, members: list[Character | Armour]) -> list[Character | Armour]:
        return living(members)

    def decide(self, context: Context) -> None:
        patients = distinct_characters(context, self.targets)
        for patient in patients:
            refuse_the_dead(patient)
        full = name_key(self.amount) in FULL
        if self.temporary and (full or not context.game.has_temporary_life):
            raise Refused(_("Temporary life needs an amount, and a game that has it: basic or 5e."))
        by = None if self.by is None else context.character(self.by)
        amount = 0 if full else context.amount("healing", self.amount, by)
        for patient in patients:
            if self.temporary:
                context.step(SHIELDED, who=patient.id, amount=amount)
                if amount > patient.temporary_life:
                    context.emit(TemporaryLifeChanged(patient.id, amount - patient.temporary_life))
            else:
                given = patient.max_life - patient.life if full else amount
                context.step(HEALED, who=patient.id, amount=given)
                context.game.heal(context, patient, given)
