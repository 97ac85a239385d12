"""The autoencoder's network, in torch."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from lexicon.arrays import Lists
from lexicon.errors import InputError, option
from lexicon.records import Floats, Indices

_TOKENS_TO_ENCODE = 16_384
_HAS_BFLOAT16 = any(
    getattr(torch.cpu, f"_is_{name}_supported", bool)() for name in ("avx512_bf16", "amx_tile")
)


def device(name: str | None) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError(
            f"torch finds no GPU. Install a build of it for CUDA, or leave out {option('device')}."
        )
    return torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))


class Network(nn.Module):
    """An LSTM and a linear layer give a text's vector; from that, a softmax gives its bag of words.

    The first `frozen` input embeddings stay as they are. The embeddings get sparse gradients, and so does
    the decoder when the softmax is sampled.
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
        forget_gates = self.get_parameter("lstm.bias_hh_l0")[size : 2 * size]
        nn.init.constant_(forget_gates, 1.0)  # they start open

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
        vectors = functional.pad(vectors, (0, 1), value=1.0)  # for the biases
        places: NDArray[Any] = targets.items
        if samples:
            present, places = np.unique(targets.items, return_inverse=True)
            absent = np.delete(np.arange(len(self.decoder)), present)
            drawn = random.choice(absent, min(samples, len(absent)), replace=False)
            shift = np.zeros(len(present) + len(drawn), np.float32)
            shift[len(present) :] = math.log(len(absent) / len(drawn)) if len(drawn) else 0
            rows = functional.embedding(self.tensor(np.append(present, drawn)), self.decoder, sparse=True)
            logits = functional.linear(vectors, rows, self.tensor(shift))
        else:
            logits = functional.linear(vectors, self.decoder)
        chosen = self.tensor(targets.owners * logits.shape[1] + places)
        return -functional.log_softmax(logits, 1).flatten().index_select(0, chosen).sum()

    def inconsistency(self, vectors: Tensor, words: Lists) -> Tensor:
        """The sum, over the words, of the mean squared difference between the two vectors of each."""
        differences = vectors.index_select(0, self.tensor(words.owners)) - self.embed(
            words.items.astype(np.int64)
        )
        return differences.square().mean(1).sum()


@torch.no_grad()
def encode(model: Network, texts: Lists) -> Floats:
    vectors = np.zeros((len(texts), model.embeddings.shape[1]), np.float32)
    for batch in like_lengths(np.arange(len(texts)), texts.sizes, _TOKENS_TO_ENCODE):
        vectors[batch] = model(texts.take(batch)).cpu().numpy()
    return vectors


def like_lengths(texts: Indices, sizes: Indices, tokens: float) -> Iterator[Indices]:
    """Batches of about so many tokens. The texts of each are alike in length, so little is padding."""
    ordered = texts[np.argsort(sizes[texts], kind="stable")]
    numbers = (np.cumsum(sizes[ordered]) - 1) // tokens
    yield from np.split(ordered, np.flatnonzero(np.diff(numbers)) + 1)
