"""CSV: the entries as played, a line for each roll."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO

from ledger.corrections.history import History
from ledger.dice.expression import die_name
from ledger.dice.roll import Roll
from ledger.i18n import N_, _, current_language
from ledger.rules.terms import shown
from projections.parts import even_parts, read_in_parts
from projections.rows import Row, row_of
from projections.text import rolls
from projections.text.formatting import game_time, plain
from projections.undo import fate_in_words
from projections.viewer import Viewer

_COLUMNS = (
    *(N_("entry"), N_("session"), N_("real time"), N_("game time"), N_("game minutes")),
    *(
        N_("kind"),
        N_("text"),
        N_("changes"),
        N_("note"),
        N_("correction"),
        N_("secret"),
        N_("receipt"),
    ),
    *(N_("roller"), N_("role"), N_("expression"), N_("die types"), N_("faces")),
    *(N_("total"), N_("target"), N_("margin"), N_("result"), N_("source")),
)
Cell = str | int | None


def export(viewer: Viewer, history: History, span: range) -> Iterator[str]:
    yield "\ufeff" + _written([map(_, _COLUMNS)])  # Excel needs the mark to read UTF-8
    yield from read_in_parts(_entries, viewer, history, even_parts(span))


def _entries(viewer: Viewer, history: History, span: range) -> Iterator[str]:
    rows = (row_of(viewer, each) for each in viewer.timeline(history).played(span[0], span[-1]))
    yield _written(
        _entry_cells(row) + cells
        for row in rows
        for cells in [_roll_cells(*each) for each in row.rolls] or [[None] * 10]
    )


def _written(lines: Iterable[Iterable[Cell]]) -> str:
    delimiter = ";" if current_language() == "fr" else ","  # as a French Excel expects
    writer = csv.writer(buffer := StringIO(), delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, cells) for cells in lines)
    return buffer.getvalue()


def _inert(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula is marked as text."""
    if not isinstance(cell, str):
        return cell
    text = plain(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _entry_cells(row: Row) -> list[Cell]:
    changes = " | ".join(" ".join(filter(None, line)) for line in row.table)
    return [
        *(row.entry, row.session, row.time, game_time(row.clock), row.clock, row.kind, row.text),
        *(
            changes,
            row.note,
            fate_in_words(row.fate),
            shown("secret", row.secret),
            f"#{row.receipt}",
        ),
    ]


def _roll_cells(roll: Roll, roller: str | None) -> list[Cell]:
    result = None if roll.success is None else _("success") if roll.success else _("failure")
    return [
        *(roller, rolls.role_name(roll.role), roll.expression, " ".join(map(die_name, roll.sides))),
        *(rolls.faces(roll), roll.total, roll.target, roll.margin, result, rolls.provenance(roll)),
    ]
