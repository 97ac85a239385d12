"""The terms of texts: their words' keys, each taken back to its headword, without stop words."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from lexicon.text.spelling import normalized_all

Lemmatiser = Callable[[list[str]], dict[str, str]]
"""Gives the term of each of some keys, and leaves out stop words."""

LONGEST_PHRASE = 3
OPENING = 4
"""The letters that kindred words begin with."""
_LONGEST_WORD = 60
_WORD = regex.compile(r"\w+(?:['’]\w+)*")
_LONGEST_LABEL = 6  # words
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_NUMBER = re.compile(r"(?<![\w(])(?<!\d[.,])\(?(\d{1,2})(?:(?: ?\.|\))(?!\d)| ?[-–](?= ))")
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{3,})")


def numbered_senses(gloss: str) -> list[str]:
    """The senses of a gloss that numbers them from 1, as in "1. … 2. …"; or else the gloss alone."""
    marks: list[re.Match[str]] = []
    for mark in _NUMBER.finditer(gloss):
        if int(mark[1]) == len(marks) + 1:
            marks.append(mark)
    ends = [*(mark.start() for mark in marks[1:]), len(gloss)]
    parts = [gloss[mark.end() : end].strip(" :;؛\r\n\t") for mark, end in zip(marks, ends, strict=False)]
    # Before the first number stands a label at most. After more text, the numbers are those of a list.
    is_numbered = len(marks) > 1 and len(_label(gloss[: marks[0].start()])) <= _LONGEST_LABEL
    return parts if is_numbered and all(parts) else [gloss]


def _label(text: str) -> list[str]:
    """Its words, less those in brackets, such as a root and notes on grammar."""
    return _WORD.findall(_BRACKETED.sub(" ", text))


def words_of(texts: Sequence[str]) -> list[list[str]]:
    """The keys of the words of each text. A script without spaces is cut into overlapping pairs."""
    shared: dict[str, str] = {}  # one object for each word, however often it comes
    split = (key.split() if key.isascii() else _paired(key) for key in normalized_all(texts))
    return [list(map(shared.setdefault, words, words)) for words in split]


def word_spans(text: str) -> list[tuple[str, int, int]]:
    """The key of each word, with its start and its end."""
    found = list(_WORD.finditer(text))
    keys = normalized_all([word[0] for word in found])
    return [(key, *word.span()) for key, word in zip(keys, found, strict=True)]


def _paired(key: str) -> list[str]:
    words: list[str] = []
    for place, part in enumerate(_UNSPACED.split(key)):
        words += [part[at : at + 2] for at in range(len(part) - 1)] if place % 2 else part.split()
    return words


def distinct_keys(texts: Iterable[list[str]]) -> list[str]:
    return [key for key in dict.fromkeys(chain.from_iterable(texts)) if len(key) <= _LONGEST_WORD]


def openings(words: Iterable[str]) -> NDArray[np.uint32]:
    """A number for how each word begins."""
    return np.array([crc32(word[:OPENING].encode()) for word in words], np.uint32)


def phrases(words: list[str], openers: Collection[str]) -> Iterator[str]:
    """The runs of words that begin with an opener."""
    for start, word in enumerate(words[:-1]):
        if word in openers:
            for stop in range(start + 2, min(start + LONGEST_PHRASE, len(words)) + 1):
                yield " ".join(words[start:stop])
