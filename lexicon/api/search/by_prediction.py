"""The words near a description's predicted vector."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.api.handle import Handle
from lexicon.api.search.nearest import neighbours
from lexicon.records import Floats, Match
from lexicon.search.filters import Filter
from lexicon.search.terms import distinct_keys, words_of
from lexicon.store.read import search as store
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot
from lexicon.text.spelling import normalized

_SAID_PENALTY = 0.25  # of cosine, for a word of the description in a search by predicted vector


def _predict(
    handle: Handle, snapshot: Snapshot, space: Space, encoder: str | None, texts: Sequence[str]
) -> list[Floats | None]:
    """None for a description of which nothing is known."""
    from lexicon.api.prediction.methods import Options
    from lexicon.api.prediction.predict import predict_all

    vectors, known = predict_all(handle, snapshot, texts, space, Options(encoder=encoder))
    return [
        vector if is_known and vector.any() else None for vector, is_known in zip(vectors, known, strict=True)
    ]


def by_prediction(
    handle: Handle,
    snapshot: Snapshot,
    space: Space,
    encoder: str | None,
    texts: Sequence[str],
    n: int,
    wanted: Filter,
) -> Iterator[list[Match]]:
    words = words_of(texts)
    lemmas = store.lemmas(snapshot, snapshot.header.language, distinct_keys(words))
    for its_words, vector in zip(words, _predict(handle, snapshot, space, encoder, texts), strict=True):
        if vector is None and not wanted:
            yield []
            continue
        said = {*its_words, *(lemmas[word] for word in its_words if word in lemmas)}
        vector = space.mean_direction if vector is None else vector
        near = neighbours(handle, snapshot, space).words(vector, n + len(said), wanted, only_headwords=True)
        scored = [
            replace(match, score=match.score - _SAID_PENALTY) if normalized(match.word) in said else match
            for match in near
        ]
        yield sorted(scored, key=lambda match: -match.score)
