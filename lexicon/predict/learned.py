"""The learned predictor: maxids composition, plus a correction that is linear in the gloss's features."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from lexicon.arrays import unit
from lexicon.predict.calibration import RANK_FIRST, USUAL, calibrate
from lexicon.predict.features import GROUPS, Sparse, Texts, Vocabulary, occurrences
from lexicon.predict.ridge import Ridge
from lexicon.records import Arrays, Floats, Indices

FORMAT = 1
COMPOSITION = "composition"
GUESS = "encoder's guess"
"""The features that only a language model gives."""
_FOLDS = 8
_ENOUGH_HELD_OUT = 9_000
_FEWEST_TO_TUNE = 64
_PENALTIES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0)
_DENSE_LENGTHS = (0.25, 0.5, 1.0, 2.0)
_TRUST = 2.0  # how many senses' worth of evidence there is, beforehand, that the composition is right


@dataclass(frozen=True)
class Inputs:
    """Glosses: their words, and vectors such as their composition. A row of zeros means there is none."""

    texts: Texts
    dense: Mapping[str, Floats]


@dataclass(frozen=True)
class Prediction:
    vectors: Floats
    parts: Mapping[str, Floats]
    """Terms whose sum has the direction of `vectors`."""
    is_familiar: NDArray[np.bool_]
    """For each word of the texts, whether some gloss of the dictionary has it."""


class Model:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._vocabularies = {group: Vocabulary.stored(arrays, group) for group in GROUPS}
        self._weights = {
            name.removesuffix(" weights"): weights.astype(np.float32)
            for name, weights in arrays.items()
            if name.endswith(" weights")
        }

    def predict(self, inputs: Inputs) -> Prediction:
        """Every product is a sparse one: BLAS would round a gloss differently in batches of other sizes."""
        sparse = _sparse(inputs.texts, self._vocabularies)
        parts = {}
        for name, rows in inputs.dense.items():
            centred = _centred(rows, self._arrays[f"{name} mean"])
            count, size = centred.shape
            entries = centred.ravel(), np.tile(np.arange(size), count), np.arange(count + 1) * size
            parts[name] = csr_array(entries, centred.shape) @ self._weights[name]
        for group, (glosses, items) in sparse.items():
            parts[group] = glosses @ (items @ self._weights[group])
        parts["mean"] = np.broadcast_to(self._arrays["bias"], parts["words"].shape)
        total = sum(parts.values(), np.zeros_like(parts["words"]))
        total[~total.any(axis=1)] = 1
        return Prediction(
            unit(total) * self._arrays["length"], parts, np.diff(sparse["words"].items.indptr) > 0
        )


def fit(inputs: Inputs, targets: Floats, groups: Indices, advance: Callable[[float], object]) -> Arrays:
    """Fit on glosses and their targets, none all zeros. `advance` is told each share of the work done.

    Settings are chosen on held-out examples; those with one number in `groups` are held out together.
    """
    vocabularies = {group: Vocabulary.of(found) for group, found in occurrences(inputs.texts).items()}
    sparse = _sparse(inputs.texts, vocabularies)
    directions = unit(targets)
    mean = directions.mean(axis=0)
    means = {name: rows.sum(axis=0) / max(rows.any(axis=1).sum(), 1) for name, rows in inputs.dense.items()}
    dense = {name: _centred(rows, means[name]) for name, rows in inputs.dense.items()}

    # The correction starts from the composition itself: few senses could not teach a map as plain as that.
    composition = dense.get(COMPOSITION, np.zeros_like(directions))
    trust = (np.vdot(composition, directions - mean) + _TRUST) / (np.vdot(composition, composition) + _TRUST)
    rest = directions - mean - trust * composition

    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _FOLDS
    everything = np.ones(len(targets), np.bool_)
    with threadpool_limits(1):
        can_tune = groups.max() + 1 >= _FEWEST_TO_TUNE
        rounds = _rounds(folds) if can_tune else []
        penalty, scales = _settings(sparse, dense, rest, folds < 2, can_tune)
        advance(0.15)
        ridge = _ridge(sparse, dense, scales)

        def solve(used: NDArray[np.bool_]) -> tuple[Floats, Floats]:
            share = 0.8 / (len(rounds) + 1) / len(mean)
            return ridge.solve(rest, penalty, used, lambda columns: advance(columns * share))

        offsets, judged = trust * composition, np.zeros_like(everything)
        for held in rounds:
            offsets[held] += solve(~held)[1][held]
            judged |= held
        duals, fitted = solve(everything)
        if can_tune:
            aim = RANK_FIRST if GUESS in dense else USUAL
            bias, matrix = calibrate(offsets[judged], directions[judged], mean, aim)
        else:
            bias, matrix, judged = mean, np.eye(len(mean), dtype=np.float32), everything
            offsets += fitted

    # Of all lengths, this gives the least squared error.
    along = np.einsum("ij,ij->i", unit(bias + offsets[judged] @ matrix), targets[judged], dtype=np.float64)
    typical = np.linalg.norm(targets[judged].astype(np.float64), axis=1).mean()
    arrays: dict[str, NDArray[Any]] = {
        "bias": bias,
        "length": np.array(max(along.mean(), 0.1 * typical), np.float32),
    }
    duals = duals @ matrix
    for group, vocabulary in vocabularies.items():
        arrays |= {
            **vocabulary.arrays(group),
            f"{group} weights": ridge.weights(group, duals).astype(np.float16),
        }
    for name in dense:
        weights = scales[name] * ridge.weights(name, duals) + (trust * matrix if name == COMPOSITION else 0)
        arrays |= {
            f"{name} mean": means[name].astype(np.float32),
            f"{name} weights": weights.astype(np.float32),
        }
    advance(0.05)
    return arrays


def _sparse(texts: Texts, vocabularies: Mapping[str, Vocabulary]) -> dict[str, Sparse]:
    return {
        group: vocabularies[group].features(found, GROUPS[group])
        for group, found in occurrences(texts).items()
    }


def _centred(rows: Floats, mean: NDArray[Any]) -> Floats:
    centred: Floats = np.where(rows.any(axis=1, keepdims=True), rows - mean, 0).astype(np.float32)
    return centred


def _ridge(sparse: Mapping[str, Sparse], dense: Mapping[str, Floats], scales: Mapping[str, float]) -> Ridge:
    return Ridge({**sparse, **{name: [scales[name] * rows] for name, rows in dense.items()}})


def _rounds(folds: Indices) -> list[NDArray[np.bool_]]:
    """The examples to hold out in turn: one fold at a time, or two of many, until there are enough."""
    step = 1 if len(folds) < _ENOUGH_HELD_OUT / 2 else 2
    starts = range(0, _FOLDS, step)[: -(-_ENOUGH_HELD_OUT * _FOLDS // (step * len(folds)))]
    return [(start <= folds) & (folds < start + step) for start in starts]


def _settings(
    sparse: Mapping[str, Sparse],
    dense: Mapping[str, Floats],
    rest: Floats,
    held: NDArray[np.bool_],
    can_tune: bool,
) -> tuple[float, dict[str, float]]:
    """The penalty and the scale of each dense block, each moved while the held-out error falls."""
    spreads = {
        name: max(float(np.linalg.norm(rows)) / len(rows) ** 0.5, 1e-3) for name, rows in dense.items()
    }
    # A few random directions of the targets judge settings as well as all of them, at a fraction of the cost.
    sketch = rest @ np.random.default_rng(0).standard_normal((rest.shape[1], 16), np.float32)
    ladders = {"": _PENALTIES} | dict.fromkeys(dense, _DENSE_LENGTHS)
    rungs = {"": 3 if can_tune else 1} | {name: 1 if name == COMPOSITION else 2 for name in dense}

    def settings(rungs: Mapping[str, int]) -> tuple[float, dict[str, float]]:
        return _PENALTIES[rungs[""]], {name: _DENSE_LENGTHS[rungs[name]] / spreads[name] for name in dense}

    def error(rungs: Mapping[str, int]) -> float:
        penalty, scales = settings(rungs)
        _, predicted = _ridge(sparse, dense, scales).solve(sketch, penalty, ~held)
        return float(np.square(predicted[held] - sketch[held]).sum())

    if can_tune:
        least = error(rungs)
        for name in [*dense, ""]:
            for step in (+1, -1):
                start = rungs[name]
                while 0 <= (rung := rungs[name] + step) < len(ladders[name]):
                    if (tried := error(rungs | {name: rung})) >= least:
                        break
                    least, rungs[name] = tried, rung
                if rungs[name] != start:
                    break
    return settings(rungs)
