"""Reading a whole dictionary at once, to fit, index or train on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexicon.records import Floats, Indices
from lexicon.store.connection.executor import Executor, number_array
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Header, Space


@dataclass(frozen=True)
class Corpus:
    """The senses of a dictionary, in its order. Each list has an item for each sense."""

    numbers: Indices
    pos: Sequence[str | None]
    glosses: Sequence[str]
    headwords: Sequence[Sequence[str]]


def read_corpus(executor: Executor, header: Header) -> Corpus:
    rows = executor.run("corpus", header.number)
    numbers, pos, glosses, headwords = zip(*rows, strict=True) if rows else ((), (), (), ())
    return Corpus(np.array(numbers, np.int64), pos, glosses, headwords)


def sense_vectors(executor: Executor, space: Space, senses: Indices) -> Floats:
    """A row for each sense: its own vector, else that of the first headword that has one, else zeros."""
    matrix = np.zeros((len(senses), space.dimensions), np.float32)
    for start in range(0, len(senses), 20_000):
        batch = senses[start : start + 20_000]
        names = vectors.names(executor, space, executor.run("headword_places", number_array(batch.tolist())))
        first = {sense: name for (sense, _), name in sorted(names.items(), reverse=True)}
        rows = [start + row for row, sense in enumerate(batch.tolist()) if sense in first]
        found, places = vectors.gather(executor, space, [first[sense] for sense in senses[rows].tolist()])
        matrix[rows] = found[places]
    return matrix


def word_vectors(executor: Executor, space: Space) -> tuple[list[str], Floats]:
    """The words that have vectors of their own, in the order in which they were stored, and those vectors."""
    rows = executor.run("space_words", space.number)
    found, places = vectors.gather(executor, space, [~position for position, _ in rows])
    return [word for _, word in rows], found[places]


def links(executor: Executor, source: Header, target: Header) -> Indices:
    """(n, 2): the numbers of linked senses, the source's first."""
    return np.array(executor.run("links", source.number, target.number), np.int64)
