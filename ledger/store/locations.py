"""Telling a file's name from a PostgreSQL URL, and keeping passwords out of messages."""

import re
from os import PathLike

from ledger.errors import StoreError
from ledger.language import _

Location = str | PathLike[str]  # a file, or a PostgreSQL URL


class UnreadableURL(StoreError):
    def __init__(self) -> None:
        hint = _("Write postgresql://USER@HOST/DATABASE. In a password, @ is %40 and / is %2F.")
        super().__init__(_("The PostgreSQL URL cannot be read."), hint)


def is_url(location: Location) -> bool:
    return str(location).lower().startswith(("postgresql://", "postgres://"))


def is_mistyped_url(location: Location) -> bool:
    """Taken for a file's name, it would be printed, or even created, password and all."""
    text = str(location)
    return "://" in text or without_passwords(text) != text


def without_passwords(text: str) -> str:
    if "postgres" not in text.lower() and "password=" not in text and "@" not in text:
        return text
    in_url = r"(?:postgres[\w+]*:?/+|postgres[\w+]*:|[a-z]:/+)[^\s:/]+:(?![0-9]+/[^\s@]*(?!\S))"
    return re.sub(rf"(?i)({in_url}|password=)[^\s”]+", r"\1…", text)
