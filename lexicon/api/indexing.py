"""Which search index a call uses, and keeping it in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexicon import encoders
from lexicon.api.encoding import NO_ENCODER, embedded_spaces, gloss_language
from lexicon.api.handle import Handle
from lexicon.api.index_builder import BASE, Builder
from lexicon.api.models import may_build
from lexicon.search import weights
from lexicon.search.index import Index
from lexicon.search.ranking import Ranker
from lexicon.store import models, search
from lexicon.store.query import Snapshot

_MOST_LEMMAS = 50_000


@dataclass(frozen=True)
class Searcher:
    """An index at one revision, and what reads descriptions for it."""

    ranker: Ranker
    encoder: str
    gloss_language: str
    stands_in: bool
    """Whether a better index is missing. `fit` can add it without changing the revision."""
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


def _best_encoder(handle: Handle, snapshot: Snapshot) -> str:
    """That of the last `embed`, else the one for English glosses."""
    if finished := [space for space in embedded_spaces(snapshot.header) if "finished" in space.settings]:
        return str(finished[-1].settings["encoder"])
    return encoders.DEFAULT if gloss_language(handle, snapshot) == "en" else NO_ENCODER


def default_encoder(handle: Handle, snapshot: Snapshot) -> str:
    """The best one, but who cannot build takes what is there."""
    name = _best_encoder(handle, snapshot)
    if may_build(handle, snapshot) or name in (stored := stored_encoders(snapshot)):
        return name
    return stored[-1] if stored else name


def stored_encoders(snapshot: Snapshot) -> list[str]:
    return [
        found["encoder"] for found in models.stored_settings(snapshot.executor, snapshot.header.number, BASE)
    ]


def any_searcher(handle: Handle, snapshot: Snapshot) -> Searcher:
    """The default index if it is stored, else the newest, else one that needs no encoder."""
    if (BASE, None) in handle.models:
        return searcher(handle, snapshot, None)
    if default_encoder(handle, snapshot) in (stored := stored_encoders(snapshot)):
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
        if not found.stands_in or default_encoder(handle, snapshot) == found.encoder:
            return found
    name = encoder or default_encoder(handle, snapshot)
    stands_in = encoder is None and name != _best_encoder(handle, snapshot)
    earlier = cached[1].ranker.index.parts if cached and cached[1].encoder == name and not force else ()
    builder = Builder(handle, snapshot, name, earlier, is_thorough)
    base = builder.base(force)
    patch = builder.stored_patch(base)
    with handle.loading:
        if (newer := handle.models.get(key)) is not cached and newer and newer[0] == revision and not force:
            theirs: Searcher = newer[1]
            return theirs
        if patch is not None and not builder.is_current(patch, base):
            patch = builder.patch(base, patch)
        ranker = Ranker(Index(base, patch or {}), weights.choose(builder.language, name != NO_ENCODER))
        found = Searcher(ranker, name, builder.language, stands_in)
        handle.remember(key, revision, found)
    return found
