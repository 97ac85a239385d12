"""Adding rows where there is no COPY, as in a procedure: they travel as one JSON value."""

from collections.abc import Sequence

import orjson

from lexicon.records import Floats
from lexicon.store.connection.executor import Executor, Row
from lexicon.store.read import vectors


def literal(vector: Floats) -> str:
    """A vector as text that reads back to the same bits."""
    return orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def insertion(executor: Executor, table: str, rows: Sequence[Row]) -> tuple[str, str]:
    """A statement and its parameter, for rows given as for `Writer.copy`. Other columns take defaults."""
    columns = executor.run("columns", table)[: len(rows[0]) if rows else None]
    records = [
        {name: _value(value, kind) for (name, kind), value in zip(columns, row, strict=True)} for row in rows
    ]
    names, target = ", ".join(f'"{name}"' for name, _ in columns), f"lexicon.{table}"
    source = f"jsonb_populate_recordset(null::{target}, $1::jsonb)"
    return f"insert into {target} ({names}) select {names} from {source}", orjson.dumps(records).decode()


def _value(value: object, kind: str) -> object:
    if not isinstance(value, bytes):
        return value
    if kind == "vector":
        return literal(vectors.unpack([value], int.from_bytes(value[:2]))[0])
    return "\\x" + value.hex()
