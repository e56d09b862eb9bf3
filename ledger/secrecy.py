"""What players may see. The public part of an entry, the exports and the web page all ask here."""

from collections.abc import Callable
from typing import Any

from ledger.action import Action
from ledger.armour import Armour
from ledger.character import Character
from ledger.dice.roll import Roll
from ledger.edit import Edit
from ledger.entry import Outcome
from ledger.game import Game, Sheet
from ledger.masks import as_seen

_NPC_FIELDS = ("name", "condition", "npc", "retired")


def public_sheet(
    game: Game, being: Character | Armour | None, name_of: Callable[[int], str]
) -> Sheet | None:
    if not (seen := as_seen(being)):
        return None
    sheet = game.sheet(seen, name_of)
    if seen.npc:
        return {field: sheet[field] for field in _NPC_FIELDS}
    masked = seen.mask.keys() & sheet.keys() - {*_NPC_FIELDS}
    return sheet | {field: seen.mask[field] for field in masked}


def is_open(outcome: Outcome, edit: Edit) -> bool:
    """Whether players may read all of it, arithmetic included."""
    if outcome.action.secret:
        return False
    for who in outcome.involved():
        now, before = edit.world.get(who), edit.before.get(who)
        if not now or now.npc or now.mask or (before and (before.npc or before.mask)):
            return False
    return True


def public_fields(action: Action) -> dict[str, Any]:
    public, fields = {}, action.__dict__
    for field in () if fields["secret"] else action.public:
        if fields.get(field):
            public[field] = fields[field]
    return public


def public_rolls(outcome: Outcome, edit: Edit) -> list[Roll]:
    """An NPC's open dice and their verdict are public; totals, modifiers and margins are not."""
    rolls = []
    for roll in () if outcome.action.secret else outcome.rolls:
        if not roll.spare:
            rolls.append(roll if _is_players_own(roll, outcome, edit) else _dice_alone(roll))
    return rolls


def _is_players_own(roll: Roll, outcome: Outcome, edit: Edit) -> bool:
    if roll.by is None or "gap" in roll.modifiers:  # the gap holds the defender's margin
        return is_open(outcome, edit)
    roller = edit.find(roll.by)
    if not roller or roller.npc:
        return False
    mask = roller.mask
    return not mask or mask.keys().isdisjoint(["npc", *(f"@{trait}" for trait in roll.modifiers)])


def _dice_alone(roll: Roll) -> Roll:
    dice = roll.counted("", None, roll.dropped)
    dice.by, dice.success = roll.by, roll.success
    return dice
