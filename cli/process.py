"""One run of the program: its arguments, its streams and its exit status."""

import io
import locale
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import TextIO

from cli.desk import Desk
from cli.dispatch import attempt
from cli.output import Output
from ledger.language import _, speaking

INTERRUPTED = 130


def locale_language() -> str:
    names = [os.environ.get(each) for each in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "fr" if name.lower().startswith("fr") else "en"


def run(words: Sequence[str], stdout: TextIO, stderr: TextIO) -> int:
    location = os.environ.get("CAMPAIGN_FILE") or "campaign.db"
    with (
        speaking(locale_language()),
        closing(Desk(location, Output(stdout), Output(stderr))) as desk,
    ):
        return attempt(desk, words)


def run_process() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = run(sys.argv[1:], sys.stdout, sys.stderr)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:  # standard output is closed, as by `| head`, or full
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0 if isinstance(error, BrokenPipeError) else 1
    except Exception as error:
        with speaking(locale_language()):
            text = _("Campaign Ledger met a fault of its own, or a damaged campaign: {error}")
            Output(sys.stderr).write([[text.format(error=repr(error)[:300])]])
        return 1
    return status
