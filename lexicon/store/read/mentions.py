"""What annotation reads of a dictionary."""

from collections.abc import Sequence

import numpy as np

from lexicon.annotate.finding import Candidate
from lexicon.annotate.model import EXAMPLES_OF_A_SENSE, LONGEST_EXAMPLE, MOST_EXAMPLES
from lexicon.records import Floats, Indices
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot
from lexicon.text.aliases import FORM_STEP, SYNONYM_STEP
from lexicon.text.marks import APART
from lexicon.text.tokens import tokenize


def candidates(
    snapshot: Snapshot, texts: Sequence[str], with_synonyms: bool = False
) -> list[list[Candidate]]:
    """The senses that each text is a form of, in a lookup's order. A phrase's head is no form of it.

    A sense is also reached by a gloss of one word, as if by a synonym, and that is no mention of it.
    """
    steps = (0, FORM_STEP, SYNONYM_STEP) if with_synonyms else (0, FORM_STEP)
    words = snapshot.words(texts) if texts else []
    readings = [[r for r in word.readings if r.hit.step in steps and r.apart < APART] for word in words]
    details = snapshot.details(reading.hit.sense for its in readings for reading in its)
    found = []
    for its in readings:
        by_sense: dict[int, Candidate] = {}
        for reading in sorted(its, key=lambda r: (r.rank, r.cost, details[r.hit.place][4:])):
            hit = reading.hit
            id, word, pos, gloss, rarity, order, _ = details[hit.place]
            candidate = Candidate(
                *hit.place, id, word, pos, gloss, -rarity, order, hit.form, reading.cost, hit.via
            )
            if word and not (hit.step == SYNONYM_STEP and len(tokenize(gloss or "")) == 1):
                by_sense.setdefault(hit.sense, candidate)
        found.append(list(by_sense.values()))
    return found


def examples(snapshot: Snapshot) -> list[tuple[int, str]]:
    """Some examples, each with the number of its sense."""
    limits = EXAMPLES_OF_A_SENSE, LONGEST_EXAMPLE, MOST_EXAMPLES
    return snapshot.executor.run("examples_to_learn_from", snapshot.header.number, *limits)


def vectors_in(snapshot: Snapshot, space: Space, found: Sequence[Candidate]) -> tuple[Floats, Indices]:
    """The vectors of some candidates, and the row of each; -1 for one that has none."""
    headwords = [(each.sense, each.headword) for each in found]
    names = vectors.names(snapshot.executor, space, set(headwords))
    matrix, rows = vectors.gather(snapshot.executor, space, list(names.values()))
    row_of = dict(zip(names, rows.tolist(), strict=True))
    return matrix, np.array([row_of.get(headword, -1) for headword in headwords], np.int64)
