"""Dict2vec (Tissier et al. 2017): skip-gram, with pairs of words from the definitions as positive samples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, unit
from lexicon.cores import kernel
from lexicon.records import Floats, Indices, WordVectors
from lexicon.train.definitions import links_among, places_in
from lexicon.train.job import Job, Trained

MOST_NEIGHBOURS = 50_000
"""Nearest words are sought among this many of the commonest, as the search is quadratic."""
_NOISE_SLOTS_A_WORD = 16
_START_LENGTH = 3.0  # about that of a trained skip-gram vector
_Words = NDArray[np.int32]
_Pairs = tuple[Indices, _Words]


def train(
    job: Job,
    *,
    dimensions: int | None = None,
    epochs: int | None = None,
    window: int = 5,
    sample: float = 0.001,
    negative: int = 5,
    nearest: int = 5,
    strong_draws: int = 4,
    weak_draws: int = 5,
    beta_strong: float = 1.2,
    beta_weak: float = 0.0,
    learning_rate: float = 0.025,
    min_count: int | None = None,
    threads: int | None = None,
) -> Trained:
    dimensions, epochs = job.dimensions(dimensions), epochs or (5 if job.corpus else 30)
    text = job.text(min_count := job.min_count(min_count))
    threads, size, tokens = job.threads(threads, text), len(text.words), len(text.lines.items)
    inputs = (job.random(0).random((size, dimensions), np.float32) - 0.5) / dimensions
    outputs = np.zeros_like(inputs)
    near = None
    if job.start:
        places = places_in(job.start.words, text.words)
        inputs[places >= 0] = _START_LENGTH * unit(job.start.vectors[places[places >= 0]])
        near = _nearest(job.start, places, nearest) if nearest else None
    kinds = pairs(links_among(text.words, job.definitions), near)
    strong, weak, paired = map(_rows, (*kinds, kinds[0] + kinds[1]))
    draws = strong_draws * (beta_strong > 0), weak_draws * (beta_weak > 0), negative
    shares = text.counts / tokens
    keep = np.sqrt(sample / shares) + sample / shares if sample else np.ones(size)
    odds = shares**0.75
    noise = np.repeat(
        np.arange(size, dtype=np.int32),
        np.ceil(odds / odds.sum() * _NOISE_SLOTS_A_WORD * size).astype(np.int64),
    )

    def work(epoch: int, start: int, end: int) -> None:
        random = job.random(epoch, start)
        kept = start + np.flatnonzero(random.random(end - start) < keep[text.lines.items[start:end]])
        lines = np.searchsorted(text.lines.starts, kept, "right")
        rates = (learning_rate * np.maximum(1 - (epoch + kept / tokens) / epochs, 1e-4)).astype(np.float32)
        reach, betas = random.integers(1, window + 1, len(kept)), (float(beta_strong), float(beta_weak))
        words = text.lines.items[kept]
        _descend(
            inputs, outputs, words, lines, reach, rates, strong, weak, paired, noise, draws, betas, random
        )

    job.sweep(epochs, tokens, threads, {"inputs": inputs, "outputs": outputs}, work)
    settled = {"dimensions": dimensions, "epochs": epochs, "min_count": min_count, "threads": threads}
    return Trained(text.words, inputs, settings=settled | {"nearest": nearest if job.start else 0})


def pairs(links: Any, near: Any) -> tuple[Any, Any]:
    """Strong pairs, where each word is in the other's definition or near it; and weak ones, one way only."""
    related = links if near is None else links.maximum(near)
    strong = related.minimum(related.T)
    either = links.maximum(links.T)
    return strong, either - either.minimum(strong)


def _nearest(start: WordVectors, places: Indices, count: int) -> Any:
    """A sparse matrix with a 1 at each of the nearest words of each word that has a vector."""
    words = np.flatnonzero(places >= 0)[:MOST_NEIGHBOURS]
    if (count := min(count, len(words) - 1)) < 1:
        return None
    vectors, found = unit(start.vectors[places[words]]), []
    for first in range(0, len(words), 256):
        cosines = vectors[first : first + 256] @ vectors.T
        np.fill_diagonal(cosines[:, first:], -2)
        found.append(words[np.argpartition(cosines, -count)[:, -count:]])
    sizes = np.bincount(words, minlength=len(places)) * count
    return Lists.sized(np.concatenate(found).ravel(), sizes).matrix(len(places))


def _rows(matrix: Any) -> _Pairs:
    rows = matrix.tocsr()
    rows.eliminate_zeros()
    rows.sort_indices()
    return rows.indptr.astype(np.int64), rows.indices.astype(np.int32)


@kernel(fastmath=True)
def _descend(
    inputs: Floats,
    outputs: Floats,
    tokens: _Words,
    lines: Indices,
    reach: Indices,
    rates: Floats,
    strong: _Pairs,
    weak: _Pairs,
    paired: _Pairs,
    noise: _Words,
    draws: tuple[int, int, int],
    betas: tuple[float, float],
    random: np.random.Generator,
) -> None:
    """For each word and each of its contexts: the context, some of the word's pairs, and some negatives."""
    change = np.zeros(inputs.shape[1], np.float32)
    for at in range(len(tokens)):
        word, rate = tokens[at], rates[at]
        vector, partners = inputs[word], paired[1][paired[0][word] : paired[0][word + 1]]
        for other in range(max(at - reach[at], 0), min(at + reach[at] + 1, len(tokens))):
            if other == at or lines[other] != lines[at]:
                continue
            _step(vector, outputs[tokens[other]], change, 1.0, rate)
            for kind, (starts, items) in enumerate((strong, weak)):
                size = starts[word + 1] - starts[word]
                for _ in range(min(draws[kind], size)):
                    partner = items[starts[word] + int(random.random() * size)]
                    _step(vector, outputs[partner], change, 1.0, rate * betas[kind])
            for _ in range(draws[2]):
                drawn = noise[int(random.random() * len(noise))]
                place = np.searchsorted(partners, drawn)
                if drawn != tokens[other] and (place == len(partners) or partners[place] != drawn):
                    _step(vector, outputs[drawn], change, 0.0, rate)
            for i in range(len(change)):
                vector[i] += change[i]
                change[i] = 0


@kernel(fastmath=True, inline="always")
def _step(vector: Floats, output: Floats, change: Floats, label: float, rate: float) -> None:
    """Logistic regression of a label on two vectors. The first one's step is added to `change`."""
    product = np.float32(0)
    for i in range(len(vector)):
        product += vector[i] * output[i]
    gradient = np.float32(rate * (label - 1 / (1 + np.exp(-max(float(product), -30.0)))))
    for i in range(len(vector)):
        change[i] += gradient * output[i]
        output[i] += gradient * vector[i]
