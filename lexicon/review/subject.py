"""The dictionary under review, with what several checks need to know of it. A sense is known by its place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from lexicon.records import Entry, Sense
from lexicon.text.languages import language
from lexicon.text.spelling import normalized, normalized_all, usual_script
from lexicon.text.tokens import spans

LookUp = Callable[[Sequence[str]], list[list[Sense]]]

_BATCH = 2_000
_RELATED = ("head", "synonym", "root")
_BRACKETS = re.compile(r"\([^()]*\)")
# A quotation is an example or a mention. What is in brackets is a label, like a plural or /sounds/.
_ASIDE = re.compile(
    r'"[^"]*+"?|“[^“”]*+”|«[^«»]*+»|‘[^‘’]*+’|`[^`\']*+[`\']|(?<!\S)/[^\s/]++/(?!\w)'
    r"|\([^()]*+\)|\[[^][]*+\]|<\w[^<>]*+>|\bج ?:[^.]*+\."
)
_SENTENCE_END = re.compile(
    r"(?<=[^\W\d]{3})[.!?](?:\s|$)|(?<=[\u0621-\u0652]{3})\.|\n|[;,] (?:see|e\.g\.|as in) "
)
_OPENING = re.compile(r"[-–—: ]*+([^-–—:،\[(\n]{1,60}+)(?=[-–—:،\[(\n])")
_HEAD = re.compile(r"(?:[^\s\[]++\s++){1,4}(?=\[)")  # the forms before a root or a pronunciation
_LONGEST_PHRASE = 5
_CAPITALS_BY_CUSTOM = 3
"""Headwords with a capital for each one without. A dictionary that is full of names has fewer."""


class Fault(NamedTuple):
    """`word` is the sense's first headword, unless it is given. A doubtful one is never an error."""

    sense: int | None
    message: str
    word: str | None = None
    is_doubtful: bool = False


class Subject:
    def __init__(self, senses: list[Entry], code: str, look_up: LookUp) -> None:
        self.senses, self.stop_words, self._look_up = senses, language(code).stop_words, look_up
        self.ids = [str(sense.id) for sense in senses]
        self.places = {id: place for place, id in enumerate(self.ids)}
        self.words = [[headword.word for headword in sense.headwords] for sense in senses]

    def word(self, sense: int) -> str:
        return next(iter(self.words[sense]), "")

    def named(self, sense: int) -> str:
        return f"{self.word(sense) or 'the sense'} ({self.ids[sense]})"

    def as_written(self, sense: int, key: str) -> str:
        """The first words of a sense's gloss that have this key, or its plural."""
        gloss, size = self.senses[sense].gloss, key.count(" ") + 1
        places = spans(gloss)
        runs = (gloss[first[0] : last[1]] for first, last in zip(places, places[size - 1 :], strict=False))
        return next((run for run in runs if normalized(run) in (key, f"{key}s")), key)

    @cached_property
    def _is_capitalised(self) -> bool:
        initials = [words[0][0] for words in self.words if words]
        return sum(map(str.isupper, initials)) > _CAPITALS_BY_CUSTOM * sum(map(str.islower, initials))

    def is_name(self, text: str) -> bool:
        """A capital marks a name or a title, unless the dictionary gives nearly all headwords one."""
        return text[:1].isupper() and not self._is_capitalised

    def spellings(self, sense: int) -> set[tuple[str, int]]:
        """Each headword's key and its number of capitals, which tell `Polish` from `polish`."""
        words = (word[self._is_capitalised :] for word in self.words[sense])
        return {
            (key, sum(map(str.isupper, word))) for key, word in zip(self.word_keys[sense], words, strict=True)
        }

    @cached_property
    def gloss_keys(self) -> list[str]:
        return keys_of(sense.gloss for sense in self.senses)

    @cached_property
    def word_keys(self) -> list[list[str]]:
        """Of each sense's headwords. `Virtual Machine (VM)` is written `virtual machine` in a gloss."""
        keys = iter(keys_of(_BRACKETS.sub(" ", word).strip() or word for ws in self.words for word in ws))
        return [[next(keys) for _ in words] for words in self.words]

    @cached_property
    def senses_by_key(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for sense, keys in enumerate(self.word_keys):
            for key in dict.fromkeys(keys):
                found[key].append(sense)
        return dict(found)

    @cached_property
    def script(self) -> str | None:
        """That of most headwords."""
        return usual_script(keys[0] for keys in self.word_keys if keys)

    @cached_property
    def reading(self) -> Reading:
        return Reading(self)

    def look_up(self, texts: Iterable[str], may_be_related: bool = False) -> dict[str, list[int]]:
        """The senses of which each text is a headword or a form."""
        distinct, found = list(dict.fromkeys(texts)), {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            for text, senses in zip(batch, self._look_up(batch), strict=True):
                found[text] = [self.places[s.id] for s in senses if may_be_related or s.via not in _RELATED]
        return found


class Reading:
    """Each gloss as its words and phrases, without stop words, and the senses that those may stand for."""

    def __init__(self, subject: Subject) -> None:
        self._known, self._stop_words = subject.senses_by_key, subject.stop_words
        self._openings = {key.split()[0] for key in self._known if " " in key}
        glosses = map(_without_echo, (sense.gloss for sense in subject.senses), subject.word_keys)
        texts = [_ASIDE.sub(" ", gloss) for gloss in glosses]
        firsts = [_SENTENCE_END.split(text.strip(), maxsplit=1) for text in texts]
        self.sentences = [first[0] for first in firsts]
        """The first sentence of each gloss, which is what defines."""
        self.defining = list(map(self._units, keys_of(self.sentences)))
        self.rest = list(map(self._units, keys_of("".join(first[1:]) for first in firsts)))
        units = {unit for gloss in (*self.defining, *self.rest) for unit in gloss}
        found = subject.look_up(sorted(unit for unit in units if unit not in self._known and len(unit) < 100))
        self.senses = {
            unit: self._known.get(unit) or found.get(unit) or self._known.get(f"{unit}s", [])
            for unit in units
        }

    def _units(self, key: str) -> list[str]:
        words, units, at = key.split(), [], 0
        while at < len(words):
            unit, size = words[at], 1
            if unit in self._openings and unit not in self._stop_words:
                for length in range(min(_LONGEST_PHRASE, len(words) - at), 1, -1):
                    phrase = " ".join(words[at : at + length])
                    if phrase in self._known or (phrase := phrase.removesuffix("s")) in self._known:
                        unit, size = phrase, length
                        break
            if unit not in self._stop_words:
                units.append(unit)
            at += size
        return units


def _without_echo(gloss: str, keys: list[str]) -> str:
    """A printed entry repeats its headword, or a form of it, as in "axe: a tool" or "axes [aks] a tool"."""
    if (head := _HEAD.match(gloss)) and any(key in normalized(head[0]) for key in keys if key):
        gloss = gloss[head.end() :]
    for _ in range(2):
        if found := _OPENING.match(gloss):
            opening = normalized(found[1])
            if any(key in opening and len(opening) - len(key) < 3 for key in keys if key):
                gloss = gloss[found.end() :]
    return gloss


def keys_of(texts: Iterable[str]) -> list[str]:
    return normalized_all([text.replace("\n", " ") for text in texts])


def quoted(text: str, most: int = 80) -> str:
    text = " ".join(text[: 2 * most].split())
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 1]}…"'
