"""A space in memory, at half a byte a component: enough to rule out all but a few vectors as the nearest."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import ROUNDING
from lexicon.cores import kernel
from lexicon.records import Arrays, Floats, Indices

_BLOCK = 512  # rows, whose codes are stored column by column so that a pass takes many rows at a time
_STEP = 0.34  # of a row's root mean square: the best for 16 levels of a normal distribution
_ZERO = 8
_GROUPS = 32

_kernel = kernel(fastmath={"reassoc", "contract"})

Directions = Callable[[Indices], tuple[Floats, Indices]]
"""Gives a matrix that has the unit vectors of some of the sketch's rows, and where each is in it."""


def sketched(parts: Iterable[Floats], count: int, mean: Floats) -> Arrays:
    """The arrays of a `Sketch` of some unit vectors.

    It codes each less the mean, since in some spaces all vectors point nearly one way.
    """
    blocks, columns = -(-count // _BLOCK), -(-len(mean) // 4)
    codes = np.zeros((blocks, columns, _BLOCK), np.uint16)
    steps, errors, along = measures = np.zeros((3, blocks * _BLOCK), np.float32)
    along[count:] = -np.inf
    scales, longest, done = None, 1.0, 0
    for part in parts:
        rows, rest = np.arange(done, done := done + len(part)), part - mean
        if scales is None:
            spreads = np.sqrt(np.square(rest).mean(axis=0))
            scales = spreads + spreads.mean() / 2 + 1e-12
        scaled = rest / scales
        steps[rows] = _STEP * np.sqrt(np.square(scaled).mean(axis=1)) + 1e-12
        levels = np.rint(scaled / steps[rows, None]).clip(-_ZERO, _ZERO - 1)
        errors[rows] = np.linalg.norm(rest - levels * steps[rows, None] * scales, axis=1)
        along[rows] = np.einsum("ij,j->i", rest, mean, dtype=np.float64)
        longest = max(longest, float(np.linalg.norm(levels, axis=1).max()))
        halves = np.zeros((len(part), 4 * columns), np.uint8)
        halves[:, : len(mean)] = levels + _ZERO
        codes[rows // _BLOCK, :, rows % _BLOCK] = (halves[:, ::2] | halves[:, 1::2] << 4).view("<u2")
    assert scales is not None
    return {
        "codes": codes,
        "measures": measures,
        "mean": mean,
        "scales": scales,
        "longest": np.array([longest]),
    }


class Sketch:
    def __init__(self, arrays: Arrays, count: int) -> None:
        self._coded = arrays["codes"], arrays["measures"], arrays["mean"], arrays["scales"]
        self._longest, self._count = float(arrays["longest"][0]), count

    def shortlist(self, direction: Floats, n: int, directions: Directions, most: int) -> Indices | None:
        """Rows that are sure to include the `n` nearest to a unit vector, and few others.

        None if more than `most` vectors would have to be read to tell.
        """
        if n >= self._count:
            return np.arange(self._count) if self._count <= most else None
        ceilings = _ceilings(*self._coded, self._longest, direction)
        # The nth cosine of the likeliest rows is one that no row under it can beat.
        peaks = ceilings.reshape(_GROUPS, -1).max(axis=0) if 4 * _GROUPS * n < self._count else ceilings
        least = np.partition(peaks, -(likeliest := min(2 * n, self._count)))[-likeliest]
        for _ in range(2):
            if len(rows := np.flatnonzero(ceilings >= least)) > most:
                return None
            cosines = _products(*directions(rows), direction)
            least = np.partition(cosines, -n)[-n] - 2 * ROUNDING
        found: Indices = rows[cosines >= least]
        return found


@_kernel
def _ceilings(
    codes: NDArray[np.uint16],
    measures: Floats,
    mean: Floats,
    scales: Floats,
    longest: float,
    direction: Floats,
) -> Floats:
    """For each row, the most that its cosine can be: an estimate, and all that coding may have lost."""
    rest = direction - mean
    scaled = rest * scales
    # Rounded towards zero, the query is too short for its product with any row to overflow 16 bits.
    step = np.float32(np.sqrt(np.square(scaled).sum()) * longest / 32_000 + 1e-30)
    query = np.zeros(4 * codes.shape[1], np.int16)
    query[: len(rest)] = np.trunc(scaled / step)
    lost = np.float32(np.sqrt(np.square(scaled - query[: len(rest)] * step).sum()) * longest)
    length, shift = np.float32(np.sqrt(np.square(rest).sum())), np.float32((mean * direction).sum())
    steps, errors, along = measures[0], measures[1], measures[2]
    found, sums = np.empty(len(steps), np.float32), np.empty(_BLOCK, np.int16)
    start = np.int16(-_ZERO * query.sum())  # a sum may wrap around on its way, and still ends right
    for block in range(len(codes)):
        sums[:] = start
        for column in range(codes.shape[1]):
            at = 4 * column
            a, b, c, d = query[at], query[at + 1], query[at + 2], query[at + 3]
            for row in range(_BLOCK):
                four = codes[block, column, row]
                sums[row] += (four & 15) * a + (four >> 4 & 15) * b + (four >> 8 & 15) * c + (four >> 12) * d
        for row in range(_BLOCK):
            place = np.uint64(block * _BLOCK + row)  # unsigned, so that the loop vectorises
            estimate = steps[place] * np.float32(sums[row]) * step + along[place] + shift
            found[place] = estimate + steps[place] * lost + errors[place] * length
    return found


@_kernel
def _products(matrix: Floats, rows: Indices, vector: Floats) -> Floats:
    found = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        total = np.float32(0)
        for at in range(len(vector)):
            total += matrix[row, at] * vector[at]
        found[place] = total
    return found
