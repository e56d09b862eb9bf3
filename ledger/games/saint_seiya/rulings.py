"""A GM's ruling on an armour."""

from typing import Any

from ledger import typed
from ledger.armour import Armour, ArmourAltered
from ledger.errors import Refused
from ledger.games.saint_seiya.condition import given, settle
from ledger.games.saint_seiya.wearing import move
from ledger.language import _
from ledger.turn import Turn

_LOWEST = {
    "max_structure": 1,
    "protection": 0,
    "regen_hours": 1,
    "cosmos": 0,
    "attributes": 0,
    "freezing_point": -typed.MAX_NUMBER,
}


def rule_on_armour(turn: Turn, armour: Armour, fields: dict[str, str]) -> None:
    _rule_on_numbers(turn, armour, fields)
    if "condition" in fields:
        conditions = typed.one_of("intact", "damaged", "broken", "dead")
        turn.set_condition(armour, conditions(fields.pop("condition")))
        if armour.condition == "dead":
            turn.mark(armour, regen_minutes=0)
    _rule_on_place(turn, armour, fields)
    for what, full in (("protection", armour.protection), ("attributes", armour.attributes)):
        if f"{what}_given" in fields:
            wanted = typed.number(fields.pop(f"{what}_given"), 0, full)
            turn.mark(armour, **{f"withheld_{what}": full - wanted})
            if given(armour, "protection" if what == "protection" else "attributes") != wanted:
                hint = _("Rule on its condition or its wearer as well.")
                raise Refused(_("Only a worn, unbroken armour gives anything."), hint)


def _rule_on_numbers(turn: Turn, armour: Armour, fields: dict[str, str]) -> None:
    values: dict[str, Any] = {
        key: typed.number(fields.pop(key), low) for key, low in _LOWEST.items() if key in fields
    }
    maximum = values.get("max_structure", armour.max_structure)
    ruled = "structure" in fields
    if ruled:
        values["structure"] = typed.number(fields.pop("structure"), high=maximum)
    elif maximum < armour.structure:
        values["structure"] = maximum
    if "assets" in fields:
        values["assets"] = tuple(filter(None, map(str.strip, fields.pop("assets").split(","))))
    if values:
        turn.emit(ArmourAltered(who=armour.id, **values))
    if ruled or ("max_structure" in values and armour.condition != "dead"):
        settle(turn, armour, can_die=True)


def _rule_on_place(turn: Turn, armour: Armour, fields: dict[str, str]) -> None:
    if "place" not in fields and "wearer" not in fields:
        return
    name = fields.pop("wearer", "")
    place = typed.one_of("worn", "aside", "urn")(fields.pop("place", "worn" if name else "aside"))
    who = int(name.lstrip("#")) if name else armour.wearer
    if place != "worn" and not name:
        move(turn, armour, "urn" if place == "urn" else "aside")
    elif place == "worn" and who is not None:
        move(turn, armour, "worn", turn.character(who))
    else:
        raise Refused(_("An armour has a wearer when it is worn, and only then."))
