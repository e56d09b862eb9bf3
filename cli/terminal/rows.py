"""An entry: in full for a reply or a replay, in brief for the log."""

from collections.abc import Iterator

from cli.terminal.text import Hanging, Line, Styled, Verbatim, padded, widest
from ledger.actions.imports import ImportedRoll
from ledger.i18n import _
from projections.rows import Row
from projections.text import rolls
from projections.undo import fate_in_words

INDENT = "    "


def headline(row: Row) -> Line:
    marks = [_("secret")] if row.secret and row.kind != "secret" else []
    action = row.applied.outcome.action
    marks += [_("total flagged")] if isinstance(action, ImportedRoll) and action.mismatch else []
    marks += filter(None, [fate_in_words(row.fate)])
    number = f"#{row.entry} ".ljust(len(INDENT))
    text = Styled(row.text, "struck" if row.fate.undone_by else "strong")
    tags = Styled(f"[{', '.join(marks)}] " if marks else "", "wary")
    return [Styled(number, "entry"), tags, text]


def dice_lines(row: Row) -> Iterator[Line]:
    previous = None
    for roll, roller in row.rolls:
        text, previous = rolls.describe(roll, itemised=roll.modifiers != previous), roll.modifiers
        label = (
            ""
            if roll.role == "roll"
            else ", ".join(filter(None, (rolls.role_name(roll.role), roller)))
        )
        source = Styled(f" · {rolls.provenance(roll)}", "quiet")
        yield [INDENT, f"{label}  " if label else "", text, source]


def brief(row: Row) -> Iterator[Line]:
    yield headline(row)
    yield from _crowd(row) if row.crowd else dice_lines(row)
    yield from _note(row)
    yield from _call_outs(row)


def full(row: Row) -> Iterator[Line]:
    yield headline(row)
    if row.crowd:  # `why` has the arithmetic
        yield from _crowd(row)
        yield from readings(row)
    else:
        yield from dice_lines(row)
        yield from readings(row)
        yield from ([INDENT, Styled(text, "quiet")] for text in row.arithmetic)
    yield from effects(row)


def readings(row: Row) -> Iterator[Line]:
    yield from ([INDENT, Hanging(text)] for text in row.readings)


def _crowd(row: Row) -> Iterator[Line]:
    yield from ([INDENT, Hanging(text)] for text in row.crowd)


def effects(row: Row) -> Iterator[Line]:
    names = widest([line.name for line in row.table])
    labels = widest([line.label for line in row.table])
    for name, label, change, condition in row.table:
        cells = (padded(name, names) + "  " if names else "") + padded(label, labels) + "  "
        yield [INDENT, cells, change, Styled(f"  {condition}", "wary")]
    if row.corrects and not row.table:
        yield [INDENT, Styled(_("No present number changes."), "quiet")]
    yield from _call_outs(row)
    for entry, text in row.consequences:
        yield [INDENT, Styled(_("#{entry}: ").format(entry=entry), "entry"), Hanging(text)]
    if more := row.more_consequences:
        text = _("and {n} more: campaign why {entry}")
        if row.receipt is None:
            text = _("and {n} more: add --all to see them")
        yield [INDENT, Styled(text.format(n=more, entry=row.entry), "quiet")]
    yield from ([INDENT, Styled(text, "wary")] for text in row.reminders)
    yield from _note(row)


def _note(row: Row) -> Iterator[Line]:
    if row.note:
        yield [INDENT, _("“{note}”").format(note=row.note)]


def _call_outs(row: Row) -> Iterator[Line]:
    yield from ([INDENT, Styled(f"!! {text}", "alarm")] for text in row.call_outs)


def reply(row: Row) -> Iterator[Line]:
    if row.receipt is None:
        yield [Styled(_("Preview: nothing is recorded."), "wary")]
    yield from full(row)
    yield from ([INDENT, Hanging(text)] for text in row.briefing)
    if row.rolls and row.receipt:
        yield [INDENT, Styled(f"{_('receipt')} {row.receipt}", "quiet")]


def to_paste(title: str, values: dict[str, str]) -> Iterator[Line]:
    """A block for the group's chat."""
    yield from ([], [_("For the group's chat, so that the dice can be checked:")], [INDENT, title])
    width = widest([*values])
    yield from (
        [INDENT, padded(label, width), " ", Verbatim(value)] for label, value in values.items()
    )
