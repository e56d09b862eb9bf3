"""A damaged SQLite file, of which to read whatever can still be read. It is never written."""

import mmap
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import cast

from ledger.errors import StoreError
from ledger.store import chain, pages
from ledger.store.database import Damaged
from ledger.store.journal import Row
from ledger.store.sqlite import SQLite
from ledger.store.sqlite_checks import check_format, check_path, check_schema
from ledger.store.sqlite_errors import NotACampaign
from ledger.store.vault import Vault

_READS_KEPT = 10_000  # cells; or else the whole file would end up in memory
_SELECT = "SELECT topic, CAST(state AS BLOB) FROM stored_events WHERE rowid = ?"


class Wreck:
    def __init__(self, path: Path) -> None:
        check_path(str(path))
        with path.open("rb") as file:
            empty = not path.stat().st_size
            self.file: pages.Bytes = (
                b"" if empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            )
        self.database = SQLite(path, str(path), read_only=True)
        self._may_query, self._reads = False, count(1)
        with suppress(Damaged, NotACampaign):
            self.database.query("PRAGMA writable_schema = ON")  # also lets a truncated file open
            check_format(self.database)
            with suppress(StoreError):
                check_schema(self.database)
                self._may_query = True

    def chained(self) -> Iterator[Row]:
        """The entries from the first, for as long as each follows from the one before."""
        previous = chain.GENESIS
        for number in count(1):
            rows = (row for row in self._candidates(number) if chain.follows(previous, row[2]))
            if not (row := next(rows, None)):
                return
            previous = row[2][:64]
            yield row

    def _candidates(self, number: int) -> Iterator[Row]:
        """Through SQLite first, which also sees its log; then in the pages themselves."""
        with suppress(StoreError):
            for kind, stored in self.database.query(_SELECT, number) if self._may_query else ():
                yield number, str(kind), stored or b""
        places, size = self._places, len(self.file)
        first, end = bisect_left(places, number * size), bisect_left(places, (number + 1) * size)
        yield from filter(None, (self._entry_in(place % size) for place in places[first:end]))

    @cached_property
    def _places(self) -> Sequence[int]:
        """Each entry's number and cell as one integer, so that a million take little room."""
        size = len(self.file)
        rows = ((self._entry_in(cell), cell) for cell in pages.cells(self.file))
        most = size // len(chain.GENESIS)  # a higher number is itself damage
        places = sorted(row[0] * size + cell for row, cell in rows if row and row[0] <= most)
        return array("Q", places)

    def _entry_in(self, cell: int) -> Row | None:
        if next(self._reads) % _READS_KEPT == 0:
            with suppress(AttributeError):  # not every system can give mapped pages back
                cast(mmap.mmap, self.file).madvise(mmap.MADV_DONTNEED)
        return pages.entry_in(self.file, cell)

    def secrets(self) -> dict[str, str]:
        with suppress(StoreError):
            return Vault(self.database).read() if self._may_query else {}
        return {}

    def close(self) -> None:
        self.database.close()
        if isinstance(self.file, mmap.mmap):
            self.file.close()
