"""The last, affine step of the learned predictor, fitted on predictions for held-out senses.

Least squares stays near the mean, which has a good cosine with every target and tells none apart. This step
minimises the task's own rank, less a multiple of the cosine.
"""

from dataclasses import dataclass

import numpy as np

from lexicon.arrays import unit
from lexicon.records import Floats


@dataclass(frozen=True)
class Aim:
    cosine_worth: float
    """How much rank is given up for the same gain in cosine."""
    rate: float


USUAL = Aim(0.9, 1e-3)
RANK_FIRST = Aim(0.4, 3e-4)
"""For predictions that are so near their targets that they have cosine to spare, and need less correcting."""

_GAINS = (0.5, 0.7, 1, 1.4, 2, 2.8, 4, 5.6)
_BATCH = 256
_EPOCHS = 8
_MOST_STEPS = 400
_SOFTNESS = 0.3  # of the step function in the rank, in standard deviations of a prediction's cosines


def calibrate(offsets: Floats, targets: Floats, mean: Floats, aim: Aim) -> tuple[Floats, Floats]:
    """The bias and the matrix for which `bias + offsets @ matrix` best finds the unit `targets`."""
    sample = slice(None, None, len(offsets) // 2_000 + 1)
    # On few senses a gain in rank may be chance, while the loss in cosine is sure.
    worth = aim.cosine_worth * max(1, _BATCH / len(offsets))
    gain = min(_GAINS, key=lambda gain: _cost(mean + gain * offsets[sample], targets[sample], worth))
    spread = max(float(np.linalg.norm(offsets, axis=1).mean()), 1e-6)
    bias, change = mean.copy(), np.zeros((len(mean), len(mean)), np.float32)
    moments = [(np.zeros_like(parameter), np.zeros_like(parameter)) for parameter in (bias, change)]
    random = np.random.default_rng(0)
    steps = min(_EPOCHS * (len(offsets) // _BATCH), _MOST_STEPS)
    for step in range(1, steps + 1):
        rows = random.choice(len(offsets), _BATCH, replace=False)
        inputs = offsets[rows] / (2 * spread)
        slope = _slope(bias + gain * offsets[rows] + inputs @ change, targets[rows], aim.cosine_worth)
        rate = aim.rate * (1 - step / (steps + 1)) * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
        for parameter, gradient, (first, second) in zip(
            (bias, change), (slope.sum(axis=0), inputs.T @ slope), moments, strict=True
        ):
            first += 0.1 * (gradient - first)  # Adam
            second += 0.001 * (gradient**2 - second)
            parameter -= np.float32(rate) * first / (np.sqrt(second) + 1e-9)
    return bias, (gain * np.eye(len(mean)) + change / (2 * spread)).astype(np.float32)


def _cost(predicted: Floats, targets: Floats, worth: float) -> float:
    cosines = unit(predicted) @ targets.T
    own = cosines.diagonal()
    return float(np.mean(cosines >= own[:, None]) - worth * own.mean())


def _slope(predicted: Floats, targets: Floats, worth: float) -> Floats:
    """The gradient of a smooth `_cost` at each prediction."""
    count, lengths = len(predicted), np.linalg.norm(predicted, axis=1, keepdims=True) + 1e-9
    directions = predicted / lengths
    cosines = directions @ targets.T
    deviations = cosines - cosines.mean(axis=1, keepdims=True)
    spread = cosines.std(axis=1, keepdims=True) + 1e-6
    margins = (cosines - cosines.diagonal()[:, None]) / (_SOFTNESS * spread)
    pull = (1 - np.tanh(margins / 2) ** 2) / (4 * count)
    by_cosine = pull / (_SOFTNESS * spread)
    by_cosine[np.diag_indices(count)] -= by_cosine.sum(axis=1) + worth
    by_cosine -= (pull * margins).sum(axis=1, keepdims=True) * deviations / (count * spread**2)
    by_direction = by_cosine @ targets
    along = np.einsum("ij,ij->i", by_direction, directions)[:, None]
    slope: Floats = (by_direction - along * directions) / (count * lengths)
    return slope
