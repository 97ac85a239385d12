"""Training the autoencoder's network: its schedule, its loop and its checkpoints."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexicon.arrays import Lists
from lexicon.records import Arrays, Indices
from lexicon.train.job import Job
from lexicon.train.network import Network, like_lengths
from lexicon.train.row_adam import RowAdam

_LONGEST_GRADIENT = 5.0


@dataclass(frozen=True)
class Examples:
    """Each distinct text that defines some words. Tokens and `words` are rows of the input embeddings."""

    texts: Lists
    words: Lists
    """Those of the words that a text defines whose embeddings it must agree with."""
    targets: Lists
    """Those of a text's tokens that the decoder knows, as rows of the decoder."""
    training: Indices
    validation: Indices


@dataclass(frozen=True)
class Schedule:
    alpha: float
    lambda_: float
    patience: int
    epochs: int
    batch_size: int
    learning_rate: float
    table_factor: float
    softmax_samples: int
    from_noise: bool
    """Whether the vectors are tied to embeddings that start at random, and so have far to go."""


def fit(model: Network, examples: Examples, schedule: Schedule, job: Job) -> dict[str, Any]:
    """Train with Adam, at a rate that falls to zero over the second half of the epochs.

    With a validation set, stop early, and keep the weights that did best on it.
    """
    layers = [*model.lstm.parameters(), *model.linear.parameters()]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.Adam(layers, fused=True),
        RowAdam(model.embeddings) if schedule.from_noise else torch.optim.SparseAdam([model.embeddings]),
        torch.optim.SparseAdam([model.decoder])
        if schedule.softmax_samples
        else torch.optim.Adam([model.decoder], fused=True),
    ]
    rates = schedule.learning_rate * np.array([1, schedule.table_factor, schedule.table_factor])
    training, validation, sizes = examples.training, examples.validation, examples.texts.sizes
    tokens_a_text = max(examples.targets.sizes[training].mean(), 1)
    words_a_text = max(examples.words.sizes[training].mean(), 1e-9)
    budget = schedule.batch_size * sizes[training].mean()

    def loss(batch: Indices, samples: int, random: np.random.Generator) -> Tensor:
        """Batches differ in their lengths, so sums are divided by the sizes of an average batch."""
        vectors, total = model(examples.texts.take(batch)), torch.zeros((), device=model.embeddings.device)
        if schedule.alpha:
            cost = model.reconstruction(vectors, examples.targets.take(batch), samples, random)
            total = total + schedule.alpha * cost / tokens_a_text
        if schedule.lambda_:
            cost = model.inconsistency(vectors, examples.words.take(batch))
            total = total + schedule.lambda_ * cost / words_a_text
        return total / schedule.batch_size

    costs: list[float] = []
    best: dict[str, Tensor] = {}
    if job.checkpoint.state:
        costs, best = _restore(job.checkpoint.state, model, optimizers)
    for epoch in job.steps(schedule.epochs, " epochs", lambda: _state(model, optimizers, costs, best)):
        random = job.random(epoch)
        batches = list(like_lengths(random.permutation(training), sizes, budget))
        for step, place in enumerate(random.permutation(len(batches))):
            left = 1 - (epoch + step / len(batches)) / schedule.epochs
            model.zero_grad()
            loss(batches[place], schedule.softmax_samples, random).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(layers, _LONGEST_GRADIENT)
            for optimizer, rate in zip(optimizers, rates, strict=True):
                optimizer.param_groups[0]["lr"] = float(rate) * min(1, 2 * left)
                optimizer.step()
        if len(validation):
            with torch.no_grad():
                total = sum(
                    float(loss(batch, 0, random)) for batch in like_lengths(validation, sizes, budget)
                )
            costs.append(total * schedule.batch_size / len(validation))
            if np.argmin(costs) == epoch:
                best.update((name, tensor.clone()) for name, tensor in model.state_dict().items())
            elif epoch - np.argmin(costs) >= schedule.patience:
                break
    outcome: dict[str, Any] = {"device": model.embeddings.device.type}
    if best:
        model.load_state_dict(best)
        outcome |= {
            "epochs_run": len(costs),
            "best_epoch": int(np.argmin(costs)) + 1,
            "validation_cost": min(costs),
        }
    return outcome


def _state(
    model: Network, optimizers: list[torch.optim.Optimizer], costs: list[float], best: dict[str, Tensor]
) -> Arrays:
    values: dict[str, Any] = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    values |= {f"best/{name}": tensor for name, tensor in best.items()}
    for number, optimizer in enumerate(optimizers):
        for place, moments in optimizer.state_dict()["state"].items():
            values |= {f"{number}/{place}/{name}": value for name, value in moments.items()}
    return {name: torch.as_tensor(value).cpu().numpy() for name, value in values.items()} | {
        "costs": np.array(costs)
    }


def _restore(
    state: Arrays, model: Network, optimizers: list[torch.optim.Optimizer]
) -> tuple[list[float], dict[str, Tensor]]:
    def under(prefix: str) -> dict[str, Any]:
        found = {name.removeprefix(prefix): array for name, array in state.items() if name.startswith(prefix)}
        return {name: torch.tensor(array) if array.ndim else array.item() for name, array in found.items()}

    model.load_state_dict(under("model/"))
    for number, optimizer in enumerate(optimizers):
        whole = optimizer.state_dict()
        places = [place for group in whole["param_groups"] for place in group["params"]]
        whole["state"] = {place: moments for place in places if (moments := under(f"{number}/{place}/"))}
        optimizer.load_state_dict(whole)
    return state["costs"].tolist(), under("best/")
