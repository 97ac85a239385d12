"""Threads: spreading work that releases the GIL over the cores, and taking turns."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Locks:
    """A lock for each key. A forked child gets its own, as a thread that held one does not exist there."""

    def __init__(self) -> None:
        self._locks: dict[tuple[int, Hashable], threading.RLock] = {}

    def __getitem__(self, key: Hashable) -> threading.RLock:
        return self._locks.setdefault((os.getpid(), key), threading.RLock())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def mapped(work: Callable[[T], R], items: Sequence[T], threads: int | None = None) -> list[R]:
    """The result for each item. The pool ends with the call, so a fork is safe."""
    if len(items) <= 1 or (threads := threads or usable_cores()) == 1:
        return list(map(work, items))
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_chunks(work: Callable[[int, int], None], count: int, chunk: int, threads: int | None = None) -> None:
    """Call `work(start, stop)` over `range(count)`."""
    mapped(lambda start: work(start, start + chunk), range(0, count, chunk), threads)
