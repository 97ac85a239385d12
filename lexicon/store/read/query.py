"""The query layer: the candidate senses of a batch of glosses, in a constant number of round trips."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from lexicon.cores import in_bulk
from lexicon.errors import DatabaseError
from lexicon.records import Sense
from lexicon.store.connection.executor import Executor, Row, key_array, number_array
from lexicon.store.read.catalog import Header, Space
from lexicon.text import RULES_VERSION
from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import ANY_KIND, RELATED, WHOLE, Language
from lexicon.text.languages import language, language_of_word
from lexicon.text.matching import Analyser, Fetch, Hit, Word
from lexicon.text.spelling import normalized_all, root_key

if TYPE_CHECKING:
    from lexicon.store.read.forms import Forms
    from lexicon.text.glosses import Glosses, Source

_FIELDS = len(Hit._fields)
_MOST_KEPT = 60_000  # senses; about 15 MB
LEAST_PACKED = 20_000
"""The characters of the least batch for which all of a dictionary's wordforms are loaded."""
MOST_PACKED = 300_000
"""The senses of the largest dictionary whose wordforms are."""
Details = dict[tuple[int, int], Row]
"""By a headword's sense and place: its id, word, part of speech and gloss, then what orders it."""
Described = Callable[[Collection[str], Details], list[Hit]]
"""Gives the hits that have one of some keys, and adds their details to those given."""


class Outdated(Exception):
    """The dictionary has changed since its header was read."""


@dataclass(frozen=True)
class Snapshot:
    """One revision of a dictionary."""

    executor: Executor
    header: Header
    packed: dict[int | None, Source] = field(default_factory=dict)
    """By space, all the wordforms of a small dictionary, once a large batch has loaded them."""

    def read(
        self, glosses: Sequence[str], space: Space | None = None, with_synonyms: bool = False
    ) -> Glosses:
        """The words and phrases of some texts. With a space, senses that have no vector in it are absent."""
        from lexicon.text.glosses import Fetched, read  # they bring NumPy, which a lookup does without

        rules, senses = self._rules(space), self.header.senses
        # Reading a character's worth of wordforms by key takes about as long as loading those of a sense.
        is_large = len(glosses) > 1 and sum(map(len, glosses)) >= max(senses, LEAST_PACKED)
        if is_large and senses <= MOST_PACKED and not (space and space.words):
            source = self.packed.get(name := space.number if space else None) or self._packed(rules, space)
            if senses <= _MOST_KEPT:
                self.packed[name] = source
            return read(glosses, source, with_synonyms)
        with in_bulk():
            return read(glosses, Fetched(rules, partial(self._hits, space)), with_synonyms)

    def words(self, texts: Sequence[str], space: Space | None = None) -> list[Word]:
        """Each text, taken whole, with all its readings, in one round trip."""
        return _whole(texts, self.header.language, partial(self._hits, space))

    def lookups(self, texts: Sequence[str]) -> list[list[Sense]]:
        """This needs no transaction: it raises `Outdated` if a statement meets another revision."""
        return look_up(texts, self.header.language, self._described)

    def lookup(self, text: str) -> list[Sense]:
        return self.lookups([text])[0]

    def forms(self) -> Forms | None:
        """A copy from which `look_up` can answer without the server."""
        from lexicon.store.read.forms import Forms  # it brings NumPy, which a few lookups do without

        self._check_rules()
        return Forms.of(self.executor, self.header)

    def of_root(self, root: str) -> list[Sense]:
        """A root of two letters may be one whose second is doubled."""
        self._check_rules()
        key = root_key(root)
        keys = [key, key + key[1]] if len(key) == 2 else [key] if key else []
        return [Sense(*row) for row in self.executor.run("senses_of_root", self.header.number, keys)]

    def senses(self, words: Sequence[Word]) -> list[dict[int, Sense]]:
        """The senses of each word, by number, in the order of a lookup."""
        hits = [hit for word in words for hit in word.hits]
        details = self.details(hit.sense for hit in hits)
        for hit in (hit for hit in hits if not hit.has_sense):
            details[hit.place] = "", hit.form, None, "", 0, 0, ~hit.sense  # a word that is no headword
        return [_senses(word, details) for word in words]

    def candidates(self, glosses: Glosses, space: Space | None) -> list[dict[int, Sense]]:
        """The same for each word of a batch, of those senses that are its candidates."""
        analyser = Analyser(self._rules(space), partial(self._hits, space))
        words = analyser.words(glosses.tokens)
        for place, word in enumerate(words):
            known = {reading.hit.place: reading for reading in word.readings}
            # The second pass of maxids gives a word the other senses of a headword that it has led to.
            word.readings = [
                known.get(at)
                or (first := word.readings[0])._replace(hit=first.hit._replace(sense=at[0], headword=at[1]))
                for at in glosses.found[place][["sense", "headword"]].tolist()
            ]
        return self.senses(words)

    def details(self, senses: Iterable[int]) -> Details:
        """Those of each headword of some senses."""
        return {row[:2]: row[2:] for row in self.executor.run("senses", number_array(set(senses)))}

    def word_hits(self, space: Space, keys: Collection[str]) -> list[Hit]:
        """The words that have these keys and vectors of their own, in the order in which they were stored."""
        rows = sorted(self.executor.run("word_hits", space.number, key_array(keys)), key=itemgetter(2))
        return [Hit(key, 0, word, "", ~position, 0, ~position, ANY_KIND, 0) for key, word, position in rows]

    def count_stored(self, words: Sequence[str], glosses: Sequence[str]) -> tuple[int, int]:
        """How many of some records the dictionary holds, and of how many it has the headword."""
        asked = list(words), list(glosses), key_array(normalized_all(words))
        [(senses, headwords)] = self.executor.run("count_stored", self.header.number, *asked)
        return senses, headwords

    def _described(self, keys: Collection[str], details: Details) -> list[Hit]:
        asked = self.header.number, self.header.revision, key_array(keys)
        if not (rows := self.executor.run("described_hits", *asked)):
            raise Outdated
        self._check_rules()
        details.update((row[4:6], row[_FIELDS:]) for row in rows)
        return [] if rows[0][0] is None else [Hit._make(row[:_FIELDS]) for row in rows]

    def _rules(self, space: Space | None) -> Language:
        return language(self.header.language).loosely if space else language(self.header.language)

    def _check_rules(self) -> None:
        if self.header.rules != RULES_VERSION:
            raise DatabaseError(
                f"The dictionary {self.header.name!r} was indexed by another version of Lexicon."
                " Run `lexicon db upgrade`."
            )

    def _packed(self, rules: Language, space: Space | None) -> Source:
        import numpy as np

        from lexicon.text.packed import Packed

        self._check_rules()
        run, number = self.executor.run, self.header.number
        absent = (
            run("senses_without_direction", number, space.number)
            if space and space.senses < self.header.senses
            else []
        )
        return Packed(rules, run("packed_wordforms", number)[0][0], np.array(absent, np.int64).ravel())

    def _hits(
        self, space: Space | None, keys: Collection[str], openings: Collection[str], wants_all: bool
    ) -> list[Hit]:
        self._check_rules()
        asked = key_array(keys), key_array(openings), None if wants_all else RELATED
        hits = list(map(Hit._make, self.executor.run("hits", self.header.number, *asked)))
        if space and space.senses < self.header.senses:
            hits = self._with_vectors(space, hits)
        if space and space.words:
            # A form's own vector is better than its headword's, but not than those of its senses.
            whole = [hit for hit in hits if hit.kinds & WHOLE]
            taken = {hit.key for hit in whole if hit.step == 0 or (hit.step == FORM_STEP and hit.vector >= 0)}
            own = self.word_hits(space, rest) if (rest := set(keys) - taken) else []
            replaced = {hit.key for hit in own}
            hits = [hit for hit in hits if hit.key not in replaced or not hit.kinds & WHOLE] + own
        return hits

    def _with_vectors(self, space: Space, hits: list[Hit]) -> list[Hit]:
        from lexicon.store.read import vectors  # it brings NumPy, which a lookup does without

        # In a space of words, one sense can ask for all those of its headword.
        askers = {} if space.senses else {hit.form: hit.place for hit in hits if not hit.step}
        asked = [hit.place if hit.step else askers.get(hit.form, hit.place) for hit in hits]
        names = vectors.names(self.executor, space, set(asked)) if hits else {}
        return [hit._replace(vector=names[by]) for hit, by in zip(hits, asked, strict=True) if by in names]


def look_up(texts: Sequence[str], code: str, described: Described) -> list[list[Sense]]:
    """The senses of each text, in a dictionary of some language."""
    details: Details = {}
    words = _whole(texts, code, lambda keys, *_: described(keys, details))
    return [list(_senses(word, details).values()) for word in words]


def _whole(texts: Sequence[str], code: str, fetch: Fetch) -> list[Word]:
    if len(texts) == 1:
        return Analyser(language_of_word(texts[0], code), fetch).words(texts)
    by_rules: dict[Language, list[str]] = defaultdict(list)
    for text in dict.fromkeys(texts):
        by_rules[language_of_word(text, code)].append(text)
    found = {w.token: w for rules, each in by_rules.items() for w in Analyser(rules, fetch).words(each)}
    return [found[text] for text in texts]


def _senses(word: Word, details: Details) -> dict[int, Sense]:
    """Of equal readings, the sense that is most used comes first, and then the source's order holds."""
    described = []
    for place, (rank, cost, hit, via, *_) in enumerate(word.readings):
        row = details[hit.sense, hit.headword]
        described.append((rank, cost, row[4:], place, hit.sense, row, via))
    found = {}
    for _, _, _, _, sense, row, via in sorted(described):
        if sense not in found:
            found[sense] = Sense(row[0], row[1], row[2], row[3], via)
    return found
