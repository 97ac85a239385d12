"""The scores of the reverse-dictionary tasks."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.records import Floats, Indices

EQUAL_COSINE = 1 - 1e-6
"""Two vectors are equal, as targets and as candidates, at this cosine or more."""

_TIE = 1e-12  # a matrix product rounds the same cosine differently from one column to the next
_BLOCK_CELLS = 8_000_000


def score(predicted: Floats, targets: Floats) -> dict[str, float]:
    """Score each row of `predicted` against the same row of `targets`.

    - `n`: the records scored. One whose target is all zeros has no direction to find: it is left out of
      every score, and is no other record's neighbour.
    - `mse`: the mean squared difference of the raw components.
    - `cos`: the mean cosine.
    - `rank`: the mean share of targets that are at least as near to a prediction as its own, itself and
      those equal to it included. Lower is better, and chance is 0.5.
    - `p@1`, `p@10`: the share of records whose own target is among the 1 or 10 nearest. Equal targets count
      as one, and a tie with another target counts against the prediction, as it does in `rank`.
    """
    _check(predicted, targets)
    scored = targets.any(axis=1)
    guesses, golds = predicted[scored].astype(np.float64), targets[scored].astype(np.float64)
    n = len(golds)
    mse = np.mean((guesses - golds) ** 2)
    guesses /= np.linalg.norm(guesses, axis=1, keepdims=True)
    golds /= np.linalg.norm(golds, axis=1, keepdims=True)
    cosines = np.einsum("ij,ij->i", guesses, golds)

    first = _first_equal(golds)
    is_first = first == np.arange(n)
    ranks, places = np.empty(n), np.empty(n)
    for block in _blocks(n):
        as_near = guesses[block] @ golds.T >= cosines[block, None] - _TIE
        as_near |= first[block, None] == first
        ranks[block] = np.count_nonzero(as_near, axis=1)
        places[block] = np.count_nonzero(as_near & is_first, axis=1)
    return {
        "n": n,
        "mse": float(mse),
        "cos": float(cosines.mean()),
        "rank": float(ranks.mean() / n),
        "p@1": float(np.mean(places <= 1)),
        "p@10": float(np.mean(places <= 10)),
    }


def pair(predicted_ids: Iterable[object], gold_ids: Iterable[object]) -> Indices:
    """For each gold record, the row of its prediction.

    Ids compare as text, repeats pair in file order, and predictions that no record asks for are ignored.
    """
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for row, name in enumerate(map(str, predicted_ids)):
        waiting[name].append(row)
    rows, missing = [], []
    for name in map(str, gold_ids):
        if waiting[name]:
            rows.append(waiting[name].popleft())
        else:
            missing.append(name)
    if missing:
        raise InputError(
            f"No prediction for id {missing[0]!r} ({len(missing):,} of {len(rows) + len(missing):,} missing)."
            " Predict from the gold file, so that each of its records has a prediction, repeated ids too."
        )
    return np.array(rows, dtype=np.int64)


def _check(predicted: Floats, targets: Floats) -> None:
    if predicted.shape != targets.shape or targets.ndim != 2:
        raise InputError(
            f"The predictions have the shape {predicted.shape} and the targets {targets.shape}."
            " Give one prediction for each target, in the same space."
        )
    for faulty, what, fault in (
        (~np.isfinite(predicted).all(axis=1), "prediction", "holds NaN or infinity"),
        (~predicted.any(axis=1), "prediction", "is all zeros"),
        (~np.isfinite(targets).all(axis=1), "target", "holds NaN or infinity"),
    ):
        if faulty.any():
            raise InputError(
                f"The {what} in row {faulty.argmax() + 1} {fault} ({faulty.sum():,} of {faulty.size:,} rows),"
                " so it has no cosine. Replace it with a finite vector that is not zero."
            )
    if not targets.any():
        raise InputError("There is nothing to score. Give at least one target that is not all zeros.")


def _first_equal(unit: NDArray[np.float64]) -> Indices:
    """For each vector, the first row of the group of vectors that it equals."""
    first = np.empty(len(unit), dtype=np.int64)
    for block in _blocks(len(unit)):
        first[block] = np.argmax(unit[block] @ unit[: block.stop].T >= EQUAL_COSINE, axis=1)
    # Equality within a tolerance is not transitive, so a row's first equal may have an earlier one.
    while (first[first] != first).any():
        first = first[first]
    return first


def _blocks(n: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // n)
    return (slice(start, start + step) for start in range(0, n, step))
