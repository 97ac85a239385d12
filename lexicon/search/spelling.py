"""Near spellings."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

LONGEST = 60


def most_edits(key: str) -> int:
    return 1 if len(key) < 5 else 2 if len(key) < 9 else 3


def near(key: str, keys: Sequence[str], edits: int | None = None) -> dict[str, int]:
    """The keys within some edits, with their edits, the nearest first. Swapping two letters is one."""
    found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=edits or most_edits(key), limit=None)
    return {other: edits for other, edits, _ in found}
