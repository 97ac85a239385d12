"""Cutting a gloss into tokens."""

import regex

# The complement of `spelling.separates`. Python's own \w would cut a word at each vowel mark.
_LETTERS = r"[^\p{P}\p{S}\p{Z}\p{Cc}\u200b]+"
ENDING = r"(?:\+\+|#)?"
_TOKEN = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*{ENDING}")


def tokenize(text: str) -> list[str]:
    """The tokens of a text, as written. A token keeps an inner apostrophe, and the end of C++ or C#."""
    return _TOKEN.findall(text)


def spans(text: str) -> list[tuple[int, int]]:
    """Where each token starts and ends."""
    return [token.span() for token in _TOKEN.finditer(text)]
