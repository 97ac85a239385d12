"""Near spellings."""

from collections.abc import Sequence

import numpy as np

from lexicon.records import Indices

LONGEST = 60


def most_edits(key: str) -> int:
    return 1 if len(key) < 5 else 2 if len(key) < 9 else 3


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
