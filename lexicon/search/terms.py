"""The terms of texts: their words' keys, each taken back to its headword, without stop words."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from lexicon.arrays import Lists
from lexicon.records import Indices
from lexicon.search.arrays import Finder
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
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(?<![\w(])(?<!\d[.,])\(?(\d{1,2})(?:(?: ?\.|\))(?!\d)| ?[-–](?= ))")
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{3,})")


def numbered_senses(gloss: str) -> list[str]:
    """The senses of a gloss that numbers them from 1, as in "1. … 2. …"; or else the gloss alone."""
    if not _DIGIT.search(gloss):
        return [gloss]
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
    return list(map(_split, normalized_all(texts)))


def numbered_words(texts: Sequence[str]) -> tuple[list[str], Lists]:
    """The same for many texts: the distinct keys, and each text as places among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    items, sizes = array("i"), array("i")
    for words in map(_split, normalized_all(texts)):
        items.extend(map(places.__getitem__, words))
        sizes.append(len(words))
    return list(places), Lists.sized(np.array(items), np.array(sizes))


def word_spans(text: str) -> list[tuple[str, int, int]]:
    """The key of each word, with its start and its end."""
    found = list(_WORD.finditer(text))
    keys = normalized_all([word[0] for word in found])
    return [(key, *word.span()) for key, word in zip(keys, found, strict=True)]


def _split(key: str) -> list[str]:
    if key.isascii():
        return key.split()
    words: list[str] = []
    for place, part in enumerate(_UNSPACED.split(key)):
        words += [part[at : at + 2] for at in range(len(part) - 1)] if place % 2 else part.split()
    return words


def distinct_keys(texts: Iterable[list[str]]) -> list[str]:
    return [key for key in dict.fromkeys(chain.from_iterable(texts)) if len(key) <= _LONGEST_WORD]


def openings(words: Iterable[str]) -> NDArray[np.uint32]:
    """A number for how each word begins."""
    return np.array([crc32(word[:OPENING].encode()) for word in words], np.uint32)


def runs_of(texts: Lists) -> Iterator[tuple[Indices, NDArray[np.int32]]]:
    """For each size that a phrase may have: the text of each run of so many words, and a row of its words."""
    owners = texts.owners
    for size in range(2, LONGEST_PHRASE + 1):
        starts = np.flatnonzero(owners[: 1 - size] == owners[size - 1 :])
        yield owners[starts], texts.items[starts[:, None] + np.arange(size)]


def phrases_in(texts: Lists, words: list[str], phrases: list[str]) -> tuple[Indices, Indices]:
    """Each use of one of some phrases: its text, and its place among them. Texts are places among `words`."""
    place_of = {word: place for place, word in enumerate(words)}
    spelled = Lists.of([[place_of.get(word, -1) for word in phrase.split(" ")] for phrase in phrases])
    found = []
    for (owners, runs), (its, own) in zip(runs_of(texts), runs_of(spelled), strict=True):
        is_whole = spelled.sizes[its] == own.shape[1]
        rows = Finder(_names(own[is_whole]))(_names(runs))
        found.append((owners[rows >= 0], its[is_whole][rows[rows >= 0]]))
    having, places = map(np.concatenate, zip(*found, strict=True))
    return having, places


def _names(runs: NDArray[np.int32]) -> Indices:
    """A number for each run. Below two million distinct words, no two runs can share one."""
    return np.asarray((runs + 1) @ 2_000_003 ** np.arange(runs.shape[1]))
