"""The store's executor in a client: named queries and COPY on a psycopg connection."""

import io
from collections.abc import Iterable

import orjson
import psycopg
from psycopg import sql
from psycopg.copy import Copy, FileWriter
from psycopg.types.json import set_json_dumps

from lexicon.store.connection.executor import Executor, Row, queries

Connection = psycopg.Connection[Row]


class Session:
    def __init__(self, connection: Connection, prepare: bool = False) -> None:
        self.connection, self._prepare = connection, prepare
        self._columns: dict[str, list[Row]] = {}
        # A cursor that is given the same text again keeps its adapters.
        self._cursors: dict[str, psycopg.RawCursor[Row]] = {}

    def run(self, name: str, *parameters: object) -> list[Row]:
        if (cursor := self._cursors.get(name)) is None:
            cursor = psycopg.RawCursor(self.connection, row_factory=psycopg.rows.tuple_row)
            self._cursors[name] = cursor
        cursor.execute(queries()[name], parameters, prepare=self._prepare, binary=True)
        rows = cursor.fetchall() if cursor.rownumber is not None else []
        if cursor.pgresult:
            cursor.pgresult.clear()
        return rows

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
