"""What each feature of a dictionary starts from: its transactions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from lexicon.api.cache import Cache
from lexicon.errors import UnavailableError
from lexicon.records import Sense
from lexicon.store.connection.executor import Database
from lexicon.store.read import catalog
from lexicon.store.read.query import Outdated, Snapshot

if TYPE_CHECKING:
    from lexicon.store.write.changes import Changes


class Handle:
    """A dictionary, by name, and what is remembered of it."""

    def __init__(self, database: Database, name: str, is_passive: bool = False) -> None:
        self.database, self.name = database, name
        self.is_passive = is_passive or database.in_server
        """Whether calls must make do with what is there, and neither build nor download."""
        self.threads = 1 if database.in_server else None
        self.cache = Cache()
        self._header: catalog.Header | None = None

    def __reduce__(self) -> tuple[type[Handle], tuple[Database, str, bool]]:
        return Handle, (self.database, self.name, self.is_passive)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self.database.reading() as executor:
            header = self._header
            if header is None or executor.run("revision", self.name) != [(header.revision,)]:
                header = self._header = catalog.header(executor, self.name)
                if self.cache:
                    self.cache.keep_only({header.revision, *catalog.model_tokens(executor, header)})
            yield Snapshot(executor, header)

    def lookups(self, words: Sequence[str]) -> list[list[Sense]]:
        """Mostly one round trip: a lookup's statements check the revision, and need no transaction."""
        if header := self._header:
            with suppress(Outdated, UnavailableError), self.database.glancing() as executor:
                return Snapshot(executor, header).lookups(words)
        with self.snapshot() as snapshot:
            return snapshot.lookups(words)

    @contextmanager
    def changes(self) -> Iterator[Changes]:
        from lexicon.store.write.changes import Changes

        with self.database.writing() as writer:
            changes = Changes.to(writer, self.name)
            yield changes
            changes.finish()
