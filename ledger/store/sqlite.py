"""A campaign in one SQLite file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore, SQLiteFactory

from ledger.entry import STREAM
from ledger.errors import StoreError
from ledger.files import new_file
from ledger.language import _
from ledger.store.database import (
    FORMAT,
    LOCK_SECONDS,
    Damaged,
    Database,
    NewerFormat,
    NoCampaign,
)

APPLICATION_ID = int.from_bytes(b"CLdg")


class _Joined(SQLiteDatastore):
    """Gives the recorder our connection, so that an entry and its indexes commit together."""

    def __init__(self, database: "SQLite") -> None:
        super().__init__("unused", originator_id_type="text")
        self.connection, self.location = database.connection, database.location

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        cursor = self.connection.cursor()
        cursor.row_factory = sqlite3.Row
        try:
            yield SQLiteCursor(cursor)
        except sqlite3.Error as error:
            raise _explained(error, self.location) from error


class SQLite(Database):
    blob = "BLOB"

    def __init__(self, path: Path, location: str, *, read_only: bool = False) -> None:
        self.path, self.location, self._wrote = path.resolve(), location, False
        writable = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
        self.read_only = read_only or not writable
        mode = "rw"
        if self.read_only:  # reading a WAL file otherwise needs to create its side files
            mode = "ro" if Path(f"{self.path}-wal").exists() else "ro&immutable=1"
        try:
            self.connection = sqlite3.connect(
                f"{self.path.as_uri()}?mode={mode}",
                timeout=LOCK_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        except sqlite3.Error as error:
            raise _explained(error, location) from error
        self.factory = factory = SQLiteFactory({"SQLITE_DBNAME": "unused", "CREATE_TABLE": "no"})
        factory.datastore = _Joined(self)

    @classmethod
    def open(cls, location: str) -> Self:
        if not os.path.lexists(location):
            raise NoCampaign(
                _("There is no campaign at {path}."),
                _("Start one with campaign init NAME --game GAME, or name yours with --file."),
                path=location,
            )
        if not Path(location).is_file():
            raise _not_a_campaign(location)
        database = cls(Path(location), location)
        try:
            database._check()
        except StoreError:
            database.close()
            raise
        return database

    @classmethod
    def wreck(cls, path: Path) -> Self:
        """A damaged file, to read whatever can still be read."""
        database = cls(path, str(path), read_only=True)
        database.query("PRAGMA writable_schema = ON")  # also lets a truncated file open
        return database

    def recover(self, number: int) -> tuple[int, str, bytes] | None:
        """An entry, through the table itself or its index: either may be the damaged one."""
        select = "SELECT originator_version, topic, CAST(state AS BLOB) FROM stored_events WHERE"
        for where in ("rowid = ?", f"originator_id = '{STREAM}' AND originator_version = ?"):
            with suppress(StoreError):
                for version, kind, stored in self.query(f"{select} {where}", number):
                    if version == number and stored:
                        return number, str(kind), stored
        return None

    def _check(self) -> None:
        self.query("PRAGMA trusted_schema = OFF")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise _not_a_campaign(self.location)
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise NewerFormat(found)
        # A stranger's trigger or view would run whenever we wrote or read.
        if self.query(
            "SELECT 1 FROM sqlite_master WHERE sql NOT LIKE 'CREATE TABLE%' AND type != 'index'"
        ):
            raise _not_a_campaign(self.location)
        self.query("PRAGMA synchronous = FULL")

    @classmethod
    @contextmanager
    def create(cls, location: str) -> Iterator[Self]:
        with new_file(Path(location), side_files=("-wal", "-shm", "-journal")) as draft:
            database = cls(draft, location)
            try:
                database.query(f"PRAGMA application_id = {APPLICATION_ID}")
                database.query(f"PRAGMA user_version = {FORMAT}")
                with database.transaction():
                    yield database
                database.query("PRAGMA journal_mode = WAL")
            finally:
                database.close()

    def copy_to(self, draft: Path) -> None:
        """Page by page, as of one moment, while others go on writing."""
        try:
            with closing(sqlite3.connect(draft)) as copy:
                self.connection.backup(copy)
        except sqlite3.Error as error:
            raise _explained(error, self.location) from error

    def query(self, sql: str, *values: object) -> list[Any]:
        try:
            return self.connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise _explained(error, self.location) from error

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self.connection.executemany(sql, rows)
        except sqlite3.Error as error:
            raise _explained(error, self.location) from error

    def begin(self) -> None:
        self.query("BEGIN" if self.read_only else "BEGIN IMMEDIATE")

    def commit(self) -> None:
        self.query("COMMIT")
        self._wrote = True

    def flush(self) -> None:
        if self._wrote:
            with suppress(StoreError):  # the entries are safe in the log, if it cannot be done now
                self.query("PRAGMA busy_timeout = 1000")
                self._wrote = bool(self.value("PRAGMA wal_checkpoint(FULL)"))
                self.query(f"PRAGMA busy_timeout = {LOCK_SECONDS * 1000}")

    def close(self) -> None:
        self.flush()
        self.connection.close()


def _not_a_campaign(location: str) -> StoreError:
    hint = _("Name a campaign with --file, or start one elsewhere with campaign init.")
    return StoreError(_("{path} is not a campaign file."), hint, path=location)


def _explained(error: sqlite3.Error, location: str) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return _not_a_campaign(location)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        text, hint = _("Another command is still writing to {path}."), _("Try again in a moment.")
    elif code == sqlite3.SQLITE_READONLY:
        text, hint = _("{path} or its folder is read-only."), _("Work on a copy, or allow writing.")
    elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        text = _("The disk of {path} is full, or failing.")
        hint = _("Nothing was recorded. Free some space, and try again.")
    elif code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        text, hint = _("{path} cannot be opened."), _("Check who may read it and its folder.")
    else:
        return Damaged(error)
    return StoreError(text, hint, path=location)
