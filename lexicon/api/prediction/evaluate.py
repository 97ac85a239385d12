"""Predicting a task file by each method, and scoring the results."""

import inspect
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.api.prediction import predict as prediction
from lexicon.api.prediction.freshness import Refit
from lexicon.api.prediction.methods import METHODS, Options
from lexicon.checks import check_gloss, one_or_many
from lexicon.errors import InputError, option, tell
from lexicon.evaluate.intervals import bootstrap
from lexicon.evaluate.scores import means, of_records
from lexicon.formats.registry import Location
from lexicon.formats.task.mapped import is_mapped
from lexicon.records import Entry, Floats
from lexicon.text.glosses import Glosses

Evaluation: TypeAlias = dict[str, Any]
"""method, space, the scores, coverage, glosses_per_s, in_dictionary, words_in_dictionary and intervals"""

Function: TypeAlias = Callable[..., ArrayLike]
"""A user's method: from n glosses, and the name of the space if it takes `space`, to (n, d) vectors."""


@dataclass(frozen=True, slots=True)
class _Gold:
    """The records that have a vector in one space."""

    space: str
    glosses: list[str]
    words: list[str]
    targets: Floats
    coverage: float
    in_dictionary: int
    words_in_dictionary: int


def evaluate(
    handle: Handle,
    gold: Location,
    space: str | Sequence[str] | None,
    method: str | Function | Sequence[str | Function] | None,
    settings: Options,
    encoding: str | None,
) -> list[Evaluation]:
    variants = _variants(one_or_many(method or METHODS)[0], settings)
    records = formats.read([gold], formats.ReadOptions(encoding=encoding))
    entries = [record for record in records if isinstance(record, Entry)]
    for entry in entries:
        check_gloss(entry.gloss, entry.place)
    prediction.check_direction(gold, any(is_mapped(entry.extra) for entry in entries[:1]), settings)
    carried = dict.fromkeys(name for entry in entries for name in entry.vectors)
    rows: list[Evaluation | Callable[[], Evaluation]] = []
    with handle.snapshot() as snapshot:
        target = settings.target_of(snapshot)
        for chosen in prediction.choose_spaces(target, space, carried):
            if not (scored := [entry for entry in entries if chosen.name in entry.vectors]):
                raise InputError(f"{gold} has no {chosen.name} vectors to score against.")
            if lacking := len(entries) - len(scored):
                which = f"{lacking:,} of {len(entries):,} gold records"
                tell(f"Not scored, with no vector in {chosen.name}: {which}.", stacklevel=3)
            glosses = [entry.gloss for entry in scored]
            targets = np.array([entry.vectors[chosen.name] for entry in scored])
            if targets.shape[1] != chosen.dimensions:
                raise InputError(
                    f"The {chosen.name} vectors of {gold} have {targets.shape[1]} dimensions, and those of"
                    f" {target.name!r} {chosen.dimensions}."
                    f" Check {option('dictionary')} and {option('target')}."
                )
            words = [entry.headwords[0].word if entry.headwords else "" for entry in scored]
            source = chosen if target is snapshot.header else snapshot.header.spaces.get(chosen.name)
            coverage = _coverage(snapshot.read(glosses, source))
            stored = snapshot.count_stored(words, glosses)
            part = _Gold(chosen.name, glosses, words, targets, coverage, *stored)
            for variant in variants:
                if not isinstance(variant, Options):
                    rows.append(partial(_of_function, variant, part))
                    continue
                predict = partial(prediction.predict_all, handle, snapshot, refit=Refit.AFTER_ANY_EDIT)
                predict(glosses[:20], chosen, variant)  # fits, untimed
                started = time.perf_counter()
                vectors, _ = predict(glosses, chosen, variant)
                rows.append(_row(variant.label, vectors, time.perf_counter() - started, part))
    # A user's function may call the dictionary, so it runs once the snapshot's connection is free.
    return [row() if callable(row) else row for row in rows]


def _variants(methods: list[Any], settings: Options) -> list[Options | Function]:
    variants: list[Options | Function] = []
    for at, method in enumerate(methods):
        if callable(method):
            variants.append(method)
        elif method not in methods[:at]:
            encoder = None if method == "maxids" and len(methods) > 1 else settings.encoder
            variants.append(plain := Options(method, encoder, settings.target))
            variants += [replace(plain, rank_similarity=True)] * settings.rank_similarity
            variants += [replace(plain, second_pass=True)] * settings.second_pass
    return variants


def _of_function(function: Function, gold: _Gold) -> Evaluation:
    name, keywords = getattr(function, "__name__", type(function).__name__), {}
    with suppress(ValueError):  # a built-in function may have no signature
        keywords = {"space": gold.space} if "space" in inspect.signature(function).parameters else {}
    started = time.perf_counter()
    returned = function(list(gold.glosses), **keywords)
    seconds = time.perf_counter() - started
    try:
        vectors = np.asarray(returned, np.float32)
        got = "" if vectors.shape == gold.targets.shape else f"an array of the shape {vectors.shape}"
    except (TypeError, ValueError):
        got = f"{returned!r:.40}"
    if got:
        raise InputError(
            f"The method {name} must return a vector in {gold.space} for each gloss in its list, as an"
            f" array of the shape {gold.targets.shape}. It returned {got}."
        )
    return _row(name, vectors, seconds, gold)


def _row(method: str, vectors: Floats, seconds: float, gold: _Gold) -> Evaluation:
    values = of_records(vectors, gold.targets)
    return {
        "method": method,
        "space": gold.space,
        **means(values),
        "coverage": gold.coverage,
        "glosses_per_s": round(len(vectors) / max(seconds, 1e-9)),
        "in_dictionary": gold.in_dictionary,
        "words_in_dictionary": gold.words_in_dictionary,
        "intervals": bootstrap(values, [word or at for at, word in enumerate(gold.words)]),
    }


def _coverage(reading: Glosses) -> float:
    """The share of gloss words, stop words aside, that have a candidate."""
    words = reading.places.items
    counted = int(np.count_nonzero(~reading.is_stop[words]))
    return int(np.count_nonzero(reading.found.sizes[words])) / max(counted, 1)
