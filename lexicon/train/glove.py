"""GloVe (Pennington et al. 2014): weighted least squares on the logarithms of co-occurrence counts."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from lexicon.cores import kernel
from lexicon.errors import InputError
from lexicon.records import Floats, Indices
from lexicon.train.corpus import Text
from lexicon.train.job import Job, Trained

_PAIRS_AT_ONCE = 20_000_000


def train(
    job: Job,
    *,
    dimensions: int = 300,
    epochs: int = 50,
    window: int = 20,
    x_max: float = 20,
    learning_rate: float = 0.05,
    min_count: int | None = None,
    threads: int | None = None,
) -> Trained:
    text = job.text(min_count := job.min_count(min_count))
    threads = job.threads(threads, text)
    counts, random = cooccurrences(text, window), job.random(0)
    if not counts.nnz:
        raise InputError("No line of the text has two words. Give text with a sentence or more on a line.")
    order = random.permutation(counts.nnz)
    words, contexts, counts = counts.row[order], counts.col[order] + len(text.words), counts.data[order]
    logs, weights = np.log(counts), np.minimum(counts / x_max, 1) ** 0.75 if x_max else np.ones_like(counts)
    # The rows are the words, then the contexts. The last column holds the biases.
    vectors = (random.random((2 * len(text.words), dimensions + 1), np.float32) - 0.5) / dimensions
    squares = np.ones_like(vectors)

    def work(epoch: int, start: int, end: int) -> None:
        pairs = (array[start:end] for array in (words, contexts, logs, weights))
        _descend(vectors, squares, np.float32(learning_rate), *pairs)

    job.sweep(epochs, len(words), threads, {"vectors": vectors, "squares": squares}, work)
    summed = vectors[: len(text.words), :-1] + vectors[len(text.words) :, :-1]
    return Trained(text.words, summed, settings={"min_count": min_count, "threads": threads})


def cooccurrences(text: Text, window: int) -> Any:
    """For each two words, the sum of one over their distance wherever they are near in a line."""
    shape, lines = (len(text.words),) * 2, text.lines
    total, step = csr_array(shape, dtype=np.float32), _PAIRS_AT_ONCE // window
    for first in range(0, len(lines.items), step):
        places = np.arange(first, min(first + step, len(lines.items)))
        room = lines.starts[np.searchsorted(lines.starts, places, "right")] - places
        lefts = [places[room > distance] for distance in range(1, window + 1)]
        distances = np.repeat(np.arange(1, window + 1), list(map(len, lefts)))
        left = np.concatenate(lefts)
        pairs = lines.items[left], lines.items[left + distances]
        total += coo_array(((1 / distances).astype(np.float32), pairs), shape).tocsr()
    return (total + total.T).tocoo()


@kernel(fastmath=True, error_model="numpy")
def _descend(
    vectors: Floats,
    squares: Floats,
    rate: np.float32,
    words: Indices,
    contexts: Indices,
    logs: Floats,
    weights: Floats,
) -> None:
    """A step of AdaGrad for each pair."""
    bias = vectors.shape[1] - 1
    for pair in range(len(words)):
        word, context = vectors[words[pair]], vectors[contexts[pair]]
        of_word, of_context = squares[words[pair]], squares[contexts[pair]]
        error = word[bias] + context[bias] - logs[pair]
        for i in range(bias):
            error += word[i] * context[i]
        step = rate * weights[pair] * error
        for i in range(bias):
            for_word, for_context = step * context[i], step * word[i]
            word[i] -= for_word / np.sqrt(of_word[i])
            context[i] -= for_context / np.sqrt(of_context[i])
            of_word[i] += for_word * for_word
            of_context[i] += for_context * for_context
        word[bias] -= step / np.sqrt(of_word[bias])
        context[bias] -= step / np.sqrt(of_context[bias])
        of_word[bias] += step * step
        of_context[bias] += step * step
