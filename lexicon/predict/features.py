"""A gloss as sparse TF-IDF features: its words, their character n-grams, and its pairs of words.

Each group is a product of two matrices, glosses by items and items by features. Words repeat far more than
glosses do, so the two together have a fraction of the entries of their product.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexicon.records import Arrays, Floats, Indices

GROUPS = {"words": 0.7, "n-grams": 0.9, "pairs": 0.6}
"""The root mean square length of a gloss in each group."""

_GRAM_SIZES = (3, 4, 5)
_MOST_FEATURES = 40_000  # in a group, so that a model's size has a bound
_MIXER = np.uint64(0x9E3779B97F4A7C15)
Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Texts:
    """Glosses, as places in a list of words."""

    keys: Sequence[str]
    lemmas: Indices
    """For each word a number, not 0, that the forms of one headword share; 0 for an unknown word."""
    words: Indices
    gloss_starts: Indices


class Occurrences(NamedTuple):
    """How much of each item each gloss has, and the features of the items, as (item, hash) pairs."""

    glosses: csr_array
    items: Indices
    hashes: Hashes


class Sparse(NamedTuple):
    glosses: csr_array
    items: csr_array


def occurrences(texts: Texts) -> dict[str, Occurrences]:
    sizes, count = np.diff(texts.gloss_starts), len(texts.keys)
    places = np.arange(len(texts.words)) - np.repeat(texts.gloss_starts[:-1], sizes)
    # The genus word comes early, and late words are more often examples and asides.
    weights = ((1 + places / 4) ** -0.5).astype(np.float32)
    glosses = csr_array((weights, texts.words, texts.gloss_starts), shape=(len(sizes), count))

    spelled, gram_items, grams = _spelling(texts.keys)
    lemmas = np.where(texts.lemmas, _mix(texts.lemmas.astype(np.uint64), 1), _mix(spelled, 2))
    words = Occurrences(glosses, np.repeat(np.arange(count), 2), np.column_stack([spelled, lemmas]).ravel())

    # A gloss's first word follows a mark, and its last is followed by one.
    stream = spelled[texts.words]
    firsts, seconds = (
        np.insert(stream, texts.gloss_starts[:-1], 3),
        np.insert(stream, texts.gloss_starts[1:], 3),
    )
    owners = np.repeat(np.arange(len(sizes)), sizes + 1)
    each = csr_array(
        (np.ones(len(sizes), np.float32), np.arange(len(sizes)), np.arange(len(sizes) + 1)),
        shape=(len(sizes),) * 2,
    )
    pairs = Occurrences(each, owners, _mix(_mix(firsts, 4), seconds))
    return {"words": words, "n-grams": Occurrences(glosses, gram_items, grams), "pairs": pairs}


@dataclass(frozen=True)
class Vocabulary:
    """The features of one group that a dictionary has, sorted by hash."""

    hashes: Hashes
    idf: Floats

    @classmethod
    def of(cls, found: Occurrences) -> "Vocabulary":
        glosses, items = found.glosses.shape
        hashes, places = np.unique(found.hashes, return_inverse=True)
        counts = np.bincount(
            places, np.bincount(found.glosses.indices, minlength=items)[found.items], len(hashes)
        )
        kept = counts > (np.sort(counts)[-_MOST_FEATURES - 1] if len(counts) > _MOST_FEATURES else 0)
        idf = 1 + np.log((glosses + 1) / (np.minimum(counts[kept], glosses) + 1))
        return cls(hashes[kept], idf.astype(np.float32))

    @classmethod
    def stored(cls, arrays: Arrays, group: str) -> "Vocabulary":
        return cls(arrays[f"{group} hashes"], arrays[f"{group} idf"])

    def arrays(self, group: str) -> Arrays:
        return {f"{group} hashes": self.hashes, f"{group} idf": self.idf}

    def features(self, found: Occurrences, length: float) -> Sparse:
        columns = np.searchsorted(self.hashes, found.hashes)
        known = columns < len(self.hashes)
        known[known] = self.hashes[columns[known]] == found.hashes[known]
        owners, columns, count = found.items[known], columns[known], found.glosses.shape[1]
        values, starts = self.idf[columns], np.searchsorted(owners, np.arange(count + 1))
        items = csr_array((values, columns, starts), shape=(count, len(self.hashes)))
        masses = found.glosses @ np.bincount(owners, values**2, count)
        scales = np.repeat(length / np.sqrt(np.where(masses, masses, 1)), np.diff(found.glosses.indptr))
        weights = (found.glosses.data * scales).astype(np.float32)
        return Sparse(
            csr_array((weights, found.glosses.indices, found.glosses.indptr), found.glosses.shape), items
        )


def _mix(hashes: Hashes, more: Hashes | int) -> Hashes:
    mixed: Hashes = (hashes + np.asarray(more, np.uint64)) * _MIXER
    return mixed ^ (mixed >> np.uint64(29))


def _spelling(keys: Sequence[str]) -> tuple[Hashes, Indices, Hashes]:
    """A hash of each key; and the n-grams of the keys, padded with spaces, as owners and hashes."""
    sizes = np.fromiter(map(len, keys), np.int64, len(keys)) + 2
    codes = np.frombuffer("".join([f" {key} " for key in keys]).encode("utf-32-le"), "<u4").astype(np.uint64)
    owners, ends = np.repeat(np.arange(len(keys)), sizes), np.cumsum(sizes)
    room = ends[owners] - np.arange(len(codes))
    spelled = np.add.reduceat(_mix(_mix(codes, 5), room.astype(np.uint64)), ends - sizes) if keys else codes
    grams, running = [], np.zeros_like(codes)
    for size in range(1, _GRAM_SIZES[-1] + 1):
        running = _mix(running, np.roll(codes, 1 - size))
        if size in _GRAM_SIZES:
            grams.append(running)
    fits = room[:, None] >= _GRAM_SIZES
    return spelled, owners[np.nonzero(fits)[0]], np.column_stack(grams)[fits]
