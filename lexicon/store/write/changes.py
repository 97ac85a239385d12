"""Changing the senses of a dictionary, and keeping its aliases and spaces in step."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lexicon.errors import InputError
from lexicon.records import Entry, Headword
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Row, Writer, number_array
from lexicon.store.read import catalog
from lexicon.store.read.entries import read_entries
from lexicon.store.write.lemmas import FIELD
from lexicon.store.write.spaces import SpaceChanges
from lexicon.store.write.wordforms import insert_wordforms, pack_wordforms, rekey_word_vectors
from lexicon.text import RULES_VERSION
from lexicon.text.aliases import Known
from lexicon.text.pos import part_of_speech

_MOST_AHEAD = 50_000
# A sense without a headword has one empty row, so that the views need no outer join.
_NO_HEADWORD = (Headword(""),)


class Placed(NamedTuple):
    """An entry with its identity in the dictionary."""

    number: int
    id: str
    position: int
    digest: bytes
    entry: Entry


class Changes:
    """The edits of one transaction to one dictionary, whose row the caller has locked.

    End with `finish`. Senses are written through a `Journal`, which keeps their history.
    """

    def __init__(self, writer: Writer, header: catalog.Header) -> None:
        self.writer, self.header = writer, header
        self.aliases = 0
        self.spaces = {name: SpaceChanges(writer, space) for name, space in header.spaces.items()}
        self._growth = self._changed = 0
        self._numbers: list[int] = []
        self._next_position: int | None = None

    @classmethod
    def to(cls, writer: Writer, name: str) -> "Changes":
        writer.run("lock_dictionary", name)
        return cls(writer, catalog.header(writer, name))

    def number_of(self, id: str) -> int | None:
        rows = self.writer.run("sense_number", self.header.number, id)
        return rows[0][0] if rows else None

    def new_numbers(self, count: int) -> list[int]:
        """A long import takes them well ahead, as each query waits for the rows that are being stored."""
        if count > len(self._numbers):
            taken = self.writer.run("take_sense_numbers", max(count, min(4 * self._changed, _MOST_AHEAD)))
            self._numbers += [number for (number,) in taken]
        numbers, self._numbers[:count] = self._numbers[:count], []
        return numbers

    def new_positions(self, count: int) -> range:
        if self._next_position is None:
            self._next_position = int(self.writer.run("next_position", self.header.number)[0][0])
        self._next_position += count
        return range(self._next_position - count, self._next_position)

    def has_added_words(self) -> bool:
        return bool(self.writer.run("senses_with_field", self.header.number, FIELD))

    def insert(self, senses: Sequence[Placed], known: Known | None = None) -> None:
        self._insert_text(senses, known)
        self.insert_vectors(senses)
        self._growth += len(senses)

    def rewrite(self, senses: Sequence[Placed]) -> None:
        """Give stored senses new text. Their links and vectors stay."""
        if senses:
            self.writer.run("delete_senses", number_array(sense.number for sense in senses))
            self._insert_text(senses)

    def _insert_text(self, senses: Sequence[Placed], known: Known | None = None) -> None:
        dictionary, copy = self.header.number, self.copy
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
        copy("example", [(s.number, *example) for s in senses for example in enumerate(s.entry.examples)])
        copy(
            "relation",
            [
                (s.number, place, r.kind, r.target)
                for s in senses
                for place, r in enumerate(s.entry.relations)
            ],
        )
        self.aliases += insert_wordforms(
            self.writer, self.header, [(s.number, s.entry) for s in senses], known
        )
        self._changed += len(senses)

    def delete(self, numbers: Sequence[int], spaces: Collection[SpaceChanges]) -> None:
        """Their links stay, unseen, for a revert to bring back."""
        for batch in batched(numbers):
            self.forget_words(batch)
            self.writer.run("delete_senses", number_array(batch))
            for space in spaces:
                space.delete_senses(batch)
        self._growth -= len(numbers)
        self._changed += len(numbers)

    def forget_words(self, numbers: Sequence[int]) -> None:
        """Before senses go or are reworded: what training learned of their headwords no longer holds."""
        for space in self.spaces.values() if numbers else ():
            if space.space.origin == catalog.TRAINED:
                space.delete_headwords(numbers)

    def create_space(
        self, name: str, dimensions: int, origin: str, settings: Mapping[str, Any] | None = None
    ) -> SpaceChanges:
        """A new, empty space, in place of any of that name."""
        if name in self.spaces:
            self.delete_space(name)
        self.spaces[name] = SpaceChanges.create(
            self.writer, self.header, name, dimensions, origin, settings or {}
        )
        return self.spaces[name]

    def delete_space(self, name: str) -> None:
        self.writer.run("delete_space", self.spaces.pop(name).space.number)

    def rebuild_keys(self) -> None:
        """Apply today's rules, and the dictionary's present language, to what is stored."""
        for batch in batched(read_entries(self.writer, self.header, spaces=())):
            self.writer.run("delete_wordforms", number_array(number for number, _ in batch))
            self.aliases += insert_wordforms(self.writer, self.header, batch)
        rekey_word_vectors(self.writer, self.header)
        self.writer.run("set_rules", self.header.number, RULES_VERSION)
        self._changed += self.header.senses

    def finish(self) -> None:
        for space in self.spaces.values():
            space.finish()
        self.writer.run(
            "revise_dictionary", self.header.number, self._growth, self._changed, self._next_position
        )
        pack_wordforms(self.writer, self.header, self.header.senses + self._growth, self._changed)

    def copy(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            self.writer.copy(table, rows)

    def insert_vectors(self, senses: Sequence[Placed]) -> None:
        by_space = defaultdict(list)
        for sense in senses:
            for name in sense.entry.vectors:
                by_space[name].append(sense)
        for name, owners in by_space.items():
            given = [sense.entry.vectors[name] for sense in owners]
            target = self.spaces.get(name) or self.create_space(name, len(given[0]), catalog.FROM_SOURCE)
            for sense, vector in zip(owners, given, strict=True):
                if len(vector) != target.space.dimensions:
                    raise InputError(
                        f"{sense.entry.place}: the {name} vector has {len(vector)} numbers,"
                        f" but that space has {target.space.dimensions} dimensions."
                    )
            target.add_senses([sense.number for sense in owners], np.array(given, np.float32))


def rebuild_stale_keys(writer: Writer) -> None:
    for header in catalog.headers(writer):
        if header.rules != RULES_VERSION:
            changes = Changes.to(writer, header.name)
            changes.rebuild_keys()
            changes.finish()
