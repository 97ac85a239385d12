"""Unit vectors."""

import numpy as np

from lexicon.records import Floats


def unit(vectors: Floats) -> Floats:
    """Each row at length 1; zeros stay zeros. Lengths are doubles, which hold the square of any float32."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]
    scaled: Floats = np.divide(vectors, lengths, out=np.zeros(vectors.shape, np.float32), where=lengths > 0)
    return scaled
