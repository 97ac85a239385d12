"""Cutting a gloss into tokens."""

import re
from collections.abc import Iterable

import regex

from lexicon.text.spelling import separates

# The complement of `spelling.separates`. Python's own \w would cut a word at each vowel mark.
_LETTERS = r"[^\p{P}\p{S}\p{Z}\p{Cc}\u200b]+"
TOKEN = r"(?:LETTERS|\.(?<![^ \n(]\.)(?=[A-Z][A-Z]|[a-z])LETTERS)(?:['’׳]LETTERS)*(?:\+\+|#)?"
_TOKEN = regex.compile(f"({TOKEN.replace('LETTERS', _LETTERS)})")
_ASCII_TOKEN = re.compile(TOKEN.replace("LETTERS", "[A-Za-z0-9]+"))  # the same, in a quicker engine

# Thai, Lao, Burmese, Khmer, kana and ideographs, and the marks of the first and of kana.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
UNSPACED = regex.compile(f"[{_UNSPACED}]")
UNIT = regex.compile(f"[{_UNSPACED}][\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u3099\u309a]*|[^{_UNSPACED}]+")
"""The least piece of a token in a script without spaces."""
MOST_UNITS = 16


def tokenize(text: str) -> list[str]:
    """The tokens of a text, as written. A token keeps an inner apostrophe, and the signs of C++ and .NET."""
    return _TOKEN.findall(text)


def spans(text: str) -> list[tuple[int, int]]:
    """Where each token starts and ends."""
    return [token.span() for token in (_ASCII_TOKEN if text.isascii() else _TOKEN).finditer(text)]


def between_gaps(text: str, characters: Iterable[str] = ()) -> list[str]:
    """The whole text: what precedes the first token, that token, what follows it, and so on.

    Python's own engine is twice as quick on a long text, but must be told which `characters` the text has.
    """
    if not (separators := re.escape("".join(filter(separates, characters)))):
        return _TOKEN.split(text)
    return re.split(f"({TOKEN.replace('LETTERS', f'[^{separators}]+')})", text)
