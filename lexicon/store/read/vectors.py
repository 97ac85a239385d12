"""Matrices to and from pgvector's binary form, a whole batch at a time."""

import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from lexicon.arrays import unit
from lexicon.records import Floats, Indices
from lexicon.search.filters import Filter
from lexicon.search.patterns.syntax import SYMBOL
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Executor, Row, number_array
from lexicon.store.read.catalog import Header, Space

_ROW_COMPONENTS = 60_000


def pack(matrix: Floats) -> list[bytes]:
    header = struct.pack(">HH", matrix.shape[1], 0)
    return [header + row.tobytes() for row in matrix.astype(">f4")]


def unpack(packed: Sequence[bytes], dimensions: int) -> Floats:
    """The matrix of some byte strings, each of which holds one vector or more."""
    # A vector's header is as wide as one component.
    parts = [np.frombuffer(part, ">f4").reshape(-1, dimensions + 1)[:, 1:] for part in packed]
    return np.concatenate(parts or [np.empty((0, dimensions))], dtype=np.float32)


def fetch(executor: Executor, space: Space, names: Sequence[int]) -> tuple[Indices, Floats]:
    """Those of some names that have a vector in a space, in any order, and their vectors.

    A sense's vector is named by the sense's number, and a word's by a negative number.
    """
    step, rows = _ROW_COMPONENTS // space.dimensions, []
    asked = {"vectors": [n for n in names if n >= 0], "word_vectors": [~n for n in names if n < 0]}
    for query, numbers in asked.items():
        if lists := [number_array(numbers[start : start + step]) for start in range(0, len(numbers), step)]:
            rows += executor.run(query, space.number, lists)
    found = np.fromiter(chain.from_iterable(row[0] for row in rows), np.int64)
    return found, unpack([row[1] for row in rows], space.dimensions)


def gather(executor: Executor, space: Space, names: "Sequence[int] | Indices") -> tuple[Floats, Indices]:
    """The vectors of names that all have one, each vector once; and the row of each name."""
    distinct, places = np.unique(np.asarray(names, np.int64), return_inverse=True)
    found, matrix = fetch(executor, space, distinct.tolist())
    return matrix, np.argsort(found)[places]


def directions(executor: Executor, space: Space, names: Indices) -> Floats:
    """The unit vector of each of some names."""
    matrix, rows = gather(executor, space, names)
    return unit(matrix)[rows]


def words(executor: Executor, space: Space, names: Iterable[int], filters: Row) -> list[Row]:
    """For each word that some vectors stand for: the name, its place, itself, and an id, pos and gloss."""
    return executor.run("named_words", space.number, number_array(names), *filters)


def word_filters(header: Header, allowed: Filter, only_headwords: bool) -> Row:
    return header.number, allowed.pos, allowed.sieves, not only_headwords, SYMBOL.pattern


def names(
    executor: Executor, space: Space, headwords: Collection[tuple[int, int]]
) -> dict[tuple[int, int], int]:
    """The vector that stands for each of some headwords, given by sense and place, unless it is all zeros."""
    senses, places = (number_array(headword[part] for headword in headwords) for part in (0, 1))
    rows = executor.run("vector_names", space.number, senses, places, space.senses > 0, space.words > 0)
    return {(sense, place): name for sense, place, name in rows}


def all_names(executor: Executor, space: Space) -> list[int]:
    """The names of a space's vectors that are not all zeros, in order."""
    return [name for (name,) in executor.run("all_vector_names", space.number)]


def in_parts(executor: Executor, space: Space) -> Iterator[tuple[Indices, Floats]]:
    """Every vector of a space that is not all zeros, with its name, a few thousand at a time."""
    return (fetch(executor, space, batch) for batch in batched(all_names(executor, space)))
