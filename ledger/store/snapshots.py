"""Saved states, so that no command folds a long campaign from its start. All are disposable.

eventsourcing's snapshot store can only append, and a correction rewrites the states it reaches.
"""

from collections.abc import Callable, Iterable

from ledger.errors import Damaged
from ledger.i18n import _
from ledger.model.world import World
from ledger.rules.entry import Entry
from ledger.store.database import Database
from ledger.store.formats.codec import NOT_JSON, read_world
from ledger.store.journal import Journal, bounded

NEAR = 128  # entries; folding so few beats loading a checkpoint
Start = Callable[[int], tuple[int, World]]  # the nearest saved state up to a place, and its place
Fold = Callable[[World, int, int], None]


class StateCache:
    def __init__(self, latest_checkpoint: Callable[[int], int]) -> None:
        self.latest_checkpoint = latest_checkpoint
        self._kept: tuple[int, World] | None = None

    def forget(self) -> None:
        self._kept = None

    def state_at(self, place: int, start: Start, fold: Fold) -> World:
        kept, self._kept = self._kept, None  # a fold that fails leaves it half done
        reached, world = kept if kept and self._is_on_the_way(kept[0], place) else start(place)
        fold(world, reached + 1, place)
        self._kept = place, world
        return world.copy()

    def _is_on_the_way(self, kept: int, place: int) -> bool:
        return kept <= place and (place - kept < NEAR or self.latest_checkpoint(place) <= kept)


# The state as the table saw it; and the same point as corrected since, where that differs.
PLAYED, CORRECTED = "played", "corrected"
INTERVAL = 128
_LARGE_ENTRY = 100_000  # bytes


def is_due(entry: Entry, world: World) -> bool:
    """Further apart as the cast grows, so that they take a fixed share of the file."""
    interval = max(INTERVAL, 1 << (len(world.names) // 8).bit_length())
    return entry.number % interval == 0 or entry.number == 1 or len(entry.stored) > _LARGE_ENTRY


class Snapshots:
    def __init__(self, database: Database, journal: Journal) -> None:
        self.database, self.journal = database, journal
        self.cache = StateCache(self.latest)  # as played, so only a rollback can outdate it

    def reset(self) -> None:
        self.cache.forget()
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
        return int(self.database.value(sql, PLAYED, bounded(last)) or 0)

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
            return read_world(state).copy()
        except (*NOT_JSON, TypeError) as error:
            raise Damaged(_("a checkpoint cannot be read")) from error

    def _played_before(self, number: int) -> tuple[int, World]:
        """The latest checkpoint up to an entry, and its state."""
        return (start := self.latest(number)), self.load(PLAYED, start)

    def world_at(self, number: int) -> World:
        """The state as the table saw it just after an entry."""
        return self.cache.state_at(number, self._played_before, self.journal.fold)
