"""What Lexicon knows of a language.

A word is a stored stem between a prefix and a suffix, either of which may be empty. Each of the three has
a set of kinds, as bits, and they fit together if all share one. Each has a cost too, and 100 is about a
factor of e in likelihood.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lexicon.text.marks import Letters, letters
from lexicon.text.spelling import normalized, normalized_all

WHOLE = 1
"""The kind of a stem that is a word by itself. The other bits are each language's own."""
ANY_KIND = -1
INFLECTED = 100
"""The cost of a usual form of a word."""
FALLBACK = 1_000
"""The cost of a reading that is only offered where there is no better one."""
RELATED = 3_000
"""The cost of a step from a word to a related one."""
ANY = "*"
"""In a suffix, this stands for any letter."""


class Affix(NamedTuple):
    """Letters, as they are spelled, that may stand beside a stem. A suffix may replace the stem's end."""

    text: str
    kinds: int = WHOLE
    cost: int = 0
    via: str = ""
    replaces: str = ""
    shortest: int = 0
    """The fewest letters that it may leave."""

    @property
    def key(self) -> str:
        return self.text if ANY in self.text else normalized(f"x{self.text}x")[1:-1]

    @property
    def letters(self) -> Letters:
        return letters(self.text.strip(ANY))


class Form(NamedTuple):
    """A word or a stem that a headword may appear as."""

    text: str
    kinds: int = WHOLE
    cost: int = INFLECTED


class Respelling(NamedTuple):
    """Another way to write a typed word: regular expressions on its decomposed text, and their replacements.

    Both Python and PostgreSQL read them.
    """

    changes: tuple[tuple[str, str], ...]
    cost: int


class Cut(NamedTuple):
    """A prefix and a suffix that fit together. `start` and `end` count their letters in a key."""

    start: int
    end: int
    replaced: str
    kinds: int
    cost: int
    via: str
    before: Letters
    after: Letters


BARE, _NO_PREFIX = Affix(""), Affix("", ANY_KIND)
JOINED = Respelling((("[ \u2010-]|(?<=[A-Za-z])[.]", ""),), FALLBACK)


def clitics(texts: str) -> tuple[Affix, ...]:
    return _NO_PREFIX, *(Affix(text, ANY_KIND, 300, "clitic", shortest=2) for text in texts.split())


def endings(pairs: str) -> list[tuple[str, str]]:
    """The two sides of each `one:other`."""
    return [(one, other) for one, _, other in (pair.partition(":") for pair in pairs.split())]


def keys(words: str) -> frozenset[str]:
    return frozenset(normalized_all(words.split()))


def _nothing(word: str, pos: str | None) -> Iterable[Form]:
    return ()


def _as_listed(word: str, pos: str | None, listed: Sequence[str]) -> Iterable[Form]:
    return map(Form, listed)


def _first_word(words: list[str], pos: str | None) -> int:
    return 0


def _whole(word: str, pos: str | None) -> Form:
    return Form(word, WHOLE, 0)


@dataclass(frozen=True, eq=False)
class Language:
    """Stop words, affixes and respellings apply to each query. The functions write a sense's wordforms."""

    code: str
    stop_words: frozenset[str] = frozenset()
    prefixes: tuple[Affix, ...] = (_NO_PREFIX,)
    suffixes: tuple[Affix, ...] = (BARE,)
    respellings: tuple[Respelling, ...] = (JOINED,)
    as_stem: Callable[[str, str | None], Form] = _whole
    """The kinds and cost of a word as the dictionary cites it."""
    inflect: Callable[[str, str | None, Sequence[str]], Iterable[Form]] = _as_listed
    """The forms of one word, from its part of speech and those that the lemma table lists."""
    inflect_phrase: Callable[[str, str | None], Iterable[Form]] = _nothing
    """The forms of a phrase in which more than its head changes."""
    uninflect: Callable[[str, str | None], Iterable[Form]] = _nothing
    """The plain form of a headword that is cited in the plural, or with its article."""
    head: Callable[[list[str], str | None], int] = _first_word
    """The place of the word that a phrase is named after."""
    root: Callable[[str, str | None], str] | None = None
    derivations: tuple[tuple[Affix, ...], tuple[Affix, ...]] = (), ()
    """Prefixes and suffixes that lead to another word of the same family, for prediction alone."""
    strictly: "Language | None" = None
    """The rules without the derivations, if these are the ones that `loosely` gave."""
    has_table: bool = True
    """Whether Simplemma's table of lemmas is read, if there is one."""
    particles: frozenset[str] = frozenset()
    """The words that a headword may be cited behind, as in `to go` and `der Hund`."""
    article: str = ""
    """The prefix that a noun may be cited with."""
    ampersand: str = ""
    """The word that `&` stands for."""

    @cached_property
    def tail(self) -> int:
        """How many of a word's last letters are sure to be its own; 0 for all of them."""
        return 3 if len(self.prefixes) > 1 else 0

    @cached_property
    def loosely(self) -> "Language":
        """The rules for prediction, where an unknown word may stand for one of its family."""
        prefixes, suffixes = (
            (*own, *(affix._replace(cost=affix.cost + RELATED, via="derivation") for affix in related))
            for own, related in zip((self.prefixes, self.suffixes), self.derivations, strict=True)
        )
        return (
            replace(self, prefixes=prefixes, suffixes=suffixes, strictly=self)
            if any(self.derivations)
            else self
        )

    def opening(self, phrase: str) -> str:
        """What a phrase is indexed by: its first two words, less whatever a prefix could change."""
        first, second, *_ = phrase.split(" ", 2)
        return f"{first[-self.tail :]} {second}"

    def respelled_all(self, texts: Sequence[str]) -> list[tuple[int, str, int]]:
        """The other ways to write some texts, each with its text's place, and its cost."""
        found = []
        decomposed = unicodedata.normalize("NFKD", "\0".join(texts))
        for changes, cost in self._compiled_respellings:
            changed = decomposed
            for pattern, replacement in changes:
                changed = pattern.sub(replacement, changed)
            if changed != decomposed:
                pairs = enumerate(zip(decomposed.split("\0"), changed.split("\0"), strict=True))
                found += [(place, new, cost) for place, (old, new) in pairs if new != old]
        return found

    def stems(self, key: str) -> list[tuple[str, Cut]]:
        """Each way to read a key as a stem between affixes."""
        prefix, suffix, known = self._matchers
        ends = prefix(key)[0], suffix(key[::-1])[0]  # type: ignore[index]  # they match the empty text
        if (cuts := known.get(ends)) is None:
            cuts = known[ends] = self._cuts_between(ends[0], ends[1][::-1])
        size = len(key)
        return [(key[cut.start : size - cut.end] + cut.replaced, cut) for least, cut in cuts if size >= least]

    def _cuts_between(self, start: str, end: str) -> list[tuple[int, Cut]]:
        """The cuts that some ends allow, each with the length of the shortest key that it fits."""
        prefixes, suffixes = self._by_key
        ends = [*(end[place:] for place in range(len(end) + 1)), *(key for key in suffixes if ANY in key)]
        return [
            (size + max(p.shortest, s.shortest) + len(key), _cut(p, size, s, len(key)))
            for size in range(len(start) + 1)
            for p in prefixes.get(start[:size], ())
            for key in ends
            for s in suffixes.get(key, ())
            if p.kinds & s.kinds
        ]

    @cached_property
    def _compiled_respellings(self) -> list[tuple[list[tuple[re.Pattern[str], str]], int]]:
        return [
            ([(re.compile(old), new) for old, new in changes], cost) for changes, cost in self.respellings
        ]

    @cached_property
    def _by_key(self) -> list[dict[str, list[Affix]]]:
        found: list[dict[str, list[Affix]]] = [defaultdict(list), defaultdict(list)]
        for by_key, affixes in zip(found, (self.prefixes, self.suffixes), strict=True):
            for affix in affixes:
                by_key[affix.key].append(affix)
        return found

    @cached_property
    def _matchers(self) -> "tuple[_Matcher, _Matcher, dict[tuple[str, str], list[tuple[int, Cut]]]]":
        """What finds the longest prefix, and the longest suffix backwards; and the cuts met so far."""

        def longest(texts: Iterable[str]) -> _Matcher:
            return re.compile("|".join(map(re.escape, sorted({"", *texts}, key=len, reverse=True)))).match

        prefixes, suffixes = self._by_key
        return longest(prefixes), longest(key[::-1] for key in suffixes), {}


_Matcher = Callable[[str], re.Match[str] | None]


def _cut(prefix: Affix, start: int, suffix: Affix, end: int) -> Cut:
    via = (
        suffix.via
        if suffix.via in ("clitic", "derivation") and prefix.via != "derivation"
        else prefix.via or suffix.via
    )
    kinds, cost = prefix.kinds & suffix.kinds, prefix.cost + suffix.cost
    return Cut(start, end, suffix.replaces, kinds, cost, via, prefix.letters, suffix.letters)
