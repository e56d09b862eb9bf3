"""Entries read straight from an SQLite file's pages, when what leads to them is destroyed.

The layout is that of "Database File Format" in SQLite's manual. Nothing found here is trusted:
the caller keeps only what continues the chain.
"""

from collections.abc import Iterator
from contextlib import suppress
from mmap import mmap

from ledger.entry import STREAM
from ledger.store.journal import Row

PAGE_BYTES = 4096  # fixed when a campaign is made, since the header that says so may be lost
_TABLE_LEAF = 13
_MOST_LOCAL, _LEAST_LOCAL = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23
Bytes = bytes | mmap


def cells(file: Bytes) -> Iterator[int]:
    """The offset of every row of every table."""
    for page in range(PAGE_BYTES, len(file), PAGE_BYTES):
        if file[page] == _TABLE_LEAF:
            for index in range(min(_number(file, page + 3, 2), PAGE_BYTES // 4)):
                yield page + _number(file, page + 8 + 2 * index, 2)


def entry_in(file: Bytes, cell: int) -> Row | None:
    with suppress(IndexError, ValueError):
        record = _record(file, cell)
        start, at = _varint(record, 0)
        columns = []
        for _column in range(4):
            code, at = _varint(record, at)
            size = (code - 12) // 2 if code >= 12 else code if code <= 4 else 0
            columns.append(b"\1" if code == 9 else record[start : start + size])
            start += size
        stream, number, kind, stored = columns
        if stream == STREAM.encode():
            return int.from_bytes(number), kind.decode(), stored
    return None


def _record(file: Bytes, cell: int) -> bytes:
    size, at = _varint(file, cell)
    _rowid, at = _varint(file, at)
    if size <= _MOST_LOCAL:
        return file[at : at + size]
    if size > len(file):
        raise ValueError(size)
    local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE_BYTES - 4)
    local = local if local <= _MOST_LOCAL else _LEAST_LOCAL
    parts, link = [file[at : at + local]], at + local
    for _page in range(local, size, PAGE_BYTES - 4):
        link = (_number(file, link, 4) - 1) * PAGE_BYTES
        parts.append(file[link + 4 : link + PAGE_BYTES])
    return b"".join(parts)[:size]


def _number(data: Bytes, at: int, size: int) -> int:
    return int.from_bytes(data[at : at + size])


def _varint(data: Bytes, start: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = 0
    for at in range(start, start + 8):
        value = value << 7 | data[at] & 0x7F
        if data[at] < 0x80:
            return value, at + 1
    raise ValueError(value)
