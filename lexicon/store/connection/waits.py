"""Saying whom a transaction waits for. The server tells only those who ask, on another connection."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache

import psycopg
from psycopg.pq import TransactionStatus

from lexicon.store.connection.session import Connection

_SECONDS = 1.0
# Of another user's session, all but the number and the names is hidden.
_BLOCKERS = """
    select pid, concat_ws(
        ', ', 'process ' || pid, 'user ' || usename, nullif(application_name, ''), state,
        'begun ' || date_trunc('second', now() - xact_start) || ' ago'
    )
    from pg_stat_activity where pid = any (pg_blocking_pids(%s))
"""


@contextmanager
def reported(connection: Connection, process: int, connect: Callable[[], Connection]) -> Iterator[None]:
    """For the length of the block, name once each session that holds up the server's `process`."""
    ended = threading.Event()

    def watch() -> None:
        named = set()
        with suppress(psycopg.Error), ExitStack() as stack:
            other = cache(lambda: stack.enter_context(closing(connect())))
            while not ended.wait(_SECONDS):
                if connection.pgconn.transaction_status != TransactionStatus.ACTIVE:
                    continue
                with other().transaction():
                    blockers = other().execute(_BLOCKERS, [process]).fetchall()
                for blocker, description in blockers:
                    if blocker not in named:
                        named.add(blocker)
                        logging.getLogger("lexicon").warning(
                            "Waiting for another transaction to commit or roll back: %s.", description
                        )

    watcher = threading.Thread(target=watch, name="lexicon-waits", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join(_SECONDS)
