"""history and why."""

import re
from collections.abc import Iterator
from typing import Annotated

from cli.command import argument, command
from cli.commands.options import Name
from cli.desk import Desk
from cli.show import rows
from cli.show.charts import gauge_chart
from cli.show.reasons import explained
from cli.text import Line, Styled
from ledger.armour import Armour
from ledger.language import N_, ngettext
from ledger.terms import term
from ledger.typed import entry_number
from projections import history as projection
from projections.explanation import why_being, why_entry
from projections.rows import Row


@command(N_("Tell one character's or armour's story, with a chart."), "history Colombe")
def history(desk: Desk, name: Name) -> None:
    campaign = desk.campaign
    being = campaign[name].copy()
    gauge = campaign.game.gauge(being)
    chapters = projection.history(desk.viewer, campaign.story(), being.id)

    def told() -> Iterator[tuple[Row, int]]:
        for moment, then in chapters:
            row = moment.row(desk.viewer)
            row.table = [
                line for line in row.table if line.name == moment.edit.world[being.id].name
            ]
            yield row, then.value

    def lines() -> Iterator[Line]:
        values: list[int] = []
        for row, value in told():
            values.append(value)
            yield from rows.full(row)
        yield from ([], [Styled(f"{being.name} · {term(gauge.label)}", "strong")])
        yield from gauge_chart(values, gauge, isinstance(being, Armour), desk.out.width)

    if desk.json:
        fields = {"name": being.name, "maximum": gauge.maximum, "thresholds": gauge.thresholds}
        desk.out.write_json(
            fields, entries=(row.as_json() | {"value": value} for row, value in told())
        )
    else:
        desk.out.page(lines())


@command(N_("Show the arithmetic and the rules behind an entry, or behind a sheet."), "why 4")
def why(desk: Desk, subject: Annotated[str, argument(N_("ENTRY|NAME"))]) -> None:
    campaign, story = desk.campaign, desk.campaign.story()
    if re.fullmatch(r"#?\d+", subject):
        explanation = why_entry(desk.viewer, story, entry_number(subject))
        desk.reply(explanation.as_json, explained(explanation), long=True)
        return
    being = campaign[subject]
    gauge, grounds = campaign.game.gauge(being), why_being(desk.viewer, story, being.id)

    def lines() -> Iterator[Line]:
        condition = term(being.condition, armour=isinstance(being, Armour))
        state = f" · {term(gauge.label)} {gauge.value}/{gauge.maximum} · {condition}"
        yield [Styled(being.name, "strong"), state]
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
    desk.reply(
        lambda: {"name": being.name, "entries": entries, "earlier": grounds.earlier},
        lines(),
        long=True,
    )
