"""One open transaction, in the place of a database."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from lexicon.store.connection.executor import Writer


@dataclass(frozen=True)
class Within:
    """Whatever runs on it sees the transaction's own writes, and is committed with them."""

    writer: Writer
    in_server: bool = False

    def writing(self) -> AbstractContextManager[Writer]:
        return nullcontext(self.writer)

    reading = glancing = writing
