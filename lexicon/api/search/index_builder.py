"""Building a search index, and keeping it up with edits.

The stored base is built again, with the vectors that it has, once a tenth of the senses have changed. Until
then the changes are a patch, which each edit continues in memory, and a writer stores now and then.
"""

from __future__ import annotations

import secrets
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lexicon import encoders
from lexicon.api.encoding import (
    NO_ENCODER,
    embedded_spaces,
    fingerprint,
    gloss_language,
    is_close,
    load_encoder,
    usual_encoder,
)
from lexicon.api.handle import Handle
from lexicon.api.models import Basis, Recipe, find_stored, model
from lexicon.cores import in_bulk
from lexicon.errors import NotFittedError
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.building import rows
from lexicon.search.building.derived import of_texts, prepared
from lexicon.search.building.meanings import Sources, vector_rows
from lexicon.search.index import Index
from lexicon.store import models
from lexicon.store.read import search, vectors
from lexicon.store.read.query import Snapshot

T = TypeVar("T")

BASE, PATCH = "search", "search patch"
_FORMAT = 6
_UNSTORED = 20  # changed senses, by which a running process lets the stored patch fall behind


def _array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def _text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode()


@dataclass
class _Base:
    arrays: Arrays
    patch: Arrays = field(default_factory=dict)
    """The stored form of the last one that this process made."""


def _changes(part: Arrays) -> int:
    return int(part["changes"][0])


class Builder:
    def __init__(self, handle: Handle, snapshot: Snapshot, encoder: str, is_thorough: bool) -> None:
        self._handle, self._snapshot, self._encoder = handle, snapshot, encoder
        self._header = snapshot.header
        self._spaces = embedded_spaces(self._header, encoder)
        self._is_thorough = is_thorough or any("finished" in space.settings for space in self._spaces)
        self.language = gloss_language(handle, snapshot)

    def index(self, force: bool) -> Index:
        base = self._base(force)
        if _text(base.arrays["revision"]) == self._header.revision:
            return Index(base.arrays)
        base.patch = patch = self._patched(base.arrays, self._latest(base))
        return Index(base.arrays, prepared(patch, Index(base.arrays), self.language))

    def _base(self, force: bool) -> _Base:
        header = self._header

        def build(stale: Callable[[], Arrays | None]) -> Arrays:
            earlier = [] if force else [stale(), self._last_patch()]
            arrays = self._rows(search.digests(self._snapshot)[0], None, earlier)
            token = np.array([secrets.randbits(62)])
            return {**arrays, **self._state(search.changed_since(self._snapshot, "")[1]), "token": token}

        basis = {
            "language": header.language,
            "glosses": self.language,
            "changes": header.changes,
            "senses": header.senses,
            "whole": self._is_thorough,
        }
        recipe = self._recipe(BASE, basis, build, _Base, is_close)
        recipe = replace(recipe, prepare=lambda arrays: prepared(arrays, None, self.language))
        return model(self._handle, self._snapshot, recipe, force)

    def _latest(self, base: _Base) -> Arrays:
        """The patch that has least to catch up on: this process's own, or the stored one."""
        own, token = base.patch, str(base.arrays["token"][0])
        slack = _UNSTORED if own else 0  # a command stores it at once, for the next command
        if abs(self._header.changes - _changes(base.arrays)) <= slack:
            return own

        def is_recent(then: Basis, now: Basis) -> bool:
            return bool(abs(now["changes"] - then["changes"]) <= slack)

        def newer(stored: Arrays | None) -> Arrays:
            return stored if stored and (not own or _changes(stored) > _changes(own)) else own

        def build(stale: Callable[[], Arrays | None]) -> Arrays:
            return self._patched(base.arrays, newer(stale()))

        recipe = self._recipe(PATCH, {"base": token, "changes": self._header.changes}, build, dict, is_recent)
        recipe = replace(recipe, is_usable=lambda then, _: bool(then["base"] == token))
        with suppress(NotFittedError):
            return newer(model(self._handle, self._snapshot, recipe))
        return own

    def _patched(self, base: Arrays, patch: Arrays) -> Arrays:
        """A patch, or nothing, with the changes that it lacks."""
        if _text((patch or base)["revision"]) == self._header.revision:
            return patch
        numbers, mark = search.changed_since(self._snapshot, _text((patch or base)["mark"]))
        index = of_texts(patch, Index(base)) if patch else Index(base)
        if numbers is None:  # history was trimmed, or the patch is of edits that were rolled back
            numbers = rows.differences(index, *search.digests(self._snapshot))
        more = rows.continued(patch, self._rows(numbers, index, [patch, base]))
        gone = np.union1d(index.gone, index.find_all("numbers", numbers)[0])
        return {**more, **self._state(mark), "gone": gone}

    def _state(self, mark: str) -> Arrays:
        """What a base or a patch was made from."""
        encoder, header = fingerprint(self._handle, self._encoder) or "", self._header
        texts = {"revision": header.revision, "mark": mark, "encoder": encoder}
        return {"changes": np.array([header.changes]), **{name: _array(text) for name, text in texts.items()}}

    def _recipe(
        self,
        kind: str,
        basis: Basis,
        build: Callable[[Callable[[], Arrays | None]], Arrays],
        load: Callable[[Arrays], T],
        is_fresh: Callable[[Basis, Basis], bool],
    ) -> Recipe[T]:
        is_default = self._encoder == usual_encoder(self.language)
        options = "" if is_default or self._is_thorough else f"--encoder {shlex.quote(self._encoder)}"
        settings, of_encoder = {"encoder": self._encoder}, partial(fingerprint, self._handle, self._encoder)
        return Recipe(
            kind, _FORMAT, basis, build, load, settings, None, is_fresh, options, fingerprint=of_encoder
        )

    def _last_patch(self) -> Arrays | None:
        stored = find_stored(self._snapshot, PATCH, {"encoder": self._encoder})
        if stored and stored.format == _FORMAT:
            return models.read_arrays(self._snapshot.executor, stored)
        return None

    def _rows(self, numbers: Indices, index: Index | None, earlier: Sequence[Arrays | None]) -> Arrays:
        # First, so that a download fails before any work is done.
        encoder = None if self._encoder == NO_ENCODER else load_encoder(self._handle, self._encoder)
        with track("Indexing", 3 * len(numbers), " steps") as advance, in_bulk():
            senses = search.read_senses(self._snapshot, numbers, advance).apart()
            arrays, keys = rows.text_rows(
                senses, index, partial(search.lemmas, self._snapshot, self.language)
            )
            advance(2 * len(numbers))
        if encoder is None:
            return arrays
        known = [arrays for arrays in earlier if arrays and _text(arrays["encoder"]) == encoder.fingerprint]
        sources = Sources(known, partial(self._stored, encoder), encoder, self._is_thorough)
        return arrays | vector_rows(
            arrays, senses, keys, index, sources, self.language != self._header.language
        )

    def _stored(self, encoder: encoders.Encoder, numbers: Indices) -> tuple[Indices, Floats]:
        spaces = [space for space in self._spaces if space.settings.get("fingerprint") == encoder.fingerprint]
        if not spaces:
            return numbers[:0], np.empty((0, 0), np.float32)
        return vectors.fetch(self._snapshot.executor, spaces[-1], numbers.tolist())
