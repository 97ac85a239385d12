"""What an encoder makes of a word in its sentence, and of the text around it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from lexicon.arrays import unit
from lexicon.encoders import Encoder
from lexicon.records import Floats, Indices
from lexicon.search.arrays import Flags

REACH = 2
"""How many sentences on each side of its own are a word's surroundings."""


@dataclass(frozen=True)
class Contexts:
    """Unit vectors, and zeros for whatever was not read."""

    words: Floats
    """A row for each span."""
    sentences: Floats

    @property
    def surroundings(self) -> Floats:
        """A row for each sentence."""
        padded = np.pad(self.sentences, ((REACH, REACH), (0, 0)))
        return unit(np.sum([padded[at : at + len(self.sentences)] for at in range(2 * REACH + 1)], axis=0))

    @property
    def whole(self) -> Floats:
        return unit(self.sentences.sum(axis=0, keepdims=True))


def read(
    encoder: Encoder, text: str, bounds: Indices, is_read: Flags, starts: Indices, ends: Indices
) -> Contexts:
    """Encode some of the sentences that begin at `bounds`, each once. The spans are in order."""
    wanted = np.flatnonzero(is_read).tolist()
    texts = [text[bounds[sentence] : bounds[sentence + 1]] for sentence in wanted]
    distinct = list(dict.fromkeys(texts))
    encoded = dict(zip(distinct, encoder.token_vectors(distinct), strict=True))
    words = np.zeros((len(starts), encoder.dimensions), np.float32)
    sentences = np.zeros((len(is_read), encoder.dimensions), np.float32)
    firsts = np.searchsorted(starts, bounds)
    for sentence, tokens in zip(wanted, map(encoded.__getitem__, texts), strict=True):
        own, offsets = slice(firsts[sentence], firsts[sentence + 1]), tokens.offsets + bounds[sentence]
        overlaps = (offsets[:, 0] < ends[own, None]) & (offsets[:, 1] > starts[own, None])
        words[own], sentences[sentence] = overlaps @ tokens.vectors, tokens.vectors.sum(axis=0)
    return Contexts(unit(words), unit(sentences))


def beyond(vectors: Floats, words: Floats) -> Floats:
    """What each vector says besides its word, which all of the word's senses have in common."""
    return unit(vectors - np.einsum("ij,ij->i", vectors, words)[:, None] * words)
