"""From signals to each mention's senses, with their probabilities."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.annotate import weights
from lexicon.annotate.contexts import Contexts
from lexicon.annotate.finding import Found
from lexicon.annotate.signals import Passage, Signals
from lexicon.arrays import Lists
from lexicon.encoders import Encoder
from lexicon.records import Alternative, Floats, Indices, Mention
from lexicon.search.arrays import Flags
from lexicon.text.lemmas import lemma_table
from lexicon.text.spelling import unmarked

MOST_ALTERNATIVES = 4


@dataclass(frozen=True)
class Choices:
    candidates: Lists
    """By mention, its best candidates, best first."""
    scores: NDArray[np.float64]
    """Of each of those."""
    is_term: NDArray[np.float64]
    """By mention, how likely it is to have any of its candidates' senses."""

    def mentions(
        self, found: Found, text: str, starts: Indices, ends: Indices, min_score: float | None
    ) -> list[Mention]:
        """Without a least score, those that are likelier than not to have one of the dictionary's senses."""
        bounds, rounded = self.candidates.starts, self.scores.round(4)
        is_kept = self.is_term >= 0.5 if min_score is None else rounded[bounds[:-1]] >= min_score
        chosen, scores = [found.candidates[at] for at in self.candidates.items.tolist()], rounded.tolist()
        results = []
        for start, end, first, last in np.column_stack([starts, ends, bounds[:-1], bounds[1:]])[
            is_kept
        ].tolist():
            others = zip(chosen[first + 1 : last], scores[first + 1 : last], strict=True)
            alternatives = [
                Alternative(each.id, each.word, each.pos, each.gloss, score) for each, score in others
            ]
            best = chosen[first]
            sense = best.id, best.word, best.pos, best.gloss
            results.append(Mention(start, end, text[start:end], *sense, scores[first], alternatives))
        return results


def everyday_words(found: Found, language: str) -> Flags:
    """By term, whether it is a word of the language at large, which need not mean what a glossary says.

    Phrases and coinages are not, nor is an acronym in its capitals.
    """
    table = lemma_table(language)

    def is_everyday(text: str, forms: list[str]) -> bool:
        word = unmarked(text).replace("’", "'").removesuffix("'s")
        is_acronym = word[:2].isupper() and word[1:] != word[1:].lower() and word in forms
        is_listed = word in table or word.lower() in table
        return word.isalpha() and not is_acronym and is_listed

    forms = ([found.candidates[at].form for at in found.lists[term]] for term in range(len(found.texts)))
    return np.fromiter(map(is_everyday, found.texts, forms), np.bool_, len(found.texts))


def by_context(passage: Passage, encoder: Encoder | None, is_doubtful: Flags, is_narrow: bool) -> Choices:
    """The doubtful mentions may have none of the dictionary's senses.

    A narrow dictionary is a glossary, or is small.
    """
    options = passage.found.options
    is_ambiguous = options.sizes > 1
    totals, odds = np.zeros(len(options.items)), np.full(len(options), np.inf)

    def term_odds(read: Contexts | None) -> NDArray[Any]:
        best = options.items[np.lexsort((-totals, options.owners))[options.starts[:-1]]]
        signals = passage.of_terms(read, encoder, best, is_doubtful)
        return _total(signals, weights.TERMS if read else weights.TERMS_WITHOUT_ENCODER)

    if is_ambiguous.any() and not encoder:
        totals = _total(passage.of_senses(None), weights.SENSES_WITHOUT_ENCODER)
    if is_doubtful.any():
        odds[is_doubtful] = term_odds(None)[is_doubtful]
    is_open = is_doubtful & (is_ambiguous | (odds < weights.SURE_WITHOUT_ENCODER))
    if encoder and (is_ambiguous | is_open).any():
        read = passage.read(encoder, is_open)
        if is_ambiguous.any():
            totals = _total(passage.of_senses(read), weights.FEW_SENSES if is_narrow else weights.SENSES)
        if is_open.any():
            odds[is_open] = term_odds(read)[is_open]
    return _ranked(options, totals, 1 / (1 + np.exp(-odds)))


def by_order(found: Found, chosen: Flags | None = None) -> Choices:
    """In a lookup's order, after any options that are `chosen`. The nth sense gets a share of 1/n."""
    options = found.options
    totals = -np.log1p(options.places)
    if chosen is not None:
        totals[chosen] = np.log(2)
    return _ranked(options, totals, np.ones(len(options)))


def by_maxids(passage: Passage, vectors: Floats, rows: Indices, threads: int | None) -> Choices:
    """Taylor's choice, sentence by sentence. `rows` has each candidate's among the vectors, or -1."""
    from lexicon.predict.composition import Candidates, compose

    options = passage.found.options
    its_rows = rows[options.items]
    usable = options.where(its_rows >= 0)
    sentences = np.searchsorted(passage.sentences, np.arange(len(passage.bounds)))
    candidates = Candidates(vectors, rows[usable.items], usable.starts, np.arange(len(options)), sentences)
    chosen = compose(candidates, np.zeros(vectors.shape[1], np.float32), threads=threads).chosen
    return by_order(passage.found, (its_rows == chosen[options.owners]) & (its_rows >= 0))


def _total(signals: Signals, by_name: Mapping[str, float]) -> NDArray[Any]:
    return np.asarray(
        np.sum([weight * signals[name] for name, weight in by_name.items()], axis=0), np.float64
    )


def _ranked(options: Lists, totals: NDArray[Any], is_term: NDArray[np.float64]) -> Choices:
    owners, firsts = options.owners, options.starts[:-1]
    order = np.lexsort((-totals, owners))
    odds = np.exp(totals[order] - totals[order[firsts]][owners])
    scores = odds * (is_term / np.bincount(owners, odds, len(options)))[owners]
    is_kept = options.places <= MOST_ALTERNATIVES
    return Choices(Lists(options.items[order], options.starts).where(is_kept), scores[is_kept], is_term)
