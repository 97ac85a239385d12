"""Running text as lines of word numbers."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from lexicon.arrays import Lists
from lexicon.records import Indices
from lexicon.text.spelling import normalized_all
from lexicon.text.tokens import tokenize

LONGEST_LINE = 1_000
"""A longer line of a corpus is cut into lines of this many tokens."""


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
