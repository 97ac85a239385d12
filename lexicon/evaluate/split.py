"""Bosc and Vincent's split of a dictionary (B.1), in which no two parts share a word or a definition."""

import numpy as np

from lexicon.records import Indices

PARTS = ("train", "validation", "test")


def split(
    senses: Indices, labels: Indices, weights: Indices, shares: tuple[float, float], seed: int
) -> Indices:
    """The part of each sense, as a place in `PARTS`. Sense `senses[i]` has the word or gloss `labels[i]`.

    Senses that share a label are one batch. Batches go, heaviest first, to the training set until it has
    its share of the weight, then to the validation set likewise, and the rest to the test set.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(weights) + int(labels.max()) + 1
    graph = coo_array((np.ones(len(senses)), (senses, labels + len(weights))), (size, size))
    batch = np.unique(connected_components(graph, directed=False)[1][: len(weights)], return_inverse=True)[1]
    sizes = np.bincount(batch, weights)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(sizes)), -sizes))
    totals = np.cumsum(sizes[order])

    def end(start: int, share: float, spared: int) -> int:
        """Where a part ends: it has a batch at least, and leaves one to each later part if it can."""
        wanted = share * totals[-1] + (totals[start - 1] if start else 0)
        return max(start + 1, min(int(np.searchsorted(totals, wanted)) + 1, len(order) - spared))

    train = end(0, shares[0], 2)
    parts = np.full(len(order), 2)
    parts[order[: end(train, shares[1], 1)]] = 1
    parts[order[:train]] = 0
    return parts[batch]
