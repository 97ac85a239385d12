"""The mentions among the words of a text. Cutting it, and reading each word, is the work of `text/`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import regex

from lexicon.annotate.markup import GAP, Prose
from lexicon.arrays import Lists, starts_of
from lexicon.records import Indices, Mention
from lexicon.search.arrays import Flags, hashes
from lexicon.text.aliases import FORM_STEP, SYNONYM_STEP
from lexicon.text.glosses import Glosses
from lexicon.text.names import bare_name
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import normalized

# No phrase runs over code, the end of a paragraph or a sentence, a dash, or a sign that no name holds.
_BARRIER = re.compile(
    rf"({GAP}++|\n[^\S\n]*+\n|\n[^\S\n]*+[-+*•] |[—|!?\"“”\t]| [.–-] |--|\.(?<=\w{{3}}\.)\s)"
)
_HYPHEN = re.compile("[-\u2010\u2011]")
_IN_CODE = re.compile(
    r"""(?<![^\s("'])(?:(?:\.\.?|~)?/|@(?=[\w-]++/))[\w./-]++  # a path from a known start, or a package
    |(?<![\w./-])(?:[a-z0-9_.-]++/)++[a-z0-9_-]++(?:\.[a-z]\w*+)++  # one that ends in a file's name
    |(?<!\w)(?:\w++(?:\.[a-z]\w*+)++|[^\W_]*+_\w++)  # Node.js, os.path, API_KEY
    """,
    re.VERBOSE | re.ASCII,
)
_NAME_SIGNS = r"[_@$%&<>=~^\\/:]*"
_EDGES = regex.compile(rf"({_NAME_SIGNS}).*?({_NAME_SIGNS})(?<!\w[:/])", regex.DOTALL)


class Candidate(NamedTuple):
    """A headword of a sense that a written form may be."""

    sense: int
    headword: int
    id: str
    word: str
    pos: str | None
    gloss: str
    frequency: float
    order: int
    """Among the word's senses, from 1; 0 where the source does not say."""
    form: str
    """The stored form that was matched."""
    cost: int
    """Of the reading, as `text.matching` gives it."""
    via: str
    """How the form is related to the headword."""


Read = Callable[[Sequence[str]], list[list[Candidate]]]
"""Gives the candidates of each of some written forms, in the order of a lookup."""


@dataclass(frozen=True)
class Words:
    """All the words and phrases of a text, each as a place among the distinct ones."""

    text: str
    starts: Indices
    ends: Indices
    items: Indices
    read: Glosses

    @classmethod
    def of(cls, text: str, read: Callable[[Sequence[str]], Glosses]) -> Words:
        parts = _BARRIER.split(text)
        glosses = read(parts[::2])
        spans = glosses.spans + starts_of(map(len, parts))[::2][glosses.places.owners, None]
        return cls(text, spans[:, 0], spans[:, 1], glosses.places.items.astype(np.int64), glosses)

    def closed_up(self, read: Callable[[Sequence[str]], Glosses]) -> Words:
        """Two words with a hyphen become one, where the dictionary writes them so: `auto-scaling`."""
        hyphens = np.fromiter((found.start() for found in _HYPHEN.finditer(self.text)), np.int64)
        at = np.flatnonzero(np.isin(self.ends[:-1], hyphens) & (self.starts[1:] == self.ends[:-1] + 1))
        if not len(at):
            return self
        own = self.read
        new = read(
            [own.tokens[self.items[first]] + own.tokens[self.items[first + 1]] for first in at.tolist()]
        )
        is_one = new.places.sizes == 1
        at, words = at[is_one], new.places.items[new.places.starts[:-1][is_one]]
        is_known = new.found.first("step", FORM_STEP + 1)[words] <= FORM_STEP
        at, words = at[is_known], words[is_known]
        is_apart = np.diff(at, prepend=-2) > 1
        at, words = at[is_apart], words[is_apart]
        items, ends = self.items.copy(), self.ends.copy()
        items[at], ends[at] = len(own.tokens) + words, ends[at + 1]
        both = replace(
            own,
            tokens=own.tokens + new.tokens,
            keys=own.keys + new.keys,
            is_stop=np.concatenate([own.is_stop, new.is_stop]),
            found=own.found + new.found,
        )
        starts, ends, items = (np.delete(each, at + 1) for each in (self.starts, ends, items))
        return Words(self.text, starts, ends, items, both)

    @cached_property
    def names(self) -> Indices:
        """Of each word's key."""
        return hashes(self.read.keys)[self.items]

    def beside(self, starts: Indices, ends: Indices) -> Indices:
        """(2, n): the names of the words before and after some spans; 0 where punctuation comes first."""
        before, after = np.searchsorted(self.ends, starts, "right") - 1, np.searchsorted(self.starts, ends)
        names, far = np.append(self.names, 0), len(self.text) + 2
        gaps = [starts - np.append(self.ends, -2)[before], np.append(self.starts, far)[after] - ends]
        return np.where(np.array(gaps) <= 1, names[[before, after]], 0)


@dataclass(frozen=True)
class Found:
    """Mentions, each as a place among the distinct terms: written forms, with their candidates."""

    starts: Indices
    ends: Indices
    terms: Indices
    texts: Sequence[str]
    candidates: Sequence[Candidate]
    lists: Lists
    """By term, its places in `candidates`."""

    @classmethod
    def of(
        cls,
        starts: Indices,
        ends: Indices,
        terms: Indices,
        texts: Sequence[str],
        lists: list[list[Candidate]],
    ) -> Found:
        """Those that have a candidate."""
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        places = Lists.sized(np.arange(sizes.sum()), sizes)
        return cls(starts, ends, terms, texts, [*chain.from_iterable(lists)], places).where(sizes[terms] > 0)

    def where(self, kept: Flags | slice) -> Found:
        return replace(self, starts=self.starts[kept], ends=self.ends[kept], terms=self.terms[kept])

    @cached_property
    def options(self) -> Lists:
        """By mention, its places in `candidates`."""
        return self.lists.take(self.terms)


def mentions(
    words: Words, read: Read, stop_words: Collection[str], content_words: Indices, with_synonyms: bool
) -> Found:
    """`content_words` names the stop words that are worth a mention, as adjectives or adverbs."""
    glosses = words.read
    steps = glosses.found.first("step", FORM_STEP + 1)
    is_known = (steps <= FORM_STEP) | ((steps == SYNONYM_STEP) & with_synonyms)
    at = np.flatnonzero(is_known[words.items] | np.isin(words.names, content_words))
    distinct, terms = np.unique(words.items[at], return_inverse=True)
    texts = [glosses.tokens[word] for word in distinct.tolist()]
    lists = [
        [each for each in candidates if each.pos in ("adjective", "adverb")] if is_stop else candidates
        for candidates, is_stop in zip(read(texts), glosses.is_stop[distinct].tolist(), strict=True)
    ]
    for term, text in enumerate(texts):
        if text.endswith("S") and text.isupper():  # HTTPS is another acronym than HTTPs
            lists[term] = [each for each in lists[term] if each.form != f"{text[:-1]}s"]
    cuts = np.zeros((len(texts), 2), np.int64)
    for term, (text, candidates) in enumerate(zip(texts, lists, strict=True)):
        if " " in text and (core := _core(text, candidates, stop_words)):
            texts[term], cuts[term] = text[core], (core.start, len(text) - core.stop)
    cut = np.flatnonzero(cuts.any(axis=1)).tolist()
    for term, candidates in zip(cut, read([texts[term] for term in cut]), strict=True):
        lists[term] = candidates
    starts, ends = words.starts[at] + cuts[terms, 0], words.ends[at] - cuts[terms, 1]
    found = _with_signs(words.text, starts, ends, terms, texts, lists)
    is_inside = _inside_names(words.text)
    return found.where(~(is_inside[found.starts] | is_inside[found.ends]))


def _inside_names(text: str) -> Flags:
    """By place, whether it would cut a path or a program's name, whose parts are no words of the text."""
    is_inside = np.zeros(len(text) + 1, np.bool_)
    for name in _IN_CODE.finditer(text):
        start = name.end() - len(name[0].lstrip("_./~@-"))
        is_inside[start + 1 : name.start() + len(name[0].rstrip("_./-"))] = True
    return is_inside


def _core(phrase: str, candidates: list[Candidate], stop_words: Collection[str]) -> slice | None:
    """Of two words that only look like a headword, the one that is no stop word: `a list` is no `A-list`."""
    words = phrase.split(" ")
    forms = (each.form for each in candidates)
    if len(words) != 2 or any("-" not in form and (form[:2] != "A " or phrase[0] == "A") for form in forms):
        return None
    if normalized(words[0]) in stop_words:
        return slice(len(words[0]) + 1, len(phrase))
    return slice(0, len(words[0])) if normalized(words[1]) in stop_words else None


def _with_signs(
    text: str, starts: Indices, ends: Indices, terms: Indices, texts: list[str], lists: list[list[Candidate]]
) -> Found:
    """Widen mentions to their candidates' signs. Each way to do that is a term, with those that it fits."""
    has_signs = [any(not each.form.replace(" ", "").isalnum() for each in its) for its in lists]
    signed: dict[tuple[int, str, str], int] = {}
    edges = {
        term: [_edges(texts[term], each.form) for each in lists[term]]
        for term in compress(range(len(texts)), has_signs)
    }
    is_signed = [any(map(any, edges.get(term, ()))) for term in range(len(texts))]
    for place in np.flatnonzero(np.array(is_signed, np.bool_)[terms]).tolist():
        term = terms[place]
        before, after = _signs_around(text, starts[place], ends[place], edges[term])
        if (term, before, after) not in signed:
            signed[term, before, after] = len(texts)
            texts.append(before + texts[term] + after)
            fits = ((before, after.strip(".)")) == (its[0], its[1].strip(".)")) for its in edges[term])
            lists.append([each for each, is_fit in zip(lists[term], fits, strict=True) if is_fit])
        terms[place] = signed[term, before, after]
        starts[place], ends[place] = starts[place] - len(before), ends[place] + len(after)
    np.maximum(starts[1:], ends[:-1], out=starts[1:])  # where two share a sign
    return Found.of(starts, ends, terms, texts, lists)


def _edges(written: str, form: str) -> tuple[str, str]:
    """The signs of a form that tokens leave out: those of `__init__`, the last of `U.S.` or `unit (U)`."""
    if ("(" in written and form.endswith(")")) or ("." in written[1:] and form.endswith(".")):
        return "", form[-1]
    found = _EDGES.fullmatch(bare_name(form))
    return (found[1], found[2]) if found else ("", "")


def _signs_around(text: str, start: int, end: int, edges: Sequence[tuple[str, str]]) -> tuple[str, str]:
    present = [pair for pair in edges if text.endswith(pair[0], 0, start) and text.startswith(pair[1], end)]
    return max(present, key=lambda pair: len("".join(pair)), default=("", ""))


@dataclass(frozen=True)
class Marked:
    """Mentions that the caller has found, in the order of the prose."""

    starts: Indices
    ends: Indices
    asked: Sequence[tuple[str, str | None]]
    """The word and the part of speech of each."""

    @classmethod
    def of(cls, spans: Sequence[tuple[int, int, str, str | None]], prose: Prose) -> Marked:
        ordered = sorted(spans, key=lambda span: span[:2])
        starts, ends = prose.from_source(np.array([span[:2] for span in ordered], np.int64).reshape(-1, 2)).T
        return cls(starts, ends, [(word, part_of_speech(pos)) for _, _, word, pos in ordered])

    def within(self, start: int, end: int, read: Read) -> Found:
        own = slice(*np.searchsorted(self.starts, [start, end]))
        places = {asked: place for place, asked in enumerate(dict.fromkeys(self.asked[own]))}
        texts = [word for word, _ in places]
        lists = [_fitting(its, *asked) for its, asked in zip(read(texts), places, strict=True)]
        terms = np.array([places[asked] for asked in self.asked[own]], np.int64)
        return Found.of(self.starts[own] - start, self.ends[own] - start, terms, texts, lists)


def _fitting(candidates: list[Candidate], word: str, pos: str | None) -> list[Candidate]:
    """A word that is itself a headword is taken for the lemma: `found` is then no form of `find`."""
    fitting = [each for each in candidates if not pos or (each.pos or pos).lower() == pos.lower()]
    key = normalized(word)
    return [each for each in fitting if normalized(bare_name(each.word)) == key] or fitting


def in_order_of(spans: Sequence[tuple[int, int, str, str | None]], found: list[Mention]) -> list[Mention]:
    places = {span[:2]: place for place, span in enumerate(spans)}
    return sorted(found, key=lambda mention: places.get((mention.start, mention.end), len(spans)))
