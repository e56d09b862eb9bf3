"""Saved states, so that no command folds a long campaign from its start. All are disposable."""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec.json import decode, encode

from ledger.entry import Entry
from ledger.language import _
from ledger.store.bookmark import Bookmark
from ledger.store.codec import NOT_JSON
from ledger.store.database import Damaged, Database
from ledger.store.journal import Journal
from ledger.world import World, read_being

# The state as the table saw it; and the same point as corrected since, where that differs.
PLAYED, CORRECTED = "played", "corrected"
INTERVAL = 128
_LARGE_ENTRY = 100_000  # bytes
_LARGEST_STATE = 2**27  # bytes; half a million characters
_SAVED = ("title", "game", "clock", "settings", "names", "at_hand", "shelved")


class _Saved(World):
    at_hand: dict[int, Any]  # only its fields say what a being is


def is_due(entry: Entry, world: World) -> bool:
    """Further apart as the cast grows, so that they take a fixed share of the file."""
    interval = max(INTERVAL, 1 << (len(world.names) // 2).bit_length())
    return entry.number % interval == 0 or entry.number == 1 or len(entry.stored) > _LARGE_ENTRY


def dump(world: World) -> bytes:
    world.shelve()
    saved = {name: getattr(world, name) for name in _SAVED}
    return zlib.compress(encode(saved), level=1)


@lru_cache(maxsize=1)  # a shell or a page starts from the same checkpoint again and again
def _read(state: bytes) -> World:
    saved = decode(zlib.decompressobj().decompress(state, _LARGEST_STATE), type=_Saved)
    saved.at_hand = {who: read_being(fields) for who, fields in saved.at_hand.items()}
    return saved


class Checkpoints:
    def __init__(self, database: Database, journal: Journal) -> None:
        self.database, self.journal = database, journal
        self.bookmark = Bookmark(self.latest)  # as played, so only a rollback can outdate it

    def reset(self) -> None:
        self.bookmark.forget()
        self.database.query("DROP TABLE IF EXISTS checkpoints")
        self.database.query(
            "CREATE TABLE checkpoints (line TEXT, entry BIGINT, "
            f"state {self.database.blob}, PRIMARY KEY (line, entry))"
        )

    def save(self, line: str, states: Iterable[tuple[int, bytes]]) -> None:
        self.database.write_many(
            "INSERT INTO checkpoints VALUES (?, ?, ?) "
            "ON CONFLICT (line, entry) DO UPDATE SET state = excluded.state",
            [(line, entry, state) for entry, state in states],
        )

    def latest(self, last: int) -> int:
        sql = "SELECT max(entry) FROM checkpoints WHERE line = ? AND entry <= ?"
        return int(self.database.value(sql, PLAYED, last) or 0)

    def between(self, first: int, last: int) -> list[int]:
        sql = (
            "SELECT entry FROM checkpoints WHERE line = ? AND entry BETWEEN ? AND ? ORDER BY entry"
        )
        return [entry for (entry,) in self.database.query(sql, PLAYED, first, last)]

    def reached(self, first: int, last: int, as_of: int) -> list[int]:
        """Those that a later correction reaches back to, and any other saved as corrected."""
        rows = self.database.query(
            "SELECT DISTINCT entry FROM checkpoints AS saved WHERE line IN (?, ?) "
            "AND entry BETWEEN ? AND ? AND (line = ? OR EXISTS (SELECT 1 FROM corrections "
            "WHERE reach <= saved.entry AND entry > saved.entry AND entry <= ?)) ORDER BY entry",
            *(PLAYED, CORRECTED, first, last, CORRECTED, as_of),
        )
        return [entry for (entry,) in rows]

    def load(self, line: str, entry: int) -> World:
        if not entry:
            return World()
        sql = "SELECT state FROM checkpoints WHERE line = ? AND entry = ?"
        state = self.database.value(sql, line, entry) or self.database.value(sql, PLAYED, entry)
        try:
            return _read(state).copy()
        except (*NOT_JSON, TypeError, zlib.error) as error:
            raise Damaged(_("a checkpoint cannot be read")) from error

    def _played_before(self, number: int) -> tuple[int, World]:
        """The latest checkpoint up to an entry, and its state."""
        return (start := self.latest(number)), self.load(PLAYED, start)

    def world_at(self, number: int) -> World:
        """The state as the table saw it just after an entry."""
        return self.bookmark.state_at(number, self._played_before, self.journal.fold)
