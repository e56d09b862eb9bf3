"""One entry, on the page."""

from ledger.actions.corrections import Redo, Undo
from ledger.actions.imports import Import, ImportedRoll
from ledger.dice.expression import die_name
from ledger.dice.roll import Roll
from projections.page import Shown
from projections.rows import Row
from projections.text import rolls
from projections.text.formatting import game_time
from projections.undo import fate_in_words
from projections.viewer import name_in


def row_shown(row: Row) -> Shown:
    """Empty fields are left out: an export holds up to a million of these."""
    fields = {
        "entry": row.entry,
        "session": row.session,
        "clock": game_time(row.clock),
        "text": row.text,
        "by": _doers(row),
        "note": row.note,
        "secret": row.secret,
        "undone": bool(row.fate.undone_by),
        "fate": fate_in_words(row.fate),
        "fixed": not row.applied.outcome.action.correctable,
        "unamendable": isinstance(row.applied.outcome.action, Undo | Redo | Import | ImportedRoll),
        "corrects": row.corrects,
        "rolls": [_roll_shown(*each) for each in row.rolls],
        "crowd": row.crowd,
        "arithmetic": [] if row.crowd else row.readings + row.arithmetic,
        "changes": row.table,
        "alerts": row.call_outs,
        "consequences": row.consequences,
        "more": row.more_consequences,
    }
    return {key: value for key, value in fields.items() if value}


def _doers(row: Row) -> str:
    """Who did it, where the headline does not say."""
    correction = row.applied.correction
    action = (correction.subject if correction else row.applied.outcome).action
    cast = correction.cast if correction else row.applied.change_set
    given = [vars(action).get(field) for field in action.doers]
    doers = [who for each in given if each for who in (each if isinstance(each, list) else [each])]
    names = [name_in(cast, who) for who in doers if isinstance(who, int)]
    return ", ".join(name for name in names if name not in row.text)


def _roll_shown(roll: Roll, roller: str | None) -> Shown:
    return {
        "label": ", ".join(filter(None, (rolls.role_name(roll.role), roller))),
        "expression": roll.expression or " ".join(map(die_name, dict.fromkeys(roll.sides))),
        "dice": roll.dice,
        "dropped": roll.dropped,
        "total": roll.total,
        "target": rolls.target_in_words(roll),
        "success": roll.success,
        "verdict": rolls.verdict(roll),
        "source": rolls.provenance(roll),
    }
