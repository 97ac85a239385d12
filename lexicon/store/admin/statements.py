"""A user's own SQL."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from pgvector import Vector
from pgvector.psycopg.vector import register_vector_info
from psycopg.errors import Diagnostic
from psycopg.types import TypeInfo

from lexicon.display import Rows
from lexicon.store.admin.upgrade import extend_search_path
from lexicon.store.connection.client import Client
from lexicon.store.connection.session import Connection


def run_statement(
    client: Client, query: str, parameters: Sequence[object] | Mapping[str, object] | None
) -> Rows:
    """Run and commit one or more statements, and return the last one's rows."""
    with client.transaction() as session, _notices_logged(session.connection):
        extend_search_path(session.connection)
        cursor = session.connection.cursor()
        register_vector_info(cursor, TypeInfo.fetch(session.connection, "vector"))  # type: ignore[arg-type]
        cursor.execute(query.encode(), parameters, prepare=False)
        while cursor.nextset():
            pass
        if cursor.description is None:
            return Rows([], [])
        rows = (tuple(map(_with_arrays, row)) for row in cursor)
        return Rows([column.name for column in cursor.description], rows)


@contextmanager
def _notices_logged(connection: Connection) -> Iterator[None]:
    def log(notice: Diagnostic) -> None:
        parts = notice.message_primary, notice.message_detail, notice.message_hint
        logging.getLogger("lexicon").warning("\n".join(filter(None, parts)))

    connection.add_notice_handler(log)
    try:
        yield
    finally:
        connection.remove_notice_handler(log)


def _with_arrays(value: object) -> object:
    if isinstance(value, list):
        return list(map(_with_arrays, value))
    return value.to_numpy() if isinstance(value, Vector) else value
