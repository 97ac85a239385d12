"""How alike texts are in their runs of two, three and four letters, which see through clitics and endings."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists
from lexicon.records import Floats, Indices
from lexicon.search.arrays import Finder, Items, spelled
from lexicon.search.index import Index

_SPACE = ord(" ")


def runs(index: Index, terms: Lists) -> dict[str, NDArray[Any]]:
    """The arrays of the last part of an index, whose senses have these terms.

    A sense's runs are its terms' runs, so they are kept by term. Their weights are those of the base.
    """
    part, first = index.parts[-1], len(index.base["term_names"]) if index.patch else 0
    names, owners = _runs(Lists.sized(part["letters"], part["letters_sizes"]))
    names, owners = (each[~part["is_phrase"][owners]] for each in (names, owners))
    found = Finder(names, rows=(first + owners).astype(np.int32)).arrays("runs")
    if not index.patch:
        distinct, places = np.unique(names, return_inverse=True)
        counts = np.bincount(places, np.bincount(terms.items, minlength=index.size)[owners])
        found |= Finder(distinct).arrays("run_names") | {"run_counts": np.append(counts, 1)}
    weights = _weights(Index({**index.base, **found}) if not index.patch else index, names)
    found["run_squares"] = np.bincount(owners, weights, len(part["term_names"])).astype(np.float32)
    joined = Index(index.base, {**part, **found}) if index.patch else Index({**part, **found})
    squares = terms.sums(joined.at("run_squares", terms.items))
    return found | {"run_scales": np.power(np.maximum(squares, 1e-9), -0.5, dtype=np.float32)}


def likeness(index: Index, keys: list[str]) -> Floats:
    """By sense, about the cosine of the TF-IDF of its runs with that of some words."""
    starts, letters = spelled(keys)
    names = np.unique(_runs(Lists(letters.view(np.int32), starts))[0])
    names = names[index.count("runs", names) > 0]
    weights, (terms, places) = _weights(index, names), index.find_all("runs", names)
    weights /= max(np.sqrt(weights.sum()), 1e-9)
    by_term = np.bincount(terms, weights[places], index.size).astype(np.float32)
    return np.asarray(index.terms.sums(by_term.take(index.terms.items)) * index.arrays["run_scales"])


def _weights(index: Index, names: Items) -> Floats:
    """The last count is for a run that the base lacks."""
    return index.rarity(index.base["run_counts"][Finder.stored(index.base, "run_names")(names)]) ** 2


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
