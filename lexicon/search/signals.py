"""What speaks for each word of an index, given one description. docs/search.md describes each signal."""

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
from lexicon.search.arrays import Codes, Finder, Items, as_query, best, hashes, quantise, spelled
from lexicon.search.index import Index, first_of_each
from lexicon.search.terms import word_spans
from lexicon.text.spelling import unmarked

Weights = Mapping[str, float]
Texts = Callable[[Items], list[str]]
"""Gives what an encoder reads for some of an index's senses."""

_FEEDBACK = 50
_REFINED = 32
_READ_CLOSELY = 16
_MOST_TERMS = 24
_ALIKE = 0.6
_SHARPNESS = 12
_RELATED_COSINE = 0.4
_STOP_WORD = 0.23  # of the weight of a word that no sense has
_FRAGMENTS = 0.5  # tokens to a letter, from which the encoder does not know a word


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
        self._by_sense = by_sense = {}
        if "words" in weights:
            shared = kernels.spread(*index.senses_with.flat, self.asked, self._shares, index.senses)
            by_sense["words"] = shared * index.brevity
        if "letters" in weights:
            by_sense["letters"] = index.likeness(
                list(dict.fromkeys(self._content.values())) or description.words
            )
        if description.encoder:
            [vector] = description.encoder.for_queries.encode([unmarked(description.text)])
            self._vector = vector - index.arrays["gloss_mean"] * index.is_general
            by_sense["meaning"] = self._cosines("", index.every_sense, self._vector)
        self.of_senses = weighted(by_sense, weights)
        self.of_senses[index.gone] = -np.inf
        self._feedback = self._used_by_best()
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
        encoder = self._description.encoder
        found["related"] = self._related(senses, self._by_sense["meaning" if encoder else "letters"])
        if encoder:
            found |= self._by_vector(senses, terms, self._vector)
            found["alike"] *= ~is_said
            ranked = senses[np.argsort(-weighted(found, weights), kind="stable")]
            ranked = ranked[first_of_each(ranked)]
            found["meaning"] = self._refined(encoder, senses, ranked, found["meaning"])
            found["common_and_far"] = found["common"] * (found["meaning"].max(initial=0) - found["meaning"])
            if "close" in weights:
                found["close"] = self._closely(encoder, senses, ranked[:_READ_CLOSELY])
        return found

    def of_description(self) -> dict[str, float]:
        """What tells, beside a word's total, whether the description fits at all."""
        index, encoder, words = self._index, self._description.encoder, list(self._content)
        unknown = [w for w, term in zip(words, self._terms_of(words), strict=True) if term < 0]
        if encoder:
            added = len(encoder.network.tokens(""))
            unknown = [
                w for w in unknown if len(encoder.network.tokens(w)) - added >= max(_FRAGMENTS * len(w), 2)
            ]
        fits = self._by_sense["meaning" if encoder else "letters"]
        return {
            "strange": len(unknown) / len(words) if words else 1,
            "length": float(np.log(np.clip(len(words), 1, 8))),
            "topic": float(fits[index.is_live].mean()),
            "wordy": float(np.log(np.clip(len(index.terms.items) / index.senses, 4, 60))),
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

    def _cosines(self, prefix: str, rows: Items, vector: Floats) -> Floats:
        query, step = as_query(vector)
        found: Floats = kernels.dots(*self._index.vectors(prefix), rows, query)
        found *= step / max(float(np.linalg.norm(vector)), 1e-30)
        return found

    def _used_by_best(self) -> Floats:
        """By term, how much the senses that fit best use it: a word is often in its neighbours' glosses."""
        top = best(self.of_senses, _FEEDBACK)
        shares = np.exp(self.of_senses[top] - self.of_senses[top].max(initial=-np.inf))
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
        plain = vector - mean * (vector @ mean) / max(float(mean @ mean), 1e-9)
        chances = np.append(np.clip(arrays["pos_shares"] + vector @ arrays["pos_map"], 0, 1), 0)
        meaning = self._by_sense["meaning"]
        fits = np.exp(_SHARPNESS * (meaning - meaning.max(initial=0)))
        fits[index.gone] = 0
        distinct, places = np.unique(terms, return_inverse=True)
        context = 500 * kernels.sums(*index.senses_using.flat, distinct, fits) / (index.uses[distinct] + 3)
        alike = kernels.cosines(*vectors, distinct, self.asked).max(axis=1, initial=_ALIKE) - _ALIKE
        return {
            "context": np.log1p(context)[places],
            "mapped": self._cosines("term_", distinct, word)[places],
            "headword": self._cosines("term_", distinct, plain)[places],
            "alike": alike[places] * ~index.is_phrase[terms],
            "aligned": kernels.alignments(*index.terms.flat, senses, *vectors, self.asked, self._shares),
            "pos": np.log(chances[Finder(arrays["pos_kinds"])(arrays["pos"][senses])] + 0.05),
        }

    def _refined(self, encoder: Encoder, senses: Items, ranked: Items, cosines: Floats) -> Floats:
        """The cosines of the senses, with the encoder's own in place of the most promising estimates."""
        if not len(chosen := ranked[~self._index.arrays["is_exact"][ranked]][:_REFINED]):
            return cosines
        exact = encoder.encode(self._texts(chosen)) @ self._vector / np.linalg.norm(self._vector)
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


@lru_cache(maxsize=1_000)  # some 40 kB each. A glossary soon fits whole.
def _token_codes(encoder: Encoder, text: str) -> tuple[Codes, Floats]:
    return quantise(encoder.token_vectors([text])[0].vectors)
