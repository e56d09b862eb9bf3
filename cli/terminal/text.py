"""Lines for a terminal. Whatever users typed passes through here, and stays plain text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import typer
from rich.cells import cell_len, set_cell_size

from projections.text.formatting import plain

_STYLES: dict[str, dict[str, Any]] = {
    "strong": {"bold": True},
    "quiet": {"dim": True},
    "entry": {"fg": "cyan"},
    "good": {"fg": "green"},
    "wary": {"fg": "yellow"},
    "bad": {"fg": "red"},
    "alarm": {"fg": "red", "bold": True},
    "struck": {"strikethrough": True, "dim": True},
}


class Styled(str):
    """A part of a line, with the name of its style."""

    style: str

    def __new__(cls, text: str, style: str) -> Self:
        styled = super().__new__(cls, text)
        styled.style = style
        return styled


class Verbatim(str):
    """A line to copy, such as a link, which is never wrapped."""


class Hanging(str):
    """The last cell of a row: if it wraps, it stays in its column."""


Line = Sequence[str]  # its parts, side by side


def padded(text: str, width: int) -> str:
    """Cut or filled to a width."""
    text = plain(text)
    if cell_len(text) > width:
        text = set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, width)


def widest(texts: Sequence[str], most: int = 24) -> int:
    return min(most, max((cell_len(plain(text)) for text in texts), default=0))


@cache
def _pattern(style: str) -> str:
    return typer.style("{}", **_STYLES[style]) if style else "{}"


def laid_out(line: Line, width: int, colour: bool) -> Iterator[str]:
    """Wrapped lines hang under the first, so that no text can start a line like an entry."""
    text = plain("".join(line)).rstrip()
    if (cells := cell_len(text)) <= width or isinstance(line[-1], Verbatim):
        yield _painted(line, 0, len(text)) if colour else text
        return
    lead = len(text) - len(text.lstrip()) + 2
    if isinstance(line[-1], Hanging):
        lead = len(text) - len(plain(line[-1]).rstrip())
    hang = " " * min(max(lead, 4 * text.startswith("#")), width // 2)
    # textwrap counts characters, and each may be two cells wide.
    room = max(width // 2 if cells > len(text) else width, len(hang) + 5)
    pieces, end = textwrap.wrap(text, room, subsequent_indent=hang, break_on_hyphens=False), 0
    for index, wrapped in enumerate(pieces):
        indent = hang if index else ""
        piece = wrapped.removeprefix(indent).rstrip()
        found = text.index(piece, end)
        start, end = found if index else 0, found + len(piece)  # the first line keeps its margin
        yield indent + (_painted(line, start, end) if colour else text[start:end])


class Layout(NamedTuple):
    width: int
    colour: bool

    def texts(self, lines: Iterable[Line]) -> Iterator[str]:
        """Each is one line of the terminal, with its newline."""
        return (f"{text}\n" for line in lines for text in laid_out(line, self.width, self.colour))


def _painted(line: Line, start: int, end: int) -> str:
    """The characters of a line from `start` to `end`, each in its part's style."""
    painted, offset = [], 0
    for part in line:
        text, style = plain(part), getattr(part, "style", "")
        if shown := text[max(0, start - offset) : max(0, end - offset)]:
            painted.append(_pattern(style).format(shown))
        offset += len(text)
    return "".join(painted)
