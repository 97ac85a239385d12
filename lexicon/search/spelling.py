"""Near spellings."""

from collections.abc import Sequence

import numpy as np

from lexicon.records import Indices
from lexicon.search.arrays import Letters, letters_of

LONGEST = 60


def most_edits(key: str) -> int:
    return 1 if len(key) < 5 else 2 if len(key) < 9 else 3


class Spellings:
    """Keys, a line each, with the set of each one's letters as bits."""

    def __init__(self, lines: str) -> None:
        self._lines = lines
        letters = letters_of([lines])
        self._ends = np.flatnonzero(letters == ord("\n"))
        self._sizes = np.diff(self._ends, prepend=-1) - 1
        self._sets = np.bitwise_or.reduceat(_bits(letters), self._ends - self._sizes)

    def near(self, key: str) -> dict[str, int]:
        """The keys within `most_edits`, with their edits, the nearest first."""
        most, own = most_edits(key), np.bitwise_or.reduce(_bits(letters_of([key, "\n"])))
        # An edit brings one letter at most, and takes one at most.
        gaps = np.maximum(np.bitwise_count(self._sets & ~own), np.bitwise_count(own & ~self._sets))
        rows = np.flatnonzero(gaps <= most)
        rows = rows[np.abs(self._sizes[rows] - len(key)) <= most]
        spans = zip(self._ends[rows].tolist(), self._sizes[rows].tolist(), strict=True)
        keys = list(dict.fromkeys(self._lines[end - size : end] for end, size in spans))
        edits = edit_distances(key, keys)
        order = np.argsort(edits, kind="stable")[: np.count_nonzero(edits <= most)]
        return {keys[place]: int(edits[place]) for place in order.tolist()}


def _bits(letters: Letters) -> Letters:
    return np.uint32(1) << (letters & np.uint32(31))


def edit_distances(key: str, others: Sequence[str]) -> Indices:
    """How many letters must be added, dropped, changed or swapped with the next to get each other key."""
    sizes = np.fromiter(map(len, others), np.int64, len(others))
    width = max(sizes.max(initial=0), 1)
    letters = np.array(others, f"<U{width}").view("<u4").reshape(-1, width).T.copy()
    row = np.repeat(np.arange(width + 1, dtype=np.uint8)[:, None], len(others), axis=1)
    last, agreed = row, np.zeros(letters.shape, np.bool_)
    for place, letter in enumerate(key, 1):
        agrees = letters == ord(letter)
        before, last, row = last, row, np.empty_like(row)
        row[0] = place
        row[1:] = np.minimum(last[1:] + 1, last[:-1] + ~agrees)
        np.minimum(row[2:], before[:-2] + 1, out=row[2:], where=agrees[:-1] & agreed[1:])
        for column in range(1, width + 1):
            np.minimum(row[column], row[column - 1] + 1, out=row[column])
        agreed = agrees
    return row[sizes, np.arange(len(others))].astype(np.int64)
