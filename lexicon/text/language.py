"""What Lexicon knows of a language."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lexicon.text.spelling import normalized_all

SHORTEST_STEM = 2
_Matcher = Callable[[str], Any]


class Affix(NamedTuple):
    """Letters that may come off a key, and what takes their place. Cheaper readings are tried first."""

    text: str
    replacement: str
    via: str
    cost: int
    shortest: int = SHORTEST_STEM
    """The fewest letters that it may leave."""


class Cut(NamedTuple):
    """One way to take a prefix and a suffix off a key."""

    start: int
    end: int
    ending: str
    via: str


def clitics(texts: str) -> tuple[Affix, ...]:
    return tuple(Affix(text, "", "clitic", len(text)) for text in texts.split())


def keys(words: str) -> frozenset[str]:
    return frozenset(normalized_all(words.split()))


def _nothing(word: str, pos: str | None) -> Iterable[str]:
    return ()


def _as_listed(word: str, pos: str | None, listed: list[str]) -> Iterable[str]:
    return listed


def _first_word(words: list[str], pos: str | None) -> int:
    return 0


_NO_AFFIX = Affix("", "", "", 0)


@dataclass(frozen=True, eq=False)
class Language:
    """Stop words and affixes apply to each query. The functions write aliases, at import and `add`."""

    code: str
    stop_words: frozenset[str] = frozenset()
    prefixes: tuple[Affix, ...] = ()
    suffixes: tuple[Affix, ...] = ()
    inflect: Callable[[str, str | None, list[str]], Iterable[str]] = _as_listed
    """The forms of one word, from its part of speech and those that the lemma table lists."""
    inflect_phrase: Callable[[str, str | None], Iterable[str]] = _nothing
    """The forms of a phrase in which more than its head changes."""
    head: Callable[[list[str], str | None], int] = _first_word
    """The place of the word that a phrase is named after."""
    article: str = ""
    """The definite article, where it is joined to its word."""

    @property
    def tail(self) -> int:
        """How many of a word's last letters are sure to be its own; 0 for all of them."""
        return 3 if self.prefixes else 0

    def opening(self, phrase: str) -> str:
        """What a phrase is indexed by: its first two words, less whatever a prefix could change."""
        first, second, *_ = phrase.split(" ", 2)
        return f"{first[-self.tail :]} {second}"

    def stems(self, key: str) -> list[tuple[str, Cut]]:
        """Each way to read a key as a stem with affixes, cheapest first."""
        prefix, suffix, known = self._matchers
        ends = prefix(key)[0], suffix(key[::-1])[0]
        if (cuts := known.get(ends)) is None:
            cuts = known[ends] = self._cuts_between(ends[0], ends[1][::-1])
        size = len(key)
        return [(key[cut[0] : size - cut[1]] + cut[2], cut) for least, cut in cuts if size >= least]

    def _cuts_between(self, start: str, end: str) -> list[tuple[int, Cut]]:
        """The cuts that some ends allow, each with the length of the shortest key that it fits."""
        pairs = [
            (prefix, suffix)
            for prefix in (_NO_AFFIX, *self.prefixes)
            if start.startswith(prefix.text)
            for suffix in (_NO_AFFIX, *self.suffixes)
            if end.endswith(suffix.text)
        ]
        pairs.sort(key=lambda pair: (pair[0].cost + pair[1].cost, len(pair[0].text)))
        return [
            (
                len(p.text) + max(p.shortest, s.shortest) + len(s.text),
                Cut(len(p.text), len(s.text), s.replacement, p.via or s.via),
            )
            for p, s in pairs[1:]
        ]

    @cached_property
    def _matchers(self) -> tuple[_Matcher, _Matcher, dict[tuple[str, str], list[tuple[int, Cut]]]]:
        """What finds the longest prefix, and the longest suffix backwards; and the cuts met so far."""

        def longest(texts: Iterable[str]) -> _Matcher:
            return re.compile("|".join(map(re.escape, sorted({"", *texts}, key=len, reverse=True)))).match

        return longest(a.text for a in self.prefixes), longest(a.text[::-1] for a in self.suffixes), {}
