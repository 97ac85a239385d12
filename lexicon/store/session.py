"""The store's executor in a client: named queries and COPY on a psycopg connection."""

import io
import re
from collections.abc import Iterable

import orjson
import psycopg
from psycopg.copy import Copy, FileWriter
from psycopg.types.json import set_json_dumps

from lexicon.store.executor import Executor, Row, queries

Connection = psycopg.Connection[Row]
_column_types: dict[str, list[str]] = {}


class Session:
    def __init__(self, connection: Connection, prepare: bool = False) -> None:
        self.connection, self._prepare = connection, prepare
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

    def copy(self, table: str, rows: Iterable[Row] | bytes) -> None:
        data = rows if isinstance(rows, bytes) else self.packed(rows, column_types(self, table))
        with self.connection.cursor().copy(f"copy lexicon.{table} from stdin (format binary)") as copy:
            copy.write(data)

    def packed(self, rows: Iterable[Row], types: list[str]) -> bytes:
        """Rows in COPY's binary form. This sends nothing, so another thread may be using the connection."""
        cursor, data = self.connection.cursor(), io.BytesIO()
        set_json_dumps(orjson.dumps, cursor)
        with Copy(cursor, binary=True, writer=FileWriter(data)) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)
        return data.getvalue()


def column_types(executor: Executor, table: str) -> list[str]:
    """As psycopg names them. A vector comes packed already."""
    if table not in _column_types:
        kinds = (re.sub("^_(.*)", r"\1[]", kind) for _, kind in executor.run("columns", table))
        _column_types[table] = ["bytea" if kind == "vector" else kind for kind in kinds]
    return _column_types[table]
