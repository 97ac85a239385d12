"""Predicting a task file by each method, and scoring the results."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.api.prediction import predict as prediction
from lexicon.api.prediction.methods import METHODS, Options
from lexicon.checks import check_gloss
from lexicon.errors import InputError, option
from lexicon.evaluate.scores import score
from lexicon.formats.registry import Location
from lexicon.formats.task.mapped import is_mapped
from lexicon.records import Entry
from lexicon.text.glosses import Glosses

Evaluation: TypeAlias = dict[str, Any]
"""method, space, the scores, coverage, glosses_per_s and in_dictionary"""


def evaluate(
    handle: Handle,
    gold: Location,
    space: str | Sequence[str] | None,
    method: str | Sequence[str] | None,
    settings: Options,
    encoding: str | None,
) -> list[Evaluation]:
    methods = [method] if isinstance(method, str) else dict.fromkeys(method or METHODS)
    variants = []
    for name in methods:
        encoder = None if name == "maxids" and len(methods) > 1 else settings.encoder
        variants.append(plain := Options(name, encoder, settings.target))
        variants += [replace(plain, rank_similarity=True)] * settings.rank_similarity
        variants += [replace(plain, second_pass=True)] * settings.second_pass
    records = formats.read([gold], formats.ReadOptions(encoding=encoding))
    entries = [record for record in records if isinstance(record, Entry)]
    for entry in entries:
        check_gloss(entry.gloss, entry.place)
    prediction.check_direction(gold, any(is_mapped(entry.extra) for entry in entries[:1]), settings)
    carried = dict.fromkeys(name for entry in entries for name in entry.vectors)
    rows = []
    with handle.snapshot() as snapshot:
        target = settings.target_of(snapshot)
        for chosen in prediction.choose_spaces(target, space, carried):
            if not (scored := [entry for entry in entries if chosen.name in entry.vectors]):
                raise InputError(f"{gold} has no {chosen.name} vectors to score against.")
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
            in_dictionary = snapshot.count_stored(words, glosses)
            for options in variants:
                prediction.predict_all(handle, snapshot, glosses[:20], chosen, options)  # fits, untimed
                started = time.perf_counter()
                vectors, _ = prediction.predict_all(handle, snapshot, glosses, chosen, options)
                rate = round(len(glosses) / (time.perf_counter() - started))
                rows.append(
                    {"method": options.label, "space": chosen.name, **score(vectors, targets)}
                    | {"coverage": coverage, "glosses_per_s": rate, "in_dictionary": in_dictionary}
                )
    return rows


def _coverage(reading: Glosses) -> float:
    """The share of gloss words, stop words aside, that have a candidate."""
    words = reading.places.items
    return float(
        np.count_nonzero(reading.found.sizes[words]) / max(np.count_nonzero(~reading.is_stop[words]), 1)
    )
