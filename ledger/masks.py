"""What players go on seeing of a character or an armour after a secret entry changed it."""

from typing import TypeVar

from ledger.being import Being, Mask, Masked
from ledger.character import Character
from ledger.turn import Turn

B = TypeVar("B", bound=Being)


def _face(being: Being) -> Mask:
    """What a secret can hide. A player's own numbers move even when the cause is secret."""
    face: Mask = {"name": being.name, "retired": int(being.retired)}
    if being.npc:
        face["condition"] = being.condition
    if isinstance(being, Character):
        face.update({f"@{trait}": value for trait, value in being.traits.items()})
    return face


def _replaced(before: Being | None, after: Being) -> Mask:
    if before is None:
        return {"hidden": 1}
    old, new = _face(before), _face(after)
    return {key: old.get(key) for key in new if old.get(key) != new[key]}


def update_masks(turn: Turn, named: list[int], secret: bool) -> None:
    """A secret entry masks what it changes. An open one shows that, and whoever it names."""
    before = turn.edit.before
    for who in before if secret else (*before, *named):
        being = turn.world[who]
        if secret:
            mask = _replaced(before[who], being) | being.mask
        elif being.mask:
            shown = {*_replaced(before.get(who, being), being)}
            shown |= {"hidden", "condition", "retired"} if who in named else set()
            mask = {key: value for key, value in being.mask.items() if key not in shown}
        else:
            continue
        if mask != being.mask:
            turn.emit(Masked(who=who, mask=mask))


def as_seen(being: B | None) -> B | None:
    """The being as players know it; None if they do not know of it."""
    if being is None or not being.mask:
        return being
    if "hidden" in being.mask:
        return None
    seen, mask = being.copy(), being.mask
    seen.name = str(mask.get("name", being.name))
    seen.condition = str(mask.get("condition") or being.condition) if being.npc else being.condition
    seen.retired = bool(mask.get("retired", being.retired))
    if isinstance(seen, Character):
        traits = {trait: mask.get(f"@{trait}", value) for trait, value in seen.traits.items()}
        seen.traits = {trait: value for trait, value in traits.items() if isinstance(value, int)}
    return seen
