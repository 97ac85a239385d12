"""Patterns of spelling, in Datamuse's language. Numba loads only when one is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexicon.search.patterns.syntax import clauses

if TYPE_CHECKING:
    from lexicon.records import Indices
    from lexicon.search.arrays import Flags, Letters


def fitting(starts: Indices, letters: Letters, pattern: str) -> Flags:
    """Which spellings fit. Spelling `i` is `letters[starts[i] : starts[i + 1]]`."""
    from lexicon.search.patterns.kernels import fitting_all

    return fitting_all(starts, letters, clauses(pattern))
