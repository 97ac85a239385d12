"""What speaks for each word of an index, given one description. docs/ranking.md describes each signal."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from lexicon.arrays import unit
from lexicon.encoders import Encoder
from lexicon.records import Floats, Indices
from lexicon.search import kernels
from lexicon.search.arrays import (
    Asked,
    Centred,
    Codes,
    Finder,
    Items,
    as_query,
    best,
    hashes,
    quantise,
    spelled,
)
from lexicon.search.index import Index, first_of_each
from lexicon.search.terms import word_spans
from lexicon.text.languages import language
from lexicon.text.spelling import unmarked

Weights = Mapping[str, float]
Texts = Callable[[Items], list[str]]
"""Gives what an encoder reads for some of an index's senses."""

_FEEDBACK = 300
_REFINED = 32
_READ_CLOSELY = 24
_MOST_TERMS = 24
_GLOSSARY_SIZES = 40, 200  # about those that the scores were fitted on
_STOP_WORD = 0.23  # of the weight of a word that no sense has
_FRAGMENTS = 0.42  # tokens to a letter, from which the encoder does not know a word
_ENGLISH_STOP_WORDS = language("en").stop_words


@dataclass(frozen=True)
class Description:
    text: str
    words: list[str]
    """Keys, with the stop words."""
    lemmas: Mapping[str, str]
    encoder: Encoder | None


def weighted(signals: Mapping[str, Floats], weights: Weights) -> Floats:
    terms = (np.multiply(values, weights.get(name, 0), dtype=np.float32) for name, values in signals.items())
    return reduce(operator.iadd, terms)


class Signals:
    """Those that `weights` names. The cheap ones are for all senses or terms, the rest for some pairs."""

    def __init__(self, index: Index, description: Description, weights: Weights, texts: Texts) -> None:
        self._index, self._description, self._weights, self._texts = index, description, weights, texts
        self._content = {w: description.lemmas[w] for w in description.words if w in description.lemmas}
        self.asked, self._shares = self._terms([*self._content.values(), *self._content])
        words = [word for word in self._content if word not in _ENGLISH_STOP_WORDS]
        self._unknown = [word for word, term in zip(words, self._terms_of(words), strict=True) if term < 0]
        by_sense: dict[str, Floats] = {}
        if "words" in weights:
            shared = kernels.spread(*index.senses_with.flat, self.asked, self._shares, index.senses)
            by_sense["words"] = shared * index.brevity
        if "letters" in weights:
            by_sense["letters"] = index.likeness(
                list(dict.fromkeys(self._content.values())) or description.words
            )
        if description.encoder:
            [vector] = description.encoder.for_queries.encode([unmarked(description.text)])
            [self._vector] = unit(vector[None] - index.sense_vectors.mean)
            by_sense["meaning"] = _cosines(index.sense_vectors, index.every_sense, self._vector)
            by_sense["crowded"] = index.arrays["crowding"]
        self._by_sense, self.of_senses = by_sense, weighted(by_sense, weights)
        self.of_senses[index.gone] = -np.inf
        self._feedback = self._used_by_best() if index.is_general else np.zeros(index.size, np.float32)
        self.of_terms = self._feedback * np.float32(weights.get("feedback", 0))

    def of(self, pairs: Items) -> dict[str, Floats]:
        index, weights = self._index, self._weights
        senses, terms = index.pair_senses[pairs], index.pair_terms[pairs]
        found = {name: values[pairs] for name, values in index.priors.items()}
        found |= {name: values[senses] for name, values in self._by_sense.items()}
        found["feedback"] = self._feedback[terms]
        spoken = list(dict.fromkeys([*self._content.values(), *self._description.words]))
        said, kindred = kernels.echoes(*index.keys, terms, *spelled(spoken))
        is_said = said == 1
        found["said"], found["kindred"] = is_said.astype(np.float32), kindred**2 * ~is_said
        if "covered" in weights:
            found["covered"] = kernels.coverage(
                *index.senses_of.flat, terms, *index.terms.flat, self.asked, self._shares
            )
        if encoder := self._description.encoder:
            if "aligned" in weights:
                found |= self._by_words(encoder, senses, terms)
                found["alike"] *= ~is_said
            ranked = senses[np.argsort(-weighted(found, weights), kind="stable")]
            ranked = ranked[first_of_each(ranked)]
            found["meaning"] = self._refined(encoder, senses, ranked, found["meaning"])
            if "close" in weights:
                found["close"] = self._closely(encoder, senses, ranked[:_READ_CLOSELY])
        return found

    def of_description(self) -> dict[str, float]:
        """What tells, beside a word's total, whether the description fits at all."""
        index, encoder, words = self._index, self._description.encoder, list(self._content)
        unknown = self._unknown
        if encoder:
            added = len(encoder.network.tokens(""))
            unknown = [
                w for w in unknown if len(encoder.network.tokens(w)) - added >= max(_FRAGMENTS * len(w), 2)
            ]
        return {
            "strange": (len(unknown) / len(words)) ** 2 if words else 1,  # one piece of jargon counts little
            # The more senses there are, the better the best of them fits by chance.
            "size": float(np.log(np.clip(index.senses, *_GLOSSARY_SIZES))),
        }

    def _terms_of(self, words: Sequence[str]) -> Indices:
        return self._index.find_terms(hashes(self._content[word] for word in words))

    def _terms(self, keys: Sequence[str]) -> tuple[Items, Floats]:
        """The rarest of the terms that senses have, and the share of each in their summed IDF."""
        index = self._index
        terms = index.find_terms(hashes(dict.fromkeys(keys))).astype(np.int32)
        terms = terms[terms >= 0]
        terms = terms[index.senses_with.starts[terms] < index.senses_with.starts[terms + 1]]
        terms = terms[np.argsort(-index.idf[terms], kind="stable")[:_MOST_TERMS]]
        return terms, index.idf[terms] / max(index.idf[terms].sum(), np.float32(1e-9))

    def _used_by_best(self) -> Floats:
        """By term, how much the senses that fit best use it: a word is often in its neighbours' glosses."""
        top = best(self.of_senses, _FEEDBACK)
        shares = np.exp(self.of_senses[top] - self.of_senses[top].max(initial=-np.inf))
        used = kernels.spread(*self._index.terms.flat, top, shares, self._index.size)
        terms = np.flatnonzero(used)
        used[terms] = np.log1p(10 * used[terms] / (self._index.senses_with.sizes[terms] + 3) ** 0.25)
        return used

    def _by_words(self, encoder: Encoder, senses: Items, terms: Items) -> dict[str, Floats]:
        index, asked, vectors = self._index, self._with_vectors(encoder), self._index.term_vectors
        distinct, places = np.unique(terms, return_inverse=True)
        alike = kernels.cosines(vectors, distinct, asked).max(axis=1, initial=0)
        return {
            "headword": _cosines(vectors, distinct, self._vector)[places],
            "alike": alike[places] ** 2 * ~index.is_phrase[terms],
            "aligned": kernels.alignments(*index.used.flat, senses, vectors, asked),
        }

    def _with_vectors(self, encoder: Encoder) -> Asked:
        """The asked terms, and the words that the index lacks, which may be of another language."""
        index, new = self._index, self._unknown[:_MOST_TERMS]
        (base, patch), scales, mean, _ = index.term_vectors
        own = [(base[t] if t < len(base) else patch[t - len(base)]) * scales[t] for t in self.asked]
        vectors = np.vstack([*own, encoder.encode(new)])
        vectors = unit(vectors - mean * vectors.any(axis=1, keepdims=True))
        codes, scales = quantise(vectors)
        worth = np.r_[index.idf[self.asked], np.full(len(new), np.log1p(index.senses), np.float32)]
        terms, shares = np.r_[self.asked, np.full(len(new), -1, np.int32)], worth / (worth.sum() or 1)
        return Asked(terms, shares, codes.astype(np.int16), scales, vectors @ mean)

    def _refined(self, encoder: Encoder, senses: Items, ranked: Items, cosines: Floats) -> Floats:
        """The cosines of the senses, with the encoder's own in place of the most promising estimates."""
        if not len(chosen := ranked[~self._index.arrays["is_exact"][ranked]][:_REFINED]):
            return cosines
        exact = unit(encoder.encode(self._texts(chosen)) - self._index.sense_vectors.mean) @ self._vector
        places = Finder(chosen)(senses)
        return np.where(places >= 0, exact[places], cosines)

    def _closely(self, encoder: Encoder, senses: Items, chosen: Items) -> Floats:
        """For each token of the description, the nearest of a sense, as the encoder reads both in context.

        Senses that are not chosen get the least that any gets.
        """
        index, text = self._index, unmarked(self._description.text)
        [tokens] = encoder.for_queries.token_vectors([text])
        if not len(chosen) or not len(tokens.vectors):
            return np.zeros(len(senses), np.float32)
        rarest = np.log1p(2 * index.senses + 1)
        worth = np.full(len(tokens.vectors), _STOP_WORD * rarest)
        spans = [span for span in word_spans(text) if span[0] in self._content]
        for (_, start, end), term in zip(spans, self._terms_of([span[0] for span in spans]), strict=True):
            worth[(start < tokens.offsets[:, 1]) & (tokens.offsets[:, 1] <= end)] = (
                index.idf[term] if term >= 0 else rarest
            )
        asked, read = unit(tokens.vectors), (_token_codes(encoder, text) for text in self._texts(chosen))
        nearest = [
            (asked @ codes.T.astype(np.float32) * scales).max(axis=1, initial=0) for codes, scales in read
        ]
        fits, places = np.average(nearest, 1, worth).astype(np.float32), Finder(chosen)(senses)
        return np.where(places >= 0, fits[places], fits.min())


def _cosines(vectors: Centred, rows: Items, direction: Floats) -> Floats:
    query, step = as_query(direction)
    products = kernels.dots(vectors.codes, vectors.scales, rows, query) * step
    return np.asarray((products - vectors.mean @ direction) * vectors.stretches[rows])


@lru_cache(maxsize=1_000)  # some 40 kB each. A glossary soon fits whole.
def _token_codes(encoder: Encoder, text: str) -> tuple[Codes, Floats]:
    return quantise(encoder.token_vectors([text])[0].vectors)
