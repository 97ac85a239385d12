"""A client's transactions: on the embedded server, at a URL, or through the caller's own engine."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import psycopg

from lexicon import embedded
from lexicon.errors import DatabaseError, InputError, UnavailableError
from lexicon.store.connection import waits
from lexicon.store.connection.executor import Row
from lexicon.store.connection.pool import EnginePool, OwnPool
from lexicon.store.connection.session import Connection, Session
from lexicon.store.connection.urls import libpq_url, url_of

if TYPE_CHECKING:
    import sqlalchemy

T = TypeVar("T")
_CONNECT_SECONDS = 10
# Without these, a server that vanishes in a failover holds its callers for a quarter of an hour or more.
_KEEPALIVES = {
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
# The lock comes before the snapshot: the tables that a restore fills would look empty to an older one.
_BEGIN_READING = (
    b"begin isolation level repeatable read, read only; lock table lexicon.dictionary in access share mode"
)


class Client:
    """The connections to one database. A path is the home of an embedded server."""

    in_server = False

    def __init__(self, target: str | Path | sqlalchemy.Engine, identity: str | None = None) -> None:
        """With `identity`, any other database that the target may lead to is refused."""
        self.home = target if isinstance(target, Path) else None
        self._identity, self._url = identity, ""
        self._pool: OwnPool | EnginePool
        if isinstance(target, str | Path):
            self._url = embedded.start(target) if isinstance(target, Path) else libpq_url(target)
            connect = partial(_connect_to, identity, self._url, self.home)
            # A pooler may stand before a server of the user's, and lose prepared statements.
            self._pool = OwnPool(connect, prepare=self.home is not None)
        elif target.dialect.driver == "psycopg":
            self._pool = EnginePool(target)
        else:
            raise InputError("Lexicon needs an engine on psycopg 3: its URL starts postgresql+psycopg://.")

    def __reduce__(self) -> tuple[type[Client], tuple[str | Path, str | None]]:
        """An engine's URL may not be where it connects, and a URL may lead elsewhere in another process."""
        if self._identity is None:
            with self._begin(b"select") as session:
                self._url = self._url or url_of(session.connection)
                self._identity = _identity_of(session.connection)
        return Client, (self.home or self._url, self._identity)

    def ping(self) -> None:
        """Raise unless the server answers. This takes no lock."""
        with self._begin(b"select"):
            pass

    def close(self) -> None:
        if isinstance(self._pool, OwnPool):
            self._pool.clear()

    @contextmanager
    def glancing(self) -> Iterator[Session]:
        with _translated_errors(), self._pool.lend() as session:
            yield session

    def run_beside(self, work: Callable[[], T], name: str, *parameters: object) -> tuple[T, list[Row]]:
        try:
            with self._pool.lend() as session:
                return session.run_beside(work, name, *parameters)
        except Exception:
            with _translated_errors():
                raise

    def reading(self) -> AbstractContextManager[Session]:
        return self._begin(_BEGIN_READING)

    def writing(self) -> AbstractContextManager[Session]:
        return self.transaction("isolation level read committed")

    @contextmanager
    def transaction(self, mode: str = "") -> Iterator[Session]:
        """One that needs no schema, and says whom it waits for."""
        with self._begin(f"begin {mode}".encode()) as session, self._watched(session.connection):
            yield session

    @contextmanager
    def connection(self) -> Iterator[sqlalchemy.Connection]:
        """The same, for SQLAlchemy and Alembic."""
        with _translated_errors(), self._pool.engine().connect() as connection:
            connection.execution_options(isolation_level="READ COMMITTED")
            with connection.begin(), self._watched(driver_of(connection)):
                try:
                    yield connection
                except BaseException:
                    connection.invalidate()  # psycopg refuses to roll back if Ctrl-C fell in a savepoint
                    raise

    @contextmanager
    def _begin(self, statement: bytes) -> Iterator[Session]:
        with _translated_errors():
            for is_retry in (False, True):
                with self._pool.lend() as session:
                    try:
                        session.command(statement)
                    except psycopg.OperationalError:
                        if is_retry or not session.connection.broken:
                            raise
                        self._pool.clear()  # the server restarted: every idle connection is dead
                        continue
                    yield session
                    session.connection.commit()
                    return

    def _watched(self, connection: Connection) -> AbstractContextManager[None]:
        if isinstance(self._pool, EnginePool):  # it may have no second connection to give
            return nullcontext()
        process = connection.info.backend_pid
        if not self.home:  # a pooler makes up that number
            [(process,)] = connection.execute("select pg_backend_pid()")
        return waits.reported(connection, process, partial(_connect, self._url, None))


def driver_of(connection: sqlalchemy.Connection) -> Connection:
    return connection.connection.driver_connection  # type: ignore[return-value]


def _identity_of(connection: Connection) -> str:
    """The database's name and its cluster's number, which replicas share."""
    [(name,)] = connection.execute("select current_database()")
    with suppress(psycopg.errors.InsufficientPrivilege):  # a host may keep the number to itself
        [(cluster,)] = connection.execute("select system_identifier from pg_control_system()")
        return f"{name!r} of cluster {cluster}"
    return repr(name)


def _connect_to(identity: str | None, url: str, home: Path | None) -> Connection:
    connection = _connect(url, home)
    if identity is not None:
        connection.autocommit = True
        found, connection.autocommit = _identity_of(connection), False
        if found != identity:
            connection.close()
            raise DatabaseError(
                f"This handle was pickled on the database {identity}, but here its address leads to {found}."
                " Call `lexicon.connect` with a URL that names the host and the database."
            )
    return connection


def _connect(url: str, home: Path | None) -> Connection:
    options: dict[str, Any] = {"client_encoding": "utf8", "fallback_application_name": "lexicon"}
    options["prepare_threshold"] = None  # a session prepares its own
    if "connect_timeout" not in url and "PGCONNECT_TIMEOUT" not in os.environ:
        options["connect_timeout"] = _CONNECT_SECONDS
    if home is None:
        given = psycopg.conninfo.conninfo_to_dict(url)
        options |= {name: value for name, value in _KEEPALIVES.items() if name not in given}
        return psycopg.connect(url, **options)
    if not embedded.lacks_programs(home):
        with suppress(psycopg.OperationalError):
            return psycopg.connect(url, **options)
    return psycopg.connect(embedded.start(home), **options)


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(cause := getattr(error, "orig", error), psycopg.Error):  # SQLAlchemy wraps them
            raise _translated(cause) from error
        raise


def _translated(error: psycopg.Error) -> DatabaseError:
    if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
        cause = str(error).splitlines()[0].rstrip(".")
        return UnavailableError(
            f"The database cannot be reached: {cause}. No change was left half made."
            " Try again, or run `lexicon db status` to check the server."
        )
    message = error.diag.message_primary or str(error)
    message = re.sub(r"^(lexicon|plpy)\.\w*Error: ", "", message)  # a procedure's
    remedy = error.diag.message_hint
    if isinstance(error, psycopg.errors.DiskFull):
        remedy = "The server's disk is full. Free some space, and try again."
    elif isinstance(error, psycopg.errors.InsufficientPrivilege):
        remedy = "Ask an administrator for the role lexicon_reader to read, or lexicon_writer to write."
    elif isinstance(error, psycopg.errors.UndefinedFunction) and " lexicon." in message:
        remedy = f"{remedy or ''} `lexicon db status` says what this server lacks.".lstrip()
    return DatabaseError(f"{message.rstrip('.')}. {remedy}" if remedy else message)
