"""Named queries, and what it takes to run them: psycopg in a client, SPI in a procedure."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeVar

import orjson

SQL = Path(__file__).parents[1] / "sql"
T = TypeVar("T")
Row = tuple[Any, ...]


class Executor(Protocol):
    def run(self, name: str, *parameters: object) -> list[Row]:
        """The rows of a query in `sql/queries`. Each parameter there has a cast, as in `$1::text`."""


class Writer(Executor, Protocol):
    def copy(self, table: str, rows: Iterable[Row]) -> None:
        """Add whole rows to a table of `schema`. A vector is given in its binary form."""


class Database(Protocol):
    """Where transactions come from."""

    @property
    def in_server(self) -> bool:
        """Whether this is a stored procedure, which starts no threads and downloads nothing."""

    def glancing(self) -> AbstractContextManager[Executor]:
        """A snapshot for each statement, which spares two round trips. It may find the server gone."""

    def run_beside(self, work: Callable[[], T], name: str, *parameters: object) -> tuple[T, list[Row]]:
        """What some work gives, and the rows of a glance that a client's server takes meanwhile."""

    def reading(self) -> AbstractContextManager[Executor]:
        """One snapshot."""

    def writing(self) -> AbstractContextManager[Writer]:
        """One transaction."""


@cache
def queries() -> dict[str, str]:
    found: dict[str, str] = {}
    for path in sorted((SQL / "queries").glob("*.sql")):
        _, *parts = re.split(r"^-- name: (\w+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        found.update(zip(parts[::2], parts[1::2], strict=True))
    return found


def number_array(numbers: Iterable[int]) -> str:
    return "{" + orjson.dumps(list(numbers)).decode()[1:-1] + "}"


def key_array(keys: Collection[str]) -> str:
    """Keys hold no punctuation but the apostrophe, so quotes are all the escaping they need."""
    return '{"' + '","'.join(keys) + '"}' if keys else "{}"
