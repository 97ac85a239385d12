"""What speaks for each candidate of each mention in a passage, and for a word's being a glossary's term."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.annotate import contexts, profiles
from lexicon.annotate.finding import Found, Words
from lexicon.annotate.model import Model
from lexicon.annotate.sentences import sentence_starts
from lexicon.annotate.weights import FIRST_GUESS
from lexicon.arrays import Lists, unit
from lexicon.encoders import Encoder
from lexicon.records import Floats, Indices
from lexicon.search.arrays import Finder, Flags, Items, hashes
from lexicon.text.spelling import normalized_all

Signals = dict[str, NDArray[Any]]
_CHUNK = 4_096
_FADE, _FARTHEST = 3, 12  # sentences
_ZIPF = 1.7  # how fast use falls with a sense's place, for a dictionary that has no counts
_OTHER_NAMES = ("abbreviation", "synonym")
_BEFORE_VERBS = hashes("i we you they he she who to will would can could should must may please not".split())


@dataclass(frozen=True)
class Facts:
    """What holds wherever a term stands."""

    rows: Indices
    """By candidate, of its sense in the index."""
    headwords: Indices
    """By term, its likeliest headword, as a term of the index."""
    priors: Signals
    """By candidate."""
    words: Indices
    """By word of the text, its term in the index; -1 for a stop word, or one that the index lacks."""

    @classmethod
    def of(cls, model: Model, words: Words, found: Found) -> Facts:
        candidates, lists, index = found.candidates, found.lists, model.index
        counts, orders, costs = (
            np.array([getattr(each, name) for each in candidates], np.float64)
            for name in ("frequency", "order", "cost")
        )
        # Senses compete within a headword and its part of speech, and those with each other.
        names = hashes(
            f"{term} {c.pos} {c.word.lower()}" for term, c in zip(lists.owners, candidates, strict=True)
        )
        groups = np.unique(names, return_inverse=True)[1]
        by_group, places = np.argsort(groups, kind="stable"), np.empty(len(groups))
        places[by_group] = Lists.sized(by_group, np.bincount(groups)).places + 1
        counts, late = counts.clip(0), np.log(np.where(orders > 0, orders, np.sqrt(places)))
        priors = {
            "count": np.log1p(counts) if model.has_counts else -_ZIPF * late,
            "late": late,
            "reading": costs / 100,
            "word_count": np.log1p(np.bincount(groups, counts))[groups],
        }
        firsts = [
            candidates[at].word if size else "" for at, size in zip(lists.starts, lists.sizes, strict=False)
        ]
        headwords = index.find_terms(hashes(normalized_all(firsts)))
        terms = np.where(words.read.is_stop[words.items], -1, index.find_terms(words.names))
        at = np.searchsorted(words.starts, found.starts)
        terms[at[at < len(terms)]] = headwords[found.terms][at < len(terms)]
        return cls(
            model.rows(np.array([each.sense for each in candidates], np.int64)), headwords, priors, terms
        )


class Passage:
    """Some mentions, and the stretch of text that is their context."""

    def __init__(self, model: Model, words: Words, facts: Facts, found: Found, start: int, end: int) -> None:
        self.model, self.found, self._words, self._facts = model, found, words, facts
        self.bounds = start + sentence_starts(words.text[start:end])
        self.sentences = np.searchsorted(self.bounds, found.starts, "right") - 1
        self._own = slice(*np.searchsorted(words.starts, [start, end]))

    def read(self, encoder: Encoder, is_doubtful: Flags) -> contexts.Contexts:
        """The sentences that can settle something: around an ambiguous mention, or with a doubtful one."""
        found, is_read = self.found, np.zeros(len(self.bounds) - 1, np.bool_)
        around = self.sentences[found.options.sizes > 1, None] + np.arange(
            -contexts.REACH, contexts.REACH + 1
        )
        is_read[around.clip(0, len(is_read) - 1)] = is_read[self.sentences[is_doubtful]] = True
        return contexts.read(encoder, self._words.text, self.bounds, is_read, found.starts, found.ends)

    def of_senses(self, read: contexts.Contexts | None) -> Signals:
        """A value for each of `found.options`."""
        options, owners = self.found.options.items, self.found.options.owners
        rows = self._facts.rows[options]
        signals = {name: values[options] for name, values in self._facts.priors.items()}
        beside = self._words.beside(self.found.starts, self.found.ends)
        for side, name in enumerate(("before", "after")):
            signals[name], signals[f"pos_{name}"] = self.model.neighbours(rows, beside[side, owners], side)
        return signals | (self._meanings(read, rows, owners) if read else self._shared_words(rows, owners))

    def of_terms(
        self, read: contexts.Contexts | None, encoder: Encoder | None, best: Items, is_doubtful: Flags
    ) -> Signals:
        """A value for each mention, given its best candidate."""
        found, size, uses = self.found, len(self.bounds) - 1, self.model.index.uses
        sure = np.convolve(np.bincount(self.sentences, ~is_doubtful, size), [0.5, 1, 0.5])[1:-1]
        chosen = (found.candidates[at] for at in best.tolist())
        is_verb = np.array([each.pos == "verb" or each.gloss[:3].lower() == "to " for each in chosen])
        is_content = ~self._words.read.is_stop[self._words.items[self._own]]
        known, count = (
            np.bincount(self._word_sentences, each, size)[self.sentences]
            for each in (self._facts.words[self._own] >= 0, is_content)
        )
        # Good and Turing's estimate of how many words of a new gloss the dictionary would have used before.
        expected = 1 - (uses == 1).sum() / max(uses.sum(), 1)
        signals = {
            "bias": np.ones(len(best)),
            "sure_terms": np.log1p(sure[self.sentences]),
            "as_verb": np.isin(self._words.beside(found.starts, found.ends)[0], _BEFORE_VERBS) & ~is_verb,
            "known_words": known / (count + 1) - expected,
        }
        if read and encoder:
            senses = profiles.vectors(self.model.index, self._facts.rows[best])
            bare = self._bare_names(encoder, best, is_doubtful)
            sentences = contexts.beyond(read.sentences[self.sentences], bare)
            signals["word"] = _products(read.words, senses)
            signals["sentence"] = _products(sentences, contexts.beyond(senses, bare))
        return signals

    @cached_property
    def _word_sentences(self) -> Indices:
        return np.searchsorted(self.bounds, self._words.starts[self._own], "right") - 1

    @cached_property
    def _bare(self) -> Floats:
        """Each mention's headword, out of context."""
        return profiles.vectors(self.model.index, self._facts.headwords[self.found.terms], "term_")

    def _bare_names(self, encoder: Encoder, best: Items, is_doubtful: Flags) -> Floats:
        """The same, but of the abbreviation or synonym where that is what a doubtful mention has."""
        chosen = [self.found.candidates[at] for at in best.tolist()]
        others = np.flatnonzero(is_doubtful & np.isin([each.via for each in chosen], _OTHER_NAMES))
        bare = self._bare.copy()
        if len(others):
            forms, places = np.unique([chosen[at].form for at in others], return_inverse=True)
            bare[others] = encoder.encode(forms.tolist())[places]
        return bare

    def _shared_words(self, rows: Indices, owners: Indices) -> Signals:
        """After Lesk: the rare words that a sense and its relations share with a sentence and a passage."""
        index, terms = self.model.index, self._facts.words[self._own]
        distinct, places = np.unique(rows, return_inverse=True)
        related = index.related.take(distinct)
        means = Lists.sized(np.arange(len(related.items)), related.sizes)
        said = index.used.take(distinct).matrix(index.size) + index.terms.take(distinct).matrix(index.size)
        around = index.terms.take(related.items).matrix(index.size)
        bags = said.sign() + means.matrix(len(related.items), 1 / related.sizes[related.owners]) @ around
        bags.data *= index.idf[bags.indices]
        present, columns, counts = np.unique(terms[terms >= 0], return_inverse=True, return_counts=True)
        lengths = np.sqrt(bags.power(2).sum(axis=1)) + 1e-9
        pairs = bags[:, present][places].tocoo()
        words, mentions = present[pairs.col], owners[pairs.row]
        values = pairs.data * index.idf[words] * (words != self._facts.headwords[self.found.terms[mentions]])
        sentences = self._word_sentences[terms >= 0]
        is_near = np.isin(
            self.sentences[mentions] * len(present) + pairs.col, sentences * len(present) + columns
        )
        squares = index.idf[present] ** 2
        near_lengths = np.bincount(sentences, squares[columns], len(self.bounds))[self.sentences[owners]]
        measures = {
            "shared": (is_near, near_lengths),
            "shared_whole": (np.sqrt(counts)[pairs.col], counts @ squares),
        }
        return {
            name: np.sqrt(
                np.bincount(pairs.row, values * factors, len(rows)) / lengths[places] / np.sqrt(size + 1)
            )
            for name, (factors, size) in measures.items()
        }

    def _meanings(self, read: contexts.Contexts, rows: Indices, owners: Indices) -> Signals:
        model, bare = self.model, self._bare
        distinct, places = np.unique(rows, return_inverse=True)
        senses, examples = model.profiles(distinct), model.examples(distinct)
        said = contexts.beyond(read.words, bare)
        centred = unit(said - model.arrays["use_mean"])
        headwords = self._facts.headwords[self.found.terms]
        same = np.unique(np.where(headwords >= 0, headwords, ~self.found.terms), return_inverse=True)[1]
        asked = {
            "word": (said, senses),
            "mapped": (unit(centred @ model.arrays["to_sense"]), senses),
            "everywhere": (unit(_sums(same, said))[same], senses),
            "bare": (bare, senses),
            "sentence": (contexts.beyond(read.sentences[self.sentences], bare), senses),
            "around": (contexts.beyond(read.surroundings[self.sentences], bare), senses),
            "whole": (contexts.beyond(np.broadcast_to(read.whole, bare.shape), bare), senses),
            "example": (centred, examples),
        }
        signals: Signals = {
            name: _products_at(ours, owners, theirs, places) for name, (ours, theirs) in asked.items()
        }
        signals["others"] = _products_at(self._others(signals, senses, places, same), owners, senses, places)
        signals["has_example"] = np.count_nonzero(examples, axis=1)[places] > 0
        signals["pos"] = model.pos_odds(read.words)[owners, model.pos_places(rows)]
        return signals

    def _others(self, signals: Signals, senses: Floats, places: Indices, same: Indices) -> Floats:
        """For each mention, the senses that a first guess gives the other words near it: maxids' idea."""
        options, headwords = self.found.options, self._facts.headwords[self.found.terms]
        guesses = signals | {"count": self._facts.priors["count"][options.items]}
        odds = np.exp(np.sum([weight * guesses[name] for name, weight in FIRST_GUESS.items()], axis=0))
        shares = odds / np.bincount(options.owners, odds)[options.owners]
        shares *= np.append(self.model.index.idf, 0)[headwords][options.owners]
        guessed = Lists.sized(places, options.sizes).matrix(len(senses), shares) @ senses
        by_word = same * (len(self.bounds) + _FARTHEST) + self.sentences
        others = _fading(self.sentences, guessed) - _fading(by_word, guessed)
        return unit(others * (np.abs(others).max(axis=1, keepdims=True) > 1e-3))  # or it is rounding


def _fading(places: Indices, vectors: Floats) -> Floats:
    """For each vector, the sum of those at nearby places, the farther the fainter."""
    distinct, rows = np.unique(places, return_inverse=True)
    steps = np.arange(-_FARTHEST, _FARTHEST + 1)
    near = Finder(distinct)((distinct[:, None] + steps).ravel())
    weights = np.tile(np.exp(-np.abs(steps) / _FADE), len(distinct))[near >= 0]
    spread = (
        Lists.sized(near, np.full(len(distinct), len(steps))).where(near >= 0).matrix(len(distinct), weights)
    )
    return np.asarray((spread @ _sums(rows, vectors))[rows])


def _sums(groups: Indices, vectors: Floats) -> Floats:
    return np.asarray(
        Lists.sized(groups, np.ones(len(groups), np.int64)).matrix(groups.max() + 1).T @ vectors
    )


def _products_at(first: Floats, rows: Indices, second: Floats, others: Indices) -> Floats:
    chunks = (slice(start, start + _CHUNK) for start in range(0, len(rows), _CHUNK))
    return np.concatenate([_products(first[rows[chunk]], second[others[chunk]]) for chunk in chunks])


def _products(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", first, second))
