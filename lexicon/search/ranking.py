"""Ranking the words of an index for a description.

Cheap signals score every pair of a sense and a headword. The best then get all the signals, and a word's
total is the log-sum-exp of its pairs' weighted sums.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.records import Floats, Indices
from lexicon.search import kernels, weights
from lexicon.search.arrays import Items, best
from lexicon.search.filters import Filter
from lexicon.search.index import Index
from lexicon.search.language import Guesser
from lexicon.search.signals import Description, Signals, Texts, weighted

CANDIDATES = 1_200
_CONTENDERS = 4  # how far below the best sum a pair is still a good answer


@dataclass(frozen=True)
class Candidates:
    pairs: Items
    signals: dict[str, Floats]
    of_description: dict[str, float]


class Ranker:
    def __init__(self, index: Index, gloss_language: str) -> None:
        self.index = index
        self.kind = weights.kind(gloss_language, "codes" in index.arrays, index.is_general)
        self._weights = weights.of(self.kind, has_guess=False)[0]

    @cached_property
    def _prior(self) -> Floats:
        prior = weighted(self.index.priors, self._weights)
        return np.where(self.index.is_live[self.index.pair_senses], prior, np.float32(-np.inf))

    def rank(
        self, description: Description, n: int, wanted: Filter, texts: Texts, guesser: Guesser | None
    ) -> tuple[Items, Floats]:
        """The best pair of each of the best words, and the words' scores, from 0 to 1."""
        if not (found := self.candidates(description, n, wanted, texts, guesser)):
            return np.empty(0, np.int32), np.empty(0, np.float32)
        of_signals, of_scores = weights.of(self.kind, guesser is not None)
        words = self.index.arrays["pair_words"][found.pairs]
        places, totals = pool(words, weighted(found.signals, of_signals))
        facts = {**found.of_description, "base": 1}
        level = sum(of_scores.get(name, 0) * value for name, value in facts.items())
        odds = of_scores["total"] * totals[:n] + level
        return found.pairs[places[:n]], 1 / (1 + np.exp(-odds))

    def candidates(
        self, description: Description, n: int, wanted: Filter, texts: Texts, guesser: Guesser | None
    ) -> Candidates | None:
        """Pairs of at least `n` words, if there are so many; None if nothing speaks for any."""
        index, signals = self.index, Signals(self.index, description, self._weights, texts)
        if not (wanted or description.encoder or guesser or signals.of_senses.max(initial=0) > 0):
            return None
        rough = kernels.pair_scores(
            self._prior, index.pair_senses, signals.of_senses, index.pair_terms, signals.of_terms
        )
        final = weights.of(self.kind, guesser is not None)[0]
        if guess := guesser and guesser.guess(description.text):
            rough += guess.roughly() * np.float32(final["guess"])
        passing = 1.0
        if wanted:
            rough[~(allowed := index.allowed(wanted))] = -np.inf
            passing = float(allowed.sum() / max(len(allowed), 1))
        pairs = best(rough, depth := CANDIDATES)
        while len(pairs) == depth and len(np.unique(index.arrays["pair_words"][pairs])) < n:
            pairs = best(rough, depth := 4 * depth)
        if not len(pairs):
            return None
        found = signals.of(pairs)
        if guess:
            chances = guess.chances(pairs, weighted(found, self._weights))
            found["near_guess"] = guess.near(index.pair_senses[pairs], signals.asked)
            found["guess"] = guess.spelled_out(pairs, chances, weighted(found, final), final["guess"])
        sums = weighted(found, final)
        found["common_and_far"] = found["common"] * np.maximum(sums.max() - sums - _CONTENDERS, 0)
        return Candidates(pairs, found, {**signals.of_description(), "filtered": -np.log(passing)})


def pool(words: Indices, scores: NDArray[Any]) -> tuple[Indices, Floats]:
    """The place of each word's best score, and the log-sum-exp of its scores; the highest first."""
    order = np.argsort(-scores, kind="stable")
    _, firsts, groups = np.unique(words[order], return_index=True, return_inverse=True)
    totals = np.log(np.bincount(groups, np.exp(scores[order], dtype=np.float64)))
    ranked = np.lexsort((firsts, -totals))
    return order[firsts[ranked]], totals[ranked]
