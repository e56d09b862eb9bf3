"""An entry on the page."""

from ledger.actions.sessions import EndSession, Init, Reseed, StartSession
from ledger.dice.roll import Roll
from ledger.dice.terms import die_name
from projections import rolls
from projections.page import Shown
from projections.rows import Row
from projections.undo import fate_in_words
from projections.wording import game_time

_FIXED = [each.kind for each in (Init, Reseed, StartSession, EndSession)]  # never corrected


def row_shown(row: Row) -> Shown:
    """Empty fields are left out: an export holds up to a million of these."""
    fields = {
        "entry": row.entry,
        "session": row.session,
        "clock": game_time(row.clock),
        "text": row.text,
        "note": row.note,
        "secret": row.secret,
        "undone": bool(row.fate.undone_by),
        "fate": fate_in_words(row.fate),
        "fixed": row.kind in _FIXED,
        "corrects": row.corrects,
        "rolls": [_roll_shown(*each) for each in row.rolls],
        "arithmetic": row.arithmetic,
        "changes": row.table,
        "alerts": row.call_outs,
        "consequences": row.consequences,
        "more": row.more_consequences,
    }
    return {key: value for key, value in fields.items() if value}


def _roll_shown(roll: Roll, roller: str | None) -> Shown:
    return {
        "label": ", ".join(filter(None, (rolls.role_name(roll.role), roller))),
        "expression": roll.expression or " ".join(map(die_name, dict.fromkeys(roll.sides))),
        "dice": roll.dice,
        "dropped": roll.dropped,
        "total": roll.total,
        "success": roll.success,
        "verdict": rolls.verdict(roll),
        "source": rolls.provenance(roll),
    }
