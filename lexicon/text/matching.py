"""From a written word to all of its readings, ranked.

`text/packed/` does the same for a large batch, and `sql/objects/30_matching.sql` in the database. Both take
their rules from here and from the languages, and property tests hold the three in step.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import RELATED, Cut, Language
from lexicon.text.marks import NEVER, disagreement, letters
from lexicon.text.spelling import normalized, normalized_all, plain

MARGIN = 600
"""Readings that cost this much more than a word's best are left out."""
GLOSS_MARGIN = 110
"""The same for a word of a gloss, whose readings are all candidates."""
SLIGHT = 100
"""A spelling that disagrees by less than this is the headword as typed."""
POSSESSIVE = "'s"
"""The one suffix behind which a phrase is found in running text."""
EXACT, AS_TYPED, OTHER = range(3)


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
    kinds: int
    cost: int

    @property
    def place(self) -> tuple[int, int]:
        return self.sense, self.headword

    @property
    def has_sense(self) -> bool:
        return self.sense >= 0


class Reading(NamedTuple):
    """One way to read a word: as a headword of a sense, between affixes."""

    rank: int
    """EXACT for a headword as it was typed, AS_TYPED if only slight marks differ, and otherwise OTHER."""
    cost: int
    """Likelihood falls by about a factor of e with each 100."""
    hit: Hit
    via: str
    prefix: int
    """How many letters of the word's key are a prefix."""
    suffix: int
    apart: int
    """The part of the cost that comes from marks that disagree."""
    is_spelling: bool
    """Whether the word has the key of the headword, with no affix or respelling."""


@dataclass(slots=True)
class Word:
    """A word or phrase as written, with the best reading for each headword of each sense, best first."""

    token: str
    key: str
    readings: list[Reading]

    @property
    def hits(self) -> list[Hit]:
        return [reading.hit for reading in self.readings]


Fetch = Callable[[Collection[str], Collection[str], bool], Iterable[Hit]]
"""Gives the hits that have one of some keys, or one of some openings. Unless it is told to give all, it may
leave out those of a key that cost `RELATED` or more."""
_Guess = tuple[str, int, list[tuple[str, Cut]]]
"""A spelling of a text, its cost, and its stems."""
_COST, _PLACE = attrgetter("cost"), attrgetter("hit.sense", "hit.headword")
_ORDER = attrgetter("rank", "cost", "hit.sense", "hit.headword", "hit.step", "apart", "via")


class Analyser:
    """Reads texts, and keeps the wordforms that it has fetched.

    Of the headwords with a text's key, a gloss keeps those that agree best.
    """

    def __init__(self, language: Language, fetch: Fetch, in_gloss: bool = False) -> None:
        self.language, self._fetch, self._in_gloss = language, fetch, in_gloss
        self.hits: dict[str, Sequence[Hit]] = {}
        self._read: dict[str, tuple[str, list[_Guess]]] = {}

    def words(self, texts: Sequence[str]) -> list[Word]:
        """Each text, taken whole.

        A common word heads hundreds of phrases, so a gloss fetches those only for words with nothing better.
        """
        self.fetch(texts, ())
        words = list(map(self._word, texts))
        if self._in_gloss and (far := {word.token for word in words if _is_far(word)}):
            self._get(
                (stem for text in far for *_, stems in self._read[text][1] for stem, _ in stems), (), True
            )
            words = [self._word(word.token) if word.token in far else word for word in words]
        return words

    def fetch(self, texts: Sequence[str], openings: Collection[str]) -> None:
        """Get what some texts need and, in the same round trip, the phrases that have some openings."""
        new = [text for text in dict.fromkeys(texts) if text not in self._read]
        stems_of, guesses = self.language.stems, []
        for text, key in zip(new, normalized_all(new), strict=True):
            guesses.append(guess := (text, 0, stems_of(key)))
            self._read[text] = key, [guess]
        for place, other, cost in self.language.respelled_all(new):
            key, own = self._read[new[place]]
            if key:
                guesses.append(guess := (other, cost, stems_of(normalized(other))))
                own.append(guess)
        stems = [stem for guess in guesses for stem, _ in guess[2] if stem not in self.hits]
        self._get(stems, openings, not self._in_gloss)

    def _get(self, stems: Iterable[str], openings: Collection[str], wants_all: bool) -> None:
        fetched: dict[str, list[Hit]] = {stem: [] for stem in stems}
        if fetched or openings:
            for hit in self._fetch(list(fetched), openings, wants_all):
                fetched.setdefault(hit.key, []).append(hit)
            self.hits |= fetched

    def _word(self, text: str) -> Word:
        (key, guesses), in_gloss = self._read[text], self._in_gloss
        found = [
            _reading(spelling, cost, cut, hit)
            for spelling, cost, stems in guesses
            for stem, cut in stems
            for hit in self.hits[stem]
            # All words without letters, such as & and %, share the empty key.
            if hit.kinds & cut.kinds and (stem or plain(hit.form) == plain(text))
        ]
        if not found:
            return Word(text, key, found)
        limit = min(map(_COST, found)) + (GLOSS_MARGIN if in_gloss else MARGIN)
        if in_gloss:
            nearest = min([r.apart + r.rank for r in found if r.is_spelling], default=0)
            found = [r for r in found if not r.is_spelling or r.apart + r.rank == nearest]
        kept = [
            r
            for r in found
            if r.apart < NEVER and (r.cost < limit or r.rank < OTHER or (r.is_spelling and not in_gloss))
        ]
        if len(kept) > 1:
            best: dict[tuple[int, int], Reading] = {}
            for reading in sorted(kept, key=_ORDER):
                best.setdefault(_PLACE(reading), reading)
            kept = list(best.values())
        return Word(text, key, kept)


def _is_far(word: Word) -> bool:
    """Whether a related word could be as good a reading as those that it has."""
    return all(reading.cost > RELATED - MARGIN for reading in word.readings)


def _reading(text: str, spelling_cost: int, cut: Cut, hit: Hit) -> Reading:
    is_whole = not (cut.start or cut.end)
    is_same = is_whole and (text == hit.form or letters(text) == letters(hit.form))
    apart = 0
    if not is_same:
        written = letters(hit.form)
        stem = written[: max(len(written) - len(cut.replaced), 1)]
        apart = disagreement(letters(text), cut.before, stem, cut.after)
    rank = OTHER
    if is_whole and spelling_cost <= 0 and apart < SLIGHT and hit.via in ("", "spelling"):
        rank = EXACT if is_same and not hit.step else AS_TYPED
    via = (hit.step <= FORM_STEP and cut.via) or hit.via or ("exact" if rank == EXACT else "spelling")
    cost, is_spelling = (
        spelling_cost + cut.cost + hit.cost + apart,
        is_whole and not (spelling_cost or hit.step),
    )
    return Reading(rank, cost, hit, via, cut.start, cut.end, apart, is_spelling)
