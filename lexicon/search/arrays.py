"""Texts, lists and vectors as flat arrays, which load without making an object for each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import starts_of
from lexicon.records import Floats, Indices

Codes: TypeAlias = NDArray[np.int8]
CodeParts: TypeAlias = tuple[Codes, Codes]
"""The rows of a base and of its patch. Joining them would copy most of an index at every edit."""
Flags: TypeAlias = NDArray[np.bool_]
Items: TypeAlias = NDArray[np.int32]
Letters: TypeAlias = NDArray[np.uint32]
Query: TypeAlias = NDArray[np.int16]


class Centred(NamedTuple):
    """Unit vectors, which are compared without their mean."""

    codes: CodeParts
    scales: Floats
    mean: Floats
    stretches: Floats
    """What gives a row length 1 once it has lost the mean; 0 where there is no vector."""


class Asked(NamedTuple):
    """The words of a description that count."""

    terms: Items
    """-1 for a word that the index lacks."""
    shares: Floats
    codes: Query
    scales: Floats
    shifts: Floats
    """Each one's product with the mean of the terms."""


def letters_of(texts: Iterable[str]) -> Letters:
    return np.frombuffer(bytearray("".join(texts), "utf-32-le"), "<u4")


def spelled(texts: Sequence[str]) -> tuple[Indices, Letters]:
    return starts_of(map(len, texts)), letters_of(texts)


def lines_array(texts: Iterable[str]) -> NDArray[np.uint8]:
    """Two such arrays may be joined."""
    return np.frombuffer("".join(f"{text}\n" for text in texts).encode(), np.uint8)


def lines_of(array: NDArray[np.uint8]) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]


def hashes(texts: Iterable[str]) -> Indices:
    """Names for texts that are the same in every process. At 64 bits, two texts never share one."""
    digests = b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts])
    return np.frombuffer(digests, "<i8").copy()


class Finder:
    """Where values stand in an array. Of equal values, the last is found."""

    def __init__(self, values: Indices | Items) -> None:
        self._sorted = np.sort(values)
        has_repeats = bool((self._sorted[1:] == self._sorted[:-1]).any())
        self._order = np.argsort(values, stable=has_repeats)  # a stable sort is much slower

    def __call__(self, wanted: Indices | Items) -> Indices:
        """The place of each wanted value, or -1."""
        if not len(self._order):
            return np.full(len(wanted), -1, np.int64)
        places = np.searchsorted(self._sorted, wanted, "right") - 1
        return np.where(self._sorted[places] == wanted, self._order[places], -1)


def quantise(vectors: Floats) -> tuple[Codes, Floats]:
    """A byte for each component, and the factor that gives each row length 1. Zeros get a factor of 0."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-30)
    rounded = np.rint(vectors / peaks * 127)
    lengths = np.linalg.norm(rounded, axis=1)
    return rounded.astype(np.int8), ((lengths > 0) / np.maximum(lengths, 1)).astype(np.float32)


def as_query(vector: Floats) -> tuple[Query, float]:
    """Two bytes for each component, and their unit. A product with a row of codes cannot overflow 32 bits."""
    sizes = np.abs(vector)
    step = max(float(sizes.max()) / 32_000, float(sizes.sum()) / 16_000_000, 1e-30)
    return np.rint(vector / step).astype(np.int16), step


def best(scores: Floats, count: int) -> Items:
    """The places of the highest scores above minus infinity, in their order. Of equal ones, the first win."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    places = np.flatnonzero(scores > least if least == -np.inf else scores >= least).astype(np.int32)
    if (spare := len(places) - count) > 0:
        places = np.delete(places, np.flatnonzero(scores[places] == least)[-spare:])
    return places
