"""history and why."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

from cli.commands.options import Name
from cli.invocation import Invocation
from cli.parsing.command import argument, command
from cli.terminal import rows
from cli.terminal.charts import gauge_chart
from cli.terminal.reasons import explained
from cli.terminal.text import Line, Styled, Verbatim
from ledger.i18n import N_, _, ngettext
from ledger.model.armour import Armour
from ledger.rules.parsing import entry_number
from ledger.rules.terms import term
from projections import history as projection
from projections.explanation import why_entity, why_entry
from projections.rows import Row, row_of


@command(N_("Tell one character's or armour's story, with a chart."), "history Colombe")
def history(call: Invocation, name: Name) -> None:
    campaign = call.campaign
    entity = campaign[name]
    gauge = campaign.game.gauge(entity)
    chapters = projection.history_of(call.viewer, campaign.story(), entity.id)

    def told() -> Iterator[tuple[Row, int]]:
        for applied, then in chapters:
            row = row_of(call.viewer, applied)
            row.table = [
                line for line in row.table if line.name == applied.change_set.world[entity.id].name
            ]
            yield row, then.value

    def lines() -> Iterator[Line]:
        values: list[int] = []
        for row, value in told():
            values.append(value)
            yield from rows.full(row)
        yield from ([], [Styled(f"{entity.name} · {term(gauge.label)}", "strong")])
        yield from gauge_chart(values, gauge, isinstance(entity, Armour), call.out.width)

    if call.json:
        fields = {"name": entity.name, "maximum": gauge.maximum, "thresholds": gauge.thresholds}
        call.out.write_json(
            fields, entries=(row.as_json() | {"value": value} for row, value in told())
        )
    else:
        call.out.page(lines())


@command(N_("Show the arithmetic and the rules behind an entry, or behind a sheet."), "why 4")
def why(call: Invocation, subject: Annotated[str, argument(N_("ENTRY|NAME"))]) -> None:
    campaign, history = call.campaign, call.campaign.story()
    if re.fullmatch(r"#?\d+", subject):
        explanation = why_entry(call.viewer, history, entry_number(subject))
        call.reply(
            explanation.as_json, chain(explained(explanation), _typed(explanation.row)), long=True
        )
        return
    entity = campaign[subject]
    gauge, grounds = campaign.game.gauge(entity), why_entity(call.viewer, history, entity.id)

    def lines() -> Iterator[Line]:
        condition = term(entity.condition, armour=isinstance(entity, Armour))
        state = f" · {term(gauge.label)} {gauge.value}/{gauge.maximum} · {condition}"
        yield [Styled(entity.name, "strong"), state]
        if earlier := grounds.earlier:
            text = ngettext(
                "{n} earlier entry is in its history.",
                "{n} earlier entries are in its history.",
                earlier,
            )
            yield [Styled(text.format(n=earlier), "quiet")]
        for each in grounds.explanations:
            yield from explained(each)

    entries = [each.as_json() for each in grounds.explanations]
    call.reply(
        lambda: {"name": entity.name, "entries": entries, "earlier": grounds.earlier},
        lines(),
        long=True,
    )


def _typed(row: Row) -> Iterator[Line]:
    if row.command:
        yield [rows.INDENT, Styled(_("its command: "), "quiet"), Verbatim(row.command)]
