"""A vector for all that a dictionary says around a sense, in its relations and in the glosses."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, RowsOf, product, shrunk_mean, unit
from lexicon.cores import in_chunks
from lexicon.records import Floats, Indices
from lexicon.search.arrays import Codes, quantise
from lexicon.search.index import Index

_MOST_SENSES = 10  # of a word in a gloss, the likeliest that it may have
_COUNT, _LIKENESS = 0.6, 10.0  # their weights, where such a word's sense is guessed
_LEAST_SHARE = 0.03
_CHUNK, _MOST_AVERAGED = 1_024, 50_000


def vectors(index: Index, rows: NDArray[Any], prefix: str = "") -> Floats:
    """Of some senses or, with the prefix `term_`, of some terms. The row -1 has zeros."""
    found = np.zeros((len(rows), index.base["codes"].shape[1]), np.float32)
    known = rows[rows >= 0]
    found[rows >= 0] = index.at(f"{prefix}codes", known) * index.at(f"{prefix}scales", known)[:, None]
    return found


def near(index: Index, rows: NDArray[Any], mean: Floats) -> Floats:
    """A profile from a sense and its relations alone, for one that is newer than the stored profiles."""
    related = index.related.take(rows)
    around = Lists(np.arange(len(related.items), dtype=np.int32), related.starts).matrix(len(related.items))
    own, others = (unit(vectors(index, each) - mean) for each in (rows, related.items))
    return unit(own + unit(around @ others))


def profiles(index: Index) -> tuple[Codes, Floats, Floats]:
    """The codes and scales of every sense's profile, and the mean that was taken from the senses' vectors.

    A profile adds six unit vectors: of the sense; of its related senses, and of theirs; of its gloss's words,
    and of the senses that they seem to have; and of the senses whose glosses seem to use it.
    """
    mean, term_mean = _mean(index, index.senses, ""), _mean(index, index.size, "term_")

    def senses(rows: Indices) -> Floats:
        return unit(vectors(index, rows) - mean)

    def terms(rows: Indices) -> Floats:
        found = vectors(index, rows, "term_")
        return np.asarray((found - term_mean) * found.any(axis=1, keepdims=True))

    def coded(rows_of: RowsOf) -> _Coded:
        return _Coded(rows_of, index.senses, len(mean))

    relations = index.related.matrix(index.senses, 1 / index.related.sizes[index.related.owners])
    related = coded(lambda rows: product(relations[rows], senses))
    says = _senses_in_glosses(index, coded(lambda rows: senses(rows) + unit(related(rows))))
    words = index.used.matrix(index.size, index.idf[index.used.items])
    sums = (relations, related), (words, terms), (says, senses), (says.T.tocsr(), senses)

    def total(rows: Indices) -> Floats:
        around = sum(unit(product(matrix[rows], each)) for matrix, each in sums)
        return senses(rows) + unit(related(rows)) + around

    found = coded(total)
    return found.codes, found.scales, mean


class _Coded:
    """A vector for each sense, at a byte a component. In floats, a million would take 1.5 GB."""

    def __init__(self, rows_of: RowsOf, count: int, dimensions: int) -> None:
        self.codes: Codes = np.empty((count, dimensions), np.int8)
        self.scales, self._lengths = np.empty(count, np.float32), np.empty(count, np.float32)

        def fill(start: int, stop: int) -> None:
            found = rows_of(np.arange(start, stop))
            self.codes[start:stop], self.scales[start:stop] = quantise(found)
            self._lengths[start:stop] = np.linalg.norm(found, axis=1)

        in_chunks(fill, count, _CHUNK)

    def __call__(self, rows: Indices) -> Floats:
        return np.asarray(self.codes[rows] * (self.scales[rows] * self._lengths[rows])[:, None])

    def cosines(self, left: NDArray[Any], right: NDArray[Any]) -> Floats:
        """Of each pair of rows."""
        products = np.einsum("ij,ij->i", self.codes[left], self.codes[right], dtype=np.int32)
        return np.asarray(products * self.scales[left] * self.scales[right], np.float32)


def _mean(index: Index, count: int, prefix: str) -> Floats:
    """Of all senses or terms, or of an even sample where they are very many."""
    return shrunk_mean(vectors(index, np.arange(0, count, count // _MOST_AVERAGED + 1), prefix))


def _senses_in_glosses(index: Index, meanings: _Coded) -> Any:
    """A sparse matrix: for each sense, how likely its gloss and examples are to use each other sense."""
    from scipy.sparse import vstack

    counts = np.log1p(index.arrays["pair_frequencies"])
    pairs = np.lexsort((index.arrays["pair_orders"], -counts, index.pair_terms))
    of_term = Lists.sized(pairs, np.bincount(index.pair_terms, minlength=index.size))
    of_term = of_term.where((of_term.places < _MOST_SENSES) & index.is_live[index.pair_senses[pairs]])
    blocks = []
    for start in range(0, index.senses, _CHUNK):
        used = index.used.take(index.every_sense[start : start + _CHUNK])
        options = of_term.take(used.items)
        users, senses = start + used.owners[options.owners], index.pair_senses[options.items]
        likeness = meanings.cosines(users, senses)
        odds = np.exp(_COUNT * counts[options.items] + _LIKENESS * likeness) * (users != senses)
        shares = odds / (np.bincount(options.owners, odds, len(options))[options.owners] + 1e-9)
        is_kept = shares > _LEAST_SHARE
        blocks.append(
            Lists(senses, options.starts[used.starts]).where(is_kept).matrix(index.senses, shares[is_kept])
        )
    return vstack(blocks, "csr")
