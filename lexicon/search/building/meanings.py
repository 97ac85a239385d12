"""The vectors of an index.

A large dictionary is searchable before all of it is encoded. Its likeliest senses and words go through the
encoder, and each other sense gets an estimate from the vectors of its words.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lexicon.arrays import product, ridge, shrunk_mean, unit
from lexicon.encoders import Encoder
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, Table, hashes, quantise
from lexicon.search.building.derived import of_texts, sample_of
from lexicon.search.building.rows import Senses, continued, sense_text
from lexicon.search.index import PRIORS, Index
from lexicon.text.spelling import normalized_all, unmarked

SENSES_AT_FIRST = 30_000
_TERMS_AT_FIRST = 40_000
_NEIGHBOURS = 10
_CHUNK, _BULK = 8_192, 2_000


@dataclass(frozen=True)
class Sources:
    """Where vectors come from, in the order in which they are tried."""

    earlier: Sequence[Arrays]
    """Bases, and the stored arrays of patches, with the same encoder."""
    stored: Callable[[Indices], tuple[Indices, Floats]]
    """Those of some senses that `embed` gave a vector, and those vectors."""
    encoder: Encoder
    is_thorough: bool
    """Whether to encode everything, however long it takes."""


def vector_rows(
    text: Arrays, senses: Senses, keys: list[str], before: Index | None, sources: Sources, is_bilingual: bool
) -> Table:
    """The vectors of the senses and new terms of some `text_rows`, which continue an index or are a base."""
    texts = [sense_text(*sense, is_bilingual) for sense in zip(senses.names(), senses.glosses, strict=True)]
    names = hashes(texts)
    of_senses = _Vectors(names, "text_names", "", sources)
    of_terms = _Vectors(text["term_names"], "term_names", "term_", sources)
    missing = np.flatnonzero(~of_senses.is_exact & (np.array(senses.parts) == 0))
    row_of = Finder(senses.numbers)
    for start in range(0, len(missing), _CHUNK):
        numbers, vectors = sources.stored(senses.numbers[missing[start : start + _CHUNK]])
        of_senses.put(row_of(numbers), vectors)

    sense_rows, term_rows = (np.flatnonzero(~each.is_exact) for each in (of_senses, of_terms))
    index = None
    if not sources.is_thorough and (len(texts) > SENSES_AT_FIRST or len(keys) > _TERMS_AT_FIRST):
        index = of_texts(continued(before.patch, text) if before else text, before)
        by_sense = np.maximum.reduceat(_likelihood(index), index.headwords.starts[:-1])
        sense_rows = of_senses.wanted(by_sense[index.senses - len(texts) :], SENSES_AT_FIRST)
        term_rows = of_terms.wanted(index.commonness[index.size - len(keys) :], _TERMS_AT_FIRST)

    with track("Encoding", len(sense_rows) + len(term_rows), " texts") as advance:
        of_senses.encode(sense_rows, texts, advance)
        of_terms.encode(term_rows, _spellings(keys, senses.words), advance)
    means = {} if before else {"gloss_mean": of_senses.mean(), "word_mean": of_terms.mean()}
    if index and not of_senses.is_exact.all():
        _estimate(index, of_senses, of_terms, before)
    table = {"text_names": names, **of_senses.table(""), **of_terms.table("term_"), **means}
    base = before.base if before else {**table, "sample": sample_of(table)}
    return table | {"crowding": _crowding(of_senses, base["gloss_mean"], base["sample"])}


def _crowding(senses: _Vectors, mean: Floats, sample: Floats) -> Floats:
    """Of each sense, how near its nearest others are. One with many is near any description."""
    found = np.zeros(len(senses.codes), np.float32)
    for start in range(0, len(found) if len(sample) > _NEIGHBOURS else 0, _CHUNK):
        cosines = unit(senses.floats(rows := slice(start, start + _CHUNK)) - mean) @ sample.T
        nearest = np.sort(np.partition(cosines, -_NEIGHBOURS - 1)[:, -_NEIGHBOURS - 1 :])
        found[rows] = nearest[:, :-1].mean(axis=1)  # the very nearest may be the sense itself
    return found


def _spellings(keys: list[str], headwords: Sequence[str]) -> list[str]:
    """A key has lost the accents and hamzas by which an encoder knows a word. A headword still has them."""
    marked = [word for word in reversed(headwords) if not word.isascii()]
    spelled = dict(zip(normalized_all(marked), map(unmarked, marked), strict=True))
    return [spelled.get(key) or unicodedata.normalize("NFC", key) for key in keys]


class _Vectors:
    """Quantised rows, which begin with those that earlier indexes have for the same texts."""

    def __init__(self, names: Indices, named_by: str, prefix: str, sources: Sources) -> None:
        self._encoder = sources.encoder
        self.codes = np.zeros((len(names), sources.encoder.dimensions), np.int8)
        self.scales, self.is_exact = np.zeros(len(names), np.float32), np.zeros(len(names), np.bool_)
        for earlier in sources.earlier:
            places = Finder.stored(earlier, named_by)(names)
            rows = np.flatnonzero((places >= 0) & ~self.is_exact)
            rows = rows[earlier[f"{prefix}is_exact"][places[rows]]]
            self.codes[rows] = earlier[f"{prefix}codes"][places[rows]]
            self.scales[rows] = earlier[f"{prefix}scales"][places[rows]]
            self.is_exact[rows] = True

    def wanted(self, worth: Floats, most: int) -> Indices:
        """Those of the worthiest rows that are still to encode."""
        rows = np.sort(np.argsort(-worth, kind="stable")[:most])
        return rows[~self.is_exact[rows]]

    def encode(self, rows: Indices, texts: Sequence[str], advance: Callable[[int], object]) -> None:
        # A few texts are encoded by each process that keeps a patch, and must give the same in all.
        encoder = replace(self._encoder, may_mix=len(rows) >= _BULK)
        for start in range(0, len(rows), _CHUNK):
            chunk = rows[start : start + _CHUNK]
            self.put(chunk, encoder.encode([texts[row] for row in chunk], advance))

    def put(self, rows: Indices, vectors: Floats, is_exact: bool = True) -> None:
        if len(rows):
            self.codes[rows], self.scales[rows] = quantise(vectors)
            self.is_exact[rows] = is_exact

    def floats(self, rows: Indices | slice) -> Floats:
        return np.asarray(self.codes[rows] * self.scales[rows, None])

    def mean(self) -> Floats:
        rows = np.flatnonzero(self.is_exact)
        return shrunk_mean(self.floats(rows[:: len(rows) // _CHUNK + 1]))

    def table(self, prefix: str) -> Table:
        return {
            f"{prefix}codes": self.codes,
            f"{prefix}scales": self.scales,
            f"{prefix}is_exact": self.is_exact,
        }


def _likelihood(index: Index) -> Floats:
    """How likely each pair is to be looked for: an early sense of a common word."""
    priors = dict(zip(PRIORS, index.arrays["priors"].T, strict=True))
    own = np.log1p(index.arrays["pair_frequencies"]) - 2 * priors["late_sense"] - priors["late_headword"]
    return np.asarray(index.commonness[index.pair_terms] + own)


def _estimate(index: Index, senses: _Vectors, terms: _Vectors, before: Index | None) -> None:
    """Map the weighted mean of each sense's terms to where the encoder would put the sense."""
    from scipy.sparse import csr_array

    codes, scales = terms.codes, terms.scales
    if before:
        codes = np.vstack([before.arrays["term_codes"], codes])
        scales = np.hstack([before.arrays["term_scales"], scales])
    first = index.senses - len(senses.codes)

    def means(rows: Indices) -> Floats:
        sums = product(weights[first + rows], lambda used: codes[used].astype(np.float32))
        return np.hstack([unit(sums), np.ones((len(rows), 1), np.float32)])

    weights: Any = sum(
        csr_array(
            ((share * index.idf * scales)[lists.items], lists.items, lists.starts), (index.senses, index.size)
        )
        for lists, share in ((index.terms, 1.0), (index.headwords, 1.0))
    )
    known, unknown = np.flatnonzero(senses.is_exact), np.flatnonzero(~senses.is_exact)
    known = known[:: len(known) // SENSES_AT_FIRST + 1]
    fitted = ridge(means(known), senses.floats(known), 3.0)
    for start in range(0, len(unknown), _CHUNK):
        rows = unknown[start : start + _CHUNK]
        senses.put(rows, means(rows) @ fitted, is_exact=False)
