"""What each feature of a dictionary starts from: its transactions."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from lexicon.errors import InputError, UnavailableError
from lexicon.formats.checks import check_text
from lexicon.records import Sense
from lexicon.store import catalog
from lexicon.store.executor import Database
from lexicon.store.query import Outdated, Snapshot

if TYPE_CHECKING:
    from lexicon.store.changes import Changes

T = TypeVar("T")
_LONGEST_NAME = 200
_MOST_MODELS = 16
_handles: weakref.WeakSet[Handle] = weakref.WeakSet()


def _renew_locks() -> None:
    """A thread that held one at the fork does not exist in the child."""
    for handle in _handles:
        handle.loading = threading.RLock()


os.register_at_fork(after_in_child=_renew_locks)


class Handle:
    """A dictionary, by name, and what is remembered of it."""

    def __init__(self, database: Database, name: str, is_passive: bool = False) -> None:
        self.database, self.name = database, name
        self.is_passive = is_passive or database.in_server
        """Whether calls must make do with what is there, and neither build nor download."""
        self.threads = 1 if database.in_server else None
        self.models: dict[Hashable, tuple[str, Any]] = {}
        self.loading = threading.RLock()
        self._header: catalog.Header | None = None
        _handles.add(self)

    def __reduce__(self) -> tuple[type[Handle], tuple[Database, str, bool]]:
        return Handle, (self.database, self.name, self.is_passive)

    def remembered(self, key: Hashable, token: str, make: Callable[[], T]) -> T:
        """What was made for this key and token, or else what `make` gives now."""
        cached = self.models.get(key)
        found: T = cached[1] if cached and cached[0] == token else self.remember(key, token, make())
        return found

    def remember(self, key: Hashable, token: str, model: T) -> T:
        with self.loading:
            self.models.pop(key, None)
            if len(self.models) >= _MOST_MODELS:
                del self.models[next(iter(self.models))]
            self.models[key] = token, model
        return model

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self.database.reading() as executor:
            header = self._header
            if header is None or executor.run("revision", self.name) != [(header.revision,)]:
                header = self._header = catalog.header(executor, self.name)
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
