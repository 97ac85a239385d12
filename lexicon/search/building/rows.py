"""Senses as the stored arrays of an index.

An index is a base and at most one patch, made by the same function. A patch continues each of the base's
arrays, and the senses of the next edit continue the patch's. There are three kinds of row: senses; terms,
which are the keys of headwords and of the words of glosses; and pairs, each one headword of one sense. A
gloss that holds numbered senses has a row for each.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from lexicon.arrays import Lists, starts_of
from lexicon.records import Arrays, Indices
from lexicon.search.arrays import Finder, Table, hashes, letters_of
from lexicon.search.filters import identity, spellings
from lexicon.search.index import Index, pos_names
from lexicon.search.terms import (
    Lemmatiser,
    distinct_keys,
    numbered_senses,
    numbered_words,
    openings,
    phrases_in,
    runs_of,
)
from lexicon.search.typos import count_forms, form_rows
from lexicon.text.spelling import normalized_all, unmarked

_NAMED_HEADWORDS = 8
_LATIN = re.compile("[A-Za-z0-9]")
_OF_PAIRS = "words", "places", "frequencies", "orders"


@dataclass(frozen=True)
class Senses:
    """Senses that have a headword. The lists from `words` on have an item for each pair."""

    numbers: Indices
    digests: Indices
    pos: Sequence[str | None]
    glosses: Sequence[str]
    aliases: Sequence[Sequence[str]]
    examples: Sequence[str]
    related: Sequence[Sequence[int]]
    headword_counts: Sequence[int]
    words: Sequence[str]
    places: Sequence[int]
    frequencies: Sequence[float]
    orders: Sequence[int]
    parts: Sequence[int] = ()
    """Once `apart`: the number of each within its gloss, or 0 for a whole gloss."""

    def apart(self) -> Senses:
        """With each numbered sense of a gloss as a sense of its own."""
        glosses = list(map(numbered_senses, self.glosses))
        parts = [part for its in glosses for part in (range(1, len(its) + 1) if len(its) > 1 else [0])]
        if not any(parts):
            return replace(self, parts=parts)
        rows = np.repeat(np.arange(len(glosses)), list(map(len, glosses)))
        pairs = Lists.sized(np.arange(len(self.words)), np.array(self.headword_counts)).take(rows).items
        columns: dict[str, Any] = {"glosses": [*chain.from_iterable(glosses)], "parts": parts}
        for name in {field.name for field in fields(self)} - columns.keys():
            values, places = getattr(self, name), pairs if name in _OF_PAIRS else rows
            columns[name] = values[places] if isinstance(values, np.ndarray) else [values[p] for p in places]
        return Senses(**columns)

    def names(self) -> list[list[str]]:
        """Of each sense: its headwords, then the synonyms and abbreviations that the source gives."""
        starts = starts_of(self.headword_counts).tolist()
        spans = zip(pairwise(starts), self.aliases, strict=True)
        return [[*self.words[start:stop], *aliases] for (start, stop), aliases in spans]


def sense_text(headwords: Sequence[str], gloss: str, is_bilingual: bool) -> str:
    """What an encoder reads for a sense. Headwords in another language than the gloss would be noise."""
    if gloss.isascii():
        headwords = [word for word in headwords if _LATIN.search(word)]
    named = "" if is_bilingual or not headwords else f"{', '.join(headwords[:_NAMED_HEADWORDS])}: "
    return unmarked(named + gloss)


def text_rows(senses: Senses, index: Index | None, lemmatise: Lemmatiser) -> tuple[Table, list[str]]:
    """The arrays that need no encoder, to continue an index's; and the keys of the terms that it lacks."""
    keys = normalized_all(senses.words)
    spelled = spellings(senses.words, keys)
    headings = [" ".join(words) for words in senses.names()]
    count = len(headings)
    said, texts = numbered_words([*headings, *senses.glosses, *senses.examples])
    prose = texts.take(np.arange(count, 3 * count))
    asked = distinct_keys([said])
    lemmas = index.lemmas(asked, lemmatise) if index else lemmatise(asked)
    runs = _known_phrases(index, said, prose) if index else [k for k in keys if " " in k]
    known = list(dict.fromkeys(key for key in runs if not lemmas.keys().isdisjoint(key.split())))

    every = dict.fromkeys(chain(keys, lemmas.values(), spelled, known))
    local = {key: place for place, key in enumerate(every)}
    term_of = {key: local[lemma] for key, lemma in lemmas.items()}
    of_words = np.array([term_of.get(word, -1) for word in said], np.int64)[texts.items]
    having, phrase = phrases_in(prose, said, known)
    owners = np.concatenate([texts.owners, count + having])
    terms = np.concatenate([of_words, np.array([local[key] for key in known], np.int64)[phrase]])
    is_term = terms >= 0
    lists = {
        name: _sets(owners[is_kept] % max(count, 1), terms[is_kept], count)
        for name, is_kept in (
            ("terms", is_term & (owners < 2 * count)),
            ("used", is_term & (owners >= count)),
        )
    }

    names = hashes(local)
    ids = (index.find_terms(names) if index else np.full(len(names), -1)).astype(np.int32)
    is_new = ids < 0
    ids[is_new] = (index.size if index else 0) + np.arange(is_new.sum())
    new_keys = [key for key, new in zip(local, is_new.tolist(), strict=True) if new]
    said = [] if index else asked  # what a word is a form of may change with the next edit
    arrays: Table = {
        "numbers": senses.numbers,
        "digests": senses.digests,
        "parts": np.array(senses.parts, np.int8),
        "pos": pos_names(senses.pos),
        "pair_terms": ids[[local[key] for key in keys]],
        "pair_terms_sizes": np.array(senses.headword_counts, np.int32),
        "pair_spellings": ids[[local[key] for key in spelled]],
        "pair_words": hashes(map(identity, senses.words)),
        "pair_names": hashes(senses.words),
        "pair_places": np.array(senses.places, np.int32),
        "pair_orders": np.array(senses.orders, np.int32),
        "pair_frequencies": np.array(senses.frequencies, np.float64).clip(0, 1e30).astype(np.float32),
        "term_names": names[is_new],
        "letters": letters_of(new_keys),
        "letters_sizes": np.fromiter(map(len, new_keys), np.int32),
        "openings": openings(word for key in new_keys for word in key.split(" ")),
        "openings_sizes": np.array([key.count(" ") + 1 for key in new_keys], np.int32),
        "said_names": hashes(said),
        "said_terms": np.array([term_of.get(key, -1) for key in said], np.int32),
        **form_rows(count_forms(chain(headings, senses.glosses, senses.examples))),
    }
    for name, found in lists.items():
        arrays[f"{name}_sizes"], arrays[name] = found.sizes.astype(np.int32), ids[found.items]
    return arrays | _related(senses, index), new_keys


def _sets(owners: Indices, items: Indices, count: int) -> Lists:
    """For each owner, its distinct items in order."""
    pairs = np.sort(owners << 32 | items)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Lists.sized(pairs & 0xFFFFFFFF, np.bincount(pairs >> 32, minlength=count))


def _known_phrases(index: Index, words: list[str], texts: Lists) -> list[str]:
    """The runs of words that are terms of the base."""
    runs = list(
        dict.fromkeys(
            " ".join([words[w] for w in run]) for _, each in runs_of(texts) for run in each.tolist()
        )
    )
    rows = Finder.stored(index.base, "term_names")(hashes(runs)).tolist()
    return [run for run, row in zip(runs, rows, strict=True) if row >= 0]


def _related(senses: Senses, index: Index | None) -> Table:
    targets = np.fromiter(chain.from_iterable(senses.related), np.int64)
    rows = Finder(senses.numbers, index.senses if index else 0)(targets)
    if index:
        rows = np.maximum(rows, index.find("numbers", targets))
    owners = np.repeat(np.arange(len(senses.numbers)), list(map(len, senses.related)))[rows >= 0]
    sizes = np.bincount(owners, minlength=len(senses.numbers))
    return {"related_sizes": sizes.astype(np.int32), "related": rows[rows >= 0].astype(np.int32)}


def continued(patch: Arrays, more: Arrays) -> Table:
    """The stored arrays of a patch, with more rows."""
    return {name: np.concatenate([patch[name], rows]) if patch else rows for name, rows in more.items()}


def differences(index: Index, numbers: Indices, digests: Indices) -> Indices:
    """Given every sense's number and digest, the numbers of those that an index does not have as they are."""
    held, its_digests = (index.arrays[name][index.is_live] for name in ("numbers", "digests"))
    rows = Finder(held)(numbers)
    holds = rows >= 0
    holds[holds] = its_digests[rows[holds]] == digests[holds]
    return np.union1d(numbers[~holds], np.setdiff1d(held, numbers))
