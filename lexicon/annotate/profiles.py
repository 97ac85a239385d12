"""A vector for all that a dictionary says around a sense, in its relations and in the glosses."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, shrunk_mean, unit
from lexicon.records import Floats
from lexicon.search.arrays import Codes, quantise
from lexicon.search.index import Index

_MOST_SENSES = 10  # of a word in a gloss, the likeliest that it may have
_COUNT, _LIKENESS = 0.6, 10.0  # their weights, where such a word's sense is guessed
_LEAST_SHARE = 0.03
_CHUNK = 4_096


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
    senses, terms = vectors(index, index.every_sense), vectors(index, np.arange(index.size), "term_")
    mean = shrunk_mean(senses)
    senses, terms = unit(senses - mean), (terms - shrunk_mean(terms)) * terms.any(axis=1, keepdims=True)
    relations = index.related.matrix(index.senses, 1 / index.related.sizes[index.related.owners])
    related = relations @ senses
    says = _senses_in_glosses(index, unit(senses + unit(related)))
    words = index.used.matrix(index.size, index.idf[index.used.items])
    sums = (relations, related), (words, terms), (says, senses), (says.T.tocsr(), senses)
    codes, scales = np.empty(senses.shape, np.int8), np.empty(len(senses), np.float32)
    for start in range(0, len(senses), _CHUNK):
        rows = slice(start, start + _CHUNK)
        total = senses[rows] + unit(related[rows]) + sum(unit(matrix[rows] @ each) for matrix, each in sums)
        codes[rows], scales[rows] = quantise(total)
    return codes, scales, mean


def _senses_in_glosses(index: Index, meanings: Floats) -> Any:
    """A sparse matrix: for each sense, how likely its gloss and examples are to use each other sense."""
    from scipy.sparse import vstack

    counts = np.log1p(index.arrays["pair_frequencies"])
    pairs = np.lexsort((index.arrays["pair_orders"], -counts, index.pair_terms))
    of_term = Lists.sized(pairs, np.bincount(index.pair_terms, minlength=index.size))
    of_term = of_term.where((of_term.places < _MOST_SENSES) & index.is_live[index.pair_senses[pairs]])
    blocks = []
    for start in range(0, index.senses, _CHUNK // 8):
        used = index.used.take(index.every_sense[start : start + _CHUNK // 8])
        options = of_term.take(used.items)
        users, senses = start + used.owners[options.owners], index.pair_senses[options.items]
        likeness = np.einsum("ij,ij->i", meanings[users], meanings[senses])
        odds = np.exp(_COUNT * counts[options.items] + _LIKENESS * likeness) * (users != senses)
        shares = odds / (np.bincount(options.owners, odds, len(options))[options.owners] + 1e-9)
        is_kept = shares > _LEAST_SHARE
        blocks.append(
            Lists(senses, options.starts[used.starts]).where(is_kept).matrix(index.senses, shares[is_kept])
        )
    return vstack(blocks, "csr")
