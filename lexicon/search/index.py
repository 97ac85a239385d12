"""An index in memory: its stored arrays, and what is quickly derived from them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from lexicon.arrays import Lists, starts_of
from lexicon.records import Arrays, Floats, Indices
from lexicon.search import kernels
from lexicon.search.arrays import Centred, CodeParts, Finder, Flags, Items, as_query, best, lines_of, spelled
from lexicon.search.filters import Filter
from lexicon.search.patterns import fitting
from lexicon.search.rows import pos_names
from lexicon.search.spelling import Speller

_FEWEST_GENERAL, _DEFINED_SHARE = 2_000, 0.6
_COMMON_ENOUGH = 30
"""Uses in glosses past which a word is no likelier to be the answer."""


class Index:
    def __init__(self, base: Arrays, patch: Arrays) -> None:
        """Either may be empty. `arrays` has the rows of both; what only one of them has stays as it is."""
        self.parts = base, patch
        self.arrays = arrays = {**patch, **base}
        for name in base.keys() & patch.keys() - {"codes", "term_codes"}:
            arrays[name] = np.concatenate([base[name], patch[name]])
        self.senses, self.size = len(arrays["numbers"]), len(arrays["term_names"])
        self.every_sense = np.arange(self.senses, dtype=np.int32)
        self.is_live = np.ones(self.senses, np.bool_)
        self.gone = arrays.get("gone", np.empty(0, np.int64))
        self.is_live[self.gone] = False
        self.terms, self.used, self.related = (
            Lists.sized(arrays[name], arrays[f"{name}_sizes"]) for name in ("terms", "used", "related")
        )
        self.keys = starts_of(arrays["letter_sizes"]), arrays["letters"]
        self.headwords = Lists.sized(arrays["pair_terms"], arrays["pair_sizes"])
        self.pair_senses: Items = np.repeat(self.every_sense, arrays["pair_sizes"])
        self.pair_terms: Items = arrays["pair_terms"]

    @cached_property
    def find_terms(self) -> Finder:
        return Finder(self.arrays["term_names"])

    @cached_property
    def speller(self) -> Speller:
        return Speller(lines_of(self.arrays["forms"]), self.arrays["form_counts"].tolist())

    @cached_property
    def is_general(self) -> bool:
        """Whether it is a dictionary of a whole language, which defines most of the words that it uses."""
        defined = self.uses[self.senses_of.sizes > 0].sum()
        return bool(self.senses >= _FEWEST_GENERAL and defined >= _DEFINED_SHARE * self.uses.sum())

    @cached_property
    def senses_with(self) -> Lists:
        """By term, the senses whose gloss or headwords have it."""
        return _inverted(self.terms, self.size)

    @cached_property
    def senses_of(self) -> Lists:
        """By term, the senses that it is a headword of."""
        return _inverted(self.headwords, self.size)

    @cached_property
    def senses_using(self) -> Lists:
        """By term, the senses whose gloss or examples have it."""
        return _inverted(self.used, self.size)

    @cached_property
    def is_phrase(self) -> Flags:
        found = np.zeros(self.size, np.bool_)
        found[np.searchsorted(self.keys[0], np.flatnonzero(self.keys[1] == ord(" ")), "right") - 1] = True
        return found

    @cached_property
    def uses(self) -> Floats:
        """By term, how many glosses and examples use it."""
        return self._count(self.used)

    @cached_property
    def idf(self) -> Floats:
        return self._rarity(self._count(self.terms))

    @cached_property
    def brevity(self) -> Floats:
        """BM25's factor for a term that a sense has once."""
        sizes = self.terms.sizes
        return np.asarray(2.2 / (1.3 + 0.9 * sizes / max(sizes.sum() / max(self.senses, 1), 1)), np.float32)

    @cached_property
    def priors(self) -> dict[str, Floats]:
        """What each pair has for it before any description is given.

        Most words of a general dictionary are rare, and seldom wanted. In a glossary, all are alike.
        """
        breadth = np.float32(self.is_general)
        orders = self.arrays["pair_orders"]
        middle = (self.senses_of.sizes[self.pair_terms] + 1) / 2  # where the source gives no order
        return {
            "common": breadth * np.log1p(np.minimum(self.uses, _COMMON_ENOUGH))[self.pair_terms],
            "phrase": breadth * self.is_phrase[self.pair_terms],
            "late_sense": np.log(np.where(orders > 0, orders, middle), dtype=np.float32),
            "late_headword": breadth * np.log1p(self.arrays["pair_places"], dtype=np.float32),
        }

    @cached_property
    def commonness(self) -> Floats:
        """By term, from the source's frequencies, its uses in glosses and its count of senses."""
        is_live = self.is_live[self.pair_senses]
        frequencies = np.bincount(self.pair_terms, self.arrays["pair_frequencies"] * is_live, self.size)
        senses = np.bincount(self.pair_terms, is_live, self.size)
        return np.asarray(np.log1p(frequencies) + np.log1p(self.uses) + np.log1p(senses), np.float32)

    @cached_property
    def sense_vectors(self) -> Centred:
        """A glossary's keep their mean, which is its subject."""
        return self._centred("", self.arrays["gloss_mean"] * self.is_general)

    @cached_property
    def term_vectors(self) -> Centred:
        return self._centred("term_", self.arrays["word_mean"])

    def vectors(self, prefix: str) -> tuple[CodeParts, Floats]:
        """The codes and scales of the senses or, with the prefix `term_`, of the terms."""
        (base, patch), name = self.parts, f"{prefix}codes"
        return (base[name], patch.get(name, base[name][:0])), self.arrays[f"{prefix}scales"]

    def _centred(self, prefix: str, mean: Floats) -> Centred:
        (codes, scales), (query, step) = self.vectors(prefix), as_query(mean)
        along = kernels.dots(codes, scales, np.arange(len(scales), dtype=np.int32), query) * step
        stretches = (scales > 0) / np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 1e-4))
        return Centred(codes, scales, mean, stretches.astype(np.float32))

    def allowed(self, wanted: Filter) -> Flags:
        """The pairs that pass a filter."""
        senses = self.is_live
        if wanted.pos is not None:
            senses = senses & (self.arrays["pos"] == pos_names([wanted.pos])[0])
        pairs: Flags = senses[self.pair_senses]
        if wanted.pattern is not None:
            pairs &= fitting(*self.keys, wanted.pattern)[self.arrays["pair_spellings"]]
        return pairs

    def named(self, pairs: Items) -> list[tuple[int, int]]:
        """The sense's number and the headword's place of each pair."""
        numbers = self.arrays["numbers"][self.pair_senses[pairs]]
        return list(zip(numbers.tolist(), self.arrays["pair_places"][pairs].tolist(), strict=True))

    def likeness(self, keys: list[str]) -> Floats:
        """By sense, about the cosine of the TF-IDF of its runs of letters with that of some words.

        A sense's runs are its terms' runs, so the product goes through the terms and stores none by sense.
        """
        terms_with, idf, scales = self._grams
        runs = kernels.grams(*spelled(keys), np.ones(len(keys), np.bool_))[1]
        runs = np.unique(runs[terms_with.starts[runs] < terms_with.starts[runs + 1]])
        weights = idf[runs] ** 2
        by_term = kernels.spread(
            *terms_with.flat, runs, weights / max(np.sqrt(weights.sum()), 1e-9), self.size
        )
        return np.asarray(kernels.sums(*self.terms.flat, self.every_sense, by_term) * scales)

    @cached_property
    def _grams(self) -> tuple[Lists, Floats, Floats]:
        """By run of letters, its terms and its weight; by sense, the factor that gives it about length 1."""
        counts = self._count(self.terms)
        starts, items = kernels.grams(*self.keys, (counts > 0) & ~self.is_phrase)
        runs = Lists(items, starts)
        every_term = np.arange(self.size, dtype=np.int32)
        seen = kernels.spread(*runs.flat, every_term, counts, kernels.GRAM_BUCKETS)
        idf = self._rarity(np.minimum(seen, self.senses))
        squares = kernels.sums(
            *self.terms.flat, self.every_sense, kernels.sums(*runs.flat, every_term, idf**2)
        )
        scales = np.power(np.maximum(squares, 1e-9), -0.5, dtype=np.float32)
        return _inverted(runs, kernels.GRAM_BUCKETS), idf, scales

    def _count(self, lists: Lists) -> Floats:
        return kernels.spread(*lists.flat, self.every_sense, self.is_live.astype(np.float32), self.size)

    def _rarity(self, counts: Floats) -> Floats:
        return np.log1p((self.senses - counts + 0.5) / (counts + 0.5), dtype=np.float32)


def _inverted(lists: Lists, size: int) -> Lists:
    starts, items = kernels.invert(*lists.flat, size)
    return Lists(items, starts)


def first_of_each(names: Indices | Items) -> Indices:
    """The places at which each name first stands, in their order."""
    return np.sort(np.unique(names, return_index=True)[1])


def commonest(index: Index, wanted: Filter, n: int) -> Items:
    """A pair for each of the commonest words that pass a filter: its first sense's."""
    pairs = np.flatnonzero(index.allowed(wanted))
    scores = index.commonness[index.pair_terms[pairs]]
    depth = 8 * n
    while True:
        top = best(scores, depth)
        if len(top):  # with all that tie, so that a word has every one of its senses
            top = np.flatnonzero(scores >= scores[top].min()).astype(np.int32)
        chosen = pairs[top]
        sizes = index.arrays["letter_sizes"][index.pair_terms[chosen]]
        keys = index.arrays["pair_orders"][chosen], -index.arrays["pair_frequencies"][chosen], sizes
        chosen = chosen[np.lexsort((*keys, -scores[top]))]
        chosen = chosen[first_of_each(index.arrays["pair_words"][chosen])]
        if len(chosen) >= n or depth >= len(pairs):
            return chosen[:n].astype(np.int32)
        depth *= 8
