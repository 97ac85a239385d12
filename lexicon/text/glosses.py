"""The words and phrases of a batch of glosses, each with the senses that it may stand for, as arrays."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, starts_of
from lexicon.records import Floats, Indices
from lexicon.text.aliases import FORM_STEP, SYNONYM_STEP
from lexicon.text.language import INFLECTED, RELATED, Language
from lexicon.text.marks import APART
from lexicon.text.matching import POSSESSIVE, Analyser, Fetch
from lexicon.text.spelling import normalized_all
from lexicon.text.tokens import MOST_UNITS, UNIT, UNSPACED, between_gaps

HIT = np.dtype(
    [(name, np.int64) for name in ("sense", "headword", "vector", "step", "rank", "cost", "apart")]
)
"""The fields of a `Reading` and of its `Hit` that are numbers."""
_BYTES = np.dtype((np.void, HIT.itemsize))  # NumPy joins these many times faster than fields
_LONG = 20_000
_ACRONYM, _SMALL_LETTER = re.compile("[A-Z]{2,}").fullmatch, re.compile("[a-z]").search


@dataclass(frozen=True)
class Found:
    """The likely readings of some texts, each text's best first."""

    hits: NDArray[Any]
    starts: Indices

    @property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    @property
    def owners(self) -> Indices:
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    def __getitem__(self, text: int) -> NDArray[Any]:
        return self.hits[self.starts[text] : self.starts[text + 1]]

    def __add__(self, other: Found) -> Found:
        starts = np.concatenate([self.starts, other.starts[1:] + len(self.hits)])
        return Found(np.concatenate([self.hits.view(_BYTES), other.hits.view(_BYTES)]).view(HIT), starts)

    def first(self, field: str, otherwise: int) -> Indices:
        """That field of each text's best reading."""
        values, has_one = np.full(len(self.starts) - 1, otherwise, np.int64), self.sizes > 0
        values[has_one] = self.hits[field][self.starts[:-1][has_one]]
        return values

    def take(self, texts: NDArray[Any]) -> Found:
        taken = Lists(np.arange(len(self.hits), dtype=np.int32), self.starts).take(texts)
        return Found(self.hits.take(taken.items), taken.starts)

    def where(self, is_kept: NDArray[np.bool_]) -> Found:
        return Found(self.hits.compress(is_kept), starts_of(is_kept)[self.starts])

    def best(self) -> Found:
        """Each text's readings that are as good as its first, and are of the word itself."""
        is_best = self.hits["cost"] == self.first("cost", 0)[self.owners]
        return self.where(is_best & (self.hits["cost"] < RELATED))


@dataclass(frozen=True)
class Glosses:
    """A batch of glosses, each as places in the list of the batch's distinct words and phrases."""

    tokens: list[str]
    keys: list[str]
    is_stop: NDArray[np.bool_]
    found: Found
    places: Lists
    spans: Indices
    """(n, 2): where each of `places.items` starts and ends in its gloss."""

    def shares(self) -> Floats:
        """How much each word counts in a gloss: a phrase as its words do, and a guess half."""
        cost, step = self.found.first("cost", 0), self.found.first("step", 0)
        is_guess = np.where(cost < RELATED, (step == FORM_STEP) & (cost > INFLECTED), step <= FORM_STEP)
        shares: Floats = np.where(is_guess, 0.5, 1).astype(np.float32)
        phrases = [place for place, key in enumerate(self.keys) if " " in key]
        shares[phrases] *= [self.keys[place].count(" ") + 1 for place in phrases]
        return shares

    def with_copies(self, words: NDArray[Any], found: Found, places: Lists) -> Glosses:
        """With some words a second time, at the end, where they have other readings."""
        tokens, keys = (
            [*texts, *(texts[word] for word in words.tolist())] for texts in (self.tokens, self.keys)
        )
        is_stop = np.concatenate([self.is_stop, self.is_stop[words]])
        return Glosses(tokens, keys, is_stop, self.found + found, places, self.spans)


class Source(Protocol):
    """A dictionary's wordforms."""

    language: Language

    def found(self, texts: Sequence[str], keys: Sequence[str]) -> Found: ...

    def runs(self, keys: Sequence[str], places: Lists, texts: Sequence[str]) -> Indices:
        """(n, 2): where in `places.items` a phrase may start and end. `texts` will be asked for next."""


class Fetched:
    """The source for a few glosses: it fetches the wordforms that they need, and no others."""

    def __init__(self, language: Language, fetch: Fetch) -> None:
        self.language, self._analyser = language, Analyser(language, fetch, in_gloss=True)

    def found(self, texts: Sequence[str], keys: Sequence[str]) -> Found:
        words = self._analyser.words(texts)
        hits = [
            (hit.sense, hit.headword, hit.vector, hit.step, rank, cost, apart)
            for word in words
            for rank, cost, hit, _, _, _, apart, _ in word.readings
        ]
        return Found(np.array(hits, HIT), starts_of(len(word.readings) for word in words))

    def runs(self, keys: Sequence[str], places: Lists, texts: Sequence[str]) -> Indices:
        stream, tail = [keys[place] for place in places.items.tolist()], self.language.tail
        ends = np.repeat(places.starts[1:], places.sizes).tolist()
        openings = {
            at: f"{first[-tail:]} {second}"
            for at, (first, second) in enumerate(pairwise(stream))
            if at + 1 < ends[at]
        }
        self._analyser.fetch(texts, set(openings.values()))
        rests = defaultdict(set)
        for key in (key for key, hits in self._analyser.hits.items() if hits and " " in key):
            rests[self.language.opening(key)].add(tuple(key.split()[2:]))
        runs = [
            (at, end)
            for at, opening in openings.items()
            for rest in rests.get(opening, ())
            if (end := at + 2 + len(rest)) <= ends[at] and tuple(stream[at + 2 : end]) == rest
        ]
        return np.array(runs, np.int64).reshape(-1, 2)


def used_codes(text: str) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
    """The code of each character of a text; and for each code up to the highest, whether the text has it."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    is_used = np.zeros(codes.max(initial=0) + 1, np.bool_)
    is_used[codes] = True
    return codes, is_used


def read(glosses: Sequence[str], source: Source, with_synonyms: bool = False) -> Glosses:
    """Find the candidates of each word of each gloss. A phrase that is only a synonym counts if asked for."""
    text = "\n".join(glosses)
    characters = "".join(map(chr, np.flatnonzero(used_codes(text)[1]).tolist())) if len(text) > _LONG else ""
    parts = between_gaps(text, characters)
    if UNSPACED.search(characters or text):
        parts = _segmented(parts, source)
    numbers: dict[str, int] = defaultdict(count().__next__)
    items = np.fromiter(map(numbers.__getitem__, parts[1::2]), np.int32, len(parts) // 2)
    spans = starts_of(np.fromiter(map(len, parts), np.int64, len(parts)))[1:-1].reshape(-1, 2)
    tokens = list(numbers)
    keys = normalized_all(tokens)
    has_key = np.fromiter(map(bool, keys), np.bool_, len(keys))[items]  # stray marks have none
    items, spans = items[has_key], spans[has_key]
    offsets = starts_of(np.fromiter(map(len, glosses), np.int64, len(glosses)) + 1)
    places = Lists(items, np.searchsorted(spans[:, 0], offsets))

    is_stop = np.fromiter(map(source.language.stop_words.__contains__, keys), np.bool_, len(keys))
    capitals = [word for word in np.flatnonzero(is_stop).tolist() if _ACRONYM(tokens[word])]
    asked = [*np.flatnonzero(~is_stop).tolist(), *capitals]
    texts = [tokens[word] for word in asked]
    runs = source.runs(keys, places, texts)
    if POSSESSIVE in " ".join(keys):
        owners = [key.removesuffix(POSSESSIVE) for key in keys]
        runs = np.concatenate([runs, source.runs(owners, places, texts)])
    found = source.found(texts, [keys[word] for word in asked])
    none = Found(found.hits[:0], np.zeros(2, np.int64))
    order = np.where(is_stop, len(asked), np.cumsum(~is_stop) - 1)
    batch = Glosses(tokens, keys, is_stop, (found + none).take(order), places, spans)
    if capitals:
        theirs = found.take(np.arange(len(asked) - len(capitals), len(asked)))
        batch = _with_acronyms(batch, np.array(capitals), theirs, glosses)
    if len(runs):
        batch = _with_phrases(batch, runs, text, source, with_synonyms)
    return replace(batch, spans=batch.spans - offsets[batch.places.owners, None])


def _with_acronyms(batch: Glosses, words: Indices, found: Found, glosses: Sequence[str]) -> Glosses:
    """`IT` is no stop word where the dictionary writes it so too, unless its gloss is all in capitals."""
    hits = found.hits
    found = found.where((hits["apart"] == 0) & (hits["step"] <= FORM_STEP) & (hits["sense"] >= 0))
    words, found = words[found.sizes > 0], found.take(np.flatnonzero(found.sizes))
    copies = np.arange(len(batch.tokens), dtype=np.int32)
    copies[words] = len(copies) + np.arange(len(words))
    is_mixed = np.array([bool(_SMALL_LETTER(gloss)) for gloss in glosses])[batch.places.owners]
    items = np.where(is_mixed, copies[batch.places.items], batch.places.items)
    copied = batch.with_copies(words, found, Lists(items, batch.places.starts))
    copied.is_stop[len(copies) :] = False
    return copied


def _with_phrases(batch: Glosses, runs: Indices, text: str, source: Source, with_synonyms: bool) -> Glosses:
    """Of two phrases that overlap, the longer wins, and then the earlier."""
    starts, ends = runs[np.lexsort((runs[:, 0], runs[:, 0] - runs[:, 1]))].T
    contents = starts_of(~batch.is_stop[batch.places.items])
    starts, ends = (bound[contents[ends] > contents[starts]] for bound in (starts, ends))
    numbers: dict[str, int] = defaultdict(count().__next__)
    bounds = zip(batch.spans[starts, 0].tolist(), batch.spans[ends - 1, 1].tolist(), strict=True)
    phrases = np.array([numbers[text[start:end]] for start, end in bounds], np.int64)
    keys = normalized_all(list(numbers))
    found = source.found(list(numbers), keys)
    is_synonym = (found.first("step", 0) == SYNONYM_STEP) & (found.first("apart", 0) < APART)
    is_phrase = ((found.first("cost", APART) < APART) | (is_synonym & with_synonyms))[phrases]

    items, spans, is_kept = batch.places.items.copy(), batch.spans.copy(), np.ones(len(batch.spans), np.bool_)
    taken: set[int] = set()
    for start, end, phrase in np.column_stack([starts, ends, phrases])[is_phrase].tolist():
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            items[start], spans[start, 1] = len(batch.tokens) + phrase, spans[end - 1, 1]
            is_kept[start + 1 : end] = False
    return Glosses(
        [*batch.tokens, *numbers],
        [*batch.keys, *keys],
        np.concatenate([batch.is_stop, np.zeros(len(keys), np.bool_)]),
        batch.found + found,
        Lists(items, batch.places.starts).where(is_kept),
        spans[is_kept],
    )


def _segmented(parts: list[str], source: Source) -> list[str]:
    """Cut each token of a script without spaces at the longest headword, from left to right."""
    units = {token: UNIT.findall(token) for token in set(parts[1::2]) if UNSPACED.search(token)}
    pieces = list(
        {piece for each in units.values() for at in range(len(each)) for _, piece in _pieces(each, at)}
    )
    costs = source.found(pieces, normalized_all(pieces)).first("cost", APART)
    known = {piece for piece, cost in zip(pieces, costs.tolist(), strict=True) if cost < APART}

    def cut(token: str) -> Iterator[str]:
        at, each = 0, units.get(token, [token])
        while at < len(each):
            if at:
                yield ""
            at, piece = next((p for p in _pieces(each, at) if p[1] in known), (at + 1, each[at]))
            yield piece

    return list(chain.from_iterable(cut(part) if place % 2 else [part] for place, part in enumerate(parts)))


def _pieces(units: list[str], start: int) -> Iterator[tuple[int, str]]:
    """The pieces of two units or more that start at a place, with their ends, longest first."""
    ends = range(min(start + MOST_UNITS, len(units)), start + 1, -1)
    return ((end, "".join(units[start:end])) for end in ends)
