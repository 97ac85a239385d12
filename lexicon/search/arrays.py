"""Texts, lists and vectors as flat arrays, which load without making an object for each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import Any, TypeAlias

import numkong
import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, spans, starts_of
from lexicon.records import Arrays, Floats, Indices

Codes: TypeAlias = NDArray[np.int8]
Flags: TypeAlias = NDArray[np.bool_]
Items: TypeAlias = NDArray[np.int32]
Letters: TypeAlias = NDArray[np.uint32]
Table: TypeAlias = dict[str, NDArray[Any]]


def letters_of(texts: Iterable[str]) -> Letters:
    return np.frombuffer(bytearray("".join(texts), "utf-32-le"), "<u4")


def spelled(texts: Sequence[str]) -> tuple[Indices, Letters]:
    return starts_of(map(len, texts)), letters_of(texts)


def texts_of(letters: Lists) -> list[str]:
    text = letters.items.tobytes().decode("utf-32-le")
    return [text[start:stop] for start, stop in pairwise(letters.starts.tolist())]


def hashes(texts: Iterable[str]) -> Indices:
    """Names for texts that are the same in every process. At 64 bits, two texts never share one."""
    digests = b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts])
    return np.frombuffer(digests, "<i8").copy()


class Finder:
    """Where values stand in an array, counting from `first`; or else which of the `rows` each belongs to."""

    def __init__(self, values: NDArray[Any], first: int = 0, rows: Items | None = None) -> None:
        self._sorted = np.sort(values)
        has_repeats = bool((self._sorted[1:] == self._sorted[:-1]).any())
        order = np.argsort(values, stable=has_repeats)  # a stable sort is much slower
        self._rows = (first + order).astype(np.int32) if rows is None else rows[order]

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}_sorted": self._sorted, f"{name}_rows": self._rows}

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> Finder:
        """That of an array, which is sorted now if it has none."""
        if f"{name}_sorted" not in arrays:
            return cls(arrays[name])
        finder = cls.__new__(cls)
        finder._sorted, finder._rows = arrays[f"{name}_sorted"], arrays[f"{name}_rows"]
        return finder

    def __call__(self, wanted: NDArray[Any]) -> Indices:
        """The last row of each wanted value, or -1."""
        if not len(self._rows):
            return np.full(len(wanted), -1, np.int64)
        places = self._places(wanted, "right") - 1
        return np.where(self._sorted[places] == wanted, self._rows[places], np.int64(-1))

    def count(self, wanted: NDArray[Any]) -> Indices:
        return self._places(wanted, "right") - self._places(wanted, "left")

    def every(self, wanted: NDArray[Any]) -> Lists:
        starts = self._places(wanted, "left")
        places = spans(starts, self._places(wanted, "right") - starts)
        return Lists(self._rows[places.items], places.starts)

    def _places(self, wanted: NDArray[Any], side: Any) -> Indices:
        """With values of a wider type, NumPy would convert the whole array."""
        return self._sorted.searchsorted(wanted.astype(self._sorted.dtype, copy=False), side)


def quantise(vectors: Floats) -> tuple[Codes, Floats]:
    """A byte for each component, and the factor that gives each row length 1. Zeros get a factor of 0."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-30)
    rounded = np.rint(vectors / peaks * 127)
    lengths = np.linalg.norm(rounded, axis=1)
    return rounded.astype(np.int8), ((lengths > 0) / np.maximum(lengths, 1)).astype(np.float32)


def products(codes: Codes, vectors: Floats) -> Floats:
    """`codes @ vectors.T`, with the vectors rounded to a byte a component too. It starts no thread."""
    if not len(codes) or not len(vectors):
        return np.zeros((len(codes), len(vectors)), np.float32)
    steps = np.abs(vectors).max(axis=1, initial=1e-30) / np.float32(127)
    rounded = np.rint(vectors / steps[:, None]).astype(np.int8)
    found = np.asarray(numkong.dots_packed(codes, numkong.dots_pack(rounded, dtype="int8")))
    return np.asarray(np.multiply(found, steps, dtype=np.float32))


def sign_words(bits: Flags) -> NDArray[np.uint64]:
    """Each row's bits, 64 to a number."""
    padded = np.zeros((len(bits), -(-bits.shape[1] // 64) * 64), np.bool_)
    padded[:, : bits.shape[1]] = bits
    return np.packbits(padded, axis=1).view(np.uint64)


def rough_cosines(parts: Iterable[NDArray[np.uint64]], direction: Floats) -> Floats:
    """From how many signs of each column's vector differ from those of a unit vector's larger components.

    The smaller ones would add more noise than they tell. An error is about 0.05 at 384 dimensions.
    """
    sizes = np.abs(direction)
    counts = sizes >= 0.6 * len(sizes) ** -0.5
    signs, masks = sign_words(np.array([direction > 0, counts]))
    step = np.float32(2 / max(np.sqrt(2 / np.pi * len(sizes)) * sizes[counts].sum(), 1e-9))
    found = []
    for part in parts:
        differing = np.zeros(part.shape[1], np.min_scalar_type(counts.sum()))
        scratch = np.empty(part.shape[1], np.uint64)
        for row, sign, mask in zip(part, signs, masks, strict=True):
            differing += np.bitwise_count(np.bitwise_and(np.bitwise_xor(row, sign, scratch), mask, scratch))
        found.append(differing)
    cosines = np.concatenate(found, dtype=np.float32)
    cosines -= np.float32(counts.sum() / 2)
    cosines *= -step
    return cosines


def best(scores: Floats, count: int) -> Items:
    """The places of the highest scores above minus infinity, in their order. Of equal ones, the first win."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    places = np.flatnonzero(scores > least if least == -np.inf else scores >= least).astype(np.int32)
    if (spare := len(places) - count) > 0:
        places = np.delete(places, np.flatnonzero(scores[places] == least)[-spare:])
    return places
