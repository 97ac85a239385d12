"""word2vec (Mikolov et al. 2013), by gensim."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lexicon.arrays import Lists
from lexicon.train.job import Job, Trained

_LAST_RATE = 0.004  # of the first, as in gensim


def train(
    job: Job,
    *,
    dimensions: int = 300,
    epochs: int = 30,
    window: int | None = None,
    sample: float | None = None,
    negative: int = 5,
    cbow: bool = False,
    learning_rate: float = 0.025,
    min_count: int | None = None,
    threads: int | None = None,
) -> Trained:
    from gensim.models import Word2Vec

    window = window or (5 if job.corpus else 15)
    if sample is None:
        sample = 0.001 if job.corpus else 0.1
    text = job.text(min_count := job.min_count(min_count))
    threads = job.threads(threads, text)
    model = Word2Vec(
        vector_size=dimensions,
        window=window,
        sample=sample,
        negative=negative,
        sg=not cbow,
        alpha=learning_rate,
        min_count=1,
        sorted_vocab=False,
        workers=threads,
        seed=job.seed,
    )
    model.build_vocab_from_freq(dict(enumerate(text.counts.tolist())))
    rates = np.linspace(learning_rate, learning_rate * _LAST_RATE, epochs + 1).tolist()
    for epoch in job.epochs(epochs, {"inputs": model.wv.vectors, "outputs": model.syn1neg}):
        model.random = np.random.RandomState(job.random(epoch).integers(2**32))
        model.train(
            _Sentences(text.lines),
            total_words=len(text.lines.items),
            epochs=1,
            start_alpha=rates[epoch],
            end_alpha=rates[epoch + 1],
        )
    settled = {"window": window, "sample": sample, "min_count": min_count, "threads": threads}
    return Trained(text.words, model.wv.vectors, settings=settled)


class _Sentences:
    """Lines as lists, a few at a time, to spare memory. gensim refuses a generator."""

    def __init__(self, lines: Lists) -> None:
        self._lines = lines

    def __iter__(self) -> Iterator[list[int]]:
        for first in range(0, len(self._lines), 1_000):
            starts = self._lines.starts[first : first + 1_001]
            items = self._lines.items[starts[0] : starts[-1]].tolist()
            yield from (items[start:end] for start, end in pairwise((starts - starts[0]).tolist()))
