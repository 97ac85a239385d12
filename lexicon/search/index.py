"""An index in memory: a base and its patch, each as `derived.py` prepares it.

A search asks for some rows of an array, so an edit costs no copy of the base, and a command reads little of a
mapped file. What needs whole arrays, as patterns and annotation do, joins them when it first asks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, spans
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, Flags, Items, Letters, best, hashes, texts_of
from lexicon.search.filters import Filter
from lexicon.search.patterns import fitting

Rows = NDArray[Any]
PRIORS = "common", "phrase", "late_sense", "late_headword"
"""The columns of the array `priors`: what each pair has for it before any description is given."""


class _Joined(dict[str, NDArray[Any]]):
    def __init__(self, parts: list[Arrays]) -> None:
        self._parts = parts

    def __missing__(self, name: str) -> NDArray[Any]:
        found = [part[name] for part in self._parts if name in part]
        return self.setdefault(name, found[0] if len(found) == 1 else np.concatenate(found))


class Index:
    def __init__(self, base: Arrays, patch: Arrays | None = None) -> None:
        self.base, self.patch = base, patch or {}
        self.parts = [base, patch] if patch else [base]
        self.arrays = _Joined(self.parts)
        self.senses, self.size = self.length("numbers"), self.length("term_names")
        self.gone: Indices = self.patch.get("gone", np.empty(0, np.int64))
        self.counted = self.senses - int((self.gone >= len(base["numbers"])).sum())
        """The senses that statistics count: all of the base, and those of the patch that are not gone."""
        self.has_vectors = "codes" in base

    @property
    def is_general(self) -> bool:
        """Whether it is a dictionary of a whole language, which defines most of the words that it uses."""
        return bool(self.base["is_general"][0])

    @property
    def token(self) -> int:
        """Tells its base from any other."""
        return int(self.base["token"][0])

    def length(self, name: str) -> int:
        return sum(len(part.get(name, ())) for part in self.parts)

    def at(self, name: str, rows: Rows) -> NDArray[Any]:
        """Some rows of an array."""
        old, new = self.base[name], self.patch.get(name)
        if new is None or not len(new):
            return old.take(rows, axis=0)
        if not len(old):
            return new.take(rows, axis=0)
        found, places = old.take(rows, axis=0, mode="clip"), (rows >= len(old)).nonzero()[0]
        found[places] = new.take(rows[places] - len(old), axis=0)
        return found

    def places(self, name: str, rows: Rows) -> Lists:
        """Where the items of some rows' lists stand in the array of that name."""
        return spans(self.at(f"{name}_starts", rows), self.at(f"{name}_sizes", rows))

    def lists(self, name: str, rows: Rows) -> Lists:
        places = self.places(name, rows)
        return Lists(self.at(name, places.items), places.starts)

    def find(self, name: str, wanted: Rows) -> Indices:
        """The last row that has each value in an array, or -1."""
        found = Finder.stored(self.base, name)(wanted)
        return np.maximum(found, Finder.stored(self.patch, name)(wanted)) if self.patch else found

    def find_all(self, name: str, wanted: Rows) -> tuple[Items, Indices]:
        """Every row that has one of some values, with the place of that value."""
        found = [Finder.stored(part, name).every(wanted) for part in self.parts]
        return np.concatenate([each.items for each in found]), np.concatenate([each.owners for each in found])

    def count(self, name: str, wanted: Rows) -> Indices:
        """How many rows have each of some values. The base's count even if they are gone."""
        return np.asarray(sum(Finder.stored(part, name).count(wanted) for part in self.parts))

    def find_terms(self, names: Indices) -> Indices:
        return self.find("term_names", names)

    def keys_of(self, terms: Rows) -> list[str]:
        return texts_of(self.lists("letters", terms))

    def lemmas(self, keys: list[str], unseen: Callable[[list[str]], dict[str, str]]) -> dict[str, str]:
        """The term of each key that is no stop word. `unseen` gives those of keys that the base never met."""
        rows = Finder.stored(self.base, "said_names")(hashes(keys))
        seen = [key for key, row in zip(keys, rows.tolist(), strict=True) if row >= 0]
        terms = self.base["said_terms"][rows[rows >= 0]]
        content = (key for key, term in zip(seen, terms.tolist(), strict=True) if term >= 0)
        found = dict(zip(content, self.keys_of(terms[terms >= 0]), strict=True))
        new = [key for key, row in zip(keys, rows.tolist(), strict=True) if row < 0]
        return found | unseen(new) if new else found

    def rarity(self, counts: NDArray[Any]) -> Floats:
        """The inverse document frequency of what so many senses have."""
        odds = (np.maximum(self.counted - counts, 0) + 0.5) / (counts + 0.5)
        return np.asarray(np.log1p(odds), np.float32)

    def named(self, pairs: Items) -> list[tuple[int, int]]:
        """The sense's number and the headword's place of each pair."""
        numbers = self.at("numbers", self.at("pair_senses", pairs))
        return list(zip(numbers.tolist(), self.at("pair_places", pairs).tolist(), strict=True))

    # What follows is made from whole arrays.

    def whole(self, name: str) -> Lists:
        return Lists(self.arrays[name], np.append(self.arrays[f"{name}_starts"], self.length(name)))

    @cached_property
    def terms(self) -> Lists:
        """By sense, the terms of its gloss and its headwords."""
        return self.whole("terms")

    @cached_property
    def used(self) -> Lists:
        """By sense, the terms of its gloss and its examples."""
        return self.whole("used")

    @cached_property
    def related(self) -> Lists:
        return self.whole("related")

    @cached_property
    def headwords(self) -> Lists:
        return self.whole("pair_terms")

    @cached_property
    def keys(self) -> tuple[Indices, Letters]:
        return self.whole("letters").starts, self.arrays["letters"]

    @property
    def pair_senses(self) -> Items:
        return self.arrays["pair_senses"]

    @property
    def pair_terms(self) -> Items:
        return self.arrays["pair_terms"]

    @cached_property
    def every_sense(self) -> Items:
        return np.arange(self.senses, dtype=np.int32)

    @cached_property
    def is_live(self) -> Flags:
        found = np.ones(self.senses, np.bool_)
        found[self.gone] = False
        return found

    @cached_property
    def senses_of(self) -> Lists:
        """By term, the senses that it is a headword of."""
        senses = self.pair_senses[np.argsort(self.pair_terms, kind="stable")]
        return Lists.sized(senses, np.bincount(self.pair_terms, minlength=self.size))

    @cached_property
    def uses(self) -> Floats:
        """By term, how many glosses and examples use it."""
        return self._live_counts("used")

    @cached_property
    def idf(self) -> Floats:
        return self.rarity(self._live_counts("terms"))

    @cached_property
    def commonness(self) -> Floats:
        """By term, from the source's frequencies, its uses in glosses and its count of senses."""
        is_live = self.is_live[self.pair_senses]
        frequencies = np.bincount(self.pair_terms, self.arrays["pair_frequencies"] * is_live, self.size)
        senses = np.bincount(self.pair_terms, is_live, self.size)
        return np.asarray(np.log1p(frequencies) + np.log1p(self.uses) + np.log1p(senses), np.float32)

    def allowed(self, wanted: Filter) -> Flags:
        """The pairs that pass a filter."""
        senses = self.is_live
        if wanted.pos is not None:
            senses = senses & (self.arrays["pos"] == pos_names([wanted.pos])[0])
        pairs: Flags = senses[self.pair_senses]
        if wanted.pattern is not None:
            pairs &= fitting(*self.keys, wanted.pattern)[self.arrays["pair_spellings"]]
        return pairs

    def _live_counts(self, name: str) -> Floats:
        every, gone = (
            np.bincount(items, minlength=self.size)
            for items in (self.arrays[name], self.lists(name, self.gone).items)
        )
        return (every - gone).astype(np.float32)


def pos_names(tags: Iterable[str | None]) -> Indices:
    tags = list(tags)
    names = dict(zip(distinct := set(tags), hashes((tag or "").lower() for tag in distinct), strict=True))
    return np.fromiter(map(names.__getitem__, tags), np.int64, len(tags))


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
        sizes = index.arrays["letters_sizes"][index.pair_terms[chosen]]
        keys = index.arrays["pair_orders"][chosen], -index.arrays["pair_frequencies"][chosen], sizes
        chosen = chosen[np.lexsort((*keys, -scores[top]))]
        chosen = chosen[first_of_each(index.arrays["pair_words"][chosen])]
        if len(chosen) >= n or depth >= len(pairs):
            return chosen[:n].astype(np.int32)
        depth *= 8
