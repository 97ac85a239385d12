"""What Lexicon knows of a language."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lexicon.text.spelling import normalized_all

SHORTEST_STEM = 2


class Affix(NamedTuple):
    """Letters that may come off a key, and what takes their place. Cheaper readings are tried first."""

    text: str
    replacement: str
    via: str
    cost: int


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


def _first_word(words: list[str], pos: str | None) -> int:
    return 0


_NO_AFFIX = Affix("", "", "", 0)


@dataclass(frozen=True)
class Language:
    """Stop words and affixes apply to each query. The functions write aliases, at import and `add`."""

    code: str
    stop_words: frozenset[str] = frozenset()
    prefixes: tuple[Affix, ...] = ()
    suffixes: tuple[Affix, ...] = ()
    inflect: Callable[[str, str | None], Iterable[str]] = _nothing
    """The regular forms of one word."""
    inflect_phrase: Callable[[str, str | None], Iterable[str]] = _nothing
    """The forms of a phrase in which more than its head changes."""
    head: Callable[[list[str], str | None], int] = _first_word
    """The place of the word that a phrase is named after."""
    article: str = ""
    """The definite article, where it is joined to its word."""

    def cuts(self, key: str) -> list[Cut]:
        """Each way to read a key as a stem with affixes, cheapest first. It may leave too short a stem."""
        longest_prefix, longest_suffix = self._longest
        prefix, suffix = longest_prefix.match(key), longest_suffix.match(key[::-1])
        ends = prefix[0] if prefix else "", suffix[0] if suffix else ""
        if (cuts := self._cuts.get(ends)) is None:
            cuts = self._cuts[ends] = self._cuts_between(ends[0], ends[1][::-1])
        return cuts

    def _cuts_between(self, start: str, end: str) -> list[Cut]:
        pairs = [
            (prefix, suffix)
            for prefix in (_NO_AFFIX, *self.prefixes)
            if start.startswith(prefix.text)
            for suffix in (_NO_AFFIX, *self.suffixes)
            if end.endswith(suffix.text)
        ]
        pairs.sort(key=lambda pair: pair[0].cost + pair[1].cost)
        return [Cut(len(p.text), len(s.text), s.replacement, p.via or s.via) for p, s in pairs[1:]]

    @cached_property
    def _cuts(self) -> dict[tuple[str, str], list[Cut]]:
        return {}

    @cached_property
    def _longest(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        def any_of(texts: Iterable[str]) -> re.Pattern[str]:
            return re.compile("|".join(map(re.escape, sorted(set(texts), key=len, reverse=True))))

        return any_of(a.text for a in self.prefixes), any_of(a.text[::-1] for a in self.suffixes)
