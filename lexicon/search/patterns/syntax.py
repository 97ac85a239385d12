"""Reading a pattern."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lexicon.errors import InputError
from lexicon.text.spelling import key_character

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


def sieves(pattern: str) -> list[str]:
    """For SQL, which knows only keys: regular expressions that the key of a fitting word matches.

    They also let through some words that do not fit, and say nothing of a word that has a symbol.
    """
    return [sieve for clause in clauses(pattern) for sieve in _sieves(clause)][:_MOST_SIEVES]


def _clause(text: str) -> Clause:
    characters, runs = _CHARACTER.findall(text), {}
    while characters and characters[-1].isspace():
        characters.pop()
    while signs := [place for place, character in enumerate(characters) if character in ("-", "+")]:
        sign, letters = characters[signs[-1]], keyed("".join(characters[signs[-1] + 1 :]))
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


def keyed(text: str) -> str:
    """A text's key, but with its symbols."""
    return " ".join("".join(map(_key, unicodedata.normalize("NFKD", text))).split())
