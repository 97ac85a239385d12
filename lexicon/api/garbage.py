"""Keeping Python's cycle collector out of a batch."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
