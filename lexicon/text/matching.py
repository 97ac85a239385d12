"""From the words of glosses to the headwords that they may stand for.

The dictionary is reached through one function, `Fetch`, which is called at most twice for any batch.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import SHORTEST_STEM, Cut, Language
from lexicon.text.spelling import distance, normalized, normalized_all, plain
from lexicon.text.tokens import spans, tokenize

Hit = tuple[str, int, str, str, int, int]
"""key, step, the form as written, via, the sense's number, the headword's place in that sense"""
KEY, STEP, FORM, VIA, SENSE, HEADWORD = 0, 1, 2, 3, 4, 5
Fetch = Callable[[Collection[str], Collection[str]], Iterable[Hit]]
"""Gives the hits of some keys, and of every phrase that opens with one of some pairs of words."""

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
    """The part of a dictionary that a batch needs."""

    def __init__(self, fetch: Fetch, language: Language) -> None:
        self._fetch, self._language = fetch, language
        self.hits: dict[str, list[Hit]] = {}
        self._stems: dict[str, list[tuple[str, Cut]]] = {}

    def load(self, keys: Collection[str], pairs: Collection[tuple[str, str]] = ()) -> None:
        """Fetch the keys; then, for those that are not there, the same without their affixes."""
        self._add(keys, set(map(" ".join, pairs)))
        for key in keys:
            if key not in self.hits:
                size = len(key)
                self._stems[key] = [
                    (key[cut.start : size - cut.end] + cut.ending, cut)
                    for cut in self._language.cuts(key)
                    if size - cut.start - cut.end >= SHORTEST_STEM
                ]
        stems = {stem for found in self._stems.values() for stem, _ in found}.difference(keys)
        self._unprefixed = {
            key: bare
            for key, found in self._stems.items()
            if (bare := [(stem, cut) for stem, cut in found if not cut.end])
        }
        openings = {f"{stem} {second}" for first, second in pairs for stem, _ in self.unprefixed(first)}
        self._add(stems, openings)

    def unprefixed(self, key: str) -> Sequence[tuple[str, Cut]]:
        return self._unprefixed.get(key, ())

    def _add(self, keys: Collection[str], openings: Collection[str]) -> None:
        if keys or openings:
            found = defaultdict(list)
            for hit in self._fetch(keys, openings):
                found[hit[0]].append(hit)
            for hits in found.values():
                hits.sort(key=_ORDER)
            self.hits.update(found)

    def find(self, key: str, stop_words: Collection[str] = ()) -> tuple[Sequence[Hit], Cut]:
        """The hits of a key, or else of its cheapest stem; a stem that is a form beats a related word."""
        if key in self.hits:
            return self.hits[key], _UNCUT
        related: tuple[Sequence[Hit], Cut] = (), _UNCUT
        for stem, cut in self._stems.get(key, ()):
            if stem in stop_words and cut.via == "clitic":
                return (), _STOP
            if hits := self.hits.get(stem):
                if hits[0][1] <= FORM_STEP:
                    return hits, cut
                if not related[0]:
                    related = hits, cut
        return related


_ORDER = itemgetter(STEP, SENSE, HEADWORD, FORM, VIA)


def look_up(text: str, language: Language, fetch: Fetch) -> Word:
    """The headwords that a word or phrase is a spelling or a form of; failing those, related ones."""
    key = normalized(text)
    index = _Index(fetch, language)
    index.load([key])
    hits, cut = index.find(key)
    last_step = max(hits[0][1], FORM_STEP) if hits else 0
    hits = [hit for hit in hits if hit[1] <= last_step and (key or plain(hit[2]) == plain(text))]
    return Word(text, key, hits, cut)


def read(glosses: Sequence[str], language: Language, fetch: Fetch) -> Reading:
    """Find the candidates of each word of each gloss."""
    tokenized = list(map(tokenize, glosses))
    tokens = list(dict.fromkeys(chain.from_iterable(tokenized)))
    key_of = dict(zip(tokens, normalized_all(tokens), strict=True))
    keyed = [list(filter(None, map(key_of.__getitem__, gloss))) for gloss in tokenized]

    index = _Index(fetch, language)
    wanted = set(key_of.values()) - language.stop_words - {""}
    index.load(wanted, set(chain.from_iterable(map(pairwise, keyed))))

    words = [_word(token, key, index, language) for token, key in key_of.items() if key]
    place_of = {word.token: place for place, word in enumerate(words)}
    places = [[place_of[token] for token in gloss if token in place_of] for gloss in tokenized]
    phrases = _Phrases(index, language)
    for gloss, keys, gloss_places in zip(glosses, keyed, places, strict=True):
        if not phrases.openings.keys().isdisjoint(pairwise(keys)):
            bounds = [(start, end) for start, end in spans(gloss) if key_of[gloss[start:end]]]
            for start, end, phrase in phrases.within(gloss, bounds, keys):
                if phrase.token not in place_of:
                    place_of[phrase.token] = len(words)
                    words.append(phrase)
                gloss_places[start:end] = [place_of[phrase.token]]
    return Reading(words, places)


def _word(token: str, key: str, index: _Index, language: Language) -> Word:
    if key in language.stop_words:
        return Word(token, key, (), _STOP)
    hits, cut = index.find(key, language.stop_words)
    return Word(token, key, _closest(token, key, hits, cut), cut)


def _closest(token: str, key: str, hits: Sequence[Hit], cut: Cut) -> Sequence[Hit]:
    """The hits of the first step; among headwords, the one as written, or else those that agree best."""
    if len(hits) < 2:
        return hits
    if (first := hits[0][1]) != hits[-1][1]:
        hits = [hit for hit in hits if hit[1] == first]
    if first or len(forms := {hit[2] for hit in hits}) == 1:
        return hits
    if token == key:  # it has no marks to disagree with
        best = {token} & forms or forms
    else:
        distances = {form: distance(token, form, cut.start) for form in forms}
        least = min(distances.values())
        parts = 2 if any(least) else 3
        best = {form for form in forms if distances[form][:parts] == least[:parts]}
    return [hit for hit in hits if hit[2] in best]


class _Phrases:
    """Finds multi-word headwords in a gloss. The first word may carry a prefix."""

    def __init__(self, index: _Index, language: Language) -> None:
        self._index = index
        lengths: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for key in index.hits:
            if " " in key and not language.stop_words.issuperset(words := key.split()):
                lengths[words[0]][words[1]].add(len(words))
        self.openings: dict[tuple[str, str], list[tuple[str, Cut, set[int]]]] = defaultdict(list)
        firsts = chain(((word, [(word, _UNCUT)]) for word in lengths), index._unprefixed.items())
        for written, stems in firsts:
            for stem, cut in stems:
                for second, sizes in lengths.get(stem, {}).items():
                    self.openings[written, second].append((stem, cut, sizes))

    def within(
        self, gloss: str, bounds: list[tuple[int, int]], keys: list[str]
    ) -> list[tuple[int, int, Word]]:
        """Where phrases stand among the keys, last first. Of two that overlap, the longer wins."""
        found = []
        for start, pair in enumerate(pairwise(keys)):
            for stem, cut, sizes in self.openings.get(pair, ()):
                for end in (start + size for size in sizes if start + size <= len(keys)):
                    hits = self._index.hits.get(" ".join([stem, *keys[start + 1 : end]]), [])
                    text = gloss[bounds[start][0] : bounds[end - 1][1]]
                    if PHRASE_BREAK.search(text):
                        hits = [hit for hit in hits if PHRASE_BREAK.search(hit[2])]
                    if hits:
                        key = " ".join(keys[start:end])
                        found.append((start, end, Word(text, key, _closest(text, key, hits, cut), cut)))
        taken: set[int] = set()
        kept = []
        for start, end, phrase in sorted(found, key=lambda item: item[0] - item[1]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                kept.append((start, end, phrase))
        return sorted(kept, key=itemgetter(0), reverse=True)
