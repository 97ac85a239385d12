"""The names by which people ask for a headword that is printed with more than its name."""

import re
from collections.abc import Iterator

from lexicon.text.spelling import HOMOGRAPH_NUMBER

_BRACKET = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
# A number after a Latin word is part of the name, as in Basel 2, unless it is raised or lowered.
_NUMBER = re.compile(r"(?<=[^\W\d]{3})[¹²³⁴-⁹]+$|^[¹²³⁴-⁹]+(?=[^\W\d]{3})|(?<=[\u0621-\u0652]) +\d$")
_ACRONYM = re.compile(r"(?=(?:.*?[A-Z]){2})[A-Za-z0-9&./-]{2,12}")
_APART = re.compile("[ .·‧•|\u2010\u2011-]+")
_ZWNJ = "\u200c"


def bare_name(word: str) -> str:
    """`bond` for `bond (finance)`, and `mole` for `mole¹`."""
    name = " ".join(_BRACKET.sub("", word).split())
    return _NUMBER.sub("", HOMOGRAPH_NUMBER.sub("", name)) or word


def bracketed_names(word: str) -> Iterator[str]:
    """The acronym after a name, as in `Annual Percentage Rate (APR)`, or the name after an acronym."""
    name = bare_name(word)
    for inside in map(str.strip, _BRACKET.findall(word)):
        for short, long in (inside, name), (name, inside):
            if _ACRONYM.fullmatch(short) and _abbreviates(short, long):
                yield inside
                break


def _abbreviates(short: str, long: str) -> bool:
    """Most of its capitals come in the name, in order. `(US)` and `(UK)` more often say where it is used."""
    capitals, place, met = [letter.lower() for letter in short if letter.isupper()], 0, 0
    for letter in capitals:
        if (found := long.lower().find(letter, place)) >= 0:
            place, met = found + 1, met + 1
    return len(long) > len(short) and 3 * met > 2 * len(capitals)


def regrouped(word: str) -> list[str]:
    """The same letters, joined or apart: `email` for `e-mail`, and `UK` for `U.K.`."""
    if _ZWNJ in word:
        return [word.replace(_ZWNJ, " ")]
    parts = [part for part in _APART.split(word) if part]
    is_one_word = len(parts) == 2 or " " not in word or all(len(part) == 1 for part in parts)
    return ["".join(parts)] if len(parts) > 1 and is_one_word and word[0] != "." else []


def with_optional_letters(word: str) -> list[str]:
    """`colour` for `colo(u)r`."""
    return [_BRACKET.sub(r"\1", word)] if re.search(r"[^\W\d]\([^\W\d]{1,3}\)|\)[^\W\d]", word) else []
