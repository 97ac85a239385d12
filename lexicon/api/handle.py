"""What each feature of a dictionary starts from: its transactions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypeVar

from lexicon.api.cache import Cache, Slot
from lexicon.errors import DatabaseError, Error, UnavailableError
from lexicon.records import Sense
from lexicon.store.connection.executor import Database
from lexicon.store.connection.within import Within
from lexicon.store.read import catalog
from lexicon.store.read.query import MOST_PACKED, Outdated, Snapshot, look_up

if TYPE_CHECKING:
    from lexicon.store.read.forms import Forms
    from lexicon.store.write.changes import Changes
    from lexicon.text.glosses import Source

K = TypeVar("K")
T = TypeVar("T")
_FORMS: Slot[Forms] = Slot("forms")
# What a copy of the wordforms is worth, in words that the server looks up.
_SENSES_PER_WORD, _LEAST_SENSES, _WORDS_PER_CALL = 20, 40_000, 2
_PATIENCE = 20  # a later copy waits this many times as long, since edits may keep outdating it


class _NeedsServer(Exception):
    pass


class _NoServer:
    def run(self, name: str, *parameters: object) -> NoReturn:
        raise _NeedsServer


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
        self._looked_up = 0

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

    def recall(self, slot: Slot[K], answer: Callable[[Snapshot, K], T | None]) -> T | None:
        """An answer from a value that is kept, if that is of the present revision.

        The server is asked for the revision while the answer is worked out, so the call hardly waits.
        An answer that needs a query, or that fails, is left to a snapshot.
        """
        if (header := self._header) is None or self.cache.peek(slot, header.revision) is None:
            return None

        def work() -> T | None:
            self.cache.drop_damaged()
            kept = self.cache.peek(slot, header.revision)
            return None if kept is None else answer(Snapshot(_NoServer(), header), kept)

        try:
            found, revision = self.database.run_beside(work, "revision", self.name)
        except (Error, _NeedsServer):
            return None
        return found if revision == [(header.revision,)] else None

    def lookups(self, words: Sequence[str]) -> list[list[Sense]]:
        """Mostly one round trip: a lookup's statements check the revision, and need no transaction."""
        found = self.recall(_FORMS, lambda at, forms: look_up(words, at.header.language, forms.described))
        if found is not None:
            return found
        if header := self._header:
            self._count_lookups(header, len(words))
            with suppress(Outdated, UnavailableError), self.database.glancing() as executor:
                return Snapshot(executor, header).lookups(words)
        with self.snapshot() as snapshot:
            return snapshot.lookups(words)

    def _count_lookups(self, header: catalog.Header, words: int) -> None:
        """A handle that keeps looking words up takes a copy of the wordforms, which changes no answer."""
        price = max(header.senses, _LEAST_SENSES) // _SENSES_PER_WORD
        if self._looked_up >= price and header.senses <= MOST_PACKED and not self.open_change:
            self._looked_up = -_PATIENCE * price
            with suppress(DatabaseError), self.snapshot() as snapshot:  # such as a statement's timeout
                if forms := snapshot.forms():
                    self.cache.put(_FORMS, snapshot.header.revision, forms)
        self._looked_up += _WORDS_PER_CALL + words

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
