"""How well the cosines of word pairs agree with people's ratings."""

from collections.abc import Sequence

import numpy as np

from lexicon.records import Floats


def spearman(first: Floats, second: Floats, ratings: Sequence[float], mean: Floats) -> float | None:
    """Spearman's ρ between ratings and the cosines of rows. A row of zeros stands for the mean vector.

    It is undefined where all the ratings, or all the cosines, are equal.
    """
    from scipy.stats import spearmanr

    a, b = (np.where(m.any(axis=1, keepdims=True), m, mean).astype(np.float64) for m in (first, second))
    cosines = np.einsum("ij,ij->i", a, b) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    cosines = cosines.round(12)  # so that pairs of equal vectors tie
    if not np.ptp(cosines) or not np.ptp(ratings):
        return None
    return float(spearmanr(cosines, ratings).statistic)
