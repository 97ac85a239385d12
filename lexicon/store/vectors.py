"""Matrices to and from pgvector's binary form, a whole batch at a time."""

import struct
from collections.abc import Sequence
from itertools import chain

import numpy as np

from lexicon.records import Floats, Indices
from lexicon.store.catalog import Space
from lexicon.store.executor import Executor, number_array

_ROW_COMPONENTS = 60_000


def pack(matrix: Floats) -> list[bytes]:
    header = struct.pack(">HH", matrix.shape[1], 0)
    return [header + row.tobytes() for row in matrix.astype(">f4")]


def unpack(packed: Sequence[bytes], dimensions: int) -> Floats:
    """The matrix of some byte strings, each of which holds one vector or more."""
    # A vector's header is as wide as one component.
    parts = [np.frombuffer(part, ">f4").reshape(-1, dimensions + 1)[:, 1:] for part in packed]
    return np.concatenate(parts or [np.empty((0, dimensions))], dtype=np.float32)


def fetch(executor: Executor, space: Space, senses: Sequence[int]) -> tuple[Indices, Floats]:
    """Those of the senses that have a vector in a space, in any order, and their vectors."""
    step = _ROW_COMPONENTS // space.dimensions
    lists = [number_array(senses[start : start + step]) for start in range(0, len(senses), step)]
    rows = executor.run("vectors", space.number, lists) if lists else []
    numbers = np.fromiter(chain.from_iterable(row[0] for row in rows), np.int64)
    return numbers, unpack([row[1] for row in rows], space.dimensions)
