"""Taylor's method on a dictionary: read glosses, fetch their candidates, choose among them, and add up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lexicon.api.handle import Handle
from lexicon.api.models import Recipe, model
from lexicon.api.prediction.freshness import Refit, is_usable, state
from lexicon.arrays import Lists, starts_of
from lexicon.predict import rank_similarity
from lexicon.predict.composition import Candidates, Composition, compose
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot
from lexicon.text.aliases import SYNONYM_STEP
from lexicon.text.glosses import Found, Glosses


@dataclass(frozen=True)
class Outcome:
    """The predictions for a batch, and how they came about."""

    vectors: Floats
    known: NDArray[np.bool_]
    reading: Glosses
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

    def read(self, glosses: Sequence[str]) -> Glosses:
        reading = self.snapshot.read(glosses, self.space)
        return self._with_synonyms_tied(reading) if self.second_pass else reading

    def compose(self, reading: Glosses) -> Composition:
        names, places = reading.found.hits["vector"], reading.places
        matrix, rows = vectors.gather(self.snapshot.executor, self.space, names)
        candidates = Candidates(
            matrix, rows, reading.found.starts, places.items.astype(np.int64), places.starts, reading.shares()
        )
        tables = self._tables(names, rows, len(matrix)) if self.rank_similarity else None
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
            "rank-similarity",
            1,
            basis,
            build,
            dict,
            {},
            self.space,
            Refit.AFTER_MANY_EDITS.spares,
            "--rank-similarity",
            is_usable,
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

    def _with_synonyms_tied(self, reading: Glosses) -> Glosses:
        """The paper's second pass (§5.3). A word that is only known as a one-word gloss stands for the senses
        that it defines. Here maxids sees those beside all the senses of their headwords, and picks again."""
        synonyms = np.flatnonzero(reading.found.first("step", 0) == SYNONYM_STEP)
        if not len(synonyms):
            return reading
        defined = reading.found.take(synonyms)
        details = self.snapshot.details(defined.hits["sense"].tolist())
        headwords = [
            sorted({details[place][1] for place in defined[row][["sense", "headword"]].tolist()})
            for row in range(len(synonyms))
        ]
        spelled = self.snapshot.read([word for words in headwords for word in words], self.space)
        of_headword = (spelled.places[row].tolist() for row in range(len(spelled.places)))
        slots = [[g[0] for g in (next(of_headword) for _ in words) if len(g) == 1] for words in headwords]
        settled = len(spelled.tokens) + defined.starts
        glosses = Lists.of([[*words, *range(*settled[row : row + 2])] for row, words in enumerate(slots)])
        singly = Found(defined.hits, np.arange(len(defined.hits) + 1))
        again = replace(spelled, found=spelled.found + singly, places=glosses)
        picked = chosen_hits(self.compose(again))
        tied = []
        for row, words in enumerate(slots):
            chosen = picked[glosses.starts[row] :][: len(words)]
            hits = again.found.hits[chosen[chosen >= 0]]
            hits["step"] = SYNONYM_STEP
            tied.append(hits if len(hits) else defined[row])
        order = np.arange(len(reading.tokens))
        order[synonyms] = len(order) + np.arange(len(synonyms))
        found = reading.found + Found(np.concatenate(tied), starts_of(map(len, tied)))
        return replace(reading, found=found.take(order))


def composed(composer: Composer, glosses: Sequence[str]) -> Outcome:
    reading = composer.read(glosses)
    composition = composer.compose(reading)
    return Outcome(composition.vectors, composition.known, reading, composition)


def chosen_hits(composition: Composition) -> Indices:
    """What maxids chose for each word of each gloss, as a place among the batch's hits, or -1."""
    lists, found = composition.candidates, np.full(len(composition.chosen), -1)
    for at, (place, row) in enumerate(zip(lists.words, composition.chosen, strict=True)):
        if row >= 0:
            start, stop = lists.list_starts[place : place + 2]
            found[at] = start + (lists.rows[start:stop] == row).argmax()
    return found
