"""The names by which people ask for a headword that is printed with more than its name."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from lexicon.text.spelling import HOMOGRAPH_NUMBER

_BRACKET = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
# A number after a Latin word is part of the name, as in Basel 2, unless it is raised or lowered.
_NUMBER = re.compile(r"(?<=[^\W\d]{3})[¹²³⁴-⁹]+$|^[¹²³⁴-⁹]+(?=[^\W\d]{3})|(?<=[\u0621-\u0652]) +\d$")
_MAYBE_NUMBER = re.compile(r"(?<=[^\W\d]{3}) ?[1-9]$")
_ACRONYM = re.compile(r"(?=.*?[A-Z].*?[A-Z0-9])[A-Za-z0-9&./-]{2,12}")
_ALSO = re.compile(r"(?:also(?: known as| called)?|a\.?k\.?a\.?|or|formerly|abbr\.?):? (.+)", re.IGNORECASE)
_DASH, _TRADE_MARK = re.compile(" [-–—] |: "), re.compile("[™®℠©]")
_PAIR = re.compile(r"([^\W\d][^,/]{2,40}?)(, | ?/ ?)([^\W\d][^,/]{2,40})")
_ALIKE = 0.7
_ONLY_A_NAME = re.compile("[A-Za-z\u0621-\u0652]+(?: [A-Za-z\u0621-\u0652]+)*").fullmatch
_APART = re.compile("[ .·‧•|\u2010\u2011-]+")
_INITIALS = re.compile("^([A-Z])/(?=[A-Z]$)")
_ZWNJ = "\u200c"


def bare_name(word: str) -> str:
    """`bond` for `bond (finance)`, and `mole` for `mole¹`."""
    if _ONLY_A_NAME(word):
        return word
    name = " ".join(_BRACKET.sub("", _TRADE_MARK.sub("", _bracketed(word))).split())
    return _NUMBER.sub("", HOMOGRAPH_NUMBER.sub("", name)) or word


def unnumbered(name: str) -> str:
    """`bank` for `bank 2`, where the number may as well be a part of the name."""
    return _MAYBE_NUMBER.sub("", name) if name[-1:].isdigit() else name


def _bracketed(word: str) -> str:
    """`Return on Investment (ROI)` for `Return on Investment - ROI`."""
    parts = _DASH.split(word)
    is_pair = len(parts) == 2 and (_abbreviates(*parts) or _abbreviates(*parts[::-1]))
    return f"{parts[0]} ({parts[1]})" if is_pair else word


def bracketed_names(word: str) -> Iterator[str]:
    """The acronym after a name, as in `Annual Percentage Rate (APR)`, the name after one, or an `also`."""
    name = bare_name(word)
    for inside in map(str.strip, _BRACKET.findall(_bracketed(word))):
        if other := _ALSO.fullmatch(inside):
            yield other[1]
        elif _abbreviates(name, inside):
            yield inside
        else:
            for short in re.split("[,;] | or | / ", inside):
                if _abbreviates(short, name):
                    yield short
                    if name.endswith("s") and re.fullmatch("[A-Z]{2,}s", short):
                        yield short[:-1]


def _abbreviates(short: str, long: str) -> bool:
    """Most of its capitals come in the name, in order. `(US)` and `(UK)` more often say where it is used."""
    if not _ACRONYM.fullmatch(short):
        return False
    capitals, place, met = [letter.lower() for letter in short if letter.isupper()], 0, 0
    for letter in capitals:
        if (found := long.lower().find(letter, place)) >= 0:
            place, met = found + 1, met + 1
    return len(long) > len(short) and 3 * met > 2 * len(capitals)


def variants(name: str) -> Iterator[str]:
    """Other ways to write a name: `Central Bank` for `Bank, Central`, and each half of `color/colour`."""
    yield from _regrouped(name)
    if _ONLY_A_NAME(name):
        return
    if " " in name:
        for pattern in r"(?<=[^\W\d]{2})-(?=[^\W\d])", r"['’](?=s )":
            if (joined := re.subn(pattern, "", name))[1] == 1:
                yield joined[0]
    if pair := _PAIR.fullmatch(name):
        first, between, second = pair.groups()
        if SequenceMatcher(None, first.lower(), second.lower()).ratio() >= _ALIKE:
            yield from (first, second)
        elif between == ", ":
            yield f"{second} {first}"


def _regrouped(word: str) -> list[str]:
    """The same letters, joined or apart: `email` for `e-mail`, and `UK` for `U.K.`."""
    if _ZWNJ in word:
        return [word.replace(_ZWNJ, " ")]
    parts = list(filter(None, _APART.split(_INITIALS.sub(r"\1.", word) if "/" in word else word)))
    is_one_word = len(parts) == 2 or " " not in word or all(len(part) == 1 for part in parts)
    return ["".join(parts)] if len(parts) > 1 and is_one_word and word[0] != "." else []


def with_optional_letters(word: str) -> list[str]:
    """`colour` for `colo(u)r`."""
    return [_BRACKET.sub(r"\1", word)] if re.search(r"\w\([^\W\d]{1,3}\)|\)[^\W\d]", word) else []
