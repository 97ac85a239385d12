"""Writing the vectors of a dictionary's spaces."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lexicon.records import Floats
from lexicon.store.connection.executor import Writer, number_array
from lexicon.store.models import to_json
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Header, Space
from lexicon.text.spelling import normalized_all


class SpaceChanges:
    """The edits of one transaction to a space, with the running count and sum of its unit vectors."""

    def __init__(self, writer: Writer, space: Space) -> None:
        self._writer, self.space = writer, space
        self._senses, self._words, self._total = space.senses, space.words, np.array(space.total)
        self._changes = 0
        self._next_word: int | None = None

    @classmethod
    def create(
        cls,
        writer: Writer,
        header: Header,
        name: str,
        dimensions: int,
        origin: str,
        settings: Mapping[str, Any],
    ) -> "SpaceChanges":
        [row] = writer.run("create_space", header.number, name, dimensions, origin, to_json(settings))
        return cls(writer, Space.of(row))

    def add_senses(self, senses: Sequence[int], matrix: Floats) -> None:
        """Give vectors to senses that have none here."""
        is_zero = self._count(matrix, +1)
        self._senses += is_zero.count(False)
        rows = zip(senses, [self.space.number] * len(senses), is_zero, vectors.pack(matrix), strict=True)
        self._writer.copy("sense_vector", rows)

    def add_words(self, words: Sequence[str], matrix: Floats) -> None:
        """Give vectors to words that have none here. Of words with one key, the first added is preferred."""
        if self._next_word is None:
            self._next_word = int(self._writer.run("next_word_position", self.space.number)[0][0])
        is_zero = self._count(matrix, +1)
        self._words += is_zero.count(False)
        columns = zip(words, normalized_all(words), is_zero, vectors.pack(matrix), strict=True)
        rows = ((self.space.number, place, *row) for place, row in enumerate(columns, self._next_word))
        self._writer.copy("word_vector", rows)
        self._next_word += len(words)

    def delete_senses(self, senses: Sequence[int]) -> None:
        rows = self._writer.run("delete_vectors", self.space.number, number_array(senses))
        matrix = vectors.unpack([packed for (packed,) in rows], self.space.dimensions)
        self._senses -= self._count(matrix, -1).count(False)

    def delete_headwords(self, senses: Sequence[int]) -> None:
        rows = self._writer.run("delete_headword_vectors", self.space.number, number_array(senses))
        matrix = vectors.unpack([packed for (packed,) in rows], self.space.dimensions)
        self._words -= self._count(matrix, -1).count(False)

    def amend(self, settings: Mapping[str, Any]) -> None:
        self._writer.run("amend_space", self.space.number, to_json(settings))

    def finish(self) -> None:
        if self._changes:
            total = self._total if self._senses or self._words else np.zeros_like(self._total)
            counts = self._senses, self._words, self._changes
            self._writer.run("tally_space", self.space.number, *counts, total.tolist())

    def _count(self, matrix: Floats, sign: int) -> list[bool]:
        """Take vectors into the sum or out of it, and say which are all zeros."""
        wide = matrix.astype(np.float64)
        norms = np.sqrt(np.einsum("ij,ij->i", wide, wide))
        self._total += np.einsum("i,ij->j", sign / np.where(norms, norms, 1), wide)
        self._changes += len(matrix)
        is_zero: list[bool] = (norms == 0).tolist()
        return is_zero
