"""The store's executor inside a backend: PL/Python's SPI, in the caller's transaction."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import plpy

from lexicon import progress
from lexicon.store.connection.executor import Row, queries
from lexicon.store.write import inserts

T = TypeVar("T")


@cache
def _plan(statement: str) -> Any:
    types = dict(re.findall(r"\$(\d+)::(\w+(?:\[\])?)", statement))
    return plpy.prepare(statement, [types[number] for number in sorted(types, key=int)])


class Backend:
    """There is no transaction to begin or end: an error undoes the caller's whole statement."""

    in_server = True

    def run(self, name: str, *parameters: object) -> list[Row]:
        return [tuple(row.values()) for row in _plan(queries()[name]).execute(list(parameters))]

    def copy(self, table: str, rows: Iterable[Row]) -> None:
        statement, parameter = inserts.insertion(self, table, list(rows))
        _plan(statement).execute([parameter])

    @contextmanager
    def reading(self) -> Iterator["Backend"]:
        yield self

    glancing = writing = reading

    def run_beside(self, work: Callable[[], T], name: str, *parameters: object) -> tuple[T, list[Row]]:
        return work(), self.run(name, *parameters)


# The server acts on a cancel or a timeout only while it runs a query.
progress.instead = lambda steps: Backend().run("nothing")
