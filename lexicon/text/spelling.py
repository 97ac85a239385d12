"""Keys for matching.

They are defined character by character, after NFKD, so that SQL can apply the same maps. The one
exception is a homograph's number.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

# Other ways to type the same letter. They never tell two words apart.
_VARIANTS = {
    **dict.fromkeys("’‘ʼ׳", "'"),
    **dict(zip("ٱکیہ", "اكيه", strict=True)),
    **dict.fromkeys("\u0640\u0670", ""),  # tatweel, dagger alef
}
# Letters that people leave out or mix up. They share a key, and the closest spelling comes first.
_LOOSE = {"ى": "ي", "ھ": "ه", "ە": "ه", "œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
# Accents, Hebrew points, Arabic vowels and hamza. Indic vowel signs are not optional, but the nukta is.
OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08ff\u093c"
    "\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe0f\ufe20-\ufe2f]"
)
# The digit of كتب1. It is no part of a key, but like a mark it tells spellings apart.
HOMOGRAPH_NUMBER = re.compile("[1-9](?<=[\u0621-\u0652]{2}.)(?![^ '\n])")
HAMZA = re.compile("[ءؤئ]")
KEY_WORD = re.compile("[^ ']+(?:'[^ ']+)*")


def separates(character: str) -> bool:
    """Whether a character stands between words."""
    category = unicodedata.category(character)
    return category[0] in "PSZ" or category == "Cc" or character == "\u200b"


def plain_character(character: str) -> str:
    """What a character says about a spelling: nothing for white space and direction marks."""
    if character.isspace() or unicodedata.category(character) == "Cf":
        return ""
    return _VARIANTS.get(character, character)


def key_character(character: str) -> str:
    """What a character puts in a key."""
    plain = plain_character(character)
    if plain == "'":
        return plain
    if separates(character):
        return " "
    if not plain or OPTIONAL_MARKS.match(plain):
        return ""
    if plain.isdecimal():
        return str(unicodedata.decimal(plain))
    if (folded := plain.casefold()) != plain:
        return "".join(map(key_character, unicodedata.normalize("NFKD", folded)))
    return _LOOSE.get(plain, plain)


class _Table(dict[int, str]):
    """A table for `str.translate` that fills as characters are met: all of Unicode would take a second."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self._replace = replace

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._replace(chr(code)))


_PLAIN = _Table(plain_character)
_KEY = _Table(key_character)
_KEY_LINES = _Table(lambda character: character if character == "\n" else key_character(character))


def _folded(text: str, table: _Table) -> str:
    folded = unicodedata.normalize("NFKD", text).translate(table)
    return folded if folded.isascii() or folded.isalpha() else HOMOGRAPH_NUMBER.sub("", folded)


def normalized(text: str) -> str:
    """The key of a text: its words in lower case, without optional marks, one space apart."""
    if text.isascii():  # most headwords, and they need no table
        if text.isalnum():
            return text.lower()
        if text.replace(" ", "").isalnum():
            return " ".join(text.lower().split())
    return folded if (folded := _folded(text, _KEY)).isalpha() else " ".join(KEY_WORD.findall(folded))


def normalized_all(texts: Sequence[str]) -> list[str]:
    """The key of each text, several times faster than one by one."""
    if len(texts) < 2 or len(lines := _folded("\n".join(texts), _KEY_LINES).split("\n")) != len(texts):
        return list(map(normalized, texts))
    return [" ".join(KEY_WORD.findall(line) if "'" in line else line.split()) for line in lines]


def plain(text: str) -> str:
    """A spelling without the differences that never matter."""
    return unicodedata.normalize("NFKD", text).translate(_PLAIN)


def root_key(root: str) -> str:
    """One key for `أكل`, `ء ك ل` and `أ-ك-ل`."""
    return normalized(HAMZA.sub("ا", unicodedata.normalize("NFKC", root))).replace(" ", "")


@lru_cache(maxsize=1 << 12)
def script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def usual_script(texts: Iterable[str]) -> str | None:
    """That in which most of some texts start."""
    firsts = (next(filter(str.isalpha, text), "") for text in texts)
    scripts = Counter(map(script_of, filter(None, firsts)))
    return max(scripts, key=scripts.__getitem__, default=None)


@lru_cache(maxsize=1 << 10)
def unmarked(word: str) -> str:
    """A word as lemma tables spell it: with accents and hamza, without vowel and stress marks."""
    return word if word.isascii() else OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKC", word))
