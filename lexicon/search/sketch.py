"""A space in memory, at a byte a component: enough to rule out all but a few vectors as the nearest."""

from collections.abc import Iterable

import numpy as np

from lexicon.arrays import unit
from lexicon.records import Floats, Indices
from lexicon.search.arrays import products

_WIDTH = 64  # rows are padded to a multiple of it, or a row's last components take as long as the rest
_SLACK = 1e-5  # for float32's own rounding, here and in pgvector


class Sketch:
    """It codes each unit vector less the mean, since in some spaces all vectors point nearly one way."""

    def __init__(self, parts: Iterable[tuple[Indices, Floats]], count: int, mean: Floats) -> None:
        self._mean = mean
        self._names = np.empty(count, np.int64)
        self._codes = np.zeros((count, -(-len(mean) // _WIDTH) * _WIDTH), np.int8)
        self._steps, self._along, self._errors = np.empty((3, count), np.float32)
        done = 0
        for names, vectors in parts:
            rows = slice(done, done := done + len(names))
            rest = unit(vectors) - mean
            steps = np.abs(rest).max(axis=1, initial=1e-30) / 127
            codes = np.rint(rest / steps[:, None])
            self._names[rows], self._steps[rows], self._codes[rows, : len(mean)] = names, steps, codes
            self._along[rows] = np.einsum("ij,j->i", rest, mean, dtype=np.float64)
            self._errors[rows] = np.linalg.norm(rest - codes * steps[:, None], axis=1)

    def shortlist(self, vector: Floats, n: int) -> Indices:
        """Names that are sure to include the `n` nearest: a row's error bounds that of its cosine."""
        if n >= len(self._names):
            return self._names
        rest = np.zeros(self._codes.shape[1], np.float32)
        rest[: len(vector)] = unit(vector[None])[0] - self._mean
        # Two bytes for each component: the second holds what the first has lost.
        step = np.abs(rest).max(initial=1e-30) / np.float32(127)
        first = np.rint(rest / step) * step
        cosines = products(self._codes, np.array([first, rest - first])) @ np.ones(2, np.float32)
        cosines = cosines * self._steps + self._along
        slack = 3 * len(rest) ** 0.5 * float(step) / 500 + _SLACK  # a coded row is shorter than 3
        errors = self._errors * float(np.linalg.norm(rest))
        least = np.partition(cosines - errors, -n)[-n] - 2 * slack
        found: Indices = self._names[cosines + errors >= least]
        return found
