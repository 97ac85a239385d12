"""Spreading work that releases the GIL over the cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from lexicon.cores import usable_cores


def in_chunks(work: Callable[[int, int], None], count: int, chunk: int, threads: int | None = None) -> None:
    """Call `work(start, stop)` over `range(count)`. The pool ends with the call, so a fork is safe."""
    starts = range(0, count, chunk)
    workers = min(len(starts), threads or usable_cores()) if count > chunk else 1
    if workers == 1:
        for start in starts:
            work(start, start + chunk)
        return
    pool = ThreadPoolExecutor(workers)
    try:
        list(pool.map(work, starts, range(chunk, count + chunk, chunk)))
    finally:
        pool.shutdown(cancel_futures=True)
