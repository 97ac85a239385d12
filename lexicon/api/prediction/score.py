"""Scoring a submission. It needs no database."""

import os
from typing import Any, overload

import numpy as np

from lexicon import formats
from lexicon.errors import InputError, tell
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
            arrays = _matrix(predictions), _matrix(gold)
        except (TypeError, ValueError):
            raise InputError("Give two files, or two arrays with a vector in each row.") from None
        return scores.score(*arrays)
    predicted, targets = formats.read_vectors(predictions, encoding), formats.read_vectors(gold, encoding)
    if not (spaces := [space for space in predicted.spaces if space in targets.spaces]):
        ours, theirs = (", ".join(file.spaces) or "no vectors" for file in (predicted, targets))
        raise InputError(f"The files share no space: {predictions} has {ours}, and {gold} has {theirs}.")
    if (has_ids := any(id is not None for id in predicted.ids)) != any(id is not None for id in targets.ids):
        has, lacks = (predictions, gold) if has_ids else (gold, predictions)
        raise InputError(
            f"The records of {lacks} have no field 'id', by which to pair them with those of {has}."
        )
    rows = scores.pair(predicted.ids, targets.ids)
    if spare := sorted(set(range(len(predicted.ids))) - set(rows.tolist())):
        message = (
            f"Not scored: {len(spare):,} of {len(predicted.ids):,} predictions, whose ids the gold file lacks"
            f" or has less often, as with {predicted.ids[spare[0]]!r}."
        )
        tell(message, stacklevel=2)
    if absent := [space for space in targets.spaces if space not in spaces]:
        tell(f"Not scored: {', '.join(absent)}, which {predictions} lacks.", stacklevel=2)
    results = {}
    for space in spaces:
        try:
            results[space] = scores.score(predicted.spaces[space][rows], targets.spaces[space])
        except InputError as error:
            raise InputError(f"{predictions}, space {space}: {error.message}") from None
    return results


def _matrix(given: Any) -> Floats:
    """A data frame's column holds each vector as an object."""
    return np.asarray(np.asarray(given).tolist() if getattr(given, "ndim", 0) == 1 else given, np.float32)
