"""One open transaction, in the place of a database."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TypeVar

from lexicon.store.connection.executor import Row, Writer

T = TypeVar("T")


@dataclass(frozen=True)
class Within:
    """Whatever runs on it sees the transaction's own writes, and is committed with them."""

    writer: Writer
    in_server: bool = False

    def writing(self) -> AbstractContextManager[Writer]:
        return nullcontext(self.writer)

    reading = glancing = writing

    def run_beside(self, work: Callable[[], T], name: str, *parameters: object) -> tuple[T, list[Row]]:
        return work(), self.writer.run(name, *parameters)
