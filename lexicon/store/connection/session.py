"""The store's executor in a client: named queries and COPY on a psycopg connection."""

import io
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import TypeVar

import orjson
import psycopg
from psycopg import abc, sql
from psycopg.adapt import PyFormat, Transformer
from psycopg.copy import Copy, FileWriter
from psycopg.errors import error_from_result
from psycopg.generators import execute
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult
from psycopg.types.json import set_json_dumps

from lexicon.store.connection.executor import Executor, Row, queries

T = TypeVar("T")
Connection = psycopg.Connection[Row]
_numbers = count()


class Session:
    """The connection must be in autocommit mode, or in a transaction.

    Queries go through psycopg's `pq` layer: a cursor's own work takes longer than a short query does.
    """

    def __init__(self, connection: Connection, prepare: bool = False) -> None:
        """With `prepare`, psycopg must not prepare on the connection, or its rollbacks would drop ours."""
        self.connection, self._prepare = connection, prepare
        self._columns: dict[str, list[Row]] = {}
        self._adapters: dict[str, abc.Transformer] = {}
        self._prepared: dict[tuple[str, object], bytes] = {}

    def run(self, name: str, *parameters: object) -> list[Row]:
        with self.connection.lock:
            return self._rows(self._ask(name, parameters))

    def run_beside(self, work: Callable[[], T], name: str, *parameters: object) -> tuple[T, list[Row]]:
        """Do some work, which must not use the connection, while the server runs a query."""
        with self.connection.lock:
            adapter = self._ask(name, parameters)
            try:
                done = work()
            finally:
                rows = self._rows(adapter)
            return done, rows

    def command(self, statements: bytes) -> None:
        with self.connection.lock:
            self.connection.pgconn.send_query(statements)
            self._result()

    def _ask(self, name: str, parameters: Sequence[object]) -> abc.Transformer:
        if (adapter := self._adapters.get(name)) is None:
            adapter = self._adapters[name] = Transformer(self.connection)
        values = adapter.dump_sequence(parameters, [PyFormat.AUTO] * len(parameters))
        wire, types, formats = self.connection.pgconn, adapter.types, adapter.formats
        if not self._prepare:
            wire.send_query_params(queries()[name].encode(), values, types, formats, Format.BINARY)
            return adapter
        if (statement := self._prepared.get((name, types))) is None:
            statement = f"lexicon_{next(_numbers)}".encode()
            wire.send_prepare(statement, queries()[name].encode(), types)
            self._result()
            self._prepared[name, types] = statement
        wire.send_query_prepared(statement, values, formats, Format.BINARY)
        return adapter

    def _rows(self, adapter: abc.Transformer) -> list[Row]:
        result = self._result()
        # A query's columns never change their types, so their loaders are looked up once.
        adapter.set_pgresult(result, set_loaders=adapter.pgresult is None, format=Format.BINARY)
        rows: list[Row] = adapter.load_rows(0, result.ntuples, tuple)
        result.clear()
        return rows

    def _result(self) -> PGresult:
        results: list[PGresult] = self.connection.wait(execute(self.connection.pgconn))
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                raise error_from_result(result, self.connection.info.encoding)
        return results[-1]

    def copy(self, table: str, rows: Iterable[Row]) -> None:
        self.send(*self.packed(table, rows, self))

    def packed(self, table: str, rows: Iterable[Row], catalog: Executor) -> tuple[str, bytes]:
        """A COPY and its binary data. Only `catalog` is asked anything, so the connection may be in use."""
        if table not in self._columns:
            self._columns[table] = catalog.run("columns", table)
        rows = list(rows)
        columns = self._columns[table][: len(rows[0]) if rows else None]  # a user may have added others
        cursor, data = self.connection.cursor(), io.BytesIO()
        set_json_dumps(orjson.dumps, cursor)
        with Copy(cursor, binary=True, writer=FileWriter(data)) as copy:
            copy.set_types(["bytea" if kind == "vector" else kind for _, kind in columns])  # packed already
            for row in rows:
                copy.write_row(row)
        names = ", ".join(sql.Identifier(name).as_string() for name, _ in columns)
        return f"copy lexicon.{table} ({names}) from stdin (format binary)", data.getvalue()

    def send(self, statement: str, data: bytes) -> None:
        with self.connection.cursor().copy(statement.encode()) as copy:
            copy.write(data)
