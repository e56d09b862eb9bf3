"""eventsourcing's PostgreSQL recorder, on a connection of ours."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import psycopg
from eventsourcing.persistence import ApplicationRecorder
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore, PostgresFactory
from psycopg.types.composite import register_composite

Connected = Callable[[], AbstractContextManager[psycopg.Connection[Any]]]


class _Joined(PostgresDatastore):
    """Gives the recorder our connection, so that an entry and its indexes commit together.

    Errors leave as our own, which also keeps the recorder from retrying half a transaction.
    """

    def __init__(self, schema: str, connected: Connected) -> None:
        super().__init__("", "", "", "", "", schema=schema, originator_id_type="text")
        self.connected = connected

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[Any]]:
        with self.connected() as connection:
            for info in self.psycopg_type_adapters.values():
                if not connection.adapters.types.get(info.oid):
                    register_composite(info, connection)
            yield connection


class Factory(PostgresFactory):
    def __init__(self, schema: str, connected: Connected) -> None:
        super().__init__(
            {f"POSTGRES_{key}": "unused" for key in ("DBNAME", "HOST", "USER", "PASSWORD")}
        )
        self.datastore = _Joined(schema, connected)

    def application_recorder(self) -> ApplicationRecorder:
        # One stream needs no notification log, nor the table lock that keeps one in order.
        recorder: Any = PostgresAggregateRecorder(self.datastore)
        return recorder  # type: ignore[no-any-return]
