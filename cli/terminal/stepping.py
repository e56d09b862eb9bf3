"""`replay --step`: one entry to a screen, above everyone's gauges as they stood."""

from collections.abc import Callable, Iterator
from itertools import islice

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from cli.invocation import Invocation
from cli.terminal import rows
from cli.terminal.status import screen
from cli.terminal.text import Line, Styled
from ledger.i18n import _
from projections.rows import Row
from projections.status import status_of

_MOVES = {
    ("right", "down", "space", "enter", "n"): 1,
    ("left", "up", "backspace", "b", "p"): -1,
    ("pagedown",): 10,
    ("pageup",): -10,
    ("end",): 10**9,
    ("home",): -(10**9),
}


class _Screens:
    def __init__(self, call: Invocation, entries: Iterator[Row]) -> None:
        self.call, self.position = call, 0
        self._coming = map(self._screen, entries)
        self.screens: list[str] = []
        self.move(0)

    def move(self, steps: int) -> None:
        wanted = max(0, self.position + steps)
        self.screens += islice(self._coming, max(0, wanted + 1 - len(self.screens)))
        self.position = min(wanted, len(self.screens) - 1)

    def text(self, lines: list[Line]) -> str:
        return "".join(self.call.out.layout.texts(lines)).removesuffix("\n")

    def _screen(self, row: Row) -> str:
        call, world = self.call, row.applied.change_set.world
        status = status_of(call.viewer, row.entry, row.session, world)
        gauges = [*screen(status, call.campaign.game, call.out.width)][2:] if status.cards else []
        return self.text([*rows.full(row), [], *gauges])


def step_through(call: Invocation, heading: Line, entries: Iterator[Row]) -> None:
    stepper, keys = _Screens(call, entries), KeyBindings()
    if not stepper.screens:
        return

    def mover(steps: int) -> Callable[[KeyPressEvent], None]:
        return lambda _event: stepper.move(steps)

    for names, steps in _MOVES.items():
        for name in names:
            keys.add(name)(mover(steps))
    for name in ("q", "c-c", "c-d"):
        keys.add(name)(lambda event: event.app.exit())
    top = stepper.text([[*heading, Styled(f"  {_('→ next · ← back · q quit')}", "quiet")]])
    body = FormattedTextControl(lambda: ANSI(f"{top}\n\n{stepper.screens[stepper.position]}"))
    window = Window(body, always_hide_cursor=True)
    Application[None](Layout(window), key_bindings=keys, full_screen=True).run()
