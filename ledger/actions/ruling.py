"""The GM's last word."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import Field

from ledger import typed
from ledger.action import Action, AnyRef, Assignments, Ref, Text, Typed
from ledger.actions.editing import edit_sheet, free_name
from ledger.armour import Armour
from ledger.being import Being, PendingChanged, Relisted
from ledger.character import Character, LifeRuled
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.names import trait_key
from ledger.rules import rule
from ledger.turn import Turn

RULED = rule(
    "ruled",
    N_("GM's ruling on {name:name}: {reason}"),
    headline=True,
    ruling=N_("The GM overrides any field, or settles what is pending."),
)


def truth(text: str) -> bool:
    return typed.one_of("true", "false")(text) == "true"


class Ruling(Action):
    kind = "ruling"
    summary = N_("Override any field of the status; with none, settle what is pending.")
    example = 'ruling Ana "a stimulant" life=4'
    arguments = ("name", "reason", "fields")

    name: AnyRef
    reason: Annotated[Text, Field(min_length=1), Typed(N_("REASON"))]
    fields: Annotated[Assignments, Typed(N_("FIELD=VALUE"))] = Field(default_factory=list)

    def identified(self, find: Callable[[Ref, type[Being]], int]) -> Self:
        fields = list(self.fields)
        for index, (key, text) in enumerate(map(typed.assignment, fields)):
            if trait_key(key) == "wearer" and text:
                wearer = int(text[1:]) if re.fullmatch(r"#[0-9]{1,15}", text) else text
                fields[index] = f"wearer=#{find(wearer, Character)}"
        return super().identified(find).model_copy(update={"fields": fields})

    def is_backstage(self) -> bool:
        return bool(self.fields)

    def named(self) -> list[int]:
        wearers = [each.removeprefix("wearer=#") for each in self.fields]
        return super().named() + [int(each) for each in wearers if each.isdecimal()]

    def decide(self, turn: Turn) -> None:
        being = turn.being(self.name)
        if re.fullmatch(r"\w+=\S*", self.reason):
            hint = _("Give it first: campaign ruling {name:typed} “why” {field}")
            raise Refused(_("A ruling needs a reason."), hint, name=being.name, field=self.reason)
        turn.step(RULED)
        if not self.fields and being.pending:
            turn.emit(PendingChanged(who=being.id, pending=()))
        fields = self.known_fields(turn, being)
        for key, read in (("name", str), ("retired", truth), ("npc", truth)):
            if key in fields:
                value: Any = read(fields.pop(key))
                value = free_name(turn, value, being.id) if isinstance(value, str) else value
                turn.emit(Relisted(who=being.id, **{key: value}))
        if isinstance(being, Character):
            self.rule_on_character(turn, being, fields)
        turn.game.overrule(turn, being, fields)
        for key in fields:
            raise Refused(_("A ruling cannot change {field}."), field=key)

    def known_fields(self, turn: Turn, being: Character | Armour) -> dict[str, str]:
        sheet = turn.game.sheet(being, str)
        known = [*sheet.pop("traits", {}), *sheet]
        fields = {trait_key(key): text for key, text in map(typed.assignment, self.fields)}
        for key in fields.keys() - known:
            text, hint = _("{name} has no field “{field}”."), _("Choose from: {choices}.")
            raise Refused(text, hint, name=being.name, field=key, choices=", ".join(known))
        return fields

    def rule_on_character(self, turn: Turn, character: Character, fields: dict[str, str]) -> None:
        edited = [key for key in fields if key in (*character.traits, "xp", "max_life")]
        edit_sheet(turn, character, [f"{key}={fields.pop(key)}" for key in edited])
        if "life" in fields:
            life = typed.number(fields.pop("life"), high=character.max_life)
            turn.emit(LifeRuled(who=character.id, life=life))
            turn.game.life_changed(turn, character)
        if "condition" in fields:
            condition = typed.one_of(*turn.game.conditions)(fields.pop("condition"))
            turn.set_condition(character, condition)
