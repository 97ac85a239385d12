"""Which words may be answers: a part of speech, and a pattern in Datamuse's language."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lexicon.checks import check_filter
from lexicon.errors import InputError
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import key_character, normalized_all

SYMBOL = re.compile(r"[!#$%&()*+,./:;<=>?@^~]")
"""What a key drops and a pattern still tells apart. PostgreSQL reads this class as Python does."""

Steps = tuple[int, ...]
"""Each is the code of a character, or one of these wildcards."""
ANY, ONE, CONSONANT, VOWEL = -1, -2, -3, -4
SPACE = ord(" ")

_WILDCARDS = {"*": ANY, "#": CONSONANT, "@": VOWEL, **dict.fromkeys("?؟._", ONE)}
_CHARACTER = re.compile(r"\\?.", re.DOTALL)
_CLAUSE = re.compile(r"(?:\\.|[^\\,،])+", re.DOTALL)
_ANAGRAM = re.compile(r"//((?:\\.|[^\\])+?)(?://(.*))?", re.DOTALL)
_MOST_SIEVES = 8  # PostgreSQL keeps only a few expressions compiled


@dataclass(frozen=True)
class Clause:
    """What stands between the commas of a pattern. A word has `scrambled` in any order, and then `steps`."""

    steps: Steps
    scrambled: Steps = ()
    without: Steps = ()
    only: Steps = ()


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
        from lexicon.search import arrays, patterns

        spelled = arrays.spelled(spellings(words, normalized_all(words)))
        return list(patterns.fitting(*spelled, self.pattern).tolist())

    @property
    def sieves(self) -> list[str]:
        """For SQL, which knows only keys: regular expressions that the key of a fitting word matches.

        They also let through some words that do not fit, and say nothing of a word that has a symbol.
        """
        return [sieve for clause in clauses(self.pattern or "") for sieve in _sieves(clause)][:_MOST_SIEVES]


def identity(word: str) -> str:
    """Words that differ only in case are one answer, unless one is an acronym."""
    return word if len(word) > 1 and word.isupper() else word.casefold()


def spellings(words: Sequence[str], keys: Sequence[str]) -> list[str]:
    """What a pattern is compared with: a word's key, but with its symbols, as in `c++`."""
    return [_keyed(word) if SYMBOL.search(word) else key for word, key in zip(words, keys, strict=True)]


def is_pattern(text: str) -> bool:
    """Whether a text says more than a word's spelling would."""
    return any(map(_is_open, clauses(text))) or "\\" in text


def escaped(text: str) -> str:
    """The pattern that only this text fits."""
    return re.sub(r"(\W|_)", r"\\\1", unicodedata.normalize("NFKD", text))


@lru_cache
def clauses(pattern: str) -> tuple[Clause, ...]:
    """Like a key, a pattern has no case, accents or vowel marks, and a hyphen in it is a space."""
    pattern = unicodedata.normalize("NFKD", pattern)
    if _CHARACTER.findall(pattern)[-1:] == ["\\"]:
        raise InputError("The pattern ends in a backslash. Put the symbol that is meant after it.")
    return tuple(_clause(text.lstrip()) for text in _CLAUSE.findall(pattern) if text.strip())


def _clause(text: str) -> Clause:
    characters, runs = _CHARACTER.findall(text), {}
    while characters and characters[-1].isspace():
        characters.pop()
    while signs := [place for place, character in enumerate(characters) if character in ("-", "+")]:
        sign, letters = characters[signs[-1]], _keyed("".join(characters[signs[-1] + 1 :]))
        if sign in runs or not letters.isalpha() or not _WILDCARDS.keys().isdisjoint(characters[signs[-1] :]):
            break
        runs[sign], characters = tuple(map(ord, letters)), characters[: signs[-1]]
    head = _sequence("".join(characters) or "*")
    # Where every letter is given, as in `x-ray`, there is nothing for `-` or `+` to narrow.
    if not _is_open(head):
        return _sequence(text)
    return Clause(head.steps, head.scrambled, runs.get("-", ()), runs.get("+", ()))


def _sequence(text: str) -> Clause:
    if anagram := _ANAGRAM.fullmatch(text):
        return Clause(_steps(anagram[2] or ""), tuple(step for step in _steps(anagram[1]) if step != SPACE))
    return Clause(_steps(text))


def _steps(text: str) -> Steps:
    steps: list[int] = []
    for character in _CHARACTER.findall(text):
        for step in [_WILDCARDS[character]] if character in _WILDCARDS else map(ord, _key(character[-1])):
            if step != SPACE or (steps and steps[-1] != SPACE):
                steps.append(step)
    return tuple(steps[:-1] if steps[-1:] == [SPACE] else steps)


def _is_open(clause: Clause) -> bool:
    return bool(clause.scrambled) or min(clause.steps, default=0) < 0


def _sieves(clause: Clause) -> Iterator[str]:
    def written(steps: Steps) -> str:
        return "".join(".*" if step == ANY else "." if step < 0 else re.escape(chr(step)) for step in steps)

    if not clause.scrambled:
        yield f"^{written(clause.steps)}$"
    yield from (written((step,)) for step in dict.fromkeys(clause.scrambled) if step >= 0)
    if clause.only:
        yield f"^[ {written(clause.only)}]*$"
    if clause.without:
        yield f"^[^{written(clause.without)}]*$"


def _key(character: str) -> str:
    return character if SYMBOL.match(character) else key_character(character)


def _keyed(text: str) -> str:
    return " ".join("".join(map(_key, unicodedata.normalize("NFKD", text))).split())
