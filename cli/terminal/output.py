"""Where replies go: a terminal, its pager, a pipe or a buffer."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from time import monotonic
from typing import IO, Any

from cli.terminal import pager
from cli.terminal.text import Layout, Line
from ledger.rebuild import Progress


class CutShort(Exception):
    """Output that was a command's whole work could not all be written."""


class Output:
    """Writes to a stream. What is produced as it is written stops once that stream is closed."""

    def __init__(self, stream: IO[str], like: "Output | None" = None) -> None:
        """A buffer takes its width and colour from `like`, the output that it is copied to."""
        self.stream, self.terminal = stream, stream.isatty()
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.colour: bool = like.colour if like else self.terminal and wanted
        self.width: int = like.width if like else 80
        self.height = 24
        self.measure()

    def measure(self) -> None:
        if self.terminal:
            columns, self.height = shutil.get_terminal_size()
            self.width = max(columns, 30)

    @property
    def layout(self) -> Layout:
        return Layout(self.width, self.colour)

    def write(self, lines: Iterable[Line]) -> None:
        self.stream.write("".join(self.layout.texts(lines)))

    def page(self, lines: Iterable[Line]) -> None:
        """Write through a pager, if it is longer than the terminal. The pager may be quit."""
        self.page_texts(self.layout.texts(lines))

    def page_texts(self, texts: Iterator[str]) -> None:
        """The same, for texts that are laid out. Each is one whole line, or several."""
        lines = (line for text in texts for line in text.splitlines(keepends=True))
        screen = list(islice(lines, self.height)) if self.terminal else []
        if len(screen) < self.height:
            self.stream.writelines(chain(screen, lines))
        else:
            pager.page(chain(screen, lines), self.stream, self.height)

    def write_whole(self, texts: Iterable[str]) -> None:
        """Write a document of which a part is of no use, such as an export."""
        self.stream.writelines(texts)
        self.stream.flush()
        if self.stream.closed:
            raise CutShort

    def write_json(self, fields: Mapping[str, Any], **streamed: Iterable[Any]) -> None:
        """One object on one line; the lists in `streamed` are never held whole."""
        text, comma = json.dumps(fields)[:-1], ", " if fields else ""
        for key, items in streamed.items():
            self.stream.write(f'{text}{comma}"{key}": [')
            for index, item in enumerate(items):
                self.stream.write(f"{', ' if index else ''}{json.dumps(item)}")
                if self.stream.closed:
                    return
            text, comma = "]", ", "
        self.stream.write(text + "}\n")

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress | None]:
        if not self.terminal:
            yield None
            return
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            console=Console(file=self.stream), transient=True, redirect_stdout=False
        ) as bar:
            task, shown = bar.add_task(label, total=None), 0.0

            def advance(done: int, total: int) -> None:
                nonlocal shown
                if monotonic() - shown > 0.05:
                    shown = monotonic()
                    bar.update(task, completed=done, total=total)

            yield advance
