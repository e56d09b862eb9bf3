"""What players may see. The public part of an entry, the exports and the web page all ask here."""

from collections.abc import Callable
from typing import Any

from ledger.action import Action
from ledger.armour import Armour
from ledger.character import Character
from ledger.dice.roll import Roll
from ledger.entry import Outcome
from ledger.game import Game, Sheet
from ledger.masks import as_seen, public_name
from ledger.world import Edit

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
    public, fields = {}, vars(action)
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
    dice = roll.faces_only()
    dice.by, dice.dropped, dice.success = roll.by, roll.dropped, roll.success
    return dice


def public_part(outcome: Outcome, edit: Edit, subject: Outcome | None = None) -> dict[str, Any]:
    """The allowlist that an entry publishes. A correction's dice are those of its `subject`."""
    action = outcome.action
    part: dict[str, Any] = {"kind": "secret" if action.secret else action.verb()}
    if fields := public_fields(action):
        part["action"] = fields
    if not action.secret and (named := action.named()):
        part["names"] = [public_name(edit.find(who)) for who in named]
    if outcome.rolls and (rolls := public_rolls(subject or outcome, edit)):
        part["rolls"] = [_published(roll, edit) for roll in rolls]
    if edit.before and (gauges := _moved_gauges(edit)):
        part["gauges"] = gauges
    return part


def _published(roll: Roll, edit: Edit) -> dict[str, Any]:
    shown = {"role": roll.role, "source": roll.source, "sides": roll.sides, "dice": roll.dice}
    fields: dict[str, Any] = shown
    if roll.by is not None:
        fields["by"] = public_name(edit.find(roll.by))
    if roll.stream:
        fields["stream"], fields["counter"] = roll.stream, roll.counter
    if roll.correction:
        fields["correction"] = roll.correction
    if roll.expression:
        fields["expression"], fields["total"] = roll.expression, roll.total
        if "@" in roll.expression:
            fields["modifiers"] = roll.modifiers
    if roll.target is not None:
        fields["target"], fields["margin"] = roll.target, roll.margin
    if roll.success is not None:
        fields["success"] = roll.success
    return fields


def _reading(being: Character | Armour | None) -> list[Any] | None:
    if not (seen := as_seen(being)):
        return None
    value = None if seen.npc else seen.life if isinstance(seen, Character) else seen.structure
    return [seen.name, value, seen.condition]


def _moved_gauges(edit: Edit) -> list[list[Any]]:
    gauges = []
    for who, before in edit.before.items():
        if (reading := _reading(edit.world.get(who))) and reading != _reading(before):
            gauges.append(reading)
    return gauges
