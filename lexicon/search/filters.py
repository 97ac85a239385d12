"""Which words may be answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexicon.checks import check_filter
from lexicon.search.patterns import fitting
from lexicon.search.patterns.syntax import SYMBOL, clauses, keyed, sieves
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import normalized_all


@dataclass(frozen=True)
class Filter:
    """A part of speech, and a pattern over `spellings`. None allows any."""

    pos: str | None = None
    pattern: str | None = None

    @classmethod
    def of(cls, pos: str | None, pattern: str | None) -> "Filter":
        """From what a user typed."""
        check_filter(pos, pattern)
        return cls(part_of_speech(pos), pattern if pattern and clauses(pattern) else None)

    def __bool__(self) -> bool:
        return self.pos is not None or self.pattern is not None

    def allows(self, word: str, pos: str | None) -> bool:
        return (self.pos is None or self.pos.lower() == (pos or "").lower()) and self.fits([word])[0]

    def fits(self, words: Sequence[str]) -> list[bool]:
        """Whether each word fits the pattern."""
        if self.pattern is None:
            return [True] * len(words)
        from lexicon.search import arrays

        spelled = arrays.spelled(spellings(words, normalized_all(words)))
        return list(fitting(*spelled, self.pattern).tolist())

    @property
    def sieves(self) -> list[str]:
        return sieves(self.pattern or "")


def identity(word: str) -> str:
    """Words that differ only in case are one answer, unless one is an acronym."""
    return word if len(word) > 1 and word.isupper() else word.casefold()


def spellings(words: Sequence[str], keys: Sequence[str]) -> list[str]:
    """What a pattern is compared with: a word's key, but with its symbols, as in `c++`."""
    return [keyed(word) if SYMBOL.search(word) else key for word, key in zip(words, keys, strict=True)]
