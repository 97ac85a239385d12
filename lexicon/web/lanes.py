"""Where requests wait for the blocking API: lanes of threads, so that slow work never holds up quick work."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lexicon.cores import usable_cores
from lexicon.store.connection.cancel import Call

T = TypeVar("T")


class Lane:
    """Some threads. A call with no answer after `seconds` raises TimeoutError, and its SQL is cancelled."""

    def __init__(self, threads: int, seconds: float) -> None:
        self._pool, self._seconds = ThreadPoolExecutor(threads, "lexicon-web"), seconds

    async def run(self, function: Callable[[], T]) -> T:
        call = Call()
        outcome = self._pool.submit(call.run, function)
        try:
            async with asyncio.timeout(self._seconds):
                return await asyncio.wrap_future(outcome)
        finally:
            if not outcome.cancel() and not outcome.done():  # it has left the queue, and is still running
                threading.Thread(target=call.cancel, name="lexicon-cancel", daemon=True).start()


class Lanes:
    """Together they need fewer connections than the pool has."""

    def __init__(self) -> None:
        self.health = Lane(1, seconds=10)
        self.quick = Lane(2, seconds=10)
        self.ranking = Lane(min(usable_cores() + 1, 8), seconds=30)
        self.predicting = Lane(2, seconds=60)
