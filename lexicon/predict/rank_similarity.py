"""Rank-similarity (Taylor 2023, §5.1): two senses differ by the share of senses that lie nearer to each."""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from lexicon.arrays import unit
from lexicon.cores import in_chunks
from lexicon.records import Floats

# Each percentile, and a finer scale within the nearest one, where the interesting neighbours are.
RANKS: Floats = np.concatenate([[0], np.geomspace(2e-5, 0.01, 20), np.linspace(0.02, 1, 99)]).astype(
    np.float32
)
_MOST_COMPARED = 50_000  # beyond this an even sample stands for the space, so that time grows linearly
_CELLS = 12_000_000


def tables(vectors: Floats, advance: Callable[[int], object] = int) -> Floats:
    """For each vector, its cosine to the one at each of `RANKS`, from the nearest to the farthest."""
    vectors = unit(vectors)
    compared = np.ascontiguousarray(vectors[:: -(-len(vectors) // _MOST_COMPARED)].T)
    places = (1 - RANKS.astype(np.float64)) * (compared.shape[1] - 1)
    below, above, along = np.floor(places).astype(int), np.ceil(places).astype(int), places % 1
    found = np.empty((len(vectors), len(RANKS)), np.float32)

    def fill(start: int, stop: int) -> None:
        cosines = vectors[start:stop] @ compared
        cosines.sort()
        found[start:stop] = cosines[:, below] * (1 - along) + cosines[:, above] * along
        advance(len(cosines))

    with threadpool_limits(1):
        in_chunks(fill, len(vectors), _CELLS // compared.shape[1])
    found[:, 0] = 1
    return found
