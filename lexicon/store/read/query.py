"""The query layer: the candidate senses of a batch of glosses, in a constant number of round trips."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter

from lexicon.errors import DatabaseError
from lexicon.records import Sense
from lexicon.store.connection.executor import Executor, Row, key_array, number_array
from lexicon.store.read.catalog import Header, Space
from lexicon.text import RULES_VERSION, matching
from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import Language
from lexicon.text.languages import language, language_of_key
from lexicon.text.matching import Fetch, Hit, Reading, Word
from lexicon.text.spelling import distance, normalized_all

_EVERY_STEP = 100


class Outdated(Exception):
    """The dictionary has changed since its header was read."""


@dataclass(frozen=True)
class Snapshot:
    """One revision of a dictionary."""

    executor: Executor
    header: Header

    def read(self, glosses: Sequence[str], space: Space | None = None) -> Reading:
        """The words of glosses. With a space, senses that have no vector in it are as good as absent."""
        return matching.read(glosses, language(self.header.language), partial(self._hits, space))

    def words(self, texts: Sequence[str], space: Space | None = None) -> list[Word]:
        """Each text, taken whole, with its hits. The first has the first step that finds anything."""
        return self._whole(texts, partial(self._hits, space))

    def lookups(self, texts: Sequence[str]) -> list[list[Sense]]:
        """This needs no transaction: it raises `Outdated` if a statement meets another revision."""
        details: dict[tuple[int, int], Row] = {}

        def fetch(keys: Collection[str], _: object) -> list[Hit]:
            asked = self.header.number, self.header.revision, key_array(keys), FORM_STEP
            if not (rows := self.executor.run("described_hits", *asked)):
                raise Outdated
            self._check_rules()
            details.update((row[4:6], row[7:]) for row in rows)
            return [] if rows[0][0] is None else [Hit(*row[:7]) for row in rows]

        return [list(_senses(word, details).values()) for word in self._whole(texts, fetch)]

    def lookup(self, text: str) -> list[Sense]:
        return self.lookups([text])[0]

    def senses(self, words: Sequence[Word]) -> list[dict[int, Sense]]:
        """The senses of each word, by number: the closest spelling first, then in the source's order."""
        distinct = {word.token: word for word in words}
        numbers = number_array({hit.sense for word in distinct.values() for hit in word.hits})
        details = {row[:2]: row[2:] for row in self.executor.run("senses", numbers)}
        for hit in (hit for word in distinct.values() for hit in word.hits if not hit.has_sense):
            details[hit.place] = "", hit.form, None, "", 0, ~hit.sense  # a word that is no headword
        found = {token: _senses(word, details) for token, word in distinct.items()}
        return [found[word.token] for word in words]

    def word_hits(self, space: Space, keys: Collection[str]) -> list[Hit]:
        """The words that have these keys and vectors of their own, in the order in which they were stored."""
        rows = sorted(self.executor.run("word_hits", space.number, key_array(keys)), key=itemgetter(2))
        return [Hit(key, 0, word, "", ~position, 0, ~position) for key, word, position in rows]

    def count_stored(self, words: Sequence[str], glosses: Sequence[str]) -> int:
        return int(self.executor.run("count_stored", self.header.number, list(words), list(glosses))[0][0])

    def _whole(self, texts: Sequence[str], fetch: Fetch) -> list[Word]:
        by_rules: dict[Language, dict[str, str]] = defaultdict(dict)
        for text, key in zip(texts, normalized_all(texts), strict=True):
            by_rules[language_of_key(key, self.header.language)][text] = key
        found = {w.token: w for rules, keys in by_rules.items() for w in matching.look_up(keys, rules, fetch)}
        return [found[text] for text in texts]

    def _check_rules(self) -> None:
        if self.header.rules != RULES_VERSION:
            raise DatabaseError(
                f"The dictionary {self.header.name!r} was indexed by another version of Lexicon."
                " Run `lexicon db upgrade`."
            )

    def _hits(self, space: Space | None, keys: Collection[str], openings: Collection[str]) -> list[Hit]:
        self._check_rules()
        has_gaps = space and space.senses < self.header.senses
        lists = key_array(keys), key_array(openings)
        rows = self.executor.run("hits", self.header.number, *lists, _EVERY_STEP if has_gaps else 0)
        hits = list(map(Hit._make, rows))
        if space and has_gaps:
            # A word's later steps matter only if nothing at its first has a vector.
            first = {hit.key: hit.step for hit in sorted(hits, key=attrgetter("step"), reverse=True)}
            later = [hit for hit in hits if hit.step > first[hit.key] and " " not in hit.key]
            hits = self._with_vectors(space, [h for h in hits if h.step == first[h.key] or " " in h.key])
            found = {hit.key for hit in hits}
            hits += self._with_vectors(space, [hit for hit in later if hit.key not in found])
        if space and space.words:
            # A form's own vector is better than its headword's, but not than those of its senses.
            taken = {hit.key for hit in hits if hit.step == 0 or (hit.step == FORM_STEP and hit.vector >= 0)}
            if rest := set(keys) - taken:
                hits += self.word_hits(space, rest)
        return hits

    def _with_vectors(self, space: Space, hits: list[Hit]) -> list[Hit]:
        from lexicon.store.read import vectors  # it brings NumPy, which a lookup does without

        # In a space of words, one sense can ask for all those of its headword.
        askers = {} if space.senses else {hit.form: hit.place for hit in hits if not hit.step}
        asked = [hit.place if hit.step else askers.get(hit.form, hit.place) for hit in hits]
        names = vectors.names(self.executor, space, set(asked)) if hits else {}
        return [hit._replace(vector=names[by]) for hit, by in zip(hits, asked, strict=True) if by in names]


def _senses(word: Word, details: Mapping[tuple[int, int], Row]) -> dict[int, Sense]:
    """`details` has the id, headword, part of speech, gloss, rank and place of each hit's headword."""
    token, start, found = word.token, word.cut.start, {}
    ranked = sorted(
        [
            (hit.step, distance(token, hit.form, start), details[hit.place][4:], hit.headword, hit)
            for hit in word.hits
        ]
    )
    for *_, hit in ranked:
        if hit.sense not in found:
            id, headword, pos, gloss, _, _ = details[hit.place]
            found[hit.sense] = Sense(id, headword, pos, gloss, word.via(hit))
    return found
