"""What each feature of a dictionary starts from: its transactions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lexicon.errors import InputError
from lexicon.formats.checks import check_text
from lexicon.store import catalog
from lexicon.store.executor import Database
from lexicon.store.query import Snapshot

if TYPE_CHECKING:
    from lexicon.store.changes import Changes

_LONGEST_NAME = 200


class Handle:
    """A dictionary, by name. What it remembers holds for one revision."""

    def __init__(self, database: Database, name: str) -> None:
        self.database, self.name = database, name
        self._header: catalog.Header | None = None

    def __reduce__(self) -> tuple[type[Handle], tuple[Database, str]]:
        return Handle, (self.database, self.name)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self.database.reading() as executor:
            header = self._header
            if header is None or executor.run("revision", self.name) != [(header.revision,)]:
                header = self._header = catalog.header(executor, self.name)
            yield Snapshot(executor, header)

    @contextmanager
    def changes(self) -> Iterator[Changes]:
        from lexicon.store.changes import Changes

        with self.database.writing() as writer:
            changes = Changes.to(writer, self.name)
            yield changes
            changes.finish()


def check_name(name: str | None, kind: str) -> str | None:
    if name is not None:
        check_text(name, f"the name of a {kind}", "", _LONGEST_NAME)
        if not name.strip():
            raise InputError(f"The name of a {kind} cannot be empty.")
    return name
