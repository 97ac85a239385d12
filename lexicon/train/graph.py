"""Vectors for words and senses from the graph of which words define which."""

import numpy as np

from lexicon.train.job import Job, Trained, unit


def train(job: Job, *, dimensions: int = 300, steps: int = 2) -> Trained:
    definitions, size = job.definitions, len(job.definitions.words)
    glosses = definitions.glosses.where(~definitions.is_stop[definitions.glosses.items])
    heads, uses = definitions.headwords.matrix(size), glosses.matrix(size)
    rarity = np.log1p(len(glosses) / (1 + (heads + uses).sum(0))).astype(np.float32)
    senses = (heads + uses).multiply(rarity).tocsr()
    senses = senses.multiply(1 / np.sqrt(senses.power(2).sum(1) + 1e-9)[:, None]).tocsr()
    vectors = job.random().standard_normal((size, dimensions), np.float32)
    for _ in range(steps + 1):
        vectors = unit(senses.T @ unit(senses @ vectors))
        if size > 10 * dimensions:
            values, axes = np.linalg.eigh(vectors.T @ vectors)
            vectors = unit(vectors @ (axes / np.sqrt(values + 1e-3)))
    return Trained(definitions.words, vectors, unit(senses @ vectors))
