"""Ranking the words of an index for a description.

Cheap signals choose among the pairs of a sense and a headword. The best then get all the signals, and a
word's total is the log-sum-exp of its pairs' weighted sums.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import distinct
from lexicon.records import Floats, Indices
from lexicon.search import weights
from lexicon.search.arrays import Flags, Items, best
from lexicon.search.filters import Filter
from lexicon.search.index import PRIORS, Index
from lexicon.search.language import Guesser
from lexicon.search.signals import Description, Signals, Texts, weighted

CANDIDATES, _CANDIDATES_IF_QUICK = 1_200, 500
_FAVOURED = 150  # words that the best senses use, whose own senses need not be near
_DOUBT = 4  # pairs that are compared exactly, for each that is wanted
_CONTENDERS = 4  # how far below the best sum a pair is still a good answer


@dataclass(frozen=True)
class Candidates:
    pairs: Items
    signals: dict[str, Floats]
    of_description: dict[str, float]


class Ranker:
    def __init__(self, index: Index, gloss_language: str) -> None:
        self.index = index
        self.kind = weights.kind(gloss_language, index.has_vectors, index.is_general)
        self._weights = weights.of(self.kind, has_guess=False)[0]
        self._of_priors = np.array([self._weights.get(name, 0) for name in PRIORS], np.float32)

    def rank(
        self, description: Description, n: int, wanted: Filter, texts: Texts, guesser: Guesser | None
    ) -> tuple[Items, Floats]:
        """The best pair of each of the best words, and the words' scores, from 0 to 1."""
        if not (found := self.candidates(description, n, wanted, texts, guesser)):
            return np.empty(0, np.int32), np.empty(0, np.float32)
        of_signals, of_scores = weights.of(self.kind, guesser is not None)
        words = self.index.at("pair_words", found.pairs)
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
        final = weights.of(self.kind, guesser is not None)[0]
        guess = guesser.guess(description.text) if guesser else None
        allowed = index.allowed(wanted) if wanted else None
        by_guess = guess.roughly() * np.float32(final["guess"]) if guess else None
        depth = _CANDIDATES_IF_QUICK if description.is_quick else CANDIDATES
        pairs = self._best(signals, depth, allowed, by_guess)
        while len(pairs) == depth and len(set(index.at("pair_words", pairs).tolist())) < n:
            pairs = self._best(signals, depth := 4 * depth, allowed, by_guess)
        if not len(pairs):
            return None
        found = signals.of(pairs)
        if guess:
            chances = guess.chances(pairs, weighted(found, self._weights))
            found["near_guess"] = guess.near(index.at("pair_senses", pairs), signals.asked)
            found["guess"] = guess.spelled_out(pairs, chances, weighted(found, final), final["guess"])
            if not weights.is_fitted_with_guess(self.kind):
                # Its scores were fitted without a guess, so the best total must stay where it was.
                words = index.at("pair_words", pairs)
                plain, guessed = (pool(words, weighted(found, its))[1][0] for its in (self._weights, final))
                found["guess"] += (plain - guessed) / final["guess"]
        sums = weighted(found, final)
        found["common_and_far"] = found["common"] * np.maximum(sums.max() - sums - _CONTENDERS, 0)
        passing = 1 if allowed is None else allowed.mean()
        return Candidates(pairs, found, {**signals.of_description(), "filtered": -np.log(passing)})

    def _best(self, signals: Signals, count: int, allowed: Flags | None, by_guess: Floats | None) -> Items:
        """By the cheap signals. In a plain search, a good pair has a near sense or a favoured word."""
        index = self.index
        if allowed is None and by_guess is None and count <= CANDIDATES and index.has_vectors:
            favoured = signals.favoured[best(signals.of_terms(signals.favoured), _FAVOURED)]
            of_favoured = index.find_all("pair_terms", favoured)[0]
            of_near = index.places("pair_terms", signals.near).items
            pairs = distinct(np.concatenate([of_near, of_favoured]), index.length("pair_terms"))[0]
            pairs = pairs[signals.of_senses[index.at("pair_senses", pairs)] > -np.inf]
        else:
            rough = (
                self._priors + signals.of_senses.take(index.pair_senses) + signals.of_terms(index.pair_terms)
            )
            rough += 0 if by_guess is None else by_guess
            pairs = best(rough if allowed is None else np.where(allowed, rough, -np.inf), _DOUBT * count)
        sums = signals.exactly(index.at("pair_senses", pairs)) + signals.of_terms(
            index.at("pair_terms", pairs)
        )
        sums += np.einsum("ij,j->i", index.at("priors", pairs), self._of_priors)
        return np.sort(pairs[best(sums if by_guess is None else sums + by_guess[pairs], count)]).astype(
            np.int32
        )

    @cached_property
    def _priors(self) -> Floats:
        return np.asarray(np.einsum("ij,j->i", self.index.arrays["priors"], self._of_priors))


def pool(words: Indices, scores: NDArray[Any]) -> tuple[Indices, Floats]:
    """The place of each word's best score, and the log-sum-exp of its scores; the highest first."""
    order = np.argsort(-scores, kind="stable")
    _, firsts, groups = np.unique(words[order], return_index=True, return_inverse=True)
    totals = np.log(np.bincount(groups, np.exp(scores[order], dtype=np.float64)))
    ranked = np.lexsort((firsts, -totals))
    return order[firsts[ranked]], totals[ranked]
