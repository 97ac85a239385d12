"""The candidate senses of a batch of glosses, and which of them are distinct."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lexicon.cores import kernel
from lexicon.evaluate.scores import EQUAL_COSINE
from lexicon.records import Floats, Indices

Doubles = NDArray[np.float64]

_EQUAL_DISTANCE = math.sqrt(2 * (1 - EQUAL_COSINE))


@dataclass(frozen=True)
class Candidates:
    """A batch of glosses, as the senses that each of their words may have."""

    vectors: Floats
    """(m, d), not normalised. A row of zeros is never chosen."""
    rows: Indices
    """The candidate lists, concatenated: rows of `vectors`."""
    list_starts: Indices
    """List k is `rows[list_starts[k]:list_starts[k + 1]]`. Each distinct word has one, perhaps empty."""
    words: Indices
    """The list of each word of each gloss, concatenated. A repeated word repeats its list."""
    gloss_starts: Indices
    """Gloss g is `words[gloss_starts[g]:gloss_starts[g + 1]]`, perhaps empty."""
    shares: Floats | None = None
    """For each list, a factor for its word's weight; by default 1."""


@cache
def probe(dimensions: int) -> Doubles:
    """An arbitrary direction. Vectors far apart along it are not equal, which saves comparing them."""
    direction = np.cos(np.arange(dimensions, dtype=np.float64) ** 2)
    return direction / math.hypot(*direction)


@kernel(fastmath={"reassoc", "contract"})
def keep_distinct(
    vectors: Floats,
    rows: Indices,
    list_starts: Indices,
    direction: Doubles,
    kept: Indices,
    scales: Doubles,
    sizes: Indices,
) -> None:
    """Drop each list's zero vectors, and all but the first of its equal ones.

    The `sizes[k]` rows that remain of list k go to `kept`, from `list_starts[k]` on, and the factors that
    make them unit vectors to `scales`. Those are doubles, which hold the square of any float32.
    """
    along = np.empty(list_starts[-1] - list_starts[0], np.float64)
    for k in range(len(sizes)):
        start = stop = list_starts[k]
        for entry in range(start, list_starts[k + 1]):
            vector = vectors[rows[entry]]
            square = projection = 0.0
            for i in range(len(vector)):
                square += np.float64(vector[i]) * vector[i]
                projection += direction[i] * vector[i]
            if not 0 < square < math.inf:
                continue
            scale = 1 / math.sqrt(square)
            projection *= scale
            for earlier in range(start, stop):
                if abs(along[earlier - start] - projection) > _EQUAL_DISTANCE:
                    continue
                distance, other, its_scale = 0.0, vectors[kept[earlier]], scales[earlier]
                for i in range(len(vector)):
                    gap = vector[i] * scale - other[i] * its_scale
                    distance += gap * gap
                if distance <= _EQUAL_DISTANCE**2:
                    break
            else:
                kept[stop], scales[stop], along[stop - start] = rows[entry], scale, projection
                stop += 1
        sizes[k] = stop - start
