"""How alike texts are in their runs of two, three and four letters, which see through clitics and endings."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from lexicon.arrays import Lists
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, Items, Table, spelled
from lexicon.search.index import Index

_SPACE = ord(" ")


def runs(index: Index) -> Table:
    """The arrays of an index's last part. A sense's runs are its terms' runs, so they are kept by term."""
    terms = _terms(part := index.parts[-1])
    used, places = np.unique(terms.items, return_inverse=True)
    counts = np.bincount(places, part["is_live"].repeat(terms.sizes))
    words = np.flatnonzero(~index.at("is_phrase", used))
    names, owners = _runs(index.lists("letters", used[words]))
    distinct, kinds = np.unique(names, return_inverse=True)
    found = Finder(names, rows=used[words][owners]).arrays("runs") | Finder(distinct).arrays("run_names")
    found["run_counts"] = np.append(np.bincount(kinds, counts[words][owners]), 0)  # for the row -1
    weights = index.rarity(_counts([*index.parts[:-1], {**part, **found}], distinct)) ** 2
    squares = terms.sums(np.bincount(words[owners], weights[kinds], len(used))[places])
    return found | {"run_scales": np.power(np.maximum(squares, 1e-9), -0.5, dtype=np.float32)}


def likeness(index: Index, keys: list[str]) -> Floats:
    """By sense, about the cosine of the TF-IDF of its runs with that of some words."""
    starts, letters = spelled(keys)
    names = np.unique(_runs(Lists(letters.view(np.int32), starts))[0])
    counts = _counts(index.parts, names)
    names, weights, found = names[counts > 0], index.rarity(counts[counts > 0]) ** 2, []
    weights /= max(np.sqrt(weights.sum()), 1e-9)
    for part in index.parts:
        having = Finder.stored(part, "runs").every(names)
        by_term = np.bincount(having.items, weights.repeat(having.sizes), index.size).astype(np.float32)
        found.append(_terms(part).sums(by_term.take(part["terms"])) * part["run_scales"])
    return np.concatenate(found)


def _terms(part: Arrays) -> Lists:
    return Lists.sized(part["terms"], part["terms_sizes"])


def _counts(parts: Iterable[Arrays], names: Items) -> Floats:
    """About how many senses have each run."""
    return np.asarray(sum(part["run_counts"][Finder.stored(part, "run_names")(names)] for part in parts))


def _runs(keys: Lists) -> tuple[Items, Indices]:
    """The hashed runs of some keys, and the key of each. The longer runs may take a space at either end."""
    padded = Lists.sized(np.full(len(keys.items) + 2 * len(keys), _SPACE, np.int32), keys.sizes + 2)
    padded.items[np.arange(len(keys.items)) + 2 * keys.owners + 1] = keys.items
    owners, places, letters = padded.owners, padded.places, padded.items.astype(np.uint32)
    room, code, found = padded.sizes[owners] - places, letters, []
    for size in 2, 3, 4:
        code = code * np.uint32(1_000_003) + np.roll(letters, 1 - size)
        fits = (room >= size) if size > 2 else (room > size) & (places > 0)
        found.append((code[fits].view(np.int32), owners[fits]))
    return np.concatenate([names for names, _ in found]), np.concatenate([each for _, each in found])
