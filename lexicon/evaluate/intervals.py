"""How far a mean score could move on another sample of words."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

_SAMPLES = 1_000
_PERCENTILES = 2.5, 97.5


def bootstrap(
    values: Mapping[str, NDArray[np.float64]], groups: Sequence[Hashable]
) -> dict[str, list[float]]:
    """The 95% percentile interval of the mean of each score. A value that is NaN counts for nothing.

    The records of a group, such as the senses of one word, are not independent, so they are drawn together.
    The draws are the same at every call.
    """
    numbers: dict[Hashable, int] = {}
    group_of = np.array([numbers.setdefault(group, len(numbers)) for group in groups])
    sums = np.array([np.bincount(group_of, np.nan_to_num(each)) for each in values.values()])
    counts = np.array([np.bincount(group_of, ~np.isnan(each)) for each in values.values()])
    random, means = np.random.default_rng(0), np.empty((len(values), _SAMPLES))
    with np.errstate(invalid="ignore"):
        for sample in range(_SAMPLES):
            drawn = np.bincount(random.integers(len(numbers), size=len(numbers)), minlength=len(numbers))
            means[:, sample] = sums @ drawn / (counts @ drawn)
    return dict(zip(values, np.nanpercentile(means, _PERCENTILES, axis=1).T.tolist(), strict=True))
