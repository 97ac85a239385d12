"""Which words may be answers."""

import re
import unicodedata
from dataclasses import dataclass
from numbers import Integral

from lexicon.errors import InputError
from lexicon.formats.checks import check_text, refusal
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import key_character

MOST_RESULTS = 100_000
LONGEST_PATTERN = 200
_LONGEST_POS = 1_000


@dataclass(frozen=True)
class Filter:
    """A part of speech, and a pattern over keys with `*` and `?`. None allows any."""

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
        return cls(part_of_speech(pos), _keyed(pattern) if pattern else None)

    def __bool__(self) -> bool:
        return self.pos is not None or self.pattern is not None

    @property
    def like(self) -> str | None:
        """The pattern for SQL. A key holds no punctuation that LIKE would read."""
        return self.pattern and self.pattern.replace("*", "%").replace("?", "_")


def check_count(n: object) -> int:
    if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= int(n) <= MOST_RESULTS:
        raise InputError(f"The number of results must be from 1 to {MOST_RESULTS:,}, not {n!r:.40}.")
    return int(n)


def identity(word: str) -> str:
    """Words that differ only in case are one answer."""
    return word.casefold()


def _keyed(pattern: str) -> str:
    characters = unicodedata.normalize("NFKD", pattern.replace("؟", "?"))
    keyed = "".join(character if character in "*?" else key_character(character) for character in characters)
    return re.sub(r"\*+", "*", " ".join(keyed.split()))
