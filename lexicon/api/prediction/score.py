"""Scoring a submission. It needs no database."""

import os
from typing import Any, overload

import numpy as np

from lexicon import formats
from lexicon.errors import InputError
from lexicon.evaluate import scores
from lexicon.formats.registry import Location
from lexicon.records import Floats


@overload
def score(
    predictions: Location, gold: Location, *, encoding: str | None = None
) -> dict[str, dict[str, float]]: ...
@overload
def score(predictions: Floats, gold: Floats) -> dict[str, float]: ...
def score(predictions: Any, gold: Any, *, encoding: str | None = None) -> dict[str, Any]:
    """The task's scores: `n`, `mse`, `cos`, `rank`, `p@1`, `p@10` and their `distinct_` forms.

    Two files give them for each space that both have. Two (n, d) arrays are scored row by row.
    """
    if not all(isinstance(given, str | os.PathLike) for given in (predictions, gold)):
        try:
            arrays = np.asarray(predictions, np.float32), np.asarray(gold, np.float32)
        except (TypeError, ValueError):
            raise InputError("Give two files, or two arrays with a vector in each row.") from None
        return scores.score(*arrays)
    predicted, targets = formats.read_vectors(predictions, encoding), formats.read_vectors(gold, encoding)
    if not (spaces := [space for space in predicted.spaces if space in targets.spaces]):
        ours, theirs = (", ".join(file.spaces) or "no vectors" for file in (predicted, targets))
        raise InputError(f"The files share no space: {predictions} has {ours}, and {gold} has {theirs}.")
    rows = scores.pair(predicted.ids, targets.ids)
    results = {}
    for space in spaces:
        try:
            results[space] = scores.score(predicted.spaces[space][rows], targets.spaces[space])
        except InputError as error:
            raise InputError(f"{predictions}, space {space}: {error.message}") from None
    return results
