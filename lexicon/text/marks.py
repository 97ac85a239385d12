"""What a key leaves out of a spelling, and what it costs when two spellings disagree about it.

Each letter's marks are the bits of one number, so that Python, the kernels and SQL compare them alike.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from lexicon.text.spelling import OPTIONAL_MARKS, key_character, plain_character


def _bits(start: int, count: int = 1) -> int:
    return (1 << count) - 1 << start


VOWELS, SHADDA, _DAGGER, _CAPITAL = _bits(0, 16), _bits(16), _bits(17), _bits(18)
_PLUS, _SHARP, LEADING_DOT, BREAK, DOT = (_bits(place) for place in range(19, 24))
_PUNCTUATION, _DOTLESS_YEH, _ACCENTS = _bits(24, 5), _bits(29), _bits(30, 33)
_NAMED = {
    "\u0651": SHADDA,
    "\u0670": _DAGGER,
    "+": _PLUS,
    "#": _SHARP,
    ".": DOT,
    "ى": _DOTLESS_YEH,
    **dict.fromkeys(",;:()،؛", BREAK),
}

NEVER = 100_000
"""A reading of this cost is of another word."""
APART = 2_000
"""The cost of a comma that only the typed phrase has. In running text, those are two phrases."""
CONFLICT = 400
"""The cost of each letter whose vowels disagree."""
UNWRITTEN = 2
"""The cost of each whose vowel only the typed word has."""


class Weight(NamedTuple):
    """The cost of some marks if only the typed word has one of them, and if only the dictionary does."""

    marks: int
    typed: int
    written: int


WEIGHTS = (
    Weight(SHADDA | _DAGGER, 150, 0),
    Weight(_CAPITAL, 20, 150),
    Weight(_PLUS | _SHARP | LEADING_DOT, NEVER, NEVER),
    Weight(BREAK, APART, 10),
    Weight(DOT | _PUNCTUATION, 10, 10),
    Weight(_DOTLESS_YEH, 300, 200),
    Weight(_ACCENTS, 250, 150),  # hamza is one
)
Letters = tuple[int, ...]
"""The marks of each letter. Item 0 has those before the first letter."""


def marks_of(character: str) -> tuple[int, int]:
    """How many letters a decomposed character adds, and the marks that it puts on the last letter."""
    plain = character if character in _NAMED else plain_character(character)
    if not plain:
        return 0, 0
    key, small = key_character(plain), plain.lower()
    if key.isdecimal():  # like a vowel, a homograph's number is seldom typed
        return 0, _one_of(VOWELS, int(key))
    letters = 0 if key in " '" else len(key)
    if plain in _NAMED or small == key != "'":
        marks = _NAMED.get(plain, 0)
    elif key in (" ", "'"):
        marks = _one_of(_PUNCTUATION, ord(plain))
    else:
        is_vowel = "\u0591" <= plain <= "\u08ff" and OPTIONAL_MARKS.match(plain) and plain not in "ٕٓٔ"
        marks = _one_of(VOWELS if is_vowel else _ACCENTS, ord(small[0]))
    return letters, marks | _CAPITAL * (small != plain)


def _one_of(marks: int, number: int) -> int:
    return (marks & -marks) << number % marks.bit_count()


@cache
def of_character(character: str) -> Letters:
    found = [0]
    for part in unicodedata.normalize("NFKD", character):
        added, marks = marks_of(part)
        found += [0] * added
        found[-1] |= marks
    return tuple(found)


@lru_cache(maxsize=1 << 16)
def letters(text: str) -> Letters:
    found = [0]
    for each in map(of_character, text):
        found[-1] |= each[0]
        found += each[1:]
    found[0] |= LEADING_DOT * bool(found[0] & DOT)
    return tuple(found)


def disagreement(typed: Letters, before: Letters, stem: Sequence[int], after: Letters) -> int:
    """The cost of taking a typed word for a stem between two affixes.

    The article doubles a stem's first letter, and the case sets the vowel of its last, so neither counts.
    """
    only_typed = only_written = cost = 0
    written = [*before, *stem[1:], *after[1:]]
    first, last = len(before), len(before) + len(stem) - 2
    written[first - 1] |= stem[0]
    written[last] |= after[0]
    for place, (ours, theirs) in enumerate(zip(typed, written, strict=False)):
        if ours == theirs:
            continue
        missing, extra = ours & ~theirs, theirs & ~ours
        if place == first:
            missing &= ~SHADDA
        if place in (0, len(typed) - 1):
            missing &= ~BREAK
        if missing & VOWELS:
            cost += CONFLICT if place != last and extra & VOWELS else UNWRITTEN
        only_typed |= missing
        only_written |= extra
    return cost + _weighed(only_typed, only_written)


@lru_cache(maxsize=1 << 12)
def _weighed(only_typed: int, only_written: int) -> int:
    return sum(
        w.typed * bool(only_typed & w.marks) + w.written * bool(only_written & w.marks) for w in WEIGHTS
    )
