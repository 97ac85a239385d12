"""From the words of glosses to the headwords that they may stand for.

The dictionary is reached through one function, `Fetch`, which is called at most twice for any batch.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import SHORTEST_STEM, Cut, Language
from lexicon.text.spelling import distance, normalized, normalized_all, plain
from lexicon.text.tokens import spans, tokenize


class Hit(NamedTuple):
    """A wordform that a key has found."""

    key: str
    step: int
    form: str
    via: str
    sense: int
    """The sense's number. A word that only a space of word vectors has gets its vector's name instead."""
    headword: int
    """The headword's place in the sense."""
    vector: int
    """The name of the vector that stands for it, as `store.read.vectors` gives them."""

    @property
    def place(self) -> tuple[int, int]:
        return self.sense, self.headword

    @property
    def has_sense(self) -> bool:
        return self.sense >= 0


Fetch = Callable[[Collection[str], Collection[str]], Iterable[Hit]]
"""Gives the hits that have one of some keys, or one of some openings."""

PHRASE_BREAK = re.compile("[,;:()،؛]")
_ACRONYM, _SMALL_LETTER = re.compile("[A-Z]{2,}").fullmatch, re.compile("[a-z]").search
_UNCUT = Cut(0, 0, "", "")
_STOP = Cut(0, 0, "", "stop")


@dataclass(slots=True)
class Word:
    """A token or phrase of a gloss, as written, with the headwords that it may stand for."""

    token: str
    key: str
    hits: Sequence[Hit]
    cut: Cut

    @property
    def is_stop(self) -> bool:
        return self.cut is _STOP

    def via(self, hit: Hit) -> str:
        if self.cut.via and hit.step <= FORM_STEP:
            return self.cut.via
        return hit.via or ("spelling" if any(distance(self.token, hit.form)) else "exact")


@dataclass(frozen=True)
class Reading:
    """A batch of glosses, each as places in the list of the batch's distinct words."""

    words: list[Word]
    glosses: list[list[int]]


Found = tuple[Sequence[Hit], Cut]


def _find(
    keys: set[str], openings: Collection[str], language: Language, fetch: Fetch
) -> tuple[dict[str, Found], dict[str, list[Hit]]]:
    """What each key finds, whole or without affixes; and all the hits that were fetched, by key."""
    # The article is the commonest affix and the first to try, so its stem goes with the first round.
    article, size = language.article, len(language.article)
    bare = (
        {key: key[size:] for key in keys if key.startswith(article) and len(key) >= size + SHORTEST_STEM}
        if article
        else {}
    )
    asked = keys.union(bare.values())
    hits = _grouped(fetch(asked, openings))
    found: dict[str, Found] = {key: (hits[key], _UNCUT) for key in keys.intersection(hits)}
    cut = Cut(size, 0, "", "clitic")
    for key, stem in bare.items():
        if stem in hits and key not in hits and hits[stem][0].step <= FORM_STEP:
            found[key] = hits[stem], cut

    stems = {key: language.stems(key) for key in keys.difference(found)}
    if further := {stem for its_stems in stems.values() for stem, _ in its_stems} - asked:
        hits.update(_grouped(fetch(further, ())))
    for key, its_stems in stems.items():
        found[key] = _best_stem(its_stems, hits)
    return found, hits


def _best_stem(stems: list[tuple[str, Cut]], hits: dict[str, list[Hit]]) -> Found:
    """The first that is a form of a headword; failing that, the first related word."""
    related: Found = (), _UNCUT
    for stem, cut in stems:
        if stem in hits:
            if hits[stem][0].step <= FORM_STEP:
                return hits[stem], cut
            if not related[0]:
                related = hits[stem], cut
    return related


def _grouped(hits: Iterable[Hit]) -> dict[str, list[Hit]]:
    """By key, in the order of their steps."""
    return {key: list(group) for key, group in groupby(sorted(hits), itemgetter(0))}


def look_up(keys: Mapping[str, str], language: Language, fetch: Fetch) -> list[Word]:
    """The headwords that each text leads to, at every step that is fetched. `keys` has each text's key."""
    found, _ = _find(set(keys.values()), (), language, fetch)
    return [
        Word(
            text, key, [hit for hit in found[key][0] if key or plain(hit.form) == plain(text)], found[key][1]
        )
        for text, key in keys.items()
    ]


def read(glosses: Sequence[str], language: Language, fetch: Fetch) -> Reading:
    """Find the candidates of each word of each gloss."""
    tokenized = list(map(tokenize, glosses))
    tokens = list(dict.fromkeys(chain.from_iterable(tokenized)))
    keys = normalized_all(tokens)
    place_of = {token: place for place, token in enumerate(tokens)}
    places = [list(map(place_of.__getitem__, gloss)) for gloss in tokenized]
    if blank := {place for place, key in enumerate(keys) if not key}:  # stray marks
        places = [
            gloss if blank.isdisjoint(gloss) else [p for p in gloss if p not in blank] for gloss in places
        ]

    stop_words, tail = language.stop_words, -language.tail
    tails = [key[tail:] + " " for key in keys]
    openings = [[tails[first] + keys[second] for first, second in pairwise(gloss)] for gloss in places]
    wanted = set(keys) - stop_words - {""}
    capitals = [place for place, key in enumerate(keys) if key in stop_words and _ACRONYM(tokens[place])]
    asked = wanted.union(keys[place] for place in capitals)
    found, hits = _find(asked, set(chain.from_iterable(openings)), language, fetch)
    words = [
        _word(token, key, *found[key]) if key in wanted else Word(token, key, (), _STOP)
        for token, key in zip(tokens, keys, strict=True)
    ]
    if acronyms := _acronyms(capitals, words, hits):
        for gloss, its_places in zip(glosses, places, strict=True):
            if not acronyms.keys().isdisjoint(its_places) and _SMALL_LETTER(gloss):
                its_places[:] = [acronyms.get(place, place) for place in its_places]

    sizes: dict[str, set[int]] = defaultdict(set)  # of the phrases with each opening
    for key in hits:
        if " " in key and not stop_words.issuperset(parts := key.split()):
            sizes[language.opening(key)].add(len(parts))
    for gloss, its_places, its_openings in zip(glosses, places, openings, strict=True):
        if not sizes.keys().isdisjoint(its_openings):
            ranges = [
                (at, at + size)
                for at, pair in enumerate(its_openings)
                if pair in sizes
                for size in sizes[pair]
            ]
            its_keys = [words[place].key for place in its_places]
            for start, end, phrase in _phrases(gloss, its_keys, ranges, hits, language):
                if place_of.setdefault(phrase.token, len(words)) == len(words):
                    words.append(phrase)
                its_places[start:end] = [place_of[phrase.token]]
    return Reading(words, places)


def _acronyms(capitals: list[int], words: list[Word], hits: dict[str, list[Hit]]) -> dict[int, int]:
    """Add a word for each stop word, such as `IT`, that the dictionary writes so too. Give their places."""
    places = {}
    for place in capitals:
        token, key = words[place].token, words[place].key
        word = _word(token, key, [hit for hit in hits.get(key, ()) if hit.has_sense], _UNCUT)
        if word.hits and word.hits[0].form == token:
            places[place] = len(words)
            words.append(word)
    return places


def _word(token: str, key: str, hits: Sequence[Hit], cut: Cut) -> Word:
    """Keep the hits of the first step; of those, the form as written, or else those that agree best."""
    if len(hits) > 1 and (first := hits[0].step) != hits[-1].step:
        hits = [hit for hit in hits if hit.step == first]
    if len(hits) > 1 and hits[0].form != hits[-1].form:
        forms = {hit.form for hit in hits}
        if token == key:  # it has no marks to disagree with
            best = {token} & forms
        else:
            distances = {form: distance(token, form, cut.start) for form in forms}
            least = min(distances.values())
            parts = 2 if any(least) else 3
            best = {form for form in forms if distances[form][:parts] == least[:parts]}
        hits = [hit for hit in hits if hit.form in best] if best else hits
    return Word(token, key, hits, cut)


def _phrases(
    gloss: str,
    keys: list[str],
    ranges: list[tuple[int, int]],
    fetched: dict[str, list[Hit]],
    language: Language,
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
        if all(key[size:] not in fetched for size in range(len(keys[start]))):
            continue
        cuts = [_UNCUT, *(cut for _, cut in language.stems(keys[start]) if not cut.end)]
        for cut in (cut for cut in cuts if key[cut.start :] in fetched):
            bounds = bounds or _bounds(gloss, len(keys))
            text, hits = gloss[bounds[start][0] : bounds[end - 1][1]], fetched[key[cut.start :]]
            if hits := [
                hit for hit in hits if PHRASE_BREAK.search(hit.form) or not PHRASE_BREAK.search(text)
            ]:
                taken.update(range(start, end))
                found.append((start, end, _word(text, key, hits, cut)))
                break
    return sorted(found, key=itemgetter(0), reverse=True)


def _bounds(gloss: str, keys: int) -> list[tuple[int, int]]:
    """Where each token that has a key stands."""
    bounds = spans(gloss)
    return bounds if len(bounds) == keys else [(a, b) for a, b in bounds if normalized(gloss[a:b])]
