"""Near spellings."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexicon.arrays import Lists, spans
from lexicon.records import Arrays
from lexicon.search.arrays import letters_of, texts_of

LONGEST = 60
FORMAT = 1
"""Of `key_table`."""


def most_edits(key: str) -> int:
    return 1 if len(key) < 5 else 2 if len(key) < 9 else 3


def near(key: str, keys: Sequence[str], edits: int | None = None) -> dict[str, int]:
    """The keys within some edits, with their edits, the nearest first. Swapping two letters is one."""
    found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=edits or most_edits(key), limit=None)
    return {other: edits for other, edits, _ in found}


def key_table(lines: str) -> Arrays:
    """Keys that each end a line, with a bit for each kind of letter that a key has."""
    letters = letters_of([lines])
    starts = np.append(0, np.flatnonzero(letters == ord("\n")) + 1)
    bits = np.uint64(1) << (letters % 64).astype(np.uint64)
    sizes = (np.diff(starts) - 1).astype(np.int16)
    return {
        "letters": letters,
        "starts": starts,
        "sizes": sizes,
        "kinds": np.bitwise_or.reduceat(bits, starts[:-1]),
    }


def near_in(table: Arrays, key: str) -> dict[str, int]:
    """As `near`. An edit changes the length by one at most, and adds and removes one letter at most."""
    edits, [own], kinds = most_edits(key), key_table(f"{key}\n")["kinds"], table["kinds"]
    is_close = (np.bitwise_count(kinds & ~own) <= edits) & (np.bitwise_count(own & ~kinds) <= edits)
    rows = np.flatnonzero(is_close & (np.abs(table["sizes"] - len(key)) <= edits))
    places = spans(table["starts"][rows], table["sizes"][rows])
    return near(key, texts_of(Lists(table["letters"][places.items], places.starts)))
