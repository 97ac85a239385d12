"""Adding rows where there is no COPY, as in a procedure: they travel as one JSON value."""

from collections.abc import Iterable

import orjson

from lexicon.records import Floats
from lexicon.store.connection.executor import Executor, Row
from lexicon.store.read import vectors


def literal(vector: Floats) -> str:
    """A vector as text that reads back to the same bits."""
    return orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def insert_statement(table: str) -> str:
    """Takes what `as_json` gives."""
    name = f"lexicon.{table}"
    return f"insert into {name} select * from jsonb_populate_recordset(null::{name}, $1::jsonb)"


def as_json(executor: Executor, table: str, rows: Iterable[Row]) -> str:
    """Rows, given as for `Writer.copy`."""
    columns = executor.run("columns", table)
    records = [
        {name: _value(value, kind) for (name, kind), value in zip(columns, row, strict=False)} for row in rows
    ]
    return orjson.dumps(records).decode()


def _value(value: object, kind: str) -> object:
    if not isinstance(value, bytes):
        return value
    if kind == "vector":
        return literal(vectors.unpack([value], int.from_bytes(value[:2]))[0])
    return "\\x" + value.hex()
