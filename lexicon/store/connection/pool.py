"""Where a client's connections come from: a pool of its own, or the caller's SQLAlchemy engine.

SQLAlchemy's pool would serve for both, but importing it takes longer than all the rest of a lookup.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING

import psycopg
from psycopg.pq import TransactionStatus

from lexicon.store.connection import cancel
from lexicon.store.connection.session import Connection, Session

if TYPE_CHECKING:
    import sqlalchemy

_MOST_THREADS = 16
_IN_TRANSACTION = TransactionStatus.INTRANS, TransactionStatus.INERROR
_pools: weakref.WeakSet[OwnPool | EnginePool] = weakref.WeakSet()


def _forget_connections() -> None:
    """A forked child must neither use its parent's connections nor close them."""
    for pool in _pools:
        pool.forget()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_forget_connections)


class OwnPool:
    """Threads take turns. One that holds a connection gets a second at once, or all might wait for ever."""

    def __init__(self, connect: Callable[[], Connection], prepare: bool) -> None:
        self._connect, self._prepare = connect, prepare
        self.forget()
        _pools.add(self)

    def forget(self) -> None:
        self._idle: deque[Session] = deque()
        self._turns: SimpleQueue[None] = SimpleQueue()  # a semaphore that is not written in Python
        for _ in range(_MOST_THREADS):
            self._turns.put(None)
        self._holders: set[int] = set()

    def clear(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().connection.close()

    @contextmanager
    def lend(self) -> Iterator[Session]:
        """In autocommit mode."""
        turns, thread = self._turns, threading.get_ident()
        if is_first := thread not in self._holders:
            turns.get()
        try:
            self._holders.add(thread)
            session = self._take()
            call = cancel.join(session.connection)
            try:
                yield session
            finally:
                if call:
                    call.leave(session.connection)
                if _reset(session.connection) and len(self._idle) < _MOST_THREADS:
                    self._idle.append(session)
                else:
                    session.connection.close()
        finally:
            if is_first:
                self._holders.discard(thread)
                turns.put(None)

    def _take(self) -> Session:
        try:
            return self._idle.pop()
        except IndexError:
            session = Session(self._connect(), self._prepare)
            session.connection.autocommit = True
            return session

    def engine(self) -> sqlalchemy.Engine:
        import sqlalchemy

        return sqlalchemy.create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            poolclass=sqlalchemy.NullPool,
            use_native_hstore=False,
        )


class EnginePool:
    """Gives each connection back as it found it."""

    def __init__(self, engine: sqlalchemy.Engine) -> None:
        self._engine = engine
        self._holders: set[int] = set()
        _pools.add(self)

    def forget(self) -> None:
        self._engine.dispose(close=False)
        self._holders = set()

    def clear(self) -> None:
        self._engine.dispose()

    @contextmanager
    def lend(self) -> Iterator[Session]:
        with self._pool() as pool:
            pooled = pool.connect()
            connection: Connection = pooled.driver_connection  # type: ignore[assignment]
            autocommit = connection.autocommit
            try:
                connection.autocommit = True
                yield Session(connection)
            finally:
                if _reset(connection):
                    connection.autocommit = autocommit
                else:
                    pooled.invalidate()
                pooled.close()

    @contextmanager
    def _pool(self) -> Iterator[sqlalchemy.Pool]:
        """A thread that stores a model while it reads needs a second connection, which a full pool would
        never give. So that one comes from a short-lived copy of the pool, with the same settings."""
        pool = self._engine.pool
        with ExitStack() as stack:
            if (thread := threading.get_ident()) in self._holders:
                pool = pool.recreate()
                stack.callback(pool.dispose)
            else:
                self._holders.add(thread)
                stack.callback(self._holders.discard, thread)
            yield pool

    def engine(self) -> sqlalchemy.Engine:
        return self._engine


def _reset(connection: Connection) -> bool:
    """End any transaction, and say whether the connection can serve again. One left in a COPY cannot."""
    if connection.pgconn.transaction_status in _IN_TRANSACTION:
        with suppress(psycopg.Error):
            connection.rollback()
    return connection.pgconn.transaction_status == TransactionStatus.IDLE
