"""Taylor's predictor: a gloss's vector is the weighted sum of the senses that maxids chooses."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.cores import in_chunks, kernel
from lexicon.predict.candidates import Candidates, Doubles, keep_distinct, probe
from lexicon.predict.maxids import maxids
from lexicon.predict.rank_similarity import RANKS
from lexicon.records import Floats, Indices

__all__ = ["Candidates", "Composition", "compose"]

_CHUNK = 128  # lists or glosses: about a millisecond's work, several times what starting a thread costs
_LEAST_ANGLE = 1e-3  # senses that all agree have no angle between them, and share the weight equally
_CANCELLED = 1e-6  # a sum of unit vectors this short points wherever rounding left it


@dataclass(frozen=True)
class Composition:
    """The vectors of a batch of glosses, and how they came about."""

    vectors: Floats
    """(n, d) unit vectors."""
    known: NDArray[np.bool_]
    """(n,) False where the fallback was used: no word has a candidate, or the weighted sum cancels."""
    chosen: Indices
    """For each entry of `words`, the row of the candidates' vectors (the first of equal ones), or -1."""
    weights: Floats
    """For each entry of `words`, its share of its gloss; 0 where nothing was chosen."""
    candidates: Candidates = field(repr=False)


def compose(
    candidates: Candidates, fallback: Floats, *, tables: Floats | None = None, threads: int | None = None
) -> Composition:
    """Predict a vector for each gloss. One that yields none gets `fallback`, a unit vector, as it is.

    `tables`, a row of `rank_similarity.tables` for each vector, puts that measure in the angle's place.
    `threads` defaults to all usable cores. A gloss's result is the same, bit for bit, in any batch and on
    any number of threads.
    """
    vectors = _frozen(candidates.vectors, np.float32)
    measured = vectors if tables is None else _frozen(np.hstack([vectors, tables]), np.float32)
    ranks = RANKS[: 0 if tables is None else None]
    listed, list_starts = _frozen(candidates.rows, np.int64), _frozen(candidates.list_starts, np.int64)
    words, gloss_starts = _frozen(candidates.words, np.int64), _frozen(candidates.gloss_starts, np.int64)
    lists, glosses, dimensions = len(list_starts) - 1, len(gloss_starts) - 1, vectors.shape[1]

    rows, scales, sizes = np.empty(len(listed), np.int64), np.empty(len(listed)), np.empty(lists, np.int64)
    chosen, angles = np.empty(len(words), np.int64), np.empty(len(words))
    shares = np.ones(lists) if candidates.shares is None else candidates.shares
    weights = shares[words].astype(np.float32)
    composed, known = np.empty((glosses, dimensions), np.float32), np.empty(glosses, np.bool_)

    def prepare(start: int, stop: int) -> None:
        starts = list_starts[start : stop + 1]
        keep_distinct(vectors, listed, starts, probe(dimensions), rows, scales, sizes[start:stop])

    def predict(start: int, stop: int) -> None:
        starts = gloss_starts[start : stop + 1]
        maxids(measured, ranks, rows, scales, list_starts, sizes, words, starts, chosen, angles)
        _add_up(
            vectors, rows, scales, starts, chosen, angles, weights, composed[start:stop], known[start:stop]
        )

    in_chunks(prepare, lists, 8 * _CHUNK, threads)
    in_chunks(predict, glosses, _CHUNK, threads)
    composed[~known] = fallback
    return Composition(composed, known, chosen, weights, candidates)


@kernel(error_model="numpy", fastmath={"reassoc"})
def _add_up(
    vectors: Floats,
    rows: Indices,
    scales: Doubles,
    gloss_starts: Indices,
    chosen: Indices,
    angles: Doubles,
    weights: Floats,
    composed: Floats,
    known: NDArray[np.bool_],
) -> None:
    """Fill `weights`, `composed` and `known`, and turn `chosen` from indices into `rows` to those rows.

    Each weight is divided by the square root of the summed angle. Steeper curves rank the targets worse.
    """
    summed = np.empty(vectors.shape[1], np.float64)
    for gloss in range(len(known)):
        for i in range(len(summed)):
            summed[i] = 0.0
        total = 0.0
        for word in range(gloss_starts[gloss], gloss_starts[gloss + 1]):
            weights[word] = (
                0.0 if chosen[word] < 0 else weights[word] / math.sqrt(angles[word] + _LEAST_ANGLE)
            )
            total += weights[word]
        for word in range(gloss_starts[gloss], gloss_starts[gloss + 1]):
            if chosen[word] >= 0:
                weights[word] /= total
                row, factor = rows[chosen[word]], scales[chosen[word]] * weights[word]
                chosen[word] = row
                for i in range(len(summed)):
                    summed[i] += factor * vectors[row, i]
        square = 0.0
        for i in range(len(summed)):
            square += summed[i] * summed[i]
        known[gloss] = square > _CANCELLED**2
        scale = 1 / math.sqrt(square) if known[gloss] else 0.0
        for i in range(len(summed)):
            composed[gloss, i] = summed[i] * scale


def _frozen(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """A read-only, contiguous view: Numba would compile the kernels again for each other kind of array."""
    view = np.ascontiguousarray(array, dtype).view()
    view.setflags(write=False)
    return view
