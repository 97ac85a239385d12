"""Where requests wait for the blocking API: lanes of threads, so that slow work never holds up quick work."""

import asyncio
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lexicon.cores import usable_cores
from lexicon.errors import InputError

T = TypeVar("T")
_LARGEST_BATCH = 32


@dataclass
class _Batch:
    texts: list[str] = field(default_factory=list)
    outcomes: asyncio.Future[Sequence[Any]] = field(init=False)


class Lane:
    """Some threads. A call that has no answer after `seconds` raises TimeoutError."""

    def __init__(self, threads: int, seconds: float) -> None:
        self._pool, self._seconds = ThreadPoolExecutor(threads, "lexicon-web"), seconds
        self._open: dict[Hashable, _Batch] = {}
        self._lock = threading.Lock()

    async def run(self, function: Callable[[], T]) -> T:
        async with asyncio.timeout(self._seconds):
            return await asyncio.get_running_loop().run_in_executor(self._pool, function)

    async def run_together(self, key: Hashable, function: Callable[[list[str]], Sequence[T]], text: str) -> T:
        """`function([text])[0]`. Calls with one key that wait for a thread become one call.

        A batch costs little more than one text, and an idle lane makes nothing wait for company.
        """
        with self._lock:
            batch = self._open.get(key)
            if batch is None or batch.outcomes.done() or len(batch.texts) == _LARGEST_BATCH:
                batch = self._open[key] = new = _Batch()
                batch.outcomes = asyncio.ensure_future(self.run(lambda: self._answer(key, new, function)))
                batch.outcomes.add_done_callback(lambda _: self._close(key, new))
            place = len(batch.texts)
            batch.texts.append(text)
        outcome: T = (await asyncio.shield(batch.outcomes))[place]
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _close(self, key: Hashable, batch: _Batch) -> None:
        with self._lock:
            if self._open.get(key) is batch:
                del self._open[key]

    def _answer(
        self, key: Hashable, batch: _Batch, function: Callable[[list[str]], Sequence[T]]
    ) -> Sequence[Any]:
        self._close(key, batch)
        return _outcomes(function, batch.texts)


class Lanes:
    """Together they need fewer connections than the pool has."""

    def __init__(self) -> None:
        self.quick = Lane(2, seconds=10)
        self.ranking = Lane(min(usable_cores() + 1, 8), seconds=30)
        self.predicting = Lane(2, seconds=60)


def _outcomes(function: Callable[[list[str]], Sequence[T]], texts: list[str]) -> Sequence[T | InputError]:
    """One caller's bad text is no reason to refuse the others."""
    try:
        return function(texts)
    except InputError as error:
        return [error] if len(texts) == 1 else [_outcomes(function, [text])[0] for text in texts]
