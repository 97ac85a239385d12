"""The scores of the reverse-dictionary tasks."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.records import Floats, Indices

EQUAL_COSINE = 1 - 1e-6
"""Two vectors are equal, as distinct targets go, at this cosine or more."""

_TIE = 1e-12  # a matrix product rounds the same cosine differently from one column to the next
_BLOCK_CELLS = 8_000_000


def score(predicted: Floats, targets: Floats) -> dict[str, float]:
    """Score each row of `predicted` against the same row of `targets`, as the tasks' organisers do.

    - `n`: the records. A vector of all zeros has a cosine of 0 with any other.
    - `mse`: the mean squared difference of the raw components.
    - `cos`: the mean cosine.
    - `rank`: the mean share of targets that are at least as near to a prediction as its own, itself included.
      Lower is better, and chance is 0.5.
    - `p@1`, `p@10`: the share of records whose own row is among the 1 or 10 nearest. Of rows that are equally
      near, the earlier comes first.
    - `distinct_p@1`, `distinct_p@10`, which are Lexicon's own: the same where equal targets count as one, and
      a tie with another target counts against the prediction. Targets of all zeros are left out.
    """
    return means(of_records(predicted, targets))


def means(values: Mapping[str, NDArray[np.float64]]) -> dict[str, float]:
    return {"n": len(values["cos"]), **{name: float(np.nanmean(each)) for name, each in values.items()}}


def of_records(predicted: Floats, targets: Floats) -> dict[str, NDArray[np.float64]]:
    """What each record adds to each score; NaN where it is left out."""
    _check(predicted, targets)
    guesses, golds, n = predicted.astype(np.float64), targets.astype(np.float64), len(targets)
    mse = np.mean((guesses - golds) ** 2, axis=1)
    for vectors in guesses, golds:
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        np.divide(vectors, lengths, out=vectors, where=lengths > 0)
    cosines = np.einsum("ij,ij->i", guesses, golds)

    rows, first, has_direction = np.arange(n), _first_equal(golds), targets.any(axis=1)
    ranks, places, rivals = np.empty((3, n))
    for block in _blocks(n):
        ahead = guesses[block] @ golds.T - cosines[block, None]
        as_near = ahead >= -_TIE
        ranks[block] = np.count_nonzero(as_near, axis=1)
        places[block] = np.count_nonzero((ahead > _TIE) | as_near & (rows < rows[block, None]), axis=1)
        is_other = (first == rows) & has_direction & (first != first[block, None])
        rivals[block] = np.count_nonzero(as_near & is_other, axis=1)
    return {
        "mse": mse,
        "cos": cosines,
        "rank": ranks / n,
        **{f"p@{k}": (places < k).astype(np.float64) for k in (1, 10)},
        **{f"distinct_p@{k}": np.where(has_direction, rivals < k, np.nan) for k in (1, 10)},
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
        (~np.isfinite(targets).all(axis=1), "target", "holds NaN or infinity"),
    ):
        if faulty.any():
            raise InputError(
                f"The {what} in row {faulty.argmax() + 1} {fault} ({faulty.sum():,} of {faulty.size:,} rows),"
                " so it has no cosine. Replace it with a finite vector."
            )
    if not targets.any():
        raise InputError("There is nothing to score. Give at least one target that is not all zeros.")


def _first_equal(unit: NDArray[np.float64]) -> Indices:
    """For each vector, the first row of the group of vectors that it equals."""
    first = np.empty(len(unit), dtype=np.int64)
    for block in _blocks(len(unit)):
        is_equal = unit[block] @ unit[: block.stop].T >= EQUAL_COSINE
        first[block] = np.where(is_equal.any(axis=1), is_equal.argmax(axis=1), np.arange(len(unit))[block])
    # Equality within a tolerance is not transitive, so a row's first equal may have an earlier one.
    while (first[first] != first).any():
        first = first[first]
    return first


def _blocks(n: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // n)
    return (slice(start, start + step) for start in range(0, n, step))
