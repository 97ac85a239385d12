"""Scoring a space on files of rated word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexicon.api.handle import Handle
from lexicon.api.training import word_vectors
from lexicon.evaluate.similarity import spearman
from lexicon.formats.registry import Location
from lexicon.formats.word_pairs import read_pairs


@dataclass(frozen=True)
class Similarity:
    """Spearman's ρ over a file's pairs; the share whose words both have vectors; and ρ over those."""

    file: str
    pairs: int
    rho: float | None
    coverage: float
    covered_rho: float | None


def similarity(
    handle: Handle, files: Sequence[Location], space: str | None, encoding: str | None
) -> list[Similarity]:
    sets = [pairs for file in files for pairs in read_pairs(file, encoding)]
    words = list(dict.fromkeys(word for pairs in sets for word in [*pairs.first, *pairs.second]))
    with handle.snapshot() as snapshot:
        chosen = snapshot.header.space(space)
        matrix = word_vectors.of_words(snapshot, chosen, words)
    rows = {word: row for row, word in enumerate(words)}
    mean, results = chosen.mean_direction, []
    for pairs in sets:
        first, second = (matrix[[rows[word] for word in side]] for side in (pairs.first, pairs.second))
        ratings, covered = np.array(pairs.ratings), first.any(axis=1) & second.any(axis=1)
        rho = covered_rho = None
        if covered.any():
            rho = spearman(first, second, pairs.ratings, mean)
            covered_rho = spearman(first[covered], second[covered], ratings[covered].tolist(), mean)
        results.append(Similarity(pairs.name, len(ratings), rho, float(covered.mean()), covered_rho))
    return results
