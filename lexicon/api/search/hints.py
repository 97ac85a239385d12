"""Hints, which change the order of a list of words and never what is in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from lexicon.store.read import thesaurus
from lexicon.store.read.query import Snapshot
from lexicon.text.spelling import normalized, normalized_all

Side = Literal["before", "after"]
_MOST_TEXTS = 5_000
_DAMPING = 5
"""Added to a word's own place, so that a hint can unseat the first few."""


def beside(snapshot: Snapshot, word: str, side: Side) -> list[str]:
    """The keys that stand next to a word in the dictionary's own text, the most frequent first."""
    if not (key := normalized(word)):
        return []
    counts: Counter[str] = Counter()
    for text in normalized_all(thesaurus.texts_with(snapshot, word.strip(), _MOST_TEXTS)):
        pieces = [piece.split() for piece in f" {text} ".split(f" {key} ")]
        if side == "after":
            counts.update(piece[0] for piece in pieces[1:] if piece)
        else:
            counts.update(piece[-1] for piece in pieces[:-1] if piece)
    return [key for key, _ in counts.most_common()]


def reordered(words: Sequence[str], hints: Iterable[Sequence[str]]) -> list[str]:
    """By the product of a word's places in the list and in each hint, so that it must do well in all."""
    keys = normalized_all(words)
    listed, products = set(keys), [_DAMPING + place for place in range(len(words))]
    for hinted in hints:
        ranked = (key for key in dict.fromkeys(normalized_all(hinted)) if key in listed)
        places = {key: place for place, key in enumerate(ranked, 1)}
        products = [
            product * places.get(key, len(words) + 1) for product, key in zip(products, keys, strict=True)
        ]
    return [word for _, word in sorted(zip(products, words, strict=True))]
