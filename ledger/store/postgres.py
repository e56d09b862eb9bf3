"""Campaigns in PostgreSQL: each has a schema of its own, named by `?campaign=NAME` in the URL."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import parse_qsl, quote, urlencode

import psycopg
from eventsourcing.persistence import ApplicationRecorder
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore, PostgresFactory
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row, tuple_row
from psycopg.types.composite import register_composite

from ledger.errors import StoreError
from ledger.files import AlreadyExists
from ledger.language import _
from ledger.store.database import FORMAT, LOCK_SECONDS, Damaged, Database, NewerFormat, NoCampaign

CONNECT_SECONDS = 10


class _Joined(PostgresDatastore):
    """Gives the recorder our connection, so that an entry and its indexes commit together.

    Errors leave as our own, which also keeps the recorder from retrying half a transaction.
    """

    def __init__(self, database: "PostgreSQL") -> None:
        super().__init__("", "", "", "", "", schema=database.schema, originator_id_type="text")
        self.database = database

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[Any]]:
        with self.database.connected() as connection:
            for info in self.psycopg_type_adapters.values():
                if not connection.adapters.types.get(info.oid):
                    register_composite(info, connection)
            yield connection


class _Factory(PostgresFactory):
    def __init__(self, database: "PostgreSQL") -> None:
        super().__init__(
            {f"POSTGRES_{key}": "unused" for key in ("DBNAME", "HOST", "USER", "PASSWORD")}
        )
        self.datastore = _Joined(database)

    def application_recorder(self) -> ApplicationRecorder:
        # One stream needs no notification log, nor the table lock that keeps one in order.
        recorder: Any = PostgresAggregateRecorder(self.datastore)
        return recorder  # type: ignore[no-any-return]


class PostgreSQL(Database):
    blob = "BYTEA"

    def __init__(self, url: str) -> None:
        address, _mark, query = url.partition("?")
        options = dict(parse_qsl(query))
        name = options.pop("campaign", "default")
        if not re.fullmatch(r"[\w-]+", name) or len(name.encode()) > 50:
            hint = _("Use up to 50 letters, digits, hyphens and underscores.")
            raise StoreError(_("The campaign's name in the URL cannot be used."), hint)
        try:
            self._options: dict[str, Any] = conninfo_to_dict(
                f"{address}?{urlencode(options, quote_via=quote)}"
            )
            if address.count("@") > 1 or not re.fullmatch(
                r"[0-9,]*", str(self._options.get("port", ""))
            ):
                raise psycopg.ProgrammingError
        except psycopg.Error:  # its message can quote the password
            hint = _("Write postgresql://USER:PASSWORD@HOST/DATABASE. In a password, @ is %40.")
            raise StoreError(_("The PostgreSQL URL cannot be read."), hint) from None
        self.schema = f"campaign_{name.lower()}"
        host, database = (self._options.get(key, "") for key in ("host", "dbname"))
        self.location = f"postgresql://{host}/{database}?campaign={name}"
        self._connection: psycopg.Connection[Any] | None = None
        self.factory = _Factory(self)

    @contextmanager
    def connected(self) -> Iterator[psycopg.Connection[Any]]:
        try:
            if not self._connection or (self._connection.closed and not self.in_transaction):
                self._connection = self._connect()
            yield self._connection
        except psycopg.Error as error:
            raise self._explained(error) from None

    def _connect(self) -> psycopg.Connection[Any]:
        options: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS, "tcp_user_timeout": 30_000}
        connection = psycopg.connect(
            autocommit=True, row_factory=dict_row, **options | self._options
        )
        connection.execute(
            f'SET search_path = "{self.schema}"; SET lock_timeout = {LOCK_SECONDS * 1000}; '
            "SET default_transaction_isolation = 'read committed'; SET synchronous_commit = on"
        )
        return connection

    @classmethod
    def open(cls, location: str) -> Self:
        database = cls(location)
        try:
            if not database.value("SELECT to_regclass('campaign_format')"):
                hint = _(
                    "Start one with campaign init NAME --game GAME, or name yours with --file."
                )
                raise NoCampaign(_("There is no campaign at {path}."), hint, path=database.location)
            if (found := database.value("SELECT max(version) FROM campaign_format")) > FORMAT:
                raise NewerFormat(found)
        except StoreError:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def create(cls, location: str) -> Iterator[Self]:
        database = cls(location)
        try:
            with database.transaction():
                if database.query("SELECT 1 FROM pg_namespace WHERE nspname = ?", database.schema):
                    raise AlreadyExists(database.location)
                database.query(f'CREATE SCHEMA "{database.schema}"')
                database.query(f"CREATE TABLE campaign_format AS SELECT {FORMAT} AS version")
                yield database
        finally:
            database.close()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self.connected() as connection, connection.cursor(row_factory=tuple_row) as cursor:
            cursor.execute(sql.replace("?", "%s").encode(), values or None, binary=bool(values))
            return cursor.fetchall() if cursor.description else []

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.connected() as connection, connection.cursor() as cursor:
            cursor.executemany(sql.replace("?", "%s").encode(), rows)

    def begin(self) -> None:
        try:
            self.query(f"BEGIN; SELECT pg_advisory_xact_lock(hashtext('{self.schema}'))")
        except StoreError:
            if self._connection:
                self._connection.close()
            raise

    def commit(self) -> None:
        try:
            self.query("COMMIT")
        except StoreError as error:
            hint = _("It may or may not be recorded. Look at campaign log before typing it again.")
            raise StoreError(error.text, hint) from None

    def flush(self) -> None:
        pass

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _explained(self, error: psycopg.Error) -> StoreError:
        cause = " ".join(str(error).split("\n")[0].split())
        if isinstance(error, psycopg.errors.LockNotAvailable):
            text, hint = (
                _("Another command is still writing to {path}."),
                _("Try again in a moment."),
            )
        elif isinstance(error, psycopg.errors.UndefinedTable | psycopg.IntegrityError):
            return Damaged(cause)
        else:
            text = _("PostgreSQL did not answer, or refused, at {path}: {cause}")
            hint = _("Nothing was recorded. Check the server and the URL, and try again.")
        return StoreError(text, hint, path=self.location, cause=cause)
