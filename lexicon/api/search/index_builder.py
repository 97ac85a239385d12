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

from lexicon import encoders
from lexicon.api.encoding import NO_ENCODER, embedded_spaces, gloss_language, is_close, load_encoder
from lexicon.api.handle import Handle
from lexicon.api.models import Basis, Recipe, model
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
_FORMAT = 2


def _stamp(text: str) -> Arrays:
    return {"revision": np.frombuffer(text.encode(), np.uint8)}


class Builder:
    def __init__(
        self, handle: Handle, snapshot: Snapshot, encoder: str, earlier: Sequence[Arrays], is_thorough: bool
    ) -> None:
        self._handle, self._snapshot, self._encoder, self._earlier = handle, snapshot, encoder, earlier
        self._header = snapshot.header
        self._spaces = embedded_spaces(self._header, encoder)
        self._is_thorough = is_thorough or any("finished" in space.settings for space in self._spaces)
        self.language = gloss_language(handle, snapshot)

    def base(self, force: bool) -> Arrays:
        header = self._header

        def build(stale: Callable[[], Arrays | None]) -> Arrays:
            earlier = [] if force else [stale(), self._last_patch()]
            arrays = self._rows(search.digests(self._snapshot)[0], None, earlier)
            return {**arrays, **_stamp(header.revision), "token": np.array([secrets.randbits(62)])}

        basis = {
            "language": header.language,
            "glosses": self.language,
            "changes": header.changes,
            "senses": header.senses,
            "whole": self._is_thorough,
        }
        return model(self._handle, self._snapshot, self._recipe(BASE, basis, build, is_close), force)

    def stored_patch(self, base: Arrays) -> Arrays | None:
        """None where the base is current. For a caller that cannot write, it may be stale or empty."""
        if base["revision"].tobytes().decode() == self._header.revision:
            return None
        basis = {"base": str(base["token"][0]), "revision": self._header.revision}
        recipe = self._recipe(PATCH, basis, lambda stale: self.patch(base, stale()), lambda a, b: a == b)
        with suppress(NotFittedError):
            return model(self._handle, self._snapshot, recipe)
        return {}

    def is_current(self, patch: Arrays, base: Arrays) -> bool:
        return bool(patch) and patch["of"].tobytes().decode() == self._patch_name(base)

    def patch(self, base: Arrays, stale: Arrays | None) -> Arrays:
        gone, numbers = rows.differences(base, *search.digests(self._snapshot))
        name = np.frombuffer(self._patch_name(base).encode(), np.uint8)
        return {**self._rows(numbers, base, [stale, base]), "gone": gone, "of": name}

    def _patch_name(self, base: Arrays) -> str:
        return f"{base['token'][0]} {self._header.revision}"

    def _recipe(
        self,
        kind: str,
        basis: Basis,
        build: Callable[[Callable[[], Arrays | None]], Arrays],
        is_fresh: Callable[[Basis, Basis], bool],
    ) -> Recipe[Arrays]:
        is_default = self._encoder == (encoders.DEFAULT if self.language == "en" else NO_ENCODER)
        options = "" if is_default or self._is_thorough else f"--encoder {shlex.quote(self._encoder)}"
        return Recipe(kind, _FORMAT, basis, build, dict, {"encoder": self._encoder}, None, is_fresh, options)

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
            senses = search.read_senses(self._snapshot, numbers, advance)
            arrays, keys = rows.text_rows(senses, base, partial(search.lemmas, self._snapshot, self.language))
            advance(2 * len(numbers))
        if encoder is None:
            return arrays
        known = [arrays for arrays in (*earlier, *self._earlier) if arrays]
        known = [arrays for arrays in known if arrays["codes"].shape[1] == encoder.dimensions]
        sources = Sources(known, self._stored, encoder, self._is_thorough)
        text = {name: array for name, array in (base or {}).items() if name in arrays}
        index = Index(text, arrays)
        return arrays | vector_rows(
            index, senses, keys, base, sources, self.language != self._header.language
        )

    def _stored(self, numbers: Indices) -> tuple[Indices, Floats]:
        if not self._spaces:
            return numbers[:0], np.empty((0, 0), np.float32)
        return vectors.fetch(self._snapshot.executor, self._spaces[-1], numbers.tolist())
