"""The vectors of an index, and the maps that are fitted on the dictionary's own glosses and words.

A large dictionary is searchable before all of it is encoded. Its likeliest senses and words go through the
encoder, and each other sense gets an estimate from the vectors of its words.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import unit
from lexicon.encoders import Encoder
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, hashes, quantise
from lexicon.search.index import Index
from lexicon.search.rows import Senses, sense_text
from lexicon.text.spelling import normalized_all, unmarked

SENSES_AT_FIRST = 30_000
_TERMS_AT_FIRST = 40_000
_MAP_EXAMPLES = 12_000
_MAPS = ("map", "gloss_mean", "word_mean", "pos_map", "pos_shares", "pos_kinds", "map_examples")
_MOST_POS = 16
_CHUNK = 8_192
Table = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Sources:
    """Where vectors come from, in the order in which they are tried."""

    earlier: Sequence[Arrays]
    """Indexes with the same encoder."""
    stored: Callable[[Indices], tuple[Indices, Floats]]
    """Those of some senses that `embed` gave a vector, and those vectors."""
    encoder: Encoder
    is_thorough: bool
    """Whether to encode everything, however long it takes."""


def vector_rows(
    index: Index, senses: Senses, keys: list[str], base: Arrays | None, sources: Sources, is_bilingual: bool
) -> Table:
    """The vectors of the senses and terms that an index of text has beyond its base's."""
    first_sense, first_term = index.senses - len(senses.numbers), index.size - len(keys)
    texts = [sense_text(*sense, is_bilingual) for sense in zip(senses.names(), senses.glosses, strict=True)]
    names = hashes(texts)
    of_senses = _Vectors(names, "text_names", "", sources)
    of_terms = _Vectors(index.arrays["term_names"][first_term:], "term_names", "term_", sources)
    missing = np.flatnonzero(~of_senses.is_exact & (np.array(senses.parts) == 0))
    row_of = Finder(senses.numbers)
    for start in range(0, len(missing), _CHUNK):
        numbers, vectors = sources.stored(senses.numbers[missing[start : start + _CHUNK]])
        of_senses.put(row_of(numbers), vectors)

    by_pair = _likelihood(index)
    by_sense = np.maximum.reduceat(by_pair, index.headwords.starts[:-1]) if index.senses else by_pair
    sense_rows = of_senses.wanted(by_sense[first_sense:], None if sources.is_thorough else SENSES_AT_FIRST)
    term_rows = of_terms.wanted(
        index.commonness[first_term:], None if sources.is_thorough else _TERMS_AT_FIRST
    )
    maps = {} if base else _earlier_maps(sources.earlier, index.senses)
    examples = _map_examples(index, by_pair) if not base and not maps else np.empty(0, np.int64)

    with track("Encoding", len(sense_rows) + len(term_rows) + len(examples), " texts") as advance:
        of_senses.encode(sense_rows, texts, advance)
        of_terms.encode(term_rows, _spellings(keys, senses.words), advance)
        glosses = sources.encoder.for_queries.encode(
            [senses.glosses[row] for row in index.pair_senses[examples]], advance
        )
    if not base and not maps:
        maps = _fit_maps(index, examples, glosses, of_terms.floats(index.pair_terms[examples]), is_bilingual)
    if not of_senses.is_exact.all():
        _estimate(index, of_senses, of_terms, base)
    return {"text_names": names, **of_senses.table(""), **of_terms.table("term_"), **maps}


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
            exact = np.flatnonzero(earlier[f"{prefix}is_exact"])
            places = Finder(earlier[named_by][exact])(names)
            rows = np.flatnonzero((places >= 0) & ~self.is_exact)
            self.codes[rows] = earlier[f"{prefix}codes"][exact[places[rows]]]
            self.scales[rows] = earlier[f"{prefix}scales"][exact[places[rows]]]
            self.is_exact[rows] = True

    def wanted(self, worth: Floats, most: int | None) -> Indices:
        """Those of the worthiest rows that are still to encode."""
        rows = np.sort(np.argsort(-worth, kind="stable")[:most])
        return rows[~self.is_exact[rows]]

    def encode(self, rows: Indices, texts: Sequence[str], advance: Callable[[int], object]) -> None:
        for start in range(0, len(rows), _CHUNK):
            chunk = rows[start : start + _CHUNK]
            self.put(chunk, self._encoder.encode([texts[row] for row in chunk], advance))

    def put(self, rows: Indices, vectors: Floats, is_exact: bool = True) -> None:
        if len(rows):
            self.codes[rows], self.scales[rows] = quantise(vectors)
            self.is_exact[rows] = is_exact

    def floats(self, rows: NDArray[Any]) -> Floats:
        return np.asarray(self.codes[rows] * self.scales[rows, None])

    def table(self, prefix: str) -> Table:
        return {
            f"{prefix}codes": self.codes,
            f"{prefix}scales": self.scales,
            f"{prefix}is_exact": self.is_exact,
        }


def _likelihood(index: Index) -> Floats:
    """How likely each pair is to be looked for: an early sense of a common word."""
    priors = index.priors
    own = np.log1p(index.arrays["pair_frequencies"]) - 2 * priors["late_sense"] - priors["late_headword"]
    return np.asarray(index.commonness[index.pair_terms] + own)


def _map_examples(index: Index, by_pair: Floats) -> Indices:
    """The likeliest pair of each of the likeliest words."""
    pairs = np.argsort(-by_pair, kind="stable")
    firsts = np.sort(np.unique(index.pair_terms[pairs], return_index=True)[1])
    return pairs[firsts[:_MAP_EXAMPLES]]


def _earlier_maps(earlier: Sequence[Arrays], senses: int) -> Table:
    """Maps last until the dictionary has twice the examples to fit them on."""
    for arrays in (arrays for arrays in earlier if "map" in arrays):
        examples, senses_then = arrays["map_examples"]
        if 2 * examples > _MAP_EXAMPLES or senses < 2 * senses_then:
            return {name: arrays[name] for name in _MAPS}
    return {}


def _ridge(inputs: Floats, targets: Floats, strength: float, towards: float = 0.0) -> Floats:
    """Few examples leave the map near `towards` times the identity."""
    gram = (inputs.T @ inputs).astype(np.float64) + strength * np.eye(inputs.shape[1])
    pull = strength * towards * np.eye(inputs.shape[1], targets.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets + pull).astype(np.float32)


def _mean(vectors: Floats) -> Floats:
    """Shrunk towards zero, since the mean of a few glosses is their topic rather than their style."""
    return np.asarray(vectors.sum(axis=0) / (len(vectors) + 50), np.float32)


def _fit_maps(index: Index, examples: Indices, glosses: Floats, words: Floats, is_bilingual: bool) -> Table:
    """From a gloss's vector to its word's vector, and to its part of speech."""
    gloss_mean, word_mean = _mean(glosses), _mean(words)
    inputs = glosses - gloss_mean
    tags = index.arrays["pos"][index.pair_senses[examples]]
    kinds, counts = np.unique(tags, return_counts=True)
    kinds = kinds[np.argsort(-counts, kind="stable")[:_MOST_POS]]
    is_kind = (tags[:, None] == kinds).astype(np.float32)
    shares = (is_kind.sum(axis=0) + 10) / (len(tags) + 10 * len(kinds))
    return {
        "map": _ridge(inputs, words - word_mean, 3.0, towards=0.3) * (not is_bilingual),
        "gloss_mean": gloss_mean,
        "word_mean": word_mean,
        "pos_map": _ridge(inputs, is_kind - shares, 1.0),
        "pos_shares": shares,
        "pos_kinds": kinds,
        "map_examples": np.array([len(examples), index.senses]),
    }


def _estimate(index: Index, senses: _Vectors, terms: _Vectors, base: Arrays | None) -> None:
    """Map the weighted mean of each sense's terms to where the encoder would put the sense."""
    from scipy.sparse import csr_array

    codes, scales = terms.codes, terms.scales
    if base:
        codes, scales = np.vstack([base["term_codes"], codes]), np.hstack([base["term_scales"], scales])
    first = index.senses - len(senses.codes)

    def means(rows: Indices) -> Floats:
        chosen = weights[first + rows]
        used, columns = np.unique(chosen.indices, return_inverse=True)
        narrow = csr_array((chosen.data, columns, chosen.indptr), (len(rows), len(used)))
        return np.hstack([unit(narrow @ codes[used].astype(np.float32)), np.ones((len(rows), 1), np.float32)])

    weights: Any = sum(
        csr_array(
            ((share * index.idf * scales)[lists.items], lists.items, lists.starts), (index.senses, index.size)
        )
        for lists, share in ((index.terms, 1.0), (index.headwords, 1.0))
    )
    known, unknown = np.flatnonzero(senses.is_exact), np.flatnonzero(~senses.is_exact)
    known = known[:: len(known) // SENSES_AT_FIRST + 1]
    fitted = _ridge(means(known), senses.floats(known), 3.0)
    for start in range(0, len(unknown), _CHUNK):
        rows = unknown[start : start + _CHUNK]
        senses.put(rows, means(rows) @ fitted, is_exact=False)
