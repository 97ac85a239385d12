"""Matrices to and from pgvector's binary form, a whole batch at a time."""

import struct
from collections.abc import Sequence

import numpy as np

from lexicon.records import Floats


def pack(matrix: Floats) -> list[bytes]:
    header = struct.pack(">HH", matrix.shape[1], 0)
    return [header + row.tobytes() for row in matrix.astype(">f4")]


def unpack(packed: Sequence[bytes], dimensions: int) -> Floats:
    # The header is as wide as one component.
    matrix = np.frombuffer(b"".join(packed), ">f4").reshape(len(packed), dimensions + 1)
    return matrix[:, 1:].astype(np.float32)
