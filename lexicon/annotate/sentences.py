"""Cutting prose into sentences, which an encoder reads, and into passages, which bound the work in hand."""

import re
from collections.abc import Iterator

import numpy as np

from lexicon.records import Indices

_PASSAGE = 30_000  # characters: an article, or a chapter
_LONGEST_SENTENCE = 400  # within the 128 tokens that the shortest-sighted encoders read
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*+\n\s*+")
_SENTENCE_END = re.compile(
    rf"""(?:[!?؟۔।]|\.(?<!\b\w\.)(?<!\b[A-Z][a-z]\.))["'”’»)\]]*+\s++|[。！？]|{_PARAGRAPH_END.pattern}"""
)
_SPACE = re.compile(r"\s")


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Each ends with a paragraph if one ends near, or else with a sentence, or else with a word."""
    start = 0
    while len(text) - start > 2 * _PASSAGE:
        near = start + _PASSAGE, start + 2 * _PASSAGE
        ends = (pattern.search(text, *near) for pattern in (_PARAGRAPH_END, _SENTENCE_END, _SPACE))
        end = next((found.end() for found in ends if found), near[1])
        yield start, end
        start = end
    yield start, len(text)


def sentence_starts(text: str) -> Indices:
    """And then the text's end. A very long sentence is cut between words."""
    starts = [0]
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        while (size := end - starts[-1]) > _LONGEST_SENTENCE:
            middle = starts[-1] + min(size // 2, _LONGEST_SENTENCE)
            starts.append(text.rfind(" ", starts[-1] + 1, middle) + 1 or middle)
        if end > starts[-1]:
            starts.append(end)
    return np.array(starts, np.int64)
