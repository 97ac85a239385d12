"""Ridge regression from sparse and dense features, by conjugate gradients: linear in time and memory."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import matmul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.cores import in_chunks
from lexicon.records import Floats

Block = Sequence[Any]
"""Matrices, sparse or dense, whose product has a row for each example and a column for each feature."""

_COLUMNS = 32  # of the targets, at once: few enough that the features' rows stay in the processor's cache
_TOLERANCE = 0.04
_MOST_STEPS = 40


class Ridge:
    def __init__(self, blocks: Mapping[str, Block]) -> None:
        self._blocks = blocks
        self._backwards = {
            name: [matrix.T if isinstance(matrix, np.ndarray) else matrix.T.tocsr() for matrix in block]
            for name, block in blocks.items()
        }

    def solve(
        self,
        targets: Floats,
        penalty: float,
        used: NDArray[np.bool_],
        advance: Callable[[int], object] = int,
    ) -> tuple[Floats, Floats]:
        """Fit on the `used` examples. Returns the dual coefficients, and the predictions for all examples."""
        duals, predictions = np.zeros_like(targets), np.zeros_like(targets)
        mask = used[:, None].astype(np.float32)

        def solve_columns(start: int, stop: int) -> None:
            residual = targets[:, start:stop] * mask
            direction, dual, predicted = residual.copy(), np.zeros_like(residual), np.zeros_like(residual)
            size = _dots(residual, residual)
            enough = _TOLERANCE**2 * size.sum()
            for _ in range(_MOST_STEPS):
                if size.sum() <= enough:
                    break
                through = self._kernel(direction)
                image = through * mask + penalty * direction
                step = size / (_dots(direction, image) + 1e-30)
                dual += step * direction
                predicted += step * through
                residual -= step * image
                size, previous = _dots(residual, residual), size
                direction = residual + size / (previous + 1e-30) * direction
            duals[:, start:stop], predictions[:, start:stop] = dual, predicted
            advance(dual.shape[1])

        in_chunks(solve_columns, targets.shape[1], _COLUMNS)
        return duals, predictions

    def weights(self, name: str, duals: Floats) -> Floats:
        """A row for each feature of a block."""
        return reduce(lambda right, matrix: matmul(matrix, right), self._backwards[name], duals)

    def _kernel(self, duals: Floats) -> Floats:
        total = np.zeros_like(duals)
        for name, block in self._blocks.items():
            total += reduce(
                lambda right, matrix: matmul(matrix, right), block[::-1], self.weights(name, duals)
            )
        return total


def _dots(left: Floats, right: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->j", left, right)
    return dots
