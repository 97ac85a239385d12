"""A client's connections: to the embedded server, to a URL, or through the caller's own engine."""

import os
import re
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import orjson
import psycopg
import sqlalchemy
from psycopg.types.json import set_json_dumps

from lexicon import embedded
from lexicon.errors import DatabaseError, InputError, UnavailableError
from lexicon.store.executor import Row, queries

Connection = psycopg.Connection[Row]
_CONNECT_SECONDS = 10
# Without these, a server that vanishes in a failover holds its callers for a quarter of an hour or more.
_KEEPALIVES = {
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
# libpq ends a password at its first @ or /, and would show the rest as a host, a port or a database.
_SPLIT_PASSWORD = re.compile(r"\w+://(?:[^@/]*[@/][^?]*@|[^@/:[]*:(?!\d*[/,])[^@/]*/.*@)")
_engines: weakref.WeakSet[sqlalchemy.Engine] = weakref.WeakSet()


def _forget_connections() -> None:
    """A forked child must neither use its parent's connections nor close them."""
    for engine in _engines:
        engine.dispose(close=False)


os.register_at_fork(after_in_child=_forget_connections)


class Client:
    """A pool of connections to one database. A path is the home of an embedded server."""

    in_server = False

    def __init__(self, target: str | Path | sqlalchemy.Engine) -> None:
        self.home = target if isinstance(target, Path) else None
        self._borrowed = isinstance(target, sqlalchemy.Engine)
        if isinstance(target, sqlalchemy.Engine):
            if target.dialect.driver != "psycopg":
                raise InputError(
                    "Lexicon needs an engine on psycopg 3: its URL starts postgresql+psycopg://."
                )
            self.url, self._engine = libpq_url(target.url.render_as_string(hide_password=False)), target
        else:
            self.url = embedded.start(target) if isinstance(target, Path) else libpq_url(target)
            self._engine = _create_engine(self.url, self.home)
        _engines.add(self._engine)

    def __reduce__(self) -> tuple[type["Client"], tuple[str | Path]]:
        return Client, (self.home or self.url,)

    def close(self) -> None:
        if not self._borrowed:
            self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator["Session"]:
        with self.transaction("isolation level repeatable read, read only") as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator["Session"]:
        with self.transaction("isolation level read committed") as session:
            yield session

    @contextmanager
    def transaction(self, mode: str = "") -> Iterator["Session"]:
        with _translated_errors(), self._begin(mode) as connection:
            # A pooler may stand before a server of the user's, and lose prepared statements.
            yield Session(connection, prepare=self.home is not None)

    @contextmanager
    def connection(self) -> Iterator[sqlalchemy.Connection]:
        """A transaction for SQLAlchemy and Alembic."""
        with _translated_errors(), self._engine.connect() as connection:
            connection.execution_options(isolation_level="READ COMMITTED")
            with connection.begin():
                yield connection

    @contextmanager
    def _begin(self, mode: str) -> Iterator[Connection]:
        for is_retry in (False, True):
            pooled = self._engine.raw_connection()
            connection: Connection = pooled.driver_connection  # type: ignore[assignment]
            autocommit, begun = connection.autocommit, False
            try:
                connection.autocommit = True  # so that the mode travels with BEGIN, in one round trip
                connection.execute(f"begin {mode}".encode(), prepare=False)
                begun = True
                yield connection
                connection.commit()
                return
            except psycopg.OperationalError:
                if begun or is_retry or not connection.broken:
                    raise
                self._engine.dispose()  # the server restarted: every idle connection is dead
            finally:
                with suppress(psycopg.Error):
                    connection.rollback()
                    connection.autocommit = autocommit
                if connection.closed or connection.autocommit != autocommit:
                    pooled.invalidate()
                pooled.close()


class Session:
    """Runs named queries and COPY in an open transaction."""

    def __init__(self, connection: Connection, prepare: bool = False) -> None:
        self.connection, self._prepare = connection, prepare

    def run(self, name: str, *parameters: object) -> list[Row]:
        cursor = psycopg.RawCursor(self.connection, row_factory=psycopg.rows.tuple_row)
        cursor.execute(queries()[name].encode(), parameters, prepare=self._prepare, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []

    def copy(self, table: str, rows: Iterable[Row]) -> None:
        statement, types = _copy_statement(table)
        cursor = self.connection.cursor()
        set_json_dumps(orjson.dumps, cursor)
        with cursor.copy(statement) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)


@cache
def _copy_statement(table: str) -> tuple[bytes, list[str]]:
    from sqlalchemy.dialects.postgresql.base import PGDialect

    from lexicon.store.schema import metadata

    columns = metadata.tables[f"lexicon.{table}"].columns
    types = [column.type.compile(PGDialect()).lower().partition(" collate")[0] for column in columns]  # type: ignore[no-untyped-call]
    statement = f"copy lexicon.{table} ({', '.join(columns.keys())}) from stdin (format binary)"
    return statement.encode(), ["bytea" if name == "vector" else name for name in types]


def libpq_url(url: str) -> str:
    url = re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url.strip())
    try:
        psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # libpq's own message may quote the password
        is_readable = False
    else:
        is_readable = not _SPLIT_PASSWORD.match(url)
    if not is_readable:
        raise InputError(
            "The database URL cannot be read. It should look like postgresql://user:password@host:5432/name,"
            " with special characters in the user, the password and the name percent-encoded (@ is %40)."
        )
    return url


def _create_engine(url: str, home: Path | None) -> sqlalchemy.Engine:
    options: dict[str, Any] = {"client_encoding": "utf8"}
    if "connect_timeout" not in url and "PGCONNECT_TIMEOUT" not in os.environ:
        options["connect_timeout"] = _CONNECT_SECONDS
    if home is None:
        options["prepare_threshold"] = None
        given = psycopg.conninfo.conninfo_to_dict(url)
        options |= {name: value for name, value in _KEEPALIVES.items() if name not in given}

    def connect() -> Connection:
        return psycopg.connect(embedded.start(home) if home else url, **options)

    return sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=connect, use_native_hstore=False, max_overflow=15, pool_timeout=600
    )


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, sqlalchemy.exc.DBAPIError) as raised:
        error: Any = getattr(raised, "orig", raised)
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
            raise UnavailableError(f"The database cannot be reached: {str(error).splitlines()[0]}") from error
        message = " ".join(filter(None, [error.diag.message_primary or str(error), error.diag.message_hint]))
        message = re.sub(r"^(lexicon|plpy)\.\w*Error: ", "", message)  # a procedure's
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            message += (
                ". The role lexicon_reader may read Lexicon's schema, and lexicon_writer may change it."
            )
        elif isinstance(error, psycopg.errors.UndefinedFunction) and " lexicon." in message:
            message += " `lexicon db status` says what this server lacks."
        raise DatabaseError(message) from error
