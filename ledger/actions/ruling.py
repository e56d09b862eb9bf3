"""The GM's last word."""

import re
from collections.abc import Callable
from typing import Annotated, Self

from pydantic import Field

from ledger.actions.fights import set_retired
from ledger.actions.sheets import edit_sheet, free_name
from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import Character, LifeRuled
from ledger.model.entity import Entity, PendingChanged, Relisted
from ledger.names import trait_key
from ledger.rules import parsing
from ledger.rules.action import Action, AnyRef, Assignments, Syntax, Text
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.lookup import Ref, as_stored, stored_identity

RULED = rule(
    "ruled",
    N_("GM's ruling on {name:name}: {reason}"),
    headline=True,
    ruling=N_("The GM overrides any field, or settles what is pending."),
)


class Ruling(Action):
    kind = "ruling"
    summary = N_("Override any field of the status; with none, settle what is pending.")
    example = 'ruling Ana "a stimulant" life=4'
    arguments = ("name", "reason", "fields")
    notable = reaches_retired = True

    name: AnyRef
    reason: Annotated[Text, Field(min_length=1), Syntax(N_("REASON"))]
    fields: Annotated[Assignments, Syntax(N_("FIELD=VALUE"))] = Field(default=[])

    def identified(self, find: Callable[[Ref, type[Entity]], Ref]) -> Self:
        fields = list(self.fields)
        for index, (key, text) in enumerate(map(parsing.assignment, fields)):
            if trait_key(key) == "wearer" and text:
                found = find(stored_identity(text), Character)
                fields[index] = f"wearer={as_stored(found)}"
        return super().identified(find).model_copy(update={"fields": fields})

    def is_backstage(self) -> bool:
        return bool(self.fields)

    def named(self) -> list[int]:
        wearers = [each.removeprefix("wearer=#") for each in self.fields]
        return super().named() + [int(each) for each in wearers if each.isdecimal()]

    def decide(self, context: Context) -> None:
        entity = context.entity(self.name)
        if re.fullmatch(r"\w+=\S*", self.reason):
            hint = _("Give it first: campaign ruling {name:typed} “why” {field}")
            raise Refused(_("A ruling needs a reason."), hint, name=entity.name, field=self.reason)
        context.step(RULED)
        if not self.fields and entity.pending:
            context.emit(PendingChanged(who=entity.id, pending=()))
        fields = self.known_fields(context, entity)
        if "name" in fields:
            name = free_name(context, fields.pop("name"), entity.id)
            context.emit(Relisted(who=entity.id, name=name))
        if "retired" in fields:
            set_retired(context, entity, retired=parsing.truth(fields.pop("retired")))
        if "npc" in fields:
            context.emit(Relisted(who=entity.id, npc=parsing.truth(fields.pop("npc"))))
        if isinstance(entity, Character):
            self.rule_on_character(context, entity, fields)
        context.game.overrule(context, entity, fields)
        for key in fields:
            raise Refused(_("A ruling cannot change {field}."), field=key)

    def known_fields(self, context: Context, entity: Character | Armour) -> dict[str, str]:
        sheet = context.game.sheet(entity, str)
        known = [*sheet.pop("traits", {}), *sheet]
        fields = {trait_key(key): text for key, text in map(parsing.assignment, self.fields)}
        for key in fields.keys() - known:
            text, hint = _("{name} has no field “{field}”."), _("Choose from: {choices}.")
            raise Refused(text, hint, name=entity.name, field=key, choices=", ".join(known))
        return fields

    def rule_on_character(
        self, context: Context, character: Character, fields: dict[str, str]
    ) -> None:
        edited = [key for key in fields if key in (*character.traits, "xp", "max_life")]
        edit_sheet(context, character, [f"{key}={fields.pop(key)}" for key in edited])
        if "life" in fields:
            life = parsing.number(fields.pop("life"), high=character.max_life)
            context.emit(LifeRuled(who=character.id, life=life))
            context.game.life_changed(context, character)
        if "condition" in fields:
            condition = parsing.one_of(*context.game.conditions)(fields.pop("condition"))
            context.set_condition(character, condition)
