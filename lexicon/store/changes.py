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
from lexicon.text.aliases import step, synonym, word_aliases
from lexicon.text.languages import language
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import normalized_all

BATCH = 2_000
_LONGEST_KEY = 2_000  # bytes; an index entry holds 2,700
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
        self._was_empty = not header.senses
        self._tags: dict[str, set[str | None]] = defaultdict(set)  # of each headword touched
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
        tags = [part_of_speech(sense.entry.pos) for sense in senses]
        copy(
            "sense",
            [
                (number, dictionary, id, position, e.id, e.pos, pos, e.gloss, dict(e.extra), digest)
                for (number, id, position, digest, e), pos in zip(senses, tags, strict=True)
            ],
        )
        headwords = [
            (sense, place, headword, pos)
            for sense, pos in zip(senses, tags, strict=True)
            for place, headword in enumerate(sense.entry.headwords or _NO_HEADWORD)
        ]
        keys = normalized_all([headword.word for _, _, headword, _ in headwords])
        rows = []
        for (sense, place, headword, pos), key in zip(headwords, keys, strict=True):
            if not _fits(key):
                raise InputError(f"{sense.entry.place}: the headword is too long.")
            self._tags[headword.word].add(pos)
            rows.append(
                (sense.number, place, dictionary, headword.word, key, headword.frequency, headword.order)
            )
        copy("headword", rows)
        self._insert_sense_aliases([(sense.number, sense.entry) for sense in senses])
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
            for (word,) in self.writer.run("delete_senses", self.header.number, batch):
                self._tags.setdefault(word, set())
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
        dictionary = self.header.number
        for batch in batched(read_entries(self.writer, self.header, spaces=())):
            words = list(
                {headword.word for _, entry in batch for headword in entry.headwords or _NO_HEADWORD}
            )
            self.writer.run("rekey_headwords", dictionary, words, normalized_all(words))
            self.writer.run("delete_aliases_of_senses", dictionary, words, number_array(n for n, _ in batch))
            self._insert_sense_aliases(batch)
            self._tags.update((word, set()) for word in words)
        self.writer.run("set_rules", dictionary, RULES_VERSION)
        self._changed += self.header.senses

    def finish(self) -> None:
        self._tags.pop("", None)
        for words in batched(self._tags, 5 * BATCH):
            self._rewrite_word_aliases(words)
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

    def _insert_sense_aliases(self, senses: Sequence[tuple[int, Entry]]) -> None:
        aliases: list[tuple[str, str, str, int | None, int | None]] = []
        for number, entry in senses:
            for place, alias in enumerate(entry.aliases):
                word = (entry.headwords or _NO_HEADWORD)[alias.headword].word
                aliases.append((alias.text, word, alias.via, number, place))
            if only := synonym(entry.gloss, self._language):
                aliases += [(only, headword.word, "synonym", number, None) for headword in entry.headwords]
        self._insert_aliases(aliases)

    def _rewrite_word_aliases(self, words: list[str]) -> None:
        tags = {word: self._tags[word] for word in words}
        if not self._was_empty:
            self.writer.run("delete_word_aliases", self.header.number, words)
            tags = defaultdict(set)
            for word, pos in self.writer.run("word_tags", self.header.number, words):
                tags[word].add(pos)
        self._insert_aliases(
            [
                (alias, word, via, None, None)
                for word, its_tags in tags.items()
                for alias, via in sorted(set(word_aliases(word, its_tags, self._language)))
            ]
        )

    def _insert_aliases(self, aliases: Sequence[tuple[str, str, str, int | None, int | None]]) -> None:
        """Store what the source states, and of what is derived, each form that reaches its word anew."""
        keys = normalized_all([alias[0] for alias in aliases])
        words = list({alias[1] for alias in aliases})
        key_of = dict(zip(words, normalized_all(words), strict=True))
        rows, seen = [], set()
        for (alias, word, via, sense, place), key in zip(aliases, keys, strict=True):
            if place is not None or (key and key != key_of[word] and (key, word, sense) not in seen):
                seen.add((key, word, sense))
                rows.append(
                    (self.header.number, alias, key if _fits(key) else "", word, via, step(via), sense, place)
                )
        self._copy("alias", rows)
        self.aliases += len(rows)


def _fits(key: str) -> bool:
    """A few characters unfold to a dozen in a key, so a text within its limit can still outgrow the index."""
    return len(key) <= _LONGEST_KEY // 4 or len(key.encode()) <= _LONGEST_KEY


def drop(writer: Writer, name: str) -> None:
    number = Changes.to(writer, name).header.number
    writer.run("delete_contents", number)
    writer.run("delete_dictionary", number)


def rebuild_stale_keys(writer: Writer) -> None:
    for header in catalog.headers(writer):
        if header.rules != RULES_VERSION:
            changes = Changes.to(writer, header.name)
            changes.rebuild_keys()
            changes.finish()
