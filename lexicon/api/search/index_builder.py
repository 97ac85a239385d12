"""Building a search index, and keeping it up with edits.

The stored base is built again, with the vectors that it has, once a tenth of the senses have changed. Until
then the changes are a stored patch. A caller that cannot write makes the patch in memory.
"""

from __future__ import annotations

import secrets
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexicon import encoders
from lexicon.api.cache import Slot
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
from lexicon.api.models import Basis, Recipe, model, token_of
from lexicon.errors import NotFittedError
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.search import rows
from lexicon.search.index import Index
from lexicon.search.meanings import Sources, vector_rows
from lexicon.store import models
from lexicon.store.read import search, vectors
from lexicon.store.read.query import Snapshot

BASE, PATCH = "search", "search patch"
_FORMAT = 5


def _array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def _text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode()


def _is_same(then: Basis, now: Basis) -> bool:
    return all(then[name] == now[name] for name in now)


class Builder:
    def __init__(self, handle: Handle, snapshot: Snapshot, encoder: str, is_thorough: bool) -> None:
        self._handle, self._snapshot, self._encoder = handle, snapshot, encoder
        self._header = snapshot.header
        self._spaces = embedded_spaces(self._header, encoder)
        self._is_thorough = is_thorough or any("finished" in space.settings for space in self._spaces)
        self.language = gloss_language(handle, snapshot)

    def base(self, force: bool) -> Arrays:
        header = self._header

        def build(stale: Callable[[], Arrays | None]) -> Arrays:
            earlier = [] if force else [stale(), self._last_patch()]
            arrays = self._rows(search.digests(self._snapshot)[0], None, earlier)
            return {**arrays, "revision": _array(header.revision), "token": np.array([secrets.randbits(62)])}

        basis = {
            "language": header.language,
            "glosses": self.language,
            "changes": header.changes,
            "senses": header.senses,
            "whole": self._is_thorough,
        }
        return model(self._handle, self._snapshot, self._recipe(BASE, basis, build, is_close), force)

    def patch(self, base: Arrays) -> Arrays:
        """What has changed since the base was built."""
        if _text(base["revision"]) == self._header.revision:
            return {}
        basis = {"base": str(base["token"][0]), "revision": self._header.revision}
        recipe = self._recipe(PATCH, basis, lambda stale: self._patch(base, [stale()]), _is_same)
        stored: Arrays = {}
        with suppress(NotFittedError):
            stored = model(self._handle, self._snapshot, recipe)
        if stored and _text(stored["of"]) == self._patch_name(base):
            return stored
        cache, slot = self._handle.cache, Slot[Arrays](PATCH, self._encoder)
        source = token_of(self._snapshot, BASE, {"encoder": self._encoder}) or self._header.revision
        return cache.get(
            slot, source, lambda: self._patch(base, [stored, cache.peek(slot)]), self._patch_name(base)
        )

    def _patch(self, base: Arrays, earlier: Sequence[Arrays | None]) -> Arrays:
        gone, numbers = rows.differences(base, *search.digests(self._snapshot))
        name = _array(self._patch_name(base))
        return {**self._rows(numbers, base, [*earlier, base]), "gone": gone, "of": name}

    def _patch_name(self, base: Arrays) -> str:
        return f"{base['token'][0]} {self._header.revision}"

    def _recipe(
        self,
        kind: str,
        basis: Basis,
        build: Callable[[Callable[[], Arrays | None]], Arrays],
        is_fresh: Callable[[Basis, Basis], bool],
    ) -> Recipe[Arrays]:
        is_default = self._encoder == usual_encoder(self.language)
        options = "" if is_default or self._is_thorough else f"--encoder {shlex.quote(self._encoder)}"
        settings, of_encoder = {"encoder": self._encoder}, partial(fingerprint, self._handle, self._encoder)
        return Recipe(
            kind, _FORMAT, basis, build, dict, settings, None, is_fresh, options, fingerprint=of_encoder
        )

    def _last_patch(self) -> Arrays | None:
        key = models.Key(self._header.number, None, PATCH, models.to_json({"encoder": self._encoder}))
        stored = models.find(self._snapshot.executor, key)
        return (
            models.read_arrays(self._snapshot.executor, stored)
            if stored and stored.format == _FORMAT
            else None
        )

    def _rows(self, numbers: Indices, base: Arrays | None, earlier: Sequence[Arrays | None]) -> Arrays:
        # First, so that a download fails before any work is done.
        encoder = None if self._encoder == NO_ENCODER else load_encoder(self._handle, self._encoder)
        with track("Indexing", 3 * len(numbers), " steps") as advance:
            senses = search.read_senses(self._snapshot, numbers, advance).apart()
            arrays, keys = rows.text_rows(senses, base, partial(search.lemmas, self._snapshot, self.language))
            advance(2 * len(numbers))
        if encoder is None:
            return arrays
        known = [arrays for arrays in earlier if arrays and _text(arrays["encoder"]) == encoder.fingerprint]
        sources = Sources(known, partial(self._stored, encoder), encoder, self._is_thorough)
        text = {name: array for name, array in (base or {}).items() if name in arrays}
        index = Index(text, arrays)
        return (
            arrays
            | {"encoder": _array(encoder.fingerprint)}
            | vector_rows(index, senses, keys, base, sources, self.language != self._header.language)
        )

    def _stored(self, encoder: encoders.Encoder, numbers: Indices) -> tuple[Indices, Floats]:
        spaces = [space for space in self._spaces if space.settings.get("fingerprint") == encoder.fingerprint]
        if not spaces:
            return numbers[:0], np.empty((0, 0), np.float32)
        return vectors.fetch(self._snapshot.executor, spaces[-1], numbers.tolist())
