"""Unit vectors, and ragged lists of numbers held in two arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.records import Floats, Indices

ROUNDING = 1e-5
"""More than float32's own rounding moves a cosine, here or in pgvector."""
RowsOf = Callable[[Indices], Floats]
_MOST_MADE = 8_192


def unit(vectors: Floats) -> Floats:
    """Each row at length 1; zeros stay zeros. Lengths are doubles, which hold the square of any float32."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]
    scaled: Floats = np.divide(vectors, lengths, out=np.zeros(vectors.shape, np.float32), where=lengths > 0)
    return scaled


def shrunk_mean(vectors: Floats) -> Floats:
    """Shrunk towards zero, since the mean of a few glosses is their topic rather than their style."""
    return np.asarray(vectors.sum(axis=0) / (len(vectors) + 50), np.float32)


def ridge(inputs: Floats, targets: Floats, strength: float, towards: float = 0.0) -> Floats:
    """A linear map. Few examples leave it near `towards` times the identity."""
    gram = (inputs.T @ inputs).astype(np.float64) + strength * np.eye(inputs.shape[1])
    pull = strength * towards * np.eye(inputs.shape[1], targets.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets + pull).astype(np.float32)


def product(matrix: Any, rows_of: RowsOf) -> Floats:
    """A sparse matrix times a dense one, of which only the rows that count are made, a few at a time."""
    from scipy.sparse import csr_array

    used, columns = np.unique(matrix.indices, return_inverse=True)
    narrow = csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used))).tocsc()
    parts = (slice(start, start + _MOST_MADE) for start in range(0, max(len(used), 1), _MOST_MADE))
    return np.asarray(sum(narrow[:, part] @ rows_of(used[part]) for part in parts))


def starts_of(sizes: Iterable[int]) -> Indices:
    """Where lists of these sizes start, and then where the last one ends."""
    if isinstance(sizes, np.ndarray):
        starts = np.zeros(len(sizes) + 1, np.int64)
        sizes.cumsum(dtype=np.int64, out=starts[1:])
        return starts
    return np.fromiter(chain([0], sizes), np.int64).cumsum()


def spans(starts: NDArray[Any], sizes: NDArray[Any]) -> Lists:
    """Lists that count up, each from its start."""
    bounds = starts_of(sizes)
    items: NDArray[Any] = np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(sizes)
    return Lists(items, bounds)


def distinct(items: NDArray[Any], size: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """As `np.unique` with its inverse, for numbers under `size`, but in no order, which spares the sort."""
    table, every = np.empty(size, np.int32), np.arange(len(items), dtype=np.int32)
    table[items] = every
    found = items[table[items] == every]
    table[found] = every[: len(found)]
    return found, table[items]


@dataclass(frozen=True)
class Lists:
    """Lists of numbers, end to end. List i is `items[starts[i] : starts[i + 1]]`."""

    items: NDArray[np.int32]
    starts: Indices

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Lists:
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        return cls.sized(np.fromiter(chain.from_iterable(lists), np.int32), sizes)

    @classmethod
    def sized(cls, items: NDArray[Any], sizes: NDArray[Any]) -> Lists:
        return cls(items.astype(np.int32, copy=False), starts_of(sizes))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, place: int) -> NDArray[np.int32]:
        return self.items[self.starts[place] : self.starts[place + 1]]

    @property
    def sizes(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> Indices:
        """The list that each item is in."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def places(self) -> Indices:
        """The place of each item in its list."""
        return np.arange(len(self.items)) - np.repeat(self.starts[:-1], self.sizes)

    def take(self, lists: NDArray[Any]) -> Lists:
        starts = self.starts[:-1][lists]
        places = spans(starts, self.starts[1:][lists] - starts)
        return Lists(self.items[places.items], places.starts)

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each list, of values that stand as the items do, along their last axis."""
        return self._reduced(np.add, values)

    def maxima(self, values: NDArray[Any]) -> NDArray[Any]:
        """Likewise; 0 for an empty list."""
        return self._reduced(np.maximum, values)

    def _reduced(self, how: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        found, is_filled = np.zeros((*values.shape[:-1], len(self)), values.dtype), self.sizes > 0
        found[..., is_filled] = how.reduceat(values, self.starts[:-1][is_filled], axis=-1)
        return found

    def where(self, is_kept: NDArray[np.bool_]) -> Lists:
        """The same lists, with some of their items."""
        return Lists(self.items[is_kept], starts_of(is_kept)[self.starts])

    def matrix(self, columns: int, weights: NDArray[Any] | None = None) -> Any:
        """A sparse matrix with a row for each list, which counts its items or adds up their weights."""
        from scipy.sparse import csr_array

        values = np.ones(len(self.items)) if weights is None else weights
        matrix = csr_array((values, self.items, self.starts), (len(self), columns), np.float32, copy=True)
        matrix.sum_duplicates()
        return matrix
