"""The one way to get anything derived: from memory, from the database, or by building it."""

from __future__ import annotations

import operator
import shlex
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.errors import NotFittedError, tell
from lexicon.records import Arrays
from lexicon.store import models
from lexicon.store.connection.executor import Executor
from lexicon.store.mapped import mapped
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot

T = TypeVar("T")
Basis = Mapping[str, Any]


@dataclass(frozen=True)
class Recipe(Generic[T]):
    """How to make a model. `kind`, `space` and `settings` name it. Settings and basis are JSON."""

    kind: str
    format: int
    """Raised when the arrays change their meaning. A model of another format is built again."""
    basis: Basis
    """What the model would be built from now, such as the dictionary's count of changes."""
    build: Callable[[Callable[[], Arrays | None]], Arrays]
    """Takes a function that reads the stale model's arrays, if there is one, to spare work."""
    load: Callable[[Arrays], T]
    settings: Mapping[str, Any] = field(default_factory=dict)
    space: Space | None = None
    is_fresh: Callable[[Basis, Basis], bool] = operator.eq
    """Whether a model built from the first basis will do for the second."""
    options: str = ""
    """What `lexicon fit -d NAME` needs beside, to build it."""
    is_usable: Callable[[Basis, Basis], bool] = lambda then, now: True
    """Whether one that is not fresh still answers rightly, for a caller that cannot build it again."""
    fingerprint: Callable[[], str | None] = lambda: None
    """Of the encoder that it rests on; None if there is none, or its files are not here."""
    prepare: Callable[[Arrays], Arrays] = dict
    """What is worth doing once on each machine: `load` gets the result, mapped from a local file."""
    caveat: Callable[[Basis, Basis], str | None] = lambda then, now: None
    """What a caller should know, if it gets a model that was built from the first basis."""


def model(handle: Handle, snapshot: Snapshot, recipe: Recipe[T], force: bool = False) -> T:
    """The model, built first if it is absent or stale. A caller that cannot build it is told who can."""
    space = recipe.space.number if recipe.space else None
    key = models.Key(snapshot.header.number, space, recipe.kind, models.to_json(recipe.settings))
    slot = Slot[T]("model", key)
    command = f"lexicon fit -d {shlex.quote(handle.name)} {recipe.options}".strip()

    def usable(executor: Executor) -> models.Stored | None:
        stored = models.find(executor, key)
        if not stored or stored.format != recipe.format or not recipe.is_usable(stored.basis, recipe.basis):
            return None
        return stored if recipe.fingerprint() in (None, stored.basis.get("fingerprint")) else None

    def load(token: str, arrays: Callable[[], Arrays]) -> T:
        thing = f"{key.kind} {key.settings} {recipe.space and recipe.space.name}"
        return recipe.load(mapped(handle.name, thing, token, lambda: recipe.prepare(arrays())))

    def loaded(executor: Executor, stored: models.Stored) -> T:
        if caveat := recipe.caveat(stored.basis, recipe.basis):
            tell(f"{caveat} Run `{command}`.")
        read = partial(models.read_arrays, executor, stored)
        return handle.cache.get(slot, stored.token, partial(load, stored.token, read))

    stored = usable(snapshot.executor)
    if stored and not force and recipe.is_fresh(stored.basis, recipe.basis):
        return loaded(snapshot.executor, stored)
    if not may_build(handle, snapshot):
        if stored and not force:
            return loaded(snapshot.executor, stored)
        which = f" for {recipe.space.name!r}" if recipe.space else ""
        is_outdated = models.find(snapshot.executor, key) is not None
        raise NotFittedError(
            f"The dictionary {handle.name!r} has no {recipe.kind} model{which}"
            f" {'that fits its present vectors and encoder' if is_outdated else 'yet'}."
            " SQL functions, the web server and read-only users cannot build a model."
            f" Run `{command}` as a user who may write."
        )
    with handle.database.writing() as writer:
        writer.run("lock_model", repr(key))
        newer = usable(writer)
        if newer and not force and recipe.is_fresh(newer.basis, recipe.basis):
            return loaded(writer, newer)
        basis = {**recipe.basis, "fingerprint": recipe.fingerprint(), "built_at": snapshot.header.changes}
        arrays = recipe.build(lambda: models.read_arrays(writer, newer) if newer and not force else None)
        models.write(writer, key, recipe.format, token := str(uuid.uuid4()), basis, arrays)
    return handle.cache.put(slot, token, load(token, lambda: arrays))


def find_stored(snapshot: Snapshot, kind: str, settings: Mapping[str, Any]) -> models.Stored | None:
    """A model that belongs to no space, however stale."""
    key = models.Key(snapshot.header.number, None, kind, models.to_json(settings))
    return models.find(snapshot.executor, key)


def may_build(handle: Handle, snapshot: Snapshot) -> bool:
    return not handle.is_passive and snapshot.executor.run("may_store_models") == [(True,)]
