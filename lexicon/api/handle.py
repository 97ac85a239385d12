"""What each feature of a dictionary starts from: its transactions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

from lexicon.api.cache import Cache
from lexicon.errors import UnavailableError
from lexicon.records import Sense
from lexicon.store.connection.executor import Database
from lexicon.store.connection.within import Within
from lexicon.store.read import catalog
from lexicon.store.read.query import Outdated, Snapshot

if TYPE_CHECKING:
    from lexicon.store.write.changes import Changes
    from lexicon.text.glosses import Source


class OpenChange(NamedTuple):
    """A transaction that several edits share, and what they are signed with."""

    database: Within
    author: str | None
    message: str | None


_open_changes: ContextVar[Mapping[Handle, OpenChange] | None] = ContextVar("open_changes", default=None)


class Handle:
    """A dictionary, by name, and what is remembered of it."""

    def __init__(self, database: Database, name: str, is_passive: bool = False) -> None:
        self._database, self.name = database, name
        self.is_passive = is_passive or database.in_server
        """Whether calls must make do with what is there, and neither build nor download."""
        self.threads = 1 if database.in_server else None
        self.cache = Cache()
        self._header: catalog.Header | None = None
        self._wordforms: dict[str, dict[int | None, Source]] = {}

    def __reduce__(self) -> tuple[type[Handle], tuple[Database, str, bool]]:
        return Handle, (self._database, self.name, self.is_passive)

    @property
    def open_change(self) -> OpenChange | None:
        """The one that this thread or task is making."""
        return opened.get(self) if (opened := _open_changes.get()) else None

    @property
    def database(self) -> Database:
        """Calls inside an open change see its edits, and so do not wait for its lock."""
        return opened.database if (opened := self.open_change) else self._database

    @contextmanager
    def opened(self, change: OpenChange) -> Iterator[None]:
        token = _open_changes.set({**(_open_changes.get() or {}), self: change})
        try:
            yield
        finally:
            _open_changes.reset(token)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        self.cache.drop_damaged()
        with self.database.reading() as executor:
            header = self._header
            if header is None or executor.run("revision", self.name) != [(header.revision,)]:
                header = self._header = catalog.header(executor, self.name)
                self._wordforms = {}
                if self.cache:
                    self.cache.keep_only({header.revision, *catalog.model_tokens(executor, header)})
            yield Snapshot(executor, header, self._wordforms.setdefault(header.revision, {}))

    def lookups(self, words: Sequence[str]) -> list[list[Sense]]:
        """Mostly one round trip: a lookup's statements check the revision, and need no transaction."""
        if header := self._header:
            with suppress(Outdated, UnavailableError), self.database.glancing() as executor:
                return Snapshot(executor, header).lookups(words)
        with self.snapshot() as snapshot:
            return snapshot.lookups(words)

    def of_roots(self, roots: Sequence[str]) -> list[list[Sense]]:
        with self.snapshot() as snapshot:
            return list(map(snapshot.of_root, roots))

    @contextmanager
    def changes(self) -> Iterator[Changes]:
        from lexicon.store.write.changes import Changes

        with self.database.writing() as writer:
            changes = Changes.to(writer, self.name)
            yield changes
            changes.finish()
