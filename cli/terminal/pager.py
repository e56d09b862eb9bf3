"""Long output on a terminal: through the user's pager, or `less`, or else a screen at a time."""

import errno
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import IO

import typer

from ledger.i18n import _

READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows reports a closed pipe as the second


def page(texts: Iterable[str], terminal: IO[str], height: int) -> None:
    """Each text is one line of the terminal. An empty PAGER turns paging off."""
    setting = os.environ.get("PAGER", "less")
    if command := _command(setting):
        terminal.flush()
        _through_program(command, texts)
    elif setting and sys.stdin and sys.stdin.isatty():
        _by_screen(texts, terminal, height)
    else:
        terminal.writelines(texts)


def _command(setting: str) -> list[str]:
    """The program and its arguments, or nothing if it is not installed."""
    if program := shutil.which(setting):  # its path may hold spaces
        return [program]
    words = shlex.split(setting.replace(os.sep, "/"))  # shlex would drop Windows' backslashes
    program = shutil.which(words[0]) if words else None
    return [program, *words[1:]] if program else []


def _through_program(command: list[str], texts: Iterable[str]) -> None:
    environment = {"LESS": "FRX", "LESSCHARSET": "utf-8", **os.environ}
    environment["LESS"] += " -R"
    try:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, encoding="utf-8", env=environment
        ) as pager:
            assert pager.stdin
            try:
                pager.stdin.writelines(texts)
            finally:
                _wait_for(pager)
    except OSError as error:
        if error.errno not in READER_LEFT:
            raise


def _wait_for(pager: "subprocess.Popen[str]") -> None:
    """`less` outlives a Ctrl-C, and would go on reading the keyboard behind the next prompt."""
    while pager.returncode is None:
        with suppress(KeyboardInterrupt):
            pager.communicate()


def _by_screen(texts: Iterable[str], terminal: IO[str], height: int) -> None:
    """Windows has no `less`, and its `more` does not read UTF-8."""
    for index, text in enumerate(texts):
        if index and index % max(height - 1, 1) == 0 and not _wants_more(terminal):
            return
        terminal.write(text)


def _wants_more(terminal: IO[str]) -> bool:
    prompt = _("Space: more · q: quit")
    terminal.write(prompt)
    terminal.flush()
    try:
        return typer.getchar().lower() != "q"
    except EOFError:
        return False
    finally:
        terminal.write(f"\r{' ' * len(prompt)}\r")
