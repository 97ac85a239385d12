"""Scoring a submission. It needs no database."""

from lexicon import formats
from lexicon.errors import InputError
from lexicon.evaluate import scores
from lexicon.formats.table import Location


def score(
    predictions: Location, gold: Location, *, encoding: str | None = None
) -> dict[str, dict[str, float]]:
    """The task's scores, `n`, `mse`, `cos`, `rank`, `p@1` and `p@10`, for each space that both files have."""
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
            raise InputError(f"{predictions}, space {space}: {error}") from None
    return results
