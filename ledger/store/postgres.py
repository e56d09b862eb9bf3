"""Campaigns in PostgreSQL: each has a schema of its own, named by `?campaign=NAME` in the URL.

A pooler may run each transaction on another server connection. So settings and locks last one
transaction, no statement is prepared, and no type is registered.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from threading import Lock
from typing import Any, NoReturn, Self
from urllib.parse import unquote

import psycopg
from eventsourcing.persistence import ApplicationRecorder, Notification
from eventsourcing.postgres import PgStoredEvent, PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import dict_row, tuple_row

from ledger.errors import Damaged, NoCampaign, StoreError
from ledger.files import AlreadyExists
from ledger.i18n import _
from ledger.locations import UnreadableURL
from ledger.rules.entry import STREAM
from ledger.store.database import LOCK_SECONDS, Busy, Closed, Database, MissingTable

_DEFAULTS = {"connect_timeout": 10, "tcp_user_timeout": 30_000, "keepalives_idle": 30}
# Of libpq's variables, only those that give a password or secure the connection count.
_HEEDED = ("PGPASS", "PGSSL", "PGGSS", "PGREQUIRE", "PGCHANNELBINDING")
_ENVIRONMENT = Lock()


class PostgreSQL(Database):
    blob = "BYTEA"

    def __init__(self, url: str) -> None:
        self.options, name = _parse(url)
        host, port, database = (self.options.get(key, "") for key in ("host", "port", "dbname"))
        self.location = f"postgresql://{host}{port and ':'}{port}/{database}?campaign={name}"
        self.schema = "campaign_" + name.lower().replace("-", "_")
        self.qualifier = f'"{self.schema}".'
        self._settings = (
            f'SET LOCAL search_path = "{self.schema}", pg_temp; '
            f"SET LOCAL lock_timeout = {LOCK_SECONDS * 1000}; SET LOCAL synchronous_commit = on"
        )
        self._connection: psycopg.Connection[Any] | None = None

    @contextmanager
    def connected(self) -> Iterator[psycopg.Connection[Any]]:
        if self.closed:
            raise Closed
        try:
            if not self._connection or (self._connection.closed and not self.in_transaction):
                options: dict[str, Any] = _DEFAULTS | self.options | {"client_encoding": "utf8"}
                with _without_stray_variables():
                    self._connection = psycopg.connect(
                        autocommit=True, prepare_threshold=None, row_factory=dict_row, **options
                    )
            yield self._connection
        except (psycopg.Error, UnicodeError) as error:  # the latter from a host's name
            raise self._explained(error) from None
        except KeyboardInterrupt:
            if self._connection:  # a statement that is half read would block every later one
                self._connection.close()
            raise

    @classmethod
    def open(cls, location: str) -> Self:
        database = cls(location)
        try:
            if not database.value(f"SELECT to_regclass('{database.qualifier}campaign_format')"):
                raise NoCampaign(database.location)
            database.check_format()
        except StoreError:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def create(cls, location: str) -> Iterator[Self]:
        with closing(cls(location)) as database, database.transaction(new=True):
            if database.query("SELECT 1 FROM pg_namespace WHERE nspname = ?", database.schema):
                raise AlreadyExists(database.location)
            database.query(f'CREATE SCHEMA "{database.schema}"')
            database.query("CREATE TABLE campaign_format AS SELECT 0 AS version")
            yield database

    def _read_format(self) -> int:
        return int(self.value("SELECT max(version) FROM campaign_format") or 0)

    def _write_format(self, version: int) -> None:
        self.query("UPDATE campaign_format SET version = ? WHERE version < ?", version, version)

    def recorder(self) -> ApplicationRecorder:
        return _Recorder(_Datastore(self))

    def query(self, sql: str, *values: object) -> list[Any]:
        with self.connected() as connection:
            if connection.info.transaction_status != TransactionStatus.IDLE:
                return self.query_qualified(sql, *values)  # `begin` has set the search path
            # Sent as one message, the settings and the statement are one transaction.
            cursor = psycopg.ClientCursor(connection, row_factory=tuple_row)
            cursor.execute(f"{self._settings}; {sql}".replace("?", "%s").encode(), values or None)
            while cursor.nextset():
                pass
            return cursor.fetchall() if cursor.description else []

    def query_qualified(self, sql: str, *values: object) -> list[Any]:
        with self.connected() as connection, connection.cursor(row_factory=tuple_row) as cursor:
            cursor.execute(sql.replace("?", "%s").encode(), values or None, binary=bool(values))
            return cursor.fetchall() if cursor.description else []

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.joined(), self.connected() as connection, connection.cursor() as cursor:
            cursor.executemany(sql.replace("?", "%s").encode(), rows)

    def create_search_table(self, table: str, columns: Sequence[str]) -> None:
        texts = ", ".join(f"{each} TEXT" for each in columns)
        self.query(f"CREATE TABLE {table} (rowid BIGINT PRIMARY KEY, trigrams TSVECTOR, {texts})")
        self.query(f"CREATE INDEX ON {table} USING gin (trigrams)")

    def text_match(self, table: str) -> str:
        return "trigrams @@ replace(?, ' ', '&')::tsquery"

    def drop_search_table(self, table: str) -> None:
        self.query(f"DROP TABLE IF EXISTS {table}")

    def begin(self, *, wait: bool) -> None:
        lock = f"SELECT pg_advisory_xact_lock(hashtext('{self.schema}'))"
        settings = self._settings if wait else f"{self._settings}; SET LOCAL lock_timeout = 1"
        with self.connected() as connection:
            try:
                connection.execute(f"BEGIN ISOLATION LEVEL READ COMMITTED; {settings}; {lock}")
            except BaseException:
                connection.close()  # or else it would stay in the failed transaction
                raise

    def can_commit(self) -> bool:
        status = self._connection and self._connection.info.transaction_status
        return status == TransactionStatus.INTRANS

    def commit(self) -> None:
        try:
            self.query("COMMIT")
        except StoreError as error:
            hint = _("It may or may not be recorded. Look at campaign log before typing it again.")
            raise StoreError(error.text, hint) from None

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self.closed = True
        if self._connection:
            self._connection.close()

    def _explained(self, error: Exception) -> StoreError:
        cause = " ".join(str(error).split("\n")[0].split())
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return Busy(self.location)
        if isinstance(error, psycopg.errors.UndefinedTable):
            return MissingTable(cause)
        if isinstance(error, psycopg.IntegrityError):
            return Damaged(cause)
        if self.in_transaction:
            hint = _("Nothing was recorded. Check the server and the URL, and try again.")
        else:  # this may be the reading that follows a commit
            hint = _("Check the server and the URL. Look at campaign log before typing it again.")
        text = _("PostgreSQL did not answer, or refused, at {path}: {cause}")
        return StoreError(text, hint, path=self.location, cause=cause)


class _Datastore(PostgresDatastore):
    """Runs the recorder in our transaction, so that an entry and its indexes commit together.

    Errors leave as our own, which also keeps the recorder from retrying half a transaction.
    """

    def __init__(self, database: PostgreSQL) -> None:
        keys = ("dbname", "host", "port", "user", "password")
        server = {key: database.options.get(key, "") for key in keys}
        super().__init__(**server, schema=database.schema, originator_id_type="text")
        self.database = database

    def get_connection(self) -> AbstractContextManager[psycopg.Connection[Any]]:  # type: ignore[override]
        return self.database.connected()

    def register_type_adapters(self) -> None:
        """Rows go as plain tuples, which the recorder's statement casts by the type's name."""


class _Recorder(PostgresAggregateRecorder, ApplicationRecorder):
    """With one stream, an entry's number is its place in the notification log.

    The library's application recorder would number entries again, with a gap for each rollback.
    """

    def construct_pg_stored_event(self, *columns: Any, **named: Any) -> PgStoredEvent:
        return PgStoredEvent(*columns, **named)

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[Notification]:
        after = start and start - inclusive_of_start
        events = self.select_events(STREAM, gt=after, lte=stop, limit=None if topics else limit)
        wanted = [each for each in events if not topics or each.topic in topics][:limit]
        return [Notification(**vars(each), id=each.originator_version) for each in wanted]

    def max_notification_id(self) -> int | None:
        latest = self.select_events(STREAM, desc=True, limit=1)
        return latest[0].originator_version if latest else None

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise NotImplementedError("LISTEN needs a server connection of its own")


def _parse(url: str) -> tuple[dict[str, Any], str]:
    """The options of the connection, and the campaign's name."""
    scheme, _slashes, rest = url.partition("://")
    server, _mark, query = rest.partition("?")
    pairs = [each for each in query.split("&") if each]
    names = [each for each in pairs if each.startswith("campaign=")]
    query = "&".join(each for each in pairs if each not in names)
    try:
        options = conninfo_to_dict(f"{scheme.lower()}://{server}?{query}")
    except (psycopg.Error, UnicodeError):  # its message can quote the password
        raise UnreadableURL from None
    # After a stray @, / or ?, a piece of the password would be taken for the host.
    port = str(options.get("port", ""))
    if not re.fullmatch(r"([^@/?]*@)?[^@]*", rest) or not re.fullmatch("[0-9,]*", port):
        raise UnreadableURL
    name = unquote(names[-1].partition("=")[2]) if names else "default"
    if not re.fullmatch(r"[\w-]+", name) or len(name.encode()) > 50:
        hint = _("Use up to 50 letters, digits, hyphens and underscores.")
        raise StoreError(_("The campaign's name in the URL cannot be used."), hint)
    return options, name


@contextmanager
def _without_stray_variables() -> Iterator[None]:
    """libpq has no switch to ignore them, and PGHOSTADDR even overrides the URL's host."""
    with _ENVIRONMENT:
        stray = [name for name in os.environ if name[:2] == "PG" and not name.startswith(_HEEDED)]
        hidden = {name: os.environ.pop(name) for name in stray}
        try:
            yield
        finally:
            os.environ.update(hidden)
