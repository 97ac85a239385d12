"""What a search needs beside the stored arrays of a base or a patch, and is not worth storing.

A patch takes the statistics of its base as they are, so its cost does not depend on the base's size.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import starts_of, unit
from lexicon.records import Arrays, Floats
from lexicon.search import letters, weights
from lexicon.search.arrays import Finder, Table, products, sign_words
from lexicon.search.index import PRIORS, Index

_FEWEST_GENERAL, _DEFINED_SHARE = 2_000, 0.6
_COMMON_ENOUGH = 30
"""Uses in glosses past which a word is no likelier to be the answer."""
_LISTS = "terms", "used", "related", "pair_terms", "letters", "openings", "forms"
_FOUND_BY_VALUE = "numbers", "term_names", "said_names", "form_names", "form_shapes"
_CHUNK = 8_192


def of_texts(stored: Arrays, base: Index | None) -> Index:
    """The index of a base, or of a base with this patch, as far as it needs no vectors."""
    part: Table = dict(stored)

    def first(name: str) -> int:
        return len(base.base[name]) if base else 0

    for name in _LISTS:
        part[f"{name}_starts"] = first(name) + starts_of(part[f"{name}_sizes"])[:-1]
    rows = first("numbers") + np.arange(len(part["numbers"]), dtype=np.int32)
    part["pair_senses"] = np.repeat(rows, part["pair_terms_sizes"])
    for name in _FOUND_BY_VALUE:
        part |= Finder(part[name], first(name)).arrays(name)
    part["is_live"] = ~np.isin(rows, part.get("gone", ()))
    pairs = first("pair_terms") + np.arange(len(part["pair_terms"]), dtype=np.int32)
    for name in ("terms", "used", "pair_terms"):  # by term, the senses or the pairs that have it
        is_kept = part["is_live"].repeat(sizes := part[f"{name}_sizes"])
        has = pairs if name == "pair_terms" else rows.repeat(sizes)
        part |= Finder(part[name][is_kept], rows=has[is_kept]).arrays(name)
    part["is_phrase"] = part["openings_sizes"] > 1

    index = Index(base.base, part) if base else Index(part)
    if not base:
        is_defined = np.bincount(part["pair_terms"], minlength=index.size) > 0
        share = is_defined[part["used"]].sum() / max(len(part["used"]), 1)
        part["is_general"] = np.array([index.senses >= _FEWEST_GENERAL and share >= _DEFINED_SHARE])
    usual_size = max(len(index.base["terms"]) / max(len(index.base["numbers"]), 1), 1)
    # BM25's factor for a term that a sense has once.
    part["brevity"] = (2.2 / (1.3 + 0.9 * part["terms_sizes"] / usual_size)).astype(np.float32)
    new_terms = first("term_names") + np.arange(len(part["term_names"]))
    part["spread"] = ((index.count("terms", new_terms) + 3) ** 0.25).astype(np.float32)
    part["priors"] = _priors(index, part)
    return index


def prepared(stored: Arrays, base: Index | None, gloss_language: str) -> Arrays:
    index = of_texts(stored, base)
    part: Table = dict(index.parts[-1])
    if index.has_vectors:
        # A glossary's senses keep their mean, which is its subject.
        means = {"": index.base["gloss_mean"] * index.is_general, "term_": index.base["word_mean"]}
        for prefix, mean in means.items():
            part[f"{prefix}stretches"] = _stretches(part[f"{prefix}codes"], part[f"{prefix}scales"], mean)
        part["signs"] = _signs(part["codes"], part["scales"], means[""])
        if not base:
            part |= Finder(part["text_names"]).arrays("text_names")
            part["sense_mean"], part["sample"] = means[""], sample_of(part)
    if "letters" in weights.of(weights.kind(gloss_language, index.has_vectors, index.is_general), False)[0]:
        part |= letters.runs(index)
    return part


def sample_of(base: Arrays, count: int = 3_000) -> Floats:
    """The unit vectors of some senses, without the mean of all."""
    step = len(base["codes"]) // count + 1
    return unit(base["codes"][::step] * base["scales"][::step, None] - base["gloss_mean"])


def _priors(index: Index, part: Arrays) -> Floats:
    """Most words of a general dictionary are rare, and seldom wanted. In a glossary, all are alike."""
    terms, places = np.unique(part["pair_terms"], return_inverse=True)
    breadth, orders = index.is_general, part["pair_orders"]
    middle = (index.count("pair_terms", terms)[places] + 1) / 2  # where the source gives no order
    columns = {
        "common": breadth * np.log1p(np.minimum(index.count("used", terms), _COMMON_ENOUGH))[places],
        "phrase": breadth * index.at("is_phrase", part["pair_terms"]),
        "late_sense": np.log(np.where(orders > 0, orders, middle)),
        "late_headword": breadth * np.log1p(part["pair_places"]),
    }
    return np.column_stack([columns[name] for name in PRIORS]).astype(np.float32)


def _stretches(codes: NDArray[np.int8], scales: Floats, mean: Floats) -> Floats:
    """What gives a row length 1 once it has lost the mean; 0 where there is no vector."""
    along = products(codes, mean[None])[:, 0] * scales
    return np.asarray((scales > 0) / np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 1e-4)), np.float32)


def _signs(codes: NDArray[np.int8], scales: Floats, mean: Floats) -> NDArray[np.uint64]:
    """A bit for each component. A column for each sense makes a scan a few passes over long rows."""
    chunks = (slice(start, start + _CHUNK) for start in range(0, max(len(codes), 1), _CHUNK))
    return np.vstack([sign_words(codes[rows] * scales[rows, None] > mean) for rows in chunks]).T.copy()
