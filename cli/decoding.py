"""The text of a file, whichever program saved it."""

import logging

# It warns on standard error about any empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def text_of(data: bytes) -> str:
    """A byte-order mark decides; without one, UTF-8 if it is valid, else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
