"""Bosc and Vincent's autoencoder of definitions, with its consistency penalty: CPAE, AE and Hill's model."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from lexicon.arrays import Lists, unit
from lexicon.errors import InputError, option
from lexicon.records import Floats, Indices
from lexicon.train import graph
from lexicon.train.definitions import Definitions, places_in
from lexicon.train.job import Job, Trained


class _Defaults(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    table_factor: float
    softmax_samples: int


SMALL = 5_000
"""Up to this many distinct definitions, the defaults are the paper's. Above it, they would take hours."""
_PAPER, _QUICK = _Defaults(50, 32, 3e-4, 1, 0), _Defaults(8, 256, 2e-3, 15, 1_024)
_MOST_EPOCHS_ON_A_SPLIT = 500
_RANDOM_SPREAD, _GIVEN_SPREAD = 0.1, 0.3
"""Of the components of an embedding. With given vectors all at one length, λ means the same for any space."""


def train(
    job: Job,
    *,
    dimensions: int | None = None,
    alpha: float = 1.0,
    lambda_: float = 32.0,
    init: str | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    table_factor: float | None = None,
    softmax_samples: int | None = None,
    max_tokens: int = 100,
    min_count: int = 5,
    patience: int = 10,
    device: str | None = None,
) -> Trained:
    from lexicon.train import descent, network

    if not alpha and not (lambda_ and job.start):
        raise InputError(
            f"With these settings the model has nothing to learn. Set {option('alpha')} above 0, or name a"
            f" space with {option('from_')} and set {option('lambda_')} above 0."
        )
    if init == "graph" and job.start:
        raise InputError(
            f"{option('from_')} and {option('init')} both choose the vectors to start from. Give only one."
        )
    # The graph is of all the definitions, so it would let those that a split holds out leak in.
    init = init or ("graph" if lambda_ and not (job.start or job.split) else "random")
    dimensions, size = job.dimensions(dimensions), len(job.definitions.words) + 1  # with the separator
    defined, text_of, texts = _texts(job.definitions, max_tokens)

    inputs, embeddings, frozen = _embeddings(job, texts, defined, dimensions, init)
    rows = np.full(size, -1, np.int32)
    rows[inputs] = np.arange(len(inputs))
    is_tied = (rows[defined] >= 0) & (rows[defined] < (frozen if job.start else size)) & (lambda_ > 0)
    if job.start and lambda_ and not is_tied.any():
        raise InputError(
            f"No headword has a vector in the space to start from. Choose another with {option('from_')}."
        )
    tied = rows[defined[is_tied]][np.argsort(text_of[is_tied], kind="stable")]
    words = Lists.sized(tied, np.bincount(text_of[is_tied], minlength=len(texts)))

    counts = np.bincount(job.definitions.glosses.items, minlength=size)
    is_output = (counts >= min_count) & (alpha > 0)
    outputs = np.cumsum(is_output, dtype=np.int32) - 1
    targets = Lists(outputs[texts.items], texts.starts).where(is_output[texts.items])
    if alpha and not len(targets.items):
        raise InputError(f"No word occurs {min_count} times in the glosses. Lower {option('min_count')}.")
    training, validation = _parts(job, defined, text_of, words.sizes + targets.sizes > 0)
    examples = descent.Examples(Lists(rows[texts.items], texts.starts), words, targets, training, validation)

    usual = _PAPER if len(training) <= SMALL else _QUICK
    # Tied to short random embeddings, the vectors stay short, and the decoder has far to grow to read them.
    from_noise = lambda_ > 0 and init == "random" and not job.start
    schedule = descent.Schedule(
        alpha,
        lambda_,
        patience,
        epochs or (_MOST_EPOCHS_ON_A_SPLIT if job.split else usual.epochs),
        batch_size or usual.batch_size,
        learning_rate or usual.learning_rate,
        table_factor or (usual.table_factor if from_noise else 1),
        usual.softmax_samples if softmax_samples is None else softmax_samples,
        from_noise,
    )
    model = network.Network(embeddings, frozen, counts[is_output], job.seed).to(network.device(device))
    outcome = descent.fit(model, examples, schedule, job)
    vectors = network.encode(model, examples.texts)[text_of]
    used = {"dimensions": dimensions, "init": init, **asdict(schedule), **outcome}
    return Trained([job.definitions.words[word] for word in defined.tolist()], vectors, settings=used)


def _texts(definitions: Definitions, longest: int) -> tuple[Indices, Indices, Lists]:
    """The words that have definitions; the place of each one's text; and the distinct texts."""
    joined = definitions.joined(longest)
    defined = np.flatnonzero(joined.sizes)
    if not len(defined):
        raise InputError(
            "No headword has a gloss, so this model has nothing to learn from. `train graph` also works on"
            " senses without headwords."
        )
    numbers: dict[bytes, int] = {}
    text_of = np.array([numbers.setdefault(joined[w].tobytes(), len(numbers)) for w in defined.tolist()])
    return defined, text_of, joined.take(defined[np.unique(text_of, return_index=True)[1]])


def _embeddings(
    job: Job, texts: Lists, defined: Indices, dimensions: int, init: str
) -> tuple[Indices, Floats, int]:
    """The words that have input embeddings; those embeddings; and how many of the first are frozen."""
    inputs, given = np.unique(texts.items).astype(np.int64), np.zeros((0, dimensions), np.float32)
    if job.start:
        places = places_in(job.start.words, job.definitions.words)
        known = np.intersect1d(np.flatnonzero(places >= 0), np.union1d(inputs, defined))
        inputs, given = np.concatenate([known, np.setdiff1d(inputs, known)]), job.start.vectors[places[known]]
    elif init == "graph":
        given = graph.train(job, dimensions=dimensions).vectors[inputs[inputs < len(job.definitions.words)]]
    embeddings = _RANDOM_SPREAD * job.random().standard_normal((len(inputs), dimensions), np.float32)
    rows = np.flatnonzero(given.any(axis=1))
    embeddings[rows] = _GIVEN_SPREAD * dimensions**0.5 * unit(given[rows])
    return inputs, embeddings, len(given) if job.start else 0


def _parts(job: Job, defined: Indices, text_of: Indices, is_useful: np.ndarray) -> tuple[Indices, Indices]:
    """The texts to train on, and those to validate on."""
    words = [job.definitions.words[word] for word in defined.tolist()]
    parts = []
    for part in map(set, job.split or (words, [])):
        texts = np.unique(text_of[[word in part for word in words]])
        parts.append(texts[is_useful[texts]])
    if job.split and not all(map(len, parts)):
        raise InputError(
            "The split's training set or validation set has no usable headword of this dictionary. Check that"
            " `lexicon split` made it from the same dictionary."
        )
    return parts[0], parts[1]
