"""Letting the server store one batch while the client prepares the next."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from lexicon.store.connection.executor import Row, Writer
from lexicon.store.connection.session import Session

_MOST_PENDING = 16 << 20  # bytes


class _Behind:
    """A writer whose copies run in order on another thread. A query waits for those before it."""

    def __init__(self, writer: Session, thread: ThreadPoolExecutor) -> None:
        self._writer, self._thread = writer, thread
        self._pending: deque[tuple[Future[None], int]] = deque()

    def run(self, name: str, *parameters: object) -> list[Row]:
        self.wait()
        return self._writer.run(name, *parameters)

    def copy(self, table: str, rows: Iterable[Row]) -> None:
        # Packed here: on the other thread, each flush would wait for the GIL.
        statement, data = self._writer.packed(table, rows, self)
        self.wait(_MOST_PENDING)
        self._pending.append((self._thread.submit(self._writer.send, statement, data), len(data)))

    def wait(self, left: int = 0) -> None:
        """Until no more than so many bytes are still to be stored."""
        pending = self._pending
        while pending and (pending[0][0].done() or sum(size for _, size in pending) > left):
            pending.popleft()[0].result()


@contextmanager
def write_behind(writer: Session) -> Iterator[Writer]:
    thread = ThreadPoolExecutor(1, "lexicon-import")
    try:
        yield (behind := _Behind(writer, thread))
        behind.wait()
    finally:
        thread.shutdown(cancel_futures=True)
