"""Ranking the words of an index for a description.

Cheap signals score every pair of a sense and a headword. The best few hundred then get all the signals, and a
word's total is the log-sum-exp of its pairs' weighted sums.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.records import Floats, Indices
from lexicon.search import kernels
from lexicon.search.arrays import Finder, Items, as_query, best, hashes, spelled
from lexicon.search.filters import Filter
from lexicon.search.index import Index, first_of_each

Weights = Mapping[str, float]
CANDIDATES = 1_200
_FEEDBACK = 50
_REFINED = 32
_MOST_TERMS = 24
_ALIKE = 0.6
_SHARPNESS = 12
_USUAL_GAP = 0.15
_RELATED_COSINE = 0.4
_MIDDLING, _SPREAD = 7, 4  # of a word's total, for the score that is shown


@dataclass(frozen=True)
class Description:
    words: list[str]
    """Keys, with the stop words."""
    lemmas: Mapping[str, str]
    vector: Floats | None = None
    predicted: Mapping[str, float] = field(default_factory=dict)
    """The keys of the words nearest to its predicted vector, from 1 for the nearest down to 0."""


class Ranker:
    def __init__(self, index: Index, weights: Weights) -> None:
        self.index, self.weights = index, weights

    @cached_property
    def prior(self) -> Floats:
        """For choosing candidates, before it is known how far each sense is from the best."""
        common = self.weights["common"] + _USUAL_GAP * self.weights.get("common_and_far", 0)
        weighted = _weighted(self.index.priors, {**self.weights, "common": common})
        return np.where(self.index.is_live[self.index.pair_senses], weighted, np.float32(-np.inf))

    def rank(
        self, description: Description, n: int, wanted: Filter, encode: Callable[[Indices], Floats]
    ) -> tuple[Items, Floats]:
        """The best pair of each of the best words, and the words' scores, from 0 to 1.

        `encode` gives the vectors of some senses, by number, whose own are only estimated.
        """
        search = Search(self, description, wanted, encode)
        if not wanted and not search.has_evidence:
            return np.empty(0, np.int32), np.empty(0, np.float32)
        depth = max(CANDIDATES, 4 * n)
        while True:
            pairs = search.candidates(depth)
            scores = _weighted(search.signals(pairs), self.weights).astype(np.float64)
            places, totals = pool(self.index.arrays["pair_words"][pairs], scores)
            if len(pairs) < depth or len(places) >= n:
                break
            depth *= 4
        return pairs[places[:n]], 1 / (1 + np.exp((_MIDDLING - totals[:n]) / _SPREAD))


def _weighted(signals: Mapping[str, Floats], weights: Weights) -> Floats:
    terms = (np.multiply(values, weights[name], dtype=np.float32) for name, values in signals.items())
    return reduce(operator.iadd, terms)


def pool(words: Indices, scores: NDArray[Any]) -> tuple[Indices, Floats]:
    """The place of each word's best score, and the log-sum-exp of its scores; the highest first."""
    order = np.argsort(-scores, kind="stable")
    _, firsts, groups = np.unique(words[order], return_index=True, return_inverse=True)
    totals = np.log(np.bincount(groups, np.exp(scores[order])))
    ranked = np.lexsort((firsts, -totals))
    return order[firsts[ranked]], totals[ranked]


class Search:
    """One description's signals."""

    def __init__(
        self, ranker: Ranker, description: Description, wanted: Filter, encode: Callable[[Indices], Floats]
    ) -> None:
        self._index, self._weights = index, weights = ranker.index, ranker.weights
        self._encode, self._vector = encode, description.vector
        content = {word: description.lemmas[word] for word in description.words if word in description.lemmas}
        self._said = list(dict.fromkeys([*content.values(), *description.words]))
        self._asked, self._shares = self._terms([*content.values(), *content])

        by_sense = {"words": kernels.spread(*index.senses_with.flat, self._asked, self._shares, index.senses)}
        by_sense["words"] *= index.brevity
        if "letters" in weights:
            by_sense["letters"] = index.likeness(list(dict.fromkeys(content.values())) or description.words)
        if self._vector is not None:
            self._vector = self._vector - index.arrays["gloss_mean"]
            by_sense["meaning"] = self._cosines("", index.every_sense, self._vector)
        self._by_sense = by_sense
        self._first = _weighted(by_sense, weights)
        self._first[index.gone] = -np.inf

        self._by_term = {"feedback": self._feedback()}
        if "predicted" in weights:
            self._by_term["predicted"] = np.zeros(index.size, np.float32)
            terms = index.find_terms(hashes(description.predicted))
            self._by_term["predicted"][terms[terms >= 0]] = np.array([*description.predicted.values()])[
                terms >= 0
            ]
        by_term = _weighted(self._by_term, weights)
        self._scores = kernels.pair_scores(
            ranker.prior, index.pair_senses, self._first, index.pair_terms, by_term
        )
        if wanted:
            self._scores[~index.allowed(wanted)] = -np.inf
        self.has_evidence = (
            self._vector is not None or bool(description.predicted) or self._first.max(initial=0) > 0
        )

    def candidates(self, depth: int) -> Items:
        return best(self._scores, depth)

    def signals(self, pairs: Items) -> dict[str, Floats]:
        index = self._index
        senses, terms = index.pair_senses[pairs], index.pair_terms[pairs]
        found = {name: values[pairs] for name, values in index.priors.items()}
        found |= {name: values[senses] for name, values in self._by_sense.items()}
        found |= {name: values[terms] for name, values in self._by_term.items()}
        said, kindred = kernels.echoes(*index.keys, terms, *spelled(self._said))
        is_said = said == 1
        found["said"], found["kindred"] = is_said.astype(np.float32), kindred**2 * ~is_said
        if "covered" in self._weights:
            found["covered"] = kernels.coverage(
                *index.senses_of.flat, terms, *index.terms.flat, self._asked, self._shares
            )
        found["related"] = self._related(
            senses, self._by_sense["letters" if self._vector is None else "meaning"]
        )
        if self._vector is not None:
            found |= self._by_vector(senses, terms, self._vector)
            found["alike"] *= ~is_said
            found["meaning"] = self._refined(pairs, found, self._vector)
            found["common_and_far"] = found["common"] * (found["meaning"].max(initial=0) - found["meaning"])
        return found

    def _found(self, keys: Sequence[str]) -> Items:
        terms = self._index.find_terms(hashes(dict.fromkeys(keys)))
        return terms[terms >= 0].astype(np.int32)

    def _terms(self, keys: Sequence[str]) -> tuple[Items, Floats]:
        """The rarest of the terms that senses have, and the share of each in their summed IDF."""
        index, terms = self._index, self._found(keys)
        terms = terms[index.senses_with.starts[terms] < index.senses_with.starts[terms + 1]]
        terms = terms[np.argsort(-index.idf[terms], kind="stable")[:_MOST_TERMS]]
        return terms, index.idf[terms] / max(index.idf[terms].sum(), np.float32(1e-9))

    def _cosines(self, prefix: str, rows: Items, vector: Floats) -> Floats:
        query, step = as_query(vector)
        found: Floats = kernels.dots(*self._index.vectors(prefix), rows, query)
        found *= step / max(float(np.linalg.norm(vector)), 1e-30)
        return found

    def _feedback(self) -> Floats:
        """By term, how much the senses that fit best use it: a word is often in its neighbours' glosses."""
        top = best(self._first, _FEEDBACK)
        shares = np.exp(self._first[top] - self._first[top].max(initial=-np.inf))
        return np.sqrt(kernels.spread(*self._index.terms.flat, top, shares / shares.sum(), self._index.size))

    def _related(self, senses: Items, by_sense: Floats) -> Floats:
        """About the cosine with the mean of the related senses, which is shorter the more there are."""
        starts = self._index.related.starts
        counts = starts[senses + 1] - starts[senses] + 0.3
        means = (kernels.sums(*self._index.related.flat, senses, by_sense) + 0.3 * by_sense[senses]) / counts
        return np.asarray(means / np.sqrt(_RELATED_COSINE + (1 - _RELATED_COSINE) / np.maximum(counts, 1)))

    def _by_vector(self, senses: Items, terms: Items, vector: Floats) -> dict[str, Floats]:
        index, arrays = self._index, self._index.arrays
        vectors = index.vectors("term_")
        word, mean = vector @ arrays["map"], arrays["word_mean"]
        # Without the mean's direction, a word that has no vector is average.
        word -= mean * (word @ mean) / max(float(mean @ mean), 1e-9)
        chances = np.append(np.clip(arrays["pos_shares"] + vector @ arrays["pos_map"], 0, 1), 0)
        meaning = self._by_sense["meaning"]
        fits = np.exp(_SHARPNESS * (meaning - meaning.max(initial=0)))
        fits[index.gone] = 0
        distinct, places = np.unique(terms, return_inverse=True)
        context = 500 * kernels.sums(*index.senses_using.flat, distinct, fits) / (index.uses[distinct] + 3)
        alike = kernels.cosines(*vectors, distinct, self._asked).max(axis=1, initial=_ALIKE) - _ALIKE
        return {
            "context": np.log1p(context)[places],
            "headword": self._cosines("term_", distinct, word)[places],
            "alike": alike[places] * ~index.is_phrase[terms],
            "aligned": kernels.alignments(*index.terms.flat, senses, *vectors, self._asked, self._shares),
            "pos": np.log(chances[Finder(arrays["pos_kinds"])(arrays["pos"][senses])] + 0.05),
        }

    def _refined(self, pairs: Items, signals: dict[str, Floats], vector: Floats) -> Floats:
        """The cosines of the senses, with the encoder's own in place of the most promising estimates."""
        index, cosines = self._index, signals["meaning"]
        senses = index.pair_senses[pairs]
        guessed = np.flatnonzero(~index.arrays["is_exact"][senses])
        if len(guessed):
            scores = _weighted(signals, self._weights)[guessed]
            ranked = senses[guessed[np.argsort(-scores, kind="stable")]].astype(np.int64)
            chosen = ranked[first_of_each(ranked)[:_REFINED]]
            exact = self._encode(index.arrays["numbers"][chosen]) @ vector / np.linalg.norm(vector)
            places = Finder(chosen)(senses.astype(np.int64))
            cosines = np.where(places >= 0, exact[places], cosines)
        return cosines
