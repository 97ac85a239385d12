"""Changing the senses of a dictionary, and keeping its aliases and spaces in step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from lexicon.errors import InputError
from lexicon.records import Entry, Floats, Headword
from lexicon.store import catalog, vectors
from lexicon.store.entries import read_entries
from lexicon.store.executor import Row, Writer, number_array
from lexicon.text import RULES_VERSION
from lexicon.text.aliases import wordforms
from lexicon.text.languages import language
from lexicon.text.pos import part_of_speech

BATCH = 2_000
# A sense without a headword has one empty row, so that the views need no outer join.
_NO_HEADWORD = (Headword(""),)
T = TypeVar("T")


def batched(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


class Placed(NamedTuple):
    """An entry with its identity in the dictionary."""

    number: int
    id: str
    position: int
    digest: bytes
    entry: Entry


class _Tally:
    """The running count and sum of a space's unit vectors."""

    def __init__(self, space: catalog.Space) -> None:
        self.space, self.senses, self.total = space, space.senses, np.array(space.total)

    def count(self, matrix: Floats, sign: int) -> list[bool]:
        """Take vectors in or out, and say which are all zeros."""
        wide = matrix.astype(np.float64)
        norms = np.sqrt(np.einsum("ij,ij->i", wide, wide))
        self.total += np.einsum("i,ij->j", sign / np.where(norms, norms, 1), wide)
        self.senses += sign * int(np.count_nonzero(norms))
        is_zero: list[bool] = (norms == 0).tolist()
        return is_zero


class Changes:
    """The edits of one transaction to one dictionary, whose row the caller has locked. End with `finish`."""

    def __init__(self, writer: Writer, header: catalog.Header) -> None:
        self.writer, self.header = writer, header
        self.aliases = 0
        self._language = language(header.language)
        self._tallies = {name: _Tally(space) for name, space in header.spaces.items()}
        self._growth = self._changed = 0

    @classmethod
    def to(cls, writer: Writer, name: str) -> "Changes":
        writer.run("lock_dictionary", name)
        return cls(writer, catalog.header(writer, name))

    def number_of(self, id: str) -> int | None:
        rows = self.writer.run("sense_number", self.header.number, id)
        return rows[0][0] if rows else None

    def new_numbers(self, count: int) -> list[int]:
        return [number for (number,) in self.writer.run("take_sense_numbers", count)]

    def new_positions(self, count: int) -> range:
        [(first,)] = self.writer.run("take_positions", self.header.number, count)
        return range(first, first + count)

    def insert(self, senses: Sequence[Placed]) -> None:
        dictionary, copy = self.header.number, self._copy
        copy(
            "sense",
            [
                (
                    number,
                    dictionary,
                    id,
                    place,
                    e.id,
                    e.pos,
                    part_of_speech(e.pos),
                    e.gloss,
                    dict(e.extra),
                    digest,
                )
                for number, id, place, digest, e in senses
            ],
        )
        copy(
            "headword",
            [
                (sense.number, place, headword.word, headword.frequency, headword.order)
                for sense in senses
                for place, headword in enumerate(sense.entry.headwords or _NO_HEADWORD)
            ],
        )
        self._insert_wordforms([(sense.number, sense.entry) for sense in senses])
        copy("example", [(s.number, *example) for s in senses for example in enumerate(s.entry.examples)])
        copy(
            "relation",
            [
                (s.number, place, r.kind, r.target)
                for s in senses
                for place, r in enumerate(s.entry.relations)
            ],
        )
        self._insert_vectors(senses)
        self._growth += len(senses)
        self._changed += len(senses)

    def delete(self, numbers: Sequence[int], *, returning: bool = False) -> None:
        """Delete senses. Those that are `returning` under the same numbers keep their links."""
        for batch in map(number_array, batched(numbers)):
            if not returning:
                self.writer.run("delete_links", batch)
            self.writer.run("delete_senses", batch)
            deleted = self.writer.run("delete_vectors", batch)
            for tally in self._tallies.values():
                packed = [embedding for space, embedding in deleted if space == tally.space.number]
                tally.count(vectors.unpack(packed, tally.space.dimensions), -1)
        self._growth -= len(numbers)
        self._changed += 0 if returning else len(numbers)

    @property
    def spaces(self) -> dict[str, catalog.Space]:
        return {name: tally.space for name, tally in self._tallies.items()}

    def delete_space(self, name: str) -> None:
        self.writer.run("delete_space", self._tallies.pop(name).space.number)

    def rebuild_keys(self) -> None:
        """Apply today's rules, and the dictionary's present language, to what is stored."""
        for batch in batched(read_entries(self.writer, self.header, spaces=())):
            self.writer.run("delete_wordforms", number_array(number for number, _ in batch))
            self._insert_wordforms(batch)
        self.writer.run("set_rules", self.header.number, RULES_VERSION)
        self._changed += self.header.senses

    def finish(self) -> None:
        for tally in self._tallies.values():
            total = tally.total if tally.senses else np.zeros_like(tally.total)
            self.writer.run("tally_space", tally.space.number, tally.senses, total.tolist())
        self.writer.run("revise_dictionary", self.header.number, self._growth, self._changed)

    def _copy(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            self.writer.copy(table, rows)

    def _insert_vectors(self, senses: Sequence[Placed]) -> None:
        by_space = defaultdict(list)
        for sense in senses:
            for name in sense.entry.vectors:
                by_space[name].append(sense)
        rows: list[Row] = []
        for name, owners in by_space.items():
            tally = self._tally(name, len(owners[0].entry.vectors[name]))
            for entry in (sense.entry for sense in owners):
                if (size := len(entry.vectors[name])) != tally.space.dimensions:
                    raise InputError(
                        f"{entry.place}: the {name} vector has {size} numbers,"
                        f" but that space has {tally.space.dimensions} dimensions."
                    )
            matrix = np.array([sense.entry.vectors[name] for sense in owners], np.float32)
            columns = zip(owners, tally.count(matrix, +1), vectors.pack(matrix), strict=True)
            rows += [
                (sense.number, tally.space.number, is_zero, packed) for sense, is_zero, packed in columns
            ]
        self._copy("sense_vector", rows)

    def _tally(self, name: str, dimensions: int) -> _Tally:
        if name not in self._tallies:
            origin = catalog.FROM_SOURCE
            [(number,)] = self.writer.run("create_space", self.header.number, name, dimensions, origin)
            self._tallies[name] = _Tally(
                catalog.Space(number, name, dimensions, origin, 0, [0.0] * dimensions)
            )
        return self._tallies[name]

    def _insert_wordforms(self, senses: Sequence[tuple[int, Entry]]) -> None:
        dictionary, opening = self.header.number, self._language.opening
        rows = [
            (
                dictionary,
                key,
                step,
                form,
                via,
                number,
                headword,
                opening(key) if " " in key else None,
                position,
            )
            for number, entry in senses
            for key, step, form, via, headword, position in wordforms(entry, self._language)
        ]
        self._copy("wordform", rows)
        self.aliases += sum(row[2] > 0 for row in rows)


def drop(writer: Writer, name: str) -> None:
    changes = Changes.to(writer, name)
    for space in changes.spaces:
        changes.delete_space(space)
    changes.delete([number for (number,) in writer.run("sense_numbers", changes.header.number)])
    writer.run("delete_dictionary", changes.header.number)


def rebuild_stale_keys(writer: Writer) -> None:
    for header in catalog.headers(writer):
        if header.rules != RULES_VERSION:
            changes = Changes.to(writer, header.name)
            changes.rebuild_keys()
            changes.finish()
