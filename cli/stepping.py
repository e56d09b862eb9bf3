"""`replay --step`: one entry to a screen, with everyone's gauges as they stood."""

from collections.abc import Iterator

import typer

from cli.desk import Desk
from cli.show import rows
from cli.show.status import screen
from cli.text import Line, Styled
from ledger.language import _
from projections.status import Status, cards_of
from projections.timeline import Moment

_BACK = ("\x1b[D", "\x1b[A", "\x1bOD", "\x1bOA", "àK", "àH", "b", "p", "\x7f")
_QUIT = ("q", "\x1b")
_CLEAR = "\x1b[H\x1b[2J"


def step_through(desk: Desk, heading: Line, moments: Iterator[Moment]) -> None:
    screens: list[list[Line]] = []
    position = 0
    while True:
        if position == len(screens):
            if moment := next(moments, None):
                screens.append(_screen(desk, moment))
            elif not screens:
                return
            else:
                position -= 1
                screens[position][-1] = [Styled(_("The end · ← back · q quit"), "quiet")]
        desk.out.stream.write(_CLEAR)
        desk.out.write([heading, [], *screens[position]])
        desk.out.stream.flush()
        try:
            key = typer.getchar()
        except EOFError:
            return
        if key in _QUIT:
            return
        position = max(0, position - 1) if key in _BACK else position + 1


def _screen(desk: Desk, moment: Moment) -> list[Line]:
    world, entry = moment.edit.world, moment.entry
    status = Status(entry.number, entry.session, world, cards_of(desk.viewer, world))
    gauges = screen(status, desk.campaign.game, desk.out.width)
    keys = [Styled(_("→ next · ← back · q quit"), "quiet")]
    return [*gauges, [], *rows.full(moment.row(desk.viewer)), [], keys]
