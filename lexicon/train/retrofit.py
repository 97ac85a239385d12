"""Retrofitting (Faruqui et al. 2015), with the words of a word's definitions as its neighbours."""

import numpy as np

from lexicon.arrays import unit
from lexicon.train.definitions import links_among
from lexicon.train.job import Job, Trained


def train(job: Job, *, alpha: float = 0.5, epochs: int = 10) -> Trained:
    assert job.start
    neighbours = links_among(job.start.words, job.definitions)
    moved = np.flatnonzero(degrees := np.diff(neighbours.indptr))
    means = neighbours[moved].multiply((1 / degrees[moved, None]).astype(np.float32)).tocsr()
    vectors = unit(job.start.vectors)
    anchors = alpha * vectors[moved]
    for _ in job.epochs(epochs, {"vectors": vectors}, " sweeps"):
        vectors[moved] = (anchors + means @ vectors) / (alpha + 1)
    return Trained(job.start.words, vectors)
