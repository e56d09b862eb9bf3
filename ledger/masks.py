"""What players go on seeing of a character or an armour after a secret entry changed it.

A mask holds the former value of each such field of the sheet, and of each such trait as `@trait`.
"""

from typing import TypeVar

from ledger.armour import Armour
from ledger.being import Being, Mask, Masked
from ledger.character import Character
from ledger.turn import Turn

B = TypeVar("B", bound=Being)
UNKNOWN = "?"
# A player's own gauge moves even when the cause is secret.
_GAUGE = ("life", "max_life", "structure", "max_structure", "penalty")
_SHOWN_BY_NAMING = ("hidden", "condition", "retired")


def _maskable(turn: Turn, being: Character | Armour) -> Mask:
    sheet = turn.game.sheet(being, lambda who: public_name(turn.world.get(who)))
    traits = {f"@{trait}": value for trait, value in sheet.pop("traits", {}).items()}
    if not (being.npc or being.mask.get("npc")):
        del sheet["condition"]
    return {field: value for field, value in sheet.items() if field not in _GAUGE} | traits


def _replaced(turn: Turn, who: int) -> Mask:
    """The former value of each field that this entry changed."""
    if who not in turn.edit.before:
        return {}
    if not (before := turn.edit.before[who]):
        return {"hidden": True}
    old, new = _maskable(turn, before), _maskable(turn, turn.world[who])
    added = {key: None for key in new if key.startswith("@") and key not in old}
    return added | {key: value for key, value in old.items() if new.get(key, value) != value}


def update_masks(turn: Turn, named: list[int], secret: bool) -> None:
    """A secret entry masks what it changes. An open one shows that, and whoever it names."""
    for who in (*turn.edit.before, *named):
        being = turn.world.at_hand[who]
        if secret:
            mask = _replaced(turn, who) | being.mask
        elif being.mask:
            shown = {*_replaced(turn, who), *(_SHOWN_BY_NAMING if who in named else ())}
            mask = {key: value for key, value in being.mask.items() if key not in shown}
        else:
            continue
        if mask != being.mask:
            turn.emit(Masked(who=who, mask=mask))


def as_seen(being: B | None) -> B | None:
    """Its name, condition and traits as players know them; None if they do not know of it."""
    if being is None or not being.mask:
        return being
    if "hidden" in being.mask:
        return None
    seen, mask = being.copy(), being.mask
    seen.name = public_name(being)
    seen.npc = being.npc or bool(mask.get("npc"))
    seen.condition = str(mask.get("condition", being.condition)) if seen.npc else being.condition
    seen.retired = bool(mask.get("retired", being.retired))
    if isinstance(seen, Character):
        traits = {trait: mask.get(f"@{trait}", value) for trait, value in seen.traits.items()}
        seen.traits = {trait: value for trait, value in traits.items() if isinstance(value, int)}
    return seen


def public_name(being: Being | None) -> str:
    if not being or "hidden" in being.mask:
        return UNKNOWN
    return str(being.mask["name"]) if "name" in being.mask else being.name
