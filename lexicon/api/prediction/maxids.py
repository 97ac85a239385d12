"""Taylor's method on a dictionary: read glosses, fetch their candidates, choose among them, and add up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lexicon.api.handle import Handle
from lexicon.api.models import Recipe, model
from lexicon.api.prediction.freshness import is_close, is_usable, state
from lexicon.arrays import starts_of
from lexicon.predict import rank_similarity
from lexicon.predict.composition import Candidates, Composition, compose
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot
from lexicon.text.matching import Hit, Reading, Word


@dataclass(frozen=True)
class Outcome:
    """The predictions for a batch, and how they came about."""

    vectors: Floats
    known: NDArray[np.bool_]
    reading: Reading
    composition: Composition
    parts: Mapping[str, Floats] = field(default_factory=dict)


class Predictor(Protocol):
    def __call__(self, glosses: Sequence[str]) -> Outcome: ...


@dataclass(frozen=True)
class Composer:
    handle: Handle
    snapshot: Snapshot
    space: Space
    rank_similarity: bool = False
    second_pass: bool = False

    def read(self, glosses: Sequence[str]) -> Reading:
        reading = self.snapshot.read(glosses, self.space)
        return self._with_synonyms_tied(reading) if self.second_pass else reading

    def compose(self, reading: Reading) -> Composition:
        names = [hit.vector for word in reading.words for hit in word.hits]
        matrix, rows = vectors.gather(self.snapshot.executor, self.space, names)
        candidates = Candidates(
            matrix,
            rows,
            starts_of(len(word.hits) for word in reading.words),
            np.fromiter(chain.from_iterable(reading.glosses), np.int64),
            starts_of(map(len, reading.glosses)),
        )
        tables = self._tables(np.array(names, np.int64), rows, len(matrix)) if self.rank_similarity else None
        return compose(candidates, self.space.mean_direction, tables=tables, threads=self.handle.threads)

    def rank_tables(self, force: bool = False) -> Arrays:
        def build(_: object) -> Arrays:
            names = vectors.all_names(self.snapshot.executor, self.space)
            matrix, rows = vectors.gather(self.snapshot.executor, self.space, names)
            with track(f"Ranking {self.space.name}", len(names), " senses") as advance:
                tables = rank_similarity.tables(matrix[rows], advance)
            return {"names": np.array(names, np.int64), "tables": tables, "typical": tables.mean(axis=0)}

        basis = state(self.snapshot.header, self.space)
        recipe = Recipe(
            "rank-similarity", 1, basis, build, dict, {}, self.space, is_close, "--rank-similarity", is_usable
        )
        return model(self.handle, self.snapshot, recipe, force)

    def _tables(self, names: Indices, rows: Indices, count: int) -> Floats:
        """A table for each fetched vector. One added since the tables were made gets the typical one."""
        tables = np.empty((count, len(rank_similarity.RANKS)), np.float32)
        if count:
            stored = self.rank_tables()
            places = np.searchsorted(stored["names"], names).clip(max=len(stored["names"]) - 1)
            is_stored = stored["names"][places] == names
            tables[rows] = np.where(is_stored[:, None], stored["tables"][places], stored["typical"])
        return tables

    def _with_synonyms_tied(self, reading: Reading) -> Reading:
        """The paper's second pass (§5.3). A word that is only known as a one-word gloss stands for the senses
        that it defines. Here maxids sees those beside all the senses of their headwords, and picks again."""
        places = [
            place for place, word in enumerate(reading.words) if word.hits and word.hits[0].via == "synonym"
        ]
        if not places:
            return reading
        synonyms = [reading.words[place] for place in places]
        headwords = [
            sorted({sense.word for sense in found.values()}) for found in self.snapshot.senses(synonyms)
        ]
        spelled = self.snapshot.read([word for words in headwords for word in words], self.space)
        of_headword, words, glosses = iter(spelled.glosses), list(spelled.words), []
        for synonym, its_headwords in zip(synonyms, headwords, strict=True):
            slots = [gloss[0] for gloss in (next(of_headword) for _ in its_headwords) if len(gloss) == 1]
            glosses.append(slots + list(range(len(words), len(words) + len(synonym.hits))))
            words += [replace(synonym, hits=[hit]) for hit in synonym.hits]
        picked = iter(chosen_hits(again := Reading(words, glosses), self.compose(again)))
        tied = list(reading.words)
        for place, synonym, gloss in zip(places, synonyms, glosses, strict=True):
            hits = [next(picked) for _ in gloss][: -len(synonym.hits)]
            aliases = [
                synonym.hits[0]._replace(sense=hit.sense, headword=hit.headword, vector=hit.vector)
                for hit in hits
                if hit
            ]
            tied[place] = Word(synonym.token, synonym.key, aliases or synonym.hits, synonym.cut)
        return Reading(tied, reading.glosses)


def composed(composer: Composer, glosses: Sequence[str]) -> Outcome:
    reading = composer.read(glosses)
    composition = composer.compose(reading)
    return Outcome(composition.vectors, composition.known, reading, composition)


def chosen_hits(reading: Reading, composition: Composition) -> list[Hit | None]:
    """What maxids chose for each word of each gloss."""
    lists, found = composition.candidates, []
    for place, row in zip(lists.words, composition.chosen, strict=True):
        rows = lists.rows[lists.list_starts[place] : lists.list_starts[place + 1]]
        found.append(reading.words[place].hits[int((rows == row).argmax())] if row >= 0 else None)
    return found
