"""Vectors for words and senses, by propagation over the graph of which words define which.

A sense is the sum of its gloss's words and its headwords; a word is the sum of its senses and of those that
use it. Repeating the two steps is the subspace iteration that finds an SVD, with two changes. Rows are kept
at length 1, so that rare words count as common ones do. And they are only partly whitened, so that the axes
along which neighbours agree stay the longer.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import diags_array, eye_array
from threadpoolctl import threadpool_limits

from lexicon.arrays import Lists
from lexicon.cores import in_chunks
from lexicon.errors import InputError
from lexicon.progress import track
from lexicon.records import Floats
from lexicon.text.spelling import normalized_all
from lexicon.train.definitions import Definitions
from lexicon.train.job import Job, Trained

# These, and the exponents in `_weights`, were chosen on SimVerb-dev and MEN-dev.
_HEADWORDS, _USES, _UNDEFINED, _RELATIONS = 1.5, 0.65, 0.3, 0.7
_PARTS_IN_A_GLOSS, _PARTS_OF_A_HEADWORD = 0.55, 0.25
_CENTRING, _WHITENING = 0.6, 0.4
_SAMPLE, _BLOCK = 40_000, 1_024


def train(job: Job, *, dimensions: int = 300, steps: int = 16) -> Trained:
    to_senses, to_words, counts = _weights(job.definitions)
    related = _related(job.relations) if job.relations else None
    random, is_linked = job.random(), np.diff(to_words.indptr) > 0
    shares = np.sqrt(counts) * is_linked
    sample = random.choice(len(shares), _SAMPLE, p=shares / shares.sum())
    rows, times = np.unique(sample, return_counts=True)
    sampled = to_words[rows]
    words = random.standard_normal((len(counts), dimensions), np.float32)
    senses = np.empty((to_senses.shape[0], dimensions), np.float32)
    with threadpool_limits(1), track("training", steps, " steps") as advance:

        def fill(target: Floats, rows_of: Callable[[slice], Floats]) -> None:
            """A block at a time, so that it stays in the cache."""

            def block(start: int, stop: int) -> None:
                target[start:stop] = _unit(rows_of(slice(start, stop)))

            in_chunks(block, len(target), _BLOCK, job.cores)

        def find_senses() -> None:
            fill(senses, lambda block: to_senses[block] @ words)
            if related is not None:
                alone = senses.copy()
                fill(senses, lambda block: related[block] @ alone)

        def find_words() -> None:
            mean, whitening = _spread(_unit(sampled @ senses), (times / _SAMPLE).astype(np.float32))
            fill(
                words,
                lambda block: (_unit(to_words[block] @ senses) - mean) @ whitening * is_linked[block, None],
            )

        for _ in range(steps):
            find_senses()
            find_words()
            advance(1)
        find_senses()
    return Trained(job.definitions.words, words, senses)


def _weights(definitions: Definitions) -> tuple[Any, Any, Floats]:
    """The matrices that take words to senses and senses to words; and how often each word occurs."""
    heads, glosses, size = definitions.headwords, definitions.content, len(definitions.words)
    if not len(glosses.items):
        raise InputError("The glosses have only stop words, so there is nothing to learn from.")
    parts, senses = _parts(definitions), np.bincount(heads.items, minlength=size)
    in_glosses = np.bincount(glosses.items, minlength=size)
    uses = in_glosses + parts.T @ in_glosses
    rarity = np.log1p(len(heads) / (1 + uses + senses))
    rarity /= 0.7 * np.log1p(len(heads))
    lengths = np.maximum(parts.sum(axis=1), 1)

    # The first words of a gloss say the most, and a phrase also stands for its words.
    used = glosses.matrix(size, (1 + glosses.places) ** -0.25)
    whole = diags_array(np.where(senses, 1, _UNDEFINED))
    used = used @ (whole + _PARTS_IN_A_GLOSS * diags_array(lengths**-0.5) @ parts)
    used = _unit_rows(used @ diags_array(rarity**1.25))
    synonyms = heads.sizes[heads.owners]
    named = heads.matrix(size, synonyms**-0.75)
    named = named @ (eye_array(size) + _PARTS_OF_A_HEADWORD * diags_array(1 / lengths) @ parts)
    to_senses = used + _HEADWORDS * named @ diags_array(rarity**0.5)
    to_words = (
        _unit_rows(heads.matrix(size, synonyms**-0.3).T) + _USES * diags_array((1 + uses) ** -0.4) @ used.T
    )
    return to_senses.tocsr().astype(np.float32), to_words.tocsr().astype(np.float32), uses + senses


def _parts(definitions: Definitions) -> Any:
    """A sparse matrix with a 1 where the row's phrase has the column's word in it, stop words aside."""
    keys, places = normalized_all(definitions.words), dict[str, int]()
    for place, key in enumerate(keys):
        places.setdefault(key, place)
    parts = Lists.of([[places[p] for p in key.split() if p in places] if " " in key else () for key in keys])
    return parts.where(~definitions.is_stop[parts.items]).matrix(len(keys))


def _related(relations: Lists) -> Any:
    """The matrix that adds to each sense some of those that it points to, or that point to it."""
    pointers = relations.matrix(len(relations))
    both = pointers.maximum(pointers.T).minimum(1)
    damped = both @ diags_array(np.maximum(both.sum(axis=0), 1) ** -0.25)
    return (eye_array(len(relations)) + _RELATIONS * _unit_rows(damped)).tocsr().astype(np.float32)


def _unit(vectors: Floats) -> Floats:
    """In place and in single precision, which these lengths allow: a step takes a quarter less time."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-30)[:, None]
    return vectors


def _unit_rows(matrix: Any) -> Any:
    return diags_array(np.maximum(matrix.power(2).sum(axis=1), 1e-12) ** -0.5) @ matrix


def _spread(vectors: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """What to take from vectors, and then to multiply them by, so that they do not all drift together."""
    mean = _CENTRING * (shares @ vectors)
    scaled = (vectors - mean) * np.sqrt(shares)[:, None]
    variances, axes = np.linalg.eigh((scaled.T @ scaled).astype(np.float64))
    whitening = axes * np.maximum(variances, 1e-6) ** (-_WHITENING / 2) @ axes.T
    return mean, whitening.astype(np.float32)
