"""The search index of a dictionary: which encoder it uses, and how it keeps up with edits.

The stored base is built again, with the vectors that it has, once a tenth of the senses have changed. Until
then the changes are a stored patch. A caller that cannot write makes the patch in memory.
"""

from __future__ import annotations

import secrets
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lexicon import encoders
from lexicon.api.embedding import embedded_spaces
from lexicon.api.garbage import collection_paused
from lexicon.api.handle import Handle
from lexicon.api.models import Basis, Recipe, may_build, model
from lexicon.errors import NotFittedError
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.search import rows, weights
from lexicon.search.index import Index
from lexicon.search.meanings import Sources, vector_rows
from lexicon.search.ranking import Ranker
from lexicon.store import models, search, vectors
from lexicon.store.query import Snapshot
from lexicon.text.detection import detect_language

NO_ENCODER = "none"
BASE, PATCH = "search", "search patch"
_FORMAT = 2
_MOST_DRIFT = 0.1
_MOST_LEMMAS = 50_000


@dataclass(frozen=True)
class Searcher:
    """An index at one revision, and what reads descriptions for it."""

    ranker: Ranker
    encoder: str
    gloss_language: str
    lemmas: dict[str, str] = field(default_factory=dict)
    """Of the keys that descriptions have had; empty for a stop word. It spares most searches two queries."""

    def lemmatise(self, snapshot: Snapshot, keys: Sequence[str]) -> dict[str, str]:
        known = {key: self.lemmas.get(key) for key in keys}
        if new := [key for key in keys if known[key] is None]:
            learned = dict.fromkeys(new, "") | search.lemmas(snapshot, self.gloss_language, new)
            if len(self.lemmas) > _MOST_LEMMAS:
                self.lemmas.clear()
            self.lemmas.update(learned)
            known.update(learned)
        return {key: lemma for key, lemma in known.items() if lemma}


def encoder_name(encoder: str) -> str:
    return NO_ENCODER if str(encoder).lower() == NO_ENCODER else encoders.canonical(encoder)


def load_encoder(handle: Handle, name: str) -> encoders.Encoder:
    return encoders.load(name, download=not handle.is_passive, threads=handle.threads, quantised=True)


def gloss_language(handle: Handle, snapshot: Snapshot) -> str:
    """The dictionary's own, unless the glosses are clearly in another, as a bilingual dictionary's are."""
    header = snapshot.header

    def build(_: object) -> Arrays:
        glosses = [gloss for (gloss,) in snapshot.executor.run("glosses_for_detection", header.number)]
        return {"code": np.frombuffer((detect_language(glosses) or header.language).encode(), np.uint8)}

    basis = {"language": header.language, "changes": header.changes, "senses": header.senses}
    recipe = Recipe(
        "gloss language",
        1,
        basis,
        build,
        lambda arrays: arrays["code"].tobytes().decode(),
        is_fresh=_is_close,
    )
    try:
        return model(handle, snapshot, recipe)
    except NotFittedError:
        return header.language


def default_encoder(handle: Handle, snapshot: Snapshot) -> str:
    """That of the last `embed`, else the one for English glosses. Who cannot build takes what is there."""
    finished = [space for space in embedded_spaces(snapshot.header) if "finished" in space.settings]
    if finished:
        name: str = finished[-1].settings["encoder"]
    else:
        name = encoders.DEFAULT if gloss_language(handle, snapshot) == "en" else NO_ENCODER
    if may_build(handle, snapshot) or name in (stored := stored_encoders(snapshot)):
        return name
    return stored[-1] if stored else name


def stored_encoders(snapshot: Snapshot) -> list[str]:
    return [
        found["encoder"] for found in models.stored_settings(snapshot.executor, snapshot.header.number, BASE)
    ]


def any_searcher(handle: Handle, snapshot: Snapshot) -> Searcher:
    """The default index if it is stored, else the newest, else one that needs no encoder."""
    if (BASE, None) in handle.models or default_encoder(handle, snapshot) in (
        stored := stored_encoders(snapshot)
    ):
        return searcher(handle, snapshot, None)
    return searcher(handle, snapshot, stored[-1] if stored else NO_ENCODER)


def searcher(
    handle: Handle, snapshot: Snapshot, encoder: str | None, force: bool = False, is_thorough: bool = False
) -> Searcher:
    """The index for an encoder's name or for the default, built or brought up to date if need be."""
    key, revision = (BASE, encoder), snapshot.header.revision
    cached = handle.models.get(key)
    if cached and cached[0] == revision and not (force or is_thorough):
        found: Searcher = cached[1]
        return found
    name = encoder or default_encoder(handle, snapshot)
    earlier = [cached[1].ranker.index.arrays] if cached and cached[1].encoder == name and not force else []
    builder = _Builder(handle, snapshot, name, earlier, is_thorough)
    base = builder.base(force)
    patch = builder.stored_patch(base)
    with handle.loading:
        if (newer := handle.models.get(key)) is not cached and newer and newer[0] == revision and not force:
            theirs: Searcher = newer[1]
            return theirs
        if patch is not None and not builder.is_current(patch, base):
            patch = builder.patch(base, patch)
        index = Index(base if patch is None else rows.joined(base, patch))
        found = Searcher(
            Ranker(index, weights.choose(builder.language, name != NO_ENCODER)), name, builder.language
        )
        handle.remember(key, revision, found)
    return found


def _is_close(built: Basis, now: Basis) -> bool:
    is_same = all(built[name] == now[name] for name in ("language", "glosses") if name in now)
    drift = abs(now["changes"] - built["changes"])
    return is_same and drift <= _MOST_DRIFT * built["senses"] and built.get("whole", 0) >= now.get("whole", 0)


def _stamp(text: str) -> Arrays:
    return {"revision": np.frombuffer(text.encode(), np.uint8)}


class _Builder:
    def __init__(
        self, handle: Handle, snapshot: Snapshot, encoder: str, earlier: list[Arrays], is_thorough: bool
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
        return model(self._handle, self._snapshot, self._recipe(BASE, basis, build, _is_close), force)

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
        with track("Indexing", 3 * len(numbers), " steps") as advance, collection_paused():
            senses = search.read_senses(self._snapshot, numbers, advance)
            arrays, keys = rows.text_rows(senses, base, partial(search.lemmas, self._snapshot, self.language))
            advance(2 * len(numbers))
        if encoder is None:
            return arrays
        known = [arrays for arrays in (*earlier, *self._earlier) if arrays]
        known = [arrays for arrays in known if arrays["codes"].shape[1] == encoder.dimensions]
        sources = Sources(known, self._stored, encoder, self._is_thorough)
        text = {name: array for name, array in (base or {}).items() if name in arrays}
        index = Index(rows.joined(text, arrays))
        return arrays | vector_rows(
            index, senses, keys, base, sources, self.language != self._header.language
        )

    def _stored(self, numbers: Indices) -> tuple[Indices, Floats]:
        if not self._spaces:
            return numbers[:0], np.empty((0, 0), np.float32)
        return vectors.fetch(self._snapshot.executor, self._spaces[-1], numbers.tolist())


def sense_texts(snapshot: Snapshot, numbers: Sequence[int], language: str) -> dict[int, tuple[bytes, str]]:
    """The digest of each of some senses that exists, and what an encoder reads for it."""
    senses, headwords, aliases = search.read_texts(snapshot.executor, numbers)
    is_bilingual = language != snapshot.header.language
    return {
        number: (
            digest,
            rows.sense_text(
                [row[1] for row in headwords[number]] + aliases.get(number, []), gloss, is_bilingual
            ),
        )
        for number, digest, _, gloss in senses
    }
