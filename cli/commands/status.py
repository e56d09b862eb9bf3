"""status."""

from itertools import chain
from typing import Annotated

from cli.command import command, option
from cli.commands.options import Name
from cli.desk import Desk
from cli.show.status import screen, sheet_lines
from ledger.language import N_
from ledger.typed import entry_number
from projections import status as projection


@command(N_("Show everyone's gauges, or one whole sheet."), "status Aethys --at 4")
def status(
    desk: Desk,
    name: Name = "",
    at: Annotated[str, option(N_("ENTRY"), N_("As the table saw it just after this entry."))] = "",
) -> None:
    found = projection.status(desk.viewer, entry_number(at) if at else None, name or None)
    lines = screen(found, desk.campaign.game, desk.out.width)
    desk.reply(found.as_json, chain(lines, sheet_lines(found.cards[0]) if name else ()))
