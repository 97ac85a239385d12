"""The autoencoder's network, and its training loop. The only module here that imports torch."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from lexicon.errors import InputError
from lexicon.records import Arrays, Floats, Indices
from lexicon.train.definitions import Lists
from lexicon.train.job import Job

if TYPE_CHECKING:
    from lexicon.train.autoencoder import Examples

_LONGEST_GRADIENT = 5.0
_TOKENS_TO_ENCODE = 16_384


@dataclass(frozen=True)
class Schedule:
    alpha: float
    lambda_: float
    patience: int
    epochs: int
    batch_size: int
    learning_rate: float
    softmax_samples: int


def device(name: str | None) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("torch finds no GPU. Install a build of it for CUDA, or leave out --device.")
    return torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))


class Network(nn.Module):
    """An LSTM and a linear layer give a text's vector; from that, a softmax gives its bag of words.

    The first `frozen` input embeddings stay as they are. Both tables of words get sparse gradients.
    """

    def __init__(self, embeddings: Floats, frozen: int, counts: Indices, seed: int) -> None:
        super().__init__()
        size, self.frozen = embeddings.shape[1], frozen
        self.embeddings = nn.Parameter(torch.from_numpy(embeddings))
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.lstm, self.linear = nn.LSTM(size, size), nn.Linear(size, size)
            weights = torch.randn(len(counts), size) * 0.01
        # The last column holds the biases, which start at what the frequencies alone would give.
        biases = torch.from_numpy(np.log(counts / counts.sum()).astype(np.float32))
        self.decoder = nn.Parameter(torch.column_stack([weights, biases]))
        nn.init.constant_(
            self.get_parameter("lstm.bias_hh_l0")[size : 2 * size], 1.0
        )  # the forget gates start open

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.embeddings.device)

    def embed(self, words: NDArray[Any]) -> Tensor:
        rows, places = np.unique(words, return_inverse=True)
        cut = np.searchsorted(rows, self.frozen)
        fixed = self.embeddings.detach()[self.tensor(rows[:cut])]
        learned = functional.embedding(self.tensor(rows[cut:]), self.embeddings, sparse=True)
        return functional.embedding(self.tensor(places.reshape(words.shape)), torch.cat([fixed, learned]))

    def forward(self, texts: Lists) -> Tensor:
        padded = np.zeros((texts.sizes.max(), len(texts)), np.int64)
        padded[texts.places, texts.owners] = texts.items
        inputs = self.embed(padded)
        with torch.autocast("cpu", torch.bfloat16, enabled=inputs.is_cpu and _HAS_BFLOAT16):
            states = self.lstm(inputs)[0]
        last = (texts.sizes - 1) * len(texts) + np.arange(len(texts))
        vectors: Tensor = self.linear(states.flatten(0, 1).index_select(0, self.tensor(last)).float())
        return vectors

    def reconstruction(
        self, vectors: Tensor, targets: Lists, samples: int, random: np.random.Generator
    ) -> Tensor:
        """The summed cross-entropy. With `samples`, so many words stand for all that the batch lacks."""
        present, places = np.unique(targets.items, return_inverse=True)
        absent = np.delete(np.arange(len(self.decoder)), present)
        drawn = random.choice(absent, samples, replace=False) if 0 < samples < len(absent) else absent
        shift = np.zeros(len(present) + len(drawn), np.float32)
        shift[len(present) :] = math.log(len(absent) / len(drawn)) if len(drawn) else 0
        rows = functional.embedding(self.tensor(np.concatenate([present, drawn])), self.decoder, sparse=True)
        logits = functional.linear(vectors, rows[:, :-1], rows[:, -1] + self.tensor(shift))
        chosen = self.tensor(targets.owners * len(shift) + places)
        return -functional.log_softmax(logits, 1).flatten().index_select(0, chosen).sum()

    def inconsistency(self, vectors: Tensor, words: Lists) -> Tensor:
        """The sum, over the words, of the mean squared difference between the two vectors of each."""
        differences = vectors.index_select(0, self.tensor(words.owners)) - self.embed(
            words.items.astype(np.int64)
        )
        return differences.square().mean(1).sum()


_HAS_BFLOAT16 = any(
    getattr(torch.cpu, f"_is_{name}_supported", bool)() for name in ("avx512_bf16", "amx_tile")
)


def fit(model: Network, examples: Examples, schedule: Schedule, job: Job) -> dict[str, Any]:
    """Train with Adam, at a rate that falls to zero over the second half of the epochs.

    With a validation set, stop early, and keep the weights that did best on it.
    """
    tables = [model.embeddings, model.decoder]
    layers = [*model.lstm.parameters(), *model.linear.parameters()]
    optimizers = [
        torch.optim.Adam(layers, fused=True),
        torch.optim.SparseAdam(tables),
    ]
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
        batches = list(_batches(random.permutation(training), sizes, budget))
        for step, place in enumerate(random.permutation(len(batches))):
            left = 1 - (epoch + step / len(batches)) / schedule.epochs
            model.zero_grad()
            loss(batches[place], schedule.softmax_samples, random).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(layers, _LONGEST_GRADIENT)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = schedule.learning_rate * min(1, 2 * left)
                optimizer.step()
        if len(validation):
            with torch.no_grad():
                total = sum(float(loss(batch, 0, random)) for batch in _batches(validation, sizes, budget))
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


@torch.no_grad()
def encode(model: Network, texts: Lists) -> Floats:
    vectors = np.zeros((len(texts), model.embeddings.shape[1]), np.float32)
    for batch in _batches(np.arange(len(texts)), texts.sizes, _TOKENS_TO_ENCODE):
        vectors[batch] = model(texts.take(batch)).cpu().numpy()
    return vectors


def _batches(texts: Indices, sizes: Indices, tokens: float) -> Iterator[Indices]:
    """Batches of about so many tokens. The texts of each are alike in length, so little is padding."""
    ordered = texts[np.argsort(sizes[texts], kind="stable")]
    numbers = (np.cumsum(sizes[ordered]) - 1) // tokens
    yield from np.split(ordered, np.flatnonzero(np.diff(numbers)) + 1)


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
