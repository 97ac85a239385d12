"""Using the cores: compiled kernels that release the GIL, threads to spread them over, and taking turns."""

from __future__ import annotations

import gc
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
_BULK_THRESHOLDS, _BULK_INTERVAL = (200_000, 100, 100), 0.0005


class Locks:
    """A lock for each key. A forked child gets its own, as a thread that held one does not exist there."""

    def __init__(self) -> None:
        self._locks: dict[tuple[int, Hashable], threading.RLock] = {}

    def __getitem__(self, key: Hashable) -> threading.RLock:
        return self._locks.setdefault((os.getpid(), key), threading.RLock())


def kernel(**options: Any) -> Callable[[F], F]:
    """Numba's `njit`, releasing the GIL. The compiled code is kept wherever a folder can be written.

    Numba tries NUMBA_CACHE_DIR, the package and the user's cache, and then raises RuntimeError.
    """
    import numba

    def decorate(function: F) -> Any:
        cached = numba.njit(nogil=True, cache=True, **options)
        with suppress(RuntimeError):
            return cached(function)
        config: Any = numba.config
        chosen = config.CACHE_DIR
        try:
            config.CACHE_DIR = _temporary_cache()
            return cached(function)
        except (RuntimeError, OSError):
            return numba.njit(nogil=True, **options)(function)
        finally:
            config.CACHE_DIR = chosen

    return decorate


def _temporary_cache() -> str:
    """Numba runs what it finds in its cache, so no other user may be able to write there."""
    if not hasattr(os, "geteuid"):
        raise PermissionError
    folder = Path(tempfile.gettempdir(), f"lexicon-kernels-{os.geteuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if (found := folder.lstat()).st_uid != os.geteuid() or found.st_mode & 0o077:
        raise PermissionError
    return str(folder)


@contextmanager
def in_bulk() -> Iterator[None]:
    """Tune the interpreter for a job that makes millions of objects, few cycles, and work for others.

    The collector would walk those objects again and again, and a thread that feeds a process would wait 5 ms
    for the GIL at each step. Of jobs that overlap, the first puts the settings back.
    """
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    if thresholds[0] == _BULK_THRESHOLDS[0] or not thresholds[0]:
        yield
        return
    try:
        gc.set_threshold(*_BULK_THRESHOLDS)
        sys.setswitchinterval(min(interval, _BULK_INTERVAL))
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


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
    mapped(lambda start: work(start, min(start + chunk, count)), range(0, count, chunk), threads)
