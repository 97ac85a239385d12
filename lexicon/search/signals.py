"""What speaks for each word of an index, given one description. docs/search.md describes each signal."""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from lexicon.arrays import Lists, distinct, unit
from lexicon.encoders import Encoder
from lexicon.records import Floats
from lexicon.search.arrays import Codes, Finder, Items, best, hashes, products, quantise, rough_cosines
from lexicon.search.index import PRIORS, Index, Rows, first_of_each
from lexicon.search.letters import likeness
from lexicon.search.terms import OPENING, openings, word_spans
from lexicon.text.languages import language
from lexicon.text.spelling import unmarked

Weights = Mapping[str, float]
Texts = Callable[[Items], list[str]]
"""Gives what an encoder reads for some of an index's senses."""

_NEAR, _NEAR_IF_QUICK = 4_000, 2_000
"""So many senses are compared exactly, after all have been compared by the signs of their vectors."""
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
    vector: Floats | None
    is_quick: bool = False
    """Whether fewer candidates will do, and the estimated vectors of a large dictionary as they are."""


def weighted(signals: Mapping[str, Floats], weights: Weights) -> Floats:
    terms = (np.multiply(values, weights.get(name, 0), dtype=np.float32) for name, values in signals.items())
    return reduce(operator.iadd, terms)


class Signals:
    """Those that `weights` names. The cheap ones are for all senses or terms, the rest for some pairs."""

    def __init__(self, index: Index, description: Description, weights: Weights, texts: Texts) -> None:
        self._index, self._description, self._weights, self._texts = index, description, weights, texts
        self._content = {w: description.lemmas[w] for w in description.words if w in description.lemmas}
        self._read_terms()
        self._by_sense: dict[str, Floats] = {}
        if "words" in weights:
            senses, places = index.find_all("terms", self.asked)
            shared = np.bincount(senses, self._shares[places], index.senses).astype(np.float32)
            self._by_sense["words"] = shared * index.arrays["brevity"]
        if "letters" in weights:
            keys = list(dict.fromkeys(self._content.values())) or description.words
            self._by_sense["letters"] = likeness(index, keys)
        self._is_exact = np.full(index.senses, not description.encoder)
        if description.vector is not None:
            [self._vector] = unit(description.vector[None] - index.base["sense_mean"])
            self._by_sense["meaning"] = rough_cosines([part["signs"] for part in index.parts], self._vector)
            self._by_sense["crowded"] = index.arrays["crowding"]
        self.of_senses = weighted(self._by_sense, weights)
        """Roughly, but for those that `exactly` was given."""
        self.of_senses[index.gone] = -np.inf
        self.near = best(self.of_senses, _NEAR_IF_QUICK if description.is_quick else _NEAR)
        self.favoured, self._feedback = self._used_by_best(self.exactly(self.near))

    def exactly(self, senses: Items) -> Floats:
        """The weighted sum of the cheap signals of some senses that are not gone."""
        if len(rough := senses[~self._is_exact[senses]]):
            meaning, exact = self._by_sense["meaning"], self._cosines("", rough, self._vector[None])[:, 0]
            meaning[rough], self._is_exact[rough] = exact, True
            signals = {name: values[rough] for name, values in self._by_sense.items()}
            self.of_senses[rough] = weighted(signals, self._weights)
        return self.of_senses[senses]

    def of_terms(self, terms: Items) -> Floats:
        return self._feedback.take(terms) * np.float32(self._weights.get("feedback", 0))

    def of(self, pairs: Items) -> dict[str, Floats]:
        """Their senses must have been given to `exactly`."""
        index, weights = self._index, self._weights
        senses, terms = index.at("pair_senses", pairs), index.at("pair_terms", pairs)
        found = dict(zip(PRIORS, index.at("priors", pairs).T, strict=True))
        found |= {name: values[senses] for name, values in self._by_sense.items()}
        found["feedback"] = self._feedback[terms]
        words, places = distinct(terms, index.size)
        said, kindred = self._echoes(words)[:, places]
        is_said = said == 1
        found["said"], found["kindred"] = is_said.astype(np.float32), kindred**2 * ~is_said
        if "covered" in weights:
            found["covered"] = self._coverage(words)[places]
        if not (encoder := self._description.encoder):
            return found
        if "aligned" in weights:
            asked, vectors, shares = self._with_vectors(encoder)
            cosines = self._cosines("term_", words, np.vstack([self._vector, vectors]))
            found["headword"] = cosines[places, 0]
            alike = _with_own(cosines[:, 1:], words, asked).max(axis=1, initial=0) ** 2
            found["alike"] = (alike * ~index.at("is_phrase", words))[places] * ~is_said
            found["aligned"] = self._alignments(senses, asked, vectors) @ shares
        is_refined = not (self._description.is_quick or index.at("is_exact", senses).all())
        if is_refined or "close" in weights:
            ranked = senses[np.argsort(-weighted(found, weights), kind="stable")]
            ranked = ranked[first_of_each(ranked)]
            if is_refined:
                found["meaning"] = self._refined(encoder, senses, ranked, found["meaning"])
            if "close" in weights:
                found["close"] = self._closely(encoder, senses, ranked[:_READ_CLOSELY])
        return found

    def of_description(self) -> dict[str, float]:
        """What tells, beside a word's total, whether the description fits at all."""
        index, encoder, words = self._index, self._description.encoder, list(self._content)
        unknown = self._unknown
        if encoder and unknown:
            added = len(encoder.network.tokens(""))
            unknown = [
                w for w in unknown if len(encoder.network.tokens(w)) - added >= max(_FRAGMENTS * len(w), 2)
            ]
        least, most = _GLOSSARY_SIZES
        return {
            "strange": (len(unknown) / len(words)) ** 2 if words else 1,  # one piece of jargon counts little
            # The more senses there are, the better the best of them fits by chance.
            "size": float(np.log(min(max(index.counted, least), most))),
        }

    def _read_terms(self) -> None:
        """The rarest of the terms that senses have, with the share of each in their summed IDF."""
        index, keys = self._index, list(dict.fromkeys([*self._content.values(), *self._content]))
        terms = index.find_terms(hashes(keys)).astype(np.int32)
        counts = index.count("terms", terms)
        terms, idf = terms[counts > 0], index.rarity(counts[counts > 0])
        self._idf = dict(zip((key for key, n in zip(keys, counts, strict=True) if n), idf, strict=True))
        rarest = np.argsort(-idf, kind="stable")[:_MOST_TERMS]
        self.asked, self._worth = terms[rarest], idf[rarest]
        self._shares = self._worth / max(self._worth.sum(), np.float32(1e-9))
        self._unknown = [
            word
            for word, lemma in self._content.items()
            if lemma not in self._idf and word not in _ENGLISH_STOP_WORDS
        ]

    def _used_by_best(self, scores: Floats) -> tuple[Items, Floats]:
        """The terms that the senses that fit best use; and by term, how much they do.

        A word is often in its neighbours' glosses.
        """
        index, found = self._index, np.zeros(self._index.size, np.float32)
        top = best(scores, _FEEDBACK) if index.is_general else self.near[:0]
        lists = index.lists("terms", self.near[top])
        shares = np.repeat(np.exp(scores[top] - scores.max(initial=-np.inf)), lists.sizes)
        terms, places = distinct(lists.items, index.size)
        found[terms] = np.log1p(10 * np.bincount(places, shares) / index.at("spread", terms))
        return np.sort(terms), found

    def _echoes(self, terms: Items) -> Floats:
        """For each of some terms, the shares of its words that were said, and that begin as one that was."""
        spoken = defaultdict(set)
        for word in [*self._content.values(), *self._description.words]:
            spoken[word[:OPENING]].add(word)
        lists, found = self._index.lists("openings", terms), np.zeros((2, len(terms)), np.float32)
        places = np.unique(lists.owners[np.isin(lists.items, openings(spoken), kind="sort")])
        shares = [_echo(key.split(" "), spoken) for key in self._index.keys_of(terms[places])]
        found[:, places] = np.reshape(shares, (-1, 2)).T
        return found

    def _coverage(self, words: Items) -> Floats:
        """For each of some words, the weight of the asked terms that any of its senses has."""
        index = self._index
        senses, slots = index.find_all("terms", self.asked)
        has = np.bincount(senses, 2.0**slots, index.senses).astype(np.int64)  # a bit for each asked term
        pairs, places = index.find_all("pair_terms", words)
        has[index.gone] = 0
        np.bitwise_or.at(seen := np.zeros(len(words), np.int64), places, has[index.at("pair_senses", pairs)])
        return np.asarray((seen[:, None] >> np.arange(len(self.asked)) & 1) @ self._shares, np.float32)

    def _with_vectors(self, encoder: Encoder) -> tuple[Items, Floats, Floats]:
        """The asked terms, then -1 for each word that the index lacks; their vectors; their shares."""
        index, new = self._index, self._unknown[:_MOST_TERMS]
        vectors = index.at("term_codes", self.asked) * index.at("term_scales", self.asked)[:, None]
        terms, worth = self.asked, self._worth
        if new:  # they may be of another language
            vectors, terms = np.vstack([vectors, encoder.encode(new)]), np.r_[terms, [-1] * len(new)]
            worth = np.r_[worth, np.full(len(new), np.log1p(index.counted), np.float32)]
        vectors = unit(vectors - index.base["word_mean"] * vectors.any(axis=1, keepdims=True))
        return terms, vectors, worth / (worth.sum() or 1)

    def _alignments(self, senses: Items, asked: Items, vectors: Floats) -> Floats:
        """For each of some senses and each asked word, the cosine of the nearest term that the sense uses."""
        senses, rows = distinct(senses, self._index.senses)
        used = self._index.lists("used", senses)
        terms, places = distinct(used.items, self._index.size)  # most come again and again
        cosines = _with_own(self._cosines("term_", terms, vectors), terms, asked).clip(0)
        return used.maxima(np.ascontiguousarray(cosines.T).take(places, axis=1)).T[rows]

    def _cosines(self, prefix: str, rows: Rows, directions: Floats) -> Floats:
        """Of some senses or, with the prefix `term_`, terms, without their mean."""
        index, mean = self._index, self._index.base["word_mean" if prefix else "sense_mean"]
        found = products(index.at(f"{prefix}codes", rows), directions)
        found *= index.at(f"{prefix}scales", rows)[:, None]
        found -= directions @ mean
        found *= index.at(f"{prefix}stretches", rows)[:, None]
        return found

    def _refined(self, encoder: Encoder, senses: Items, ranked: Items, cosines: Floats) -> Floats:
        """The cosines of the senses, with the encoder's own in place of the most promising estimates."""
        chosen = ranked[~self._index.at("is_exact", ranked)][:_REFINED]
        exact = unit(encoder.encode(self._texts(chosen)) - self._index.base["sense_mean"]) @ self._vector
        places = Finder(chosen)(senses)
        return np.where(places >= 0, exact[places], cosines)

    def _closely(self, encoder: Encoder, senses: Items, chosen: Items) -> Floats:
        """For each token of the description, the nearest of a sense, as the encoder reads both in context.

        Senses that are not chosen get the least that any gets.
        """
        text = unmarked(self._description.text)
        [tokens] = encoder.for_queries.token_vectors([text])
        if not len(chosen) or not len(tokens.vectors):
            return np.zeros(len(senses), np.float32)
        rarest = np.log1p(2 * self._index.counted + 1)
        worth = np.full(len(tokens.vectors), _STOP_WORD * rarest)
        for word, start, end in word_spans(text):
            if word in self._content:
                is_within = (start < tokens.offsets[:, 1]) & (tokens.offsets[:, 1] <= end)
                worth[is_within] = self._idf.get(self._content[word], rarest)
        codes, scales = zip(*(_token_codes(encoder, text) for text in self._texts(chosen)), strict=True)
        cosines = products(np.vstack(codes), unit(tokens.vectors)).T * np.hstack(scales)
        nearest = Lists.sized(np.arange(cosines.shape[1]), np.array(list(map(len, scales)))).maxima(cosines)
        fits, places = np.average(nearest.clip(0), 0, worth).astype(np.float32), Finder(chosen)(senses)
        return np.where(places >= 0, fits[places], fits.min())


def _with_own(cosines: Floats, terms: Items, asked: Items) -> Floats:
    """A term is like itself even if it has no vector."""
    rows = np.flatnonzero(np.isin(terms, asked, kind="sort"))
    cosines[rows] = np.where(terms[rows, None] == asked, 1, cosines[rows])
    return cosines


def _echo(words: list[str], spoken: Mapping[str, set[str]]) -> tuple[float, float]:
    """Kindred words have the same opening, and share two thirds of the shorter one."""
    said = kindred = 0
    for word in words:
        if word in (others := spoken.get(word[:OPENING], ())):
            said += 1
        elif others:
            kindred += any(word.startswith(o[: math.ceil(2 * min(len(word), len(o)) / 3)]) for o in others)
    return said / len(words), (said + kindred) / len(words)


@lru_cache(maxsize=1_000)  # some 40 kB each. A glossary soon fits whole.
def _token_codes(encoder: Encoder, text: str) -> tuple[Codes, Floats]:
    return quantise(encoder.token_vectors([text])[0].vectors)
