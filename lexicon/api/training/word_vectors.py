"""The vectors of words in any space: a word's own, or else the mean direction of its senses."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lexicon.arrays import Lists, unit
from lexicon.errors import InputError
from lexicon.records import Floats, WordVectors
from lexicon.store.read import corpus, vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot
from lexicon.text.spelling import normalized_all
from lexicon.train.definitions import places_in


def of_space(snapshot: Snapshot, name: str, senses: corpus.Corpus) -> WordVectors:
    """Every word that has a vector."""
    space = snapshot.header.space(name)
    if space.words:
        words, matrix = corpus.word_vectors(snapshot.executor, space)
    else:
        rows = defaultdict(list)
        for row, headwords in enumerate(senses.headwords):
            for word in headwords:
                rows[word].append(row)
        words = list(rows)
        matrix = _means(corpus.sense_vectors(snapshot.executor, space, senses.numbers), list(rows.values()))
    kept = np.flatnonzero(matrix.any(axis=1))
    if not len(kept):
        raise InputError(f"No word has a vector in the space {name!r}. Choose another space.")
    return WordVectors([words[row] for row in kept.tolist()], matrix[kept])


def of_words(snapshot: Snapshot, space: Space, words: Sequence[str]) -> Floats:
    """A row for each word, of zeros if it has no vector. A word may be spelled or inflected in any way."""
    own = snapshot.word_hits(space, set(normalized_all(words)))
    names = [
        [own[at].vector] if at >= 0 else [] for at in places_in([hit.form for hit in own], words).tolist()
    ]
    lacking = [place for place, found in enumerate(names) if not found]
    reading = snapshot.read([words[place] for place in lacking], space)
    best = reading.found.best()
    for row, place in enumerate(lacking):
        if len(parts := reading.places[row]) == 1:
            names[place] = sorted(set(best[parts[0]]["vector"].tolist()))
    matrix, rows = vectors.gather(snapshot.executor, space, [name for found in names for name in found])
    next_row = iter(rows.tolist()).__next__
    return _means(matrix, [[next_row() for _ in found] for found in names])


def _means(matrix: Floats, rows: Sequence[Sequence[int]]) -> Floats:
    return unit(Lists.of(rows).matrix(len(matrix)) @ unit(matrix))
