"""A linear map from one space to another, fitted on linked senses."""

import numpy as np

from lexicon.arrays import unit
from lexicon.records import Arrays, Floats

FORMAT = 1
_PENALTIES = np.geomspace(1e-3, 1e3, 25)


def fit(sources: Floats, targets: Floats) -> Arrays:
    """Ridge regression between unit vectors, with the penalty that leave-one-out error prefers."""
    sources, targets = unit(sources), unit(targets)
    source_mean, target_mean = sources.mean(axis=0), targets.mean(axis=0)
    left, sizes, right = np.linalg.svd(sources - source_mean, full_matrices=False)
    projected = left.T @ (targets - target_mean)

    def error(penalty: float) -> float:
        kept = sizes**2 / (sizes**2 + penalty)
        residuals = targets - target_mean - left @ (kept[:, None] * projected)
        freedom = np.maximum(1 - 1 / len(sources) - left**2 @ kept, 1e-6)
        return float(np.square(residuals / freedom[:, None]).sum())

    penalty = min(_PENALTIES, key=error)
    matrix = right.T @ ((sizes / (sizes**2 + penalty))[:, None] * projected)
    # A composition is an average, and strays from the mean less than a sense does. Least squares shrinks it
    # again, so the map is stretched until it gives the targets' own spread.
    spread = np.linalg.norm((sources - source_mean) @ matrix)
    matrix *= np.linalg.norm(targets - target_mean) / spread if spread > 1e-6 else 1
    return {
        "matrix": matrix.astype(np.float32),
        "bias": (target_mean - source_mean @ matrix).astype(np.float32),
    }


def apply(arrays: Arrays, vectors: Floats) -> Floats:
    """Unit vectors. Each row is mapped alone, so that it is rounded the same in any batch."""
    mapped = (vectors[:, None, :] @ arrays["matrix"])[:, 0] + arrays["bias"]
    mapped[~mapped.any(axis=1)] = 1
    return unit(mapped)
