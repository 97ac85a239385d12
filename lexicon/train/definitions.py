"""A dictionary, and a corpus, as arrays of word numbers."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.records import Indices
from lexicon.text.aliases import FORM_STEP
from lexicon.text.matching import Reading
from lexicon.text.spelling import normalized_all
from lexicon.text.tokens import tokenize

LONGEST_LINE = 1_000
"""A longer line of a corpus is cut into lines of this many tokens."""


@dataclass(frozen=True)
class Lists:
    """Lists of numbers, end to end. List i is `items[starts[i] : starts[i + 1]]`."""

    items: NDArray[np.int32]
    starts: Indices

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Lists:
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        return cls.sized(np.fromiter(chain.from_iterable(lists), np.int32), sizes)

    @classmethod
    def sized(cls, items: NDArray[Any], sizes: NDArray[Any]) -> Lists:
        return cls(
            items.astype(np.int32, copy=False), np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, place: int) -> NDArray[np.int32]:
        return self.items[self.starts[place] : self.starts[place + 1]]

    @property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    @property
    def owners(self) -> Indices:
        """The list that each item is in."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def places(self) -> Indices:
        """The place of each item in its list."""
        return np.arange(len(self.items)) - np.repeat(self.starts[:-1], self.sizes)

    def take(self, lists: NDArray[Any]) -> Lists:
        sizes = self.sizes[lists]
        shifts = self.starts[lists] - (np.cumsum(sizes) - sizes)
        return Lists.sized(self.items[np.arange(sizes.sum()) + np.repeat(shifts, sizes)], sizes)

    def where(self, is_kept: NDArray[np.bool_]) -> Lists:
        """The same lists, with some of their items."""
        return Lists(self.items[is_kept], np.concatenate([[0], np.cumsum(is_kept)])[self.starts])

    def matrix(self, columns: int, weights: NDArray[Any] | None = None) -> Any:
        """A sparse matrix with a row for each list, which counts its items or adds up their weights."""
        from scipy.sparse import csr_array

        values = np.ones(len(self.items)) if weights is None else weights
        matrix = csr_array((values, self.items, self.starts), (len(self), columns), np.float32, copy=True)
        matrix.sum_duplicates()
        return matrix


@dataclass(frozen=True)
class Text:
    """Lines of tokens, each a place in `words`."""

    words: list[str]
    lines: Lists

    @classmethod
    def of(cls, lines: Iterable[str]) -> Text:
        """A corpus. The spellings of one key are one word, written in its commonest way."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, sizes = array("i"), array("i")
        for line in lines:
            found = tokenize(line)
            tokens.extend(map(numbers.__getitem__, found))
            sizes.extend(min(LONGEST_LINE, len(found) - at) for at in range(0, len(found), LONGEST_LINE))
        spellings, items = list(numbers), np.frombuffer(tokens, np.intc)
        keys, renumbered = normalized_all(spellings), np.zeros(len(spellings), np.int32)
        first: dict[str, tuple[int, str]] = {}
        for place in np.argsort(-np.bincount(items), kind="stable").tolist():
            renumbered[place] = first.setdefault(keys[place], (len(first), spellings[place]))[0]
        words = [word for _, word in first.values()]
        return cls(words, Lists.sized(renumbered[items], np.frombuffer(sizes, np.intc)))

    @property
    def counts(self) -> Indices:
        return np.bincount(self.lines.items, minlength=len(self.words))

    def common(self, least: int) -> Text:
        """Without the words that occur fewer times than `least`; the commonest word first."""
        counts = self.counts
        kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]
        renumbered = np.full(len(self.words), -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        items = renumbered[self.lines.items]
        lines = Lists(items, self.lines.starts).where(items >= 0)
        return Text([self.words[word] for word in kept.tolist()], lines)


@dataclass(frozen=True)
class Definitions:
    """The headwords and gloss of each sense, as places in `words`, where the most used come first.

    A word of a gloss stands as the headword that it is a form of. If there is none, it stands as itself.
    """

    words: list[str]
    is_stop: NDArray[np.bool_]
    headwords: Lists
    glosses: Lists

    @classmethod
    def of(cls, senses: Indices, headwords: Sequence[Sequence[str]], reading: Reading) -> Definitions:
        """From the number and headwords of every sense, and a reading of their glosses."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        heads = Lists.of([[numbers[word] for word in dict.fromkeys(words)] for words in headwords])
        by_sense = dict(zip(senses.tolist(), headwords, strict=True))
        spellings: dict[str, str] = {}
        meant = np.zeros(len(reading.words), np.int32)
        for place, word in enumerate(reading.words):
            found = [
                by_sense[hit[4]][hit[5]] for hit in word.hits if hit[1] <= FORM_STEP and by_sense[hit[4]]
            ]
            if not found:
                found = [spellings.setdefault(word.key, word.token.lower())]
            meant[place] = numbers[found[0] if len(set(found)) == 1 else Counter(found).most_common(1)[0][0]]
        is_stop = np.zeros(len(numbers), np.bool_)
        is_stop[meant[[place for place, word in enumerate(reading.words) if word.is_stop]]] = True

        tokens = Lists.of(reading.glosses)
        uses, defined = (np.bincount(x, minlength=len(numbers)) for x in (meant[tokens.items], heads.items))
        order = np.argsort(-(uses + defined), kind="stable")
        renumbered, words = np.argsort(order).astype(np.int32), list(numbers)
        order = order[: np.count_nonzero(uses + defined)]  # some words were only read as parts of phrases
        return cls(
            [words[word] for word in order.tolist()],
            is_stop[order],
            Lists(renumbered[heads.items], heads.starts),
            Lists(renumbered[meant][tokens.items], tokens.starts),
        )

    @property
    def content(self) -> Lists:
        """The glosses without their stop words."""
        return self.glosses.where(~self.is_stop[self.glosses.items])

    def joined(self, longest: int) -> Lists:
        """For each word, the start of its glosses, one after another, with `len(words)` between them."""
        senses = self.headwords.owners[np.argsort(self.headwords.items, kind="stable")]
        glosses = self.glosses.where(self.glosses.places < longest).take(senses)
        items = np.insert(glosses.items, glosses.starts[:-1], len(self.words))
        firsts = np.concatenate(
            [[0], np.cumsum(np.bincount(self.headwords.items, minlength=len(self.words)))]
        )
        whole = Lists(items, glosses.starts[firsts] + firsts)
        return whole.where((whole.places > 0) & (whole.places <= longest))

    def text(self) -> Text:
        """A line for each headword of each sense: the headword, then the gloss. A lone gloss is one too."""
        glosses = self.glosses.where(self.glosses.places < LONGEST_LINE)
        lone = np.flatnonzero(self.headwords.sizes == 0)
        lines = glosses.take(np.concatenate([self.headwords.owners, lone]))
        pairs = len(self.headwords.items)
        items = np.insert(lines.items, lines.starts[:pairs], self.headwords.items)
        return Text(self.words, Lists.sized(items, lines.sizes + (np.arange(len(lines)) < pairs)))


def places_in(known: Sequence[str], words: Sequence[str]) -> Indices:
    """The place in `known` of each word: as written, or else the first with its key, or else -1."""
    backwards = range(len(known) - 1, -1, -1)
    exact = dict(zip(reversed(known), backwards, strict=True))
    by_key = dict(zip(reversed(normalized_all(known)), backwards, strict=True)) | {"": -1}
    pairs = zip(words, normalized_all(words), strict=True)
    return np.array([exact.get(word, by_key.get(key, -1)) for word, key in pairs], np.int64)


def links_among(words: Sequence[str], definitions: Definitions) -> Any:
    """A sparse matrix with a 1 where the row's word has the column's, if it is another, in a definition."""

    def choice(known: Sequence[str], wanted: Sequence[str]) -> Any:
        places = places_in(known, wanted)
        return Lists.sized(places[places >= 0], places >= 0).matrix(len(known))

    size = len(definitions.words)
    uses = definitions.headwords.matrix(size).T @ definitions.content.matrix(size)
    links = (choice(definitions.words, words) @ uses @ choice(words, definitions.words)).tocoo()
    links.data = (links.row != links.col).astype(np.float32)
    links.eliminate_zeros()
    if not links.nnz:
        raise InputError(
            "No word is defined by another among the words to train. Is the text, or the space to start from,"
            " in the dictionary's language?"
        )
    return links.tocsr()
