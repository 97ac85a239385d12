"""Which search index a call uses, and keeping it in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from lexicon.api.cache import Slot
from lexicon.api.encoding import (
    NO_ENCODER,
    embedded_spaces,
    fingerprint,
    gloss_language,
    load_encoder,
    usual_encoder,
)
from lexicon.api.handle import Handle
from lexicon.api.models import find_stored, may_build
from lexicon.api.search.index_builder import BASE, Builder
from lexicon.errors import EncoderError, tell
from lexicon.search.ranking import Ranker
from lexicon.store import models
from lexicon.store.read import search
from lexicon.store.read.query import Snapshot

_MOST_LEMMAS = 50_000


@dataclass(frozen=True)
class Searcher:
    """An index at one revision, and what reads descriptions for it."""

    ranker: Ranker
    encoder: str
    fingerprint: str | None
    base: str | None
    """Names the stored base that it was made beside. `fit` can replace that without changing the revision."""
    gloss_language: str
    stands_in: bool
    """Whether a better index is missing. `fit` can add it without changing the revision."""
    lemmas: dict[str, str] = field(default_factory=dict)
    """Of the keys that descriptions have had and the index has not; empty for a stop word."""

    def lemmatise(self, snapshot: Snapshot, keys: list[str]) -> dict[str, str]:
        return self.ranker.index.lemmas(keys, partial(self._unseen, snapshot))

    def _unseen(self, snapshot: Snapshot, keys: Sequence[str]) -> dict[str, str]:
        known = {key: self.lemmas.get(key) for key in keys}
        if new := [key for key in keys if known[key] is None]:
            learned = dict.fromkeys(new, "") | search.lemmas(snapshot, self.gloss_language, new)
            if len(self.lemmas) > _MOST_LEMMAS:
                self.lemmas.clear()
            self.lemmas.update(learned)
            known.update(learned)
        return {key: lemma for key, lemma in known.items() if lemma}


def _best_encoder(handle: Handle, snapshot: Snapshot) -> str:
    """That of the last `embed`, else the usual one for the language of the glosses."""
    if finished := [space for space in embedded_spaces(snapshot.header) if "finished" in space.settings]:
        return str(finished[-1].settings["encoder"])
    return usual_encoder(gloss_language(handle, snapshot))


def default_encoder(handle: Handle, snapshot: Snapshot) -> str:
    """The best one. Who cannot build takes what is there, and who cannot download it does without."""
    name = _best_encoder(handle, snapshot)
    if not may_build(handle, snapshot):
        stored = stored_encoders(snapshot)
        return name if name in stored or not stored else stored[-1]
    try:
        load_encoder(handle, name)
    except EncoderError as error:
        if name != usual_encoder(gloss_language(handle, snapshot)):
            raise
        tell(f"Searching without an encoder, by shared words. {error.message}", stacklevel=2)
        return NO_ENCODER
    return name


def stored_encoders(snapshot: Snapshot) -> list[str]:
    return [
        found["encoder"] for found in models.stored_settings(snapshot.executor, snapshot.header.number, BASE)
    ]


def _stored_base(snapshot: Snapshot, encoder: str) -> str | None:
    return stored.token if (stored := find_stored(snapshot, BASE, {"encoder": encoder})) else None


def any_searcher(handle: Handle, snapshot: Snapshot) -> Searcher:
    """The default index if it is stored, else the newest, else one that needs no encoder."""
    if handle.cache.peek(_slot(None)):
        return searcher(handle, snapshot, None)
    if _best_encoder(handle, snapshot) in (stored := stored_encoders(snapshot)):
        return searcher(handle, snapshot, None)
    return searcher(handle, snapshot, stored[-1] if stored else NO_ENCODER)


def searcher(
    handle: Handle, snapshot: Snapshot, encoder: str | None, force: bool = False, is_thorough: bool = False
) -> Searcher:
    """The index for an encoder's name or for the default, built or brought up to date if need be."""
    slot, revision = _slot(encoder), snapshot.header.revision
    cached = None if force or is_thorough else handle.cache.peek(slot, revision)
    if (
        cached
        and cached.fingerprint == fingerprint(handle, cached.encoder)
        and (not cached.stands_in or default_encoder(handle, snapshot) == cached.encoder)
        and cached.base == _stored_base(snapshot, cached.encoder)
    ):
        return cached
    name = encoder or default_encoder(handle, snapshot)
    stands_in = encoder is None and name != _best_encoder(handle, snapshot)
    builder = Builder(handle, snapshot, name, is_thorough)
    index = builder.index(force)
    state = name, fingerprint(handle, name), _stored_base(snapshot, name), builder.language, stands_in
    return handle.cache.get(
        slot, revision, lambda: Searcher(Ranker(index, builder.language), *state), (*state, index.token)
    )


def _slot(encoder: str | None) -> Slot[Searcher]:
    return Slot(BASE, encoder)
