"""Which words may be answers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from numbers import Integral

from lexicon.errors import InputError
from lexicon.formats.checks import check_text, refusal
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import key_character, normalized

MOST_RESULTS = 100_000
LONGEST_PATTERN = 200
_LONGEST_POS = 1_000
_SYMBOL = re.compile(r"[!#$%&()*+,./:;<=>?@^~]")  # as in queries/nearest.sql


@dataclass(frozen=True)
class Filter:
    """A part of speech, and a pattern over `spellings` with `*` and `?`. None allows any."""

    pos: str | None = None
    pattern: str | None = None

    @classmethod
    def of(cls, pos: str | None, pattern: str | None) -> "Filter":
        """From what a user typed. Like a key, a pattern has no case, accents or vowel marks."""
        if pos is not None:
            check_text(pos, "the part of speech", "", _LONGEST_POS)
        if pattern is not None:
            check_text(pattern, "the pattern", "")
            if len(pattern) > LONGEST_PATTERN:
                raise refusal(
                    "", f"the pattern is over the limit of {LONGEST_PATTERN} characters. Shorten it"
                )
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


def check_count(n: object) -> int:
    if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= int(n) <= MOST_RESULTS:
        raise InputError(f"The number of results must be from 1 to {MOST_RESULTS:,}, not {n!r:.40}.")
    return int(n)


def identity(word: str) -> str:
    """Words that differ only in case are one answer, unless one is an acronym."""
    return word if len(word) > 1 and word.isupper() else word.casefold()


def spellings(words: Sequence[str], keys: Sequence[str]) -> list[str]:
    """What a pattern is compared with: a word's key, but with its symbols, as in `c++`."""
    return [_keyed(word) if _SYMBOL.search(word) else key for word, key in zip(words, keys, strict=True)]


def _keyed(text: str) -> str:
    characters = unicodedata.normalize("NFKD", text)
    return " ".join("".join(c if _SYMBOL.match(c) else key_character(c) for c in characters).split())
