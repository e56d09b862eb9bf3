"""Before → after, in words."""

from typing import NamedTuple

from ledger.action import Action
from ledger.actions.corrections import Correction
from ledger.armour import Armour
from ledger.changes import Change
from ledger.edit import Edit
from ledger.game import Game
from ledger.language import _
from ledger.terms import term
from projections.wording import shown

_GAUGES = ("life", "structure")


class ChangeLine(NamedTuple):
    name: str
    label: str
    change: str
    condition: str = ""  # the new one, beside the gauge that brought it


def change_lines(game: Game, changes: list[Change], edit: Edit, action: Action) -> list[ChangeLine]:
    conditions = {each.who: each.after for each in changes if each.field == "condition"}
    gauged = {each.who for each in changes if each.field in _GAUGES}
    lines = []
    for who, name, field, before, after in changes:
        armour = isinstance(being := edit.world.get(who), Armour)
        if field == "name" and not (before and after):
            if isinstance(action, Correction):  # any other entry says so in its headline
                lines.append(ChangeLine(name, "", _("added") if after else _("removed")))
        elif (field == "condition" and who in gauged) or (field == "npc" and armour):
            continue
        elif not (field.endswith("_given") and not (before and after)):  # a reminder says so
            change = f"{shown(field, before, armour=armour)} → {shown(field, after, armour=armour)}"
            if being and field in _GAUGES:
                condition = term(conditions.get(who, ""), armour=armour)
                lines.append(ChangeLine(name, term(game.gauge(being).label), change, condition))
            else:
                lines.append(ChangeLine(name if who else "", term(field), change))
    return lines
