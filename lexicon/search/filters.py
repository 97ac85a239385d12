"""Which words may be answers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from lexicon.checks import check_filter
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import key_character, normalized

SYMBOL = re.compile(r"[!#$%&()*+,./:;<=>?@^~]")
"""What a key drops and a pattern still tells apart. PostgreSQL reads this class as Python does."""


@dataclass(frozen=True)
class Filter:
    """A part of speech, and a pattern over `spellings` with `*` and `?`. None allows any."""

    pos: str | None = None
    pattern: str | None = None

    @classmethod
    def of(cls, pos: str | None, pattern: str | None) -> "Filter":
        """From what a user typed. Like a key, a pattern has no case, accents or vowel marks."""
        check_filter(pos, pattern)
        return cls(part_of_speech(pos), _keyed(pattern.replace("؟", "?")) if pattern else None)

    def __bool__(self) -> bool:
        return self.pos is not None or self.pattern is not None

    def allows(self, word: str, pos: str | None) -> bool:
        if self.pos is not None and self.pos.lower() != (pos or "").lower():
            return False
        return self.pattern is None or fnmatchcase(spellings([word], [normalized(word)])[0], self.pattern)

    @property
    def like(self) -> str | None:
        """The pattern for SQL, which knows only keys: it lets through any word with a symbol."""
        return self.pattern and self.pattern.replace("*", "%").replace("?", "_")


def identity(word: str) -> str:
    """Words that differ only in case are one answer, unless one is an acronym."""
    return word if len(word) > 1 and word.isupper() else word.casefold()


def spellings(words: Sequence[str], keys: Sequence[str]) -> list[str]:
    """What a pattern is compared with: a word's key, but with its symbols, as in `c++`."""
    return [_keyed(word) if SYMBOL.search(word) else key for word, key in zip(words, keys, strict=True)]


def _keyed(text: str) -> str:
    characters = unicodedata.normalize("NFKD", text)
    return " ".join("".join(c if SYMBOL.match(c) else key_character(c) for c in characters).split())
