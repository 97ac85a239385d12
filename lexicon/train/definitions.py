"""A dictionary as arrays of word numbers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists
from lexicon.errors import InputError
from lexicon.records import Indices
from lexicon.text.glosses import Glosses
from lexicon.text.spelling import normalized_all
from lexicon.train.corpus import LONGEST_LINE, Text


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
    def of(cls, senses: Indices, headwords: Sequence[Sequence[str]], reading: Glosses) -> Definitions:
        """From the number and headwords of every sense, and a reading of their glosses."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        heads = Lists.of([[numbers[word] for word in dict.fromkeys(words)] for words in headwords])
        by_sense = dict(zip(senses.tolist(), headwords, strict=True))
        spellings: dict[str, str] = {}
        meant, best = np.zeros(len(reading.tokens), np.int32), reading.found.best()
        hits, starts = best.hits[["sense", "headword"]].tolist(), best.starts.tolist()
        for place, (token, key) in enumerate(zip(reading.tokens, reading.keys, strict=True)):
            found = [
                by_sense[sense][at]
                for sense, at in hits[starts[place] : starts[place + 1]]
                if by_sense[sense]
            ]
            if not found:
                found = [spellings.setdefault(key, token.lower())]
            meant[place] = numbers[found[0] if len(set(found)) == 1 else Counter(found).most_common(1)[0][0]]
        is_stop = np.zeros(len(numbers), np.bool_)
        is_stop[meant[reading.is_stop]] = True

        tokens = reading.places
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
            "None of the words to train occurs in the definition of another. Check that the text, or the"
            " space to start from, is in the dictionary's language."
        )
    return links.tocsr()
