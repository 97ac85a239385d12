"""Keeping Python's cycle collector out of a batch."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
_ITEMS = 10_000


@contextmanager
def collection_paused() -> Iterator[None]:
    """A batch makes tens of thousands of tuples and no cycles. They would set off a scan of the caller's
    whole heap, which takes longer than the batch."""
    if was_enabled := gc.isenabled():  # or else another thread's pause could end between the two calls
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collecting(items: Iterable[T]) -> Iterator[T]:
    """Collect the newest garbage now and then, in a long job that has paused the collector."""
    for count, item in enumerate(items, 1):
        if count == _ITEMS and not gc.get_freeze_count():
            # What was built before the first items, such as a reader's index, lasts. This ages it unscanned.
            gc.freeze()
            gc.unfreeze()
        elif not count % _ITEMS:
            gc.collect(0)
        yield item
