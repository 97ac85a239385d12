"""From the words of glosses to the headwords that they may stand for.

The dictionary is reached through one function, `Fetch`, which is called at most twice for any batch.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import Cut, Language
from lexicon.text.spelling import distance, normalized, normalized_all, plain
from lexicon.text.tokens import spans, tokenize

Hit = tuple[str, int, str, str, int, int]
"""key, step, the form as written, via, the sense's number, the headword's place in that sense"""
Fetch = Callable[[Collection[str], Collection[str]], Iterable[Hit]]
"""Gives the hits that have one of some keys, or one of some openings."""

PHRASE_BREAK = re.compile("[,;:()،؛]")
_UNCUT = Cut(0, 0, "", "")
_STOP = Cut(0, 0, "", "stop")


class Word(NamedTuple):
    """A token or phrase of a gloss, as written, with the headwords that it may stand for."""

    token: str
    key: str
    hits: Sequence[Hit] = ()
    cut: Cut = _UNCUT

    @property
    def is_stop(self) -> bool:
        return self.cut is _STOP

    def via(self, hit: Hit) -> str:
        if self.cut.via and hit[1] <= FORM_STEP:
            return self.cut.via
        return hit[3] or ("spelling" if any(distance(self.token, hit[2])) else "exact")


@dataclass(frozen=True)
class Reading:
    """A batch of glosses, each as places in the list of the batch's distinct words."""

    words: list[Word]
    glosses: list[list[int]]


class _Index:
    """The part of a dictionary that some keys and openings reach, with their affixes and without."""

    def __init__(self, language: Language, fetch: Fetch, keys: set[str], openings: Collection[str]) -> None:
        self.hits = _grouped(fetch(keys, openings))
        self._stems = {key: language.stems(key) for key in keys.difference(self.hits)}
        if stems := {stem for found in self._stems.values() for stem, _ in found} - keys:
            self.hits.update(_grouped(fetch(stems, ())))

    def find(self, key: str, stop_words: Collection[str] = ()) -> tuple[Sequence[Hit], Cut]:
        """The hits of a key, or else of its cheapest stem; a stem that is a form beats a related word."""
        if hits := self.hits.get(key):
            return hits, _UNCUT
        related: tuple[Sequence[Hit], Cut] = (), _UNCUT
        for stem, cut in self._stems[key]:
            if stem in stop_words and cut.via == "clitic":
                return (), _STOP
            if hits := self.hits.get(stem):
                if hits[0][1] <= FORM_STEP:
                    return hits, cut
                if not related[0]:
                    related = hits, cut
        return related


def _grouped(hits: Iterable[Hit]) -> dict[str, list[Hit]]:
    """By key, in the order of their steps."""
    return {key: list(group) for key, group in groupby(sorted(hits), itemgetter(0))}


def look_up(text: str, language: Language, fetch: Fetch) -> Word:
    """The headwords that a word or phrase is a spelling or a form of; failing those, related ones."""
    key = normalized(text)
    hits, cut = _Index(language, fetch, {key}, ()).find(key)
    last_step = max(hits[0][1], FORM_STEP) if hits else 0
    hits = [hit for hit in hits if hit[1] <= last_step and (key or plain(hit[2]) == plain(text))]
    return Word(text, key, hits, cut)


def read(glosses: Sequence[str], language: Language, fetch: Fetch) -> Reading:
    """Find the candidates of each word of each gloss."""
    tokenized = list(map(tokenize, glosses))
    tokens = list(dict.fromkeys(chain.from_iterable(tokenized)))
    keys = normalized_all(tokens)
    place_of = {token: place for place, token in enumerate(tokens)}
    places = [list(map(place_of.__getitem__, gloss)) for gloss in tokenized]
    if blank := {place for place, key in enumerate(keys) if not key}:  # stray marks
        places = [[place for place in gloss if place not in blank] for gloss in places]

    tails = [key[-language.tail :] + " " for key in keys]
    openings = [[tails[first] + keys[second] for first, second in pairwise(gloss)] for gloss in places]
    stop_words = language.stop_words
    index = _Index(language, fetch, set(keys) - stop_words - {""}, set(chain.from_iterable(openings)))
    words = [
        Word(token, key, (), _STOP)
        if key in stop_words or not key
        else _word(token, key, *index.find(key, stop_words))
        for token, key in zip(tokens, keys, strict=True)
    ]

    sizes: dict[str, set[int]] = defaultdict(set)  # of the phrases with each opening
    for key in index.hits:
        if " " in key and not stop_words.issuperset(key.split()):
            sizes[language.opening(key)].add(key.count(" ") + 1)
    for gloss, its_places, its_openings in zip(glosses, places, openings, strict=True):
        if not sizes.keys().isdisjoint(its_openings):
            ranges = [
                (at, at + size) for at, opening in enumerate(its_openings) for size in sizes.get(opening, ())
            ]
            for start, end, phrase in _phrases(gloss, [keys[p] for p in its_places], ranges, index, language):
                if place_of.setdefault(phrase.token, len(words)) == len(words):
                    words.append(phrase)
                its_places[start:end] = [place_of[phrase.token]]
    return Reading(words, places)


def _word(token: str, key: str, hits: Sequence[Hit], cut: Cut) -> Word:
    """Keep the hits of the first step; of headwords, the one as written, or else those that agree best."""
    if len(hits) > 1 and (first := hits[0][1]) != hits[-1][1]:
        hits = [hit for hit in hits if hit[1] == first]
    if len(hits) > 1 and not first and hits[0][2] != hits[-1][2]:
        forms = {hit[2] for hit in hits}
        if token == key:  # it has no marks to disagree with
            best = {token} & forms
        else:
            distances = {form: distance(token, form, cut.start) for form in forms}
            least = min(distances.values())
            parts = 2 if any(least) else 3
            best = {form for form in forms if distances[form][:parts] == least[:parts]}
        hits = [hit for hit in hits if hit[2] in best] if best else hits
    return Word(token, key, hits, cut)


def _phrases(
    gloss: str, keys: list[str], ranges: list[tuple[int, int]], index: _Index, language: Language
) -> list[tuple[int, int, Word]]:
    """The ranges of keys that are phrases, last first. Of two that overlap, the longer wins.

    A phrase's first word may carry a prefix, and it spans a comma only if its headword does.
    """
    bounds: list[tuple[int, int]] = []
    taken: set[int] = set()
    found = []
    for start, end in sorted(ranges, key=lambda span: span[0] - span[1]):
        if end > len(keys) or not taken.isdisjoint(range(start, end)):
            continue
        key = " ".join(keys[start:end])
        cuts = [_UNCUT, *(cut for _, cut in language.stems(keys[start]) if not cut.end)]
        for cut in (cut for cut in cuts if key[cut.start :] in index.hits):
            bounds = bounds or _bounds(gloss, len(keys))
            text, hits = gloss[bounds[start][0] : bounds[end - 1][1]], index.hits[key[cut.start :]]
            if hits := [hit for hit in hits if PHRASE_BREAK.search(hit[2]) or not PHRASE_BREAK.search(text)]:
                taken.update(range(start, end))
                found.append((start, end, _word(text, key, hits, cut)))
                break
    return sorted(found, key=itemgetter(0), reverse=True)


def _bounds(gloss: str, keys: int) -> list[tuple[int, int]]:
    """Where each token that has a key stands."""
    bounds = spans(gloss)
    return bounds if len(bounds) == keys else [(a, b) for a, b in bounds if normalized(gloss[a:b])]
