"""The store's executor inside a backend: PL/Python's SPI, in the caller's transaction."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

import plpy

from lexicon.errors import DatabaseError
from lexicon.store.executor import Row, queries


@cache
def _plan(name: str) -> Any:
    types = dict(re.findall(r"\$(\d+)::(\w+(?:\[\])?)", queries()[name]))
    return plpy.prepare(queries()[name], [types[number] for number in sorted(types, key=int)])


class Backend:
    in_server = True

    def run(self, name: str, *parameters: object) -> list[Row]:
        return [tuple(row.values()) for row in _plan(name).execute(list(parameters))]

    @contextmanager
    def reading(self) -> Iterator["Backend"]:
        yield self

    def writing(self) -> NoReturn:
        raise DatabaseError("This procedure only reads.")
