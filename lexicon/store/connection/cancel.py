"""Cancelling, from another thread, the statements of a call whose answer is no longer wanted."""

import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

import psycopg

from lexicon.store.connection.session import Connection

T = TypeVar("T")
_AGAIN_SECONDS = 0.2
_current: ContextVar["Call | None"] = ContextVar("call", default=None)


class Call:
    """A function's run, and the connections that it holds."""

    def __init__(self) -> None:
        self.connections: list[Connection] = []
        self._lock = threading.Lock()
        self._ended = threading.Event()

    def run(self, function: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            return function()
        finally:
            _current.reset(token)
            self._ended.set()

    def cancel(self) -> None:
        """Return once the run has ended. The server ignores a cancel between statements, hence the loop."""
        while not self._ended.is_set():
            with self._lock, suppress(psycopg.Error):
                for connection in self.connections:
                    connection.cancel_safe(timeout=5)
            self._ended.wait(_AGAIN_SECONDS)

    def leave(self, connection: Connection) -> None:
        with self._lock:  # a cancel that is on its way must not strike the connection's next user
            self.connections.remove(connection)


def join(connection: Connection) -> Call | None:
    """Count a connection as the current call's, if there is one, until it leaves."""
    if call := _current.get():
        call.connections.append(connection)
    return call
