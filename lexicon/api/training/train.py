"""Training a space: read the dictionary, run a trainer with no transaction open, and store the result."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lexicon import train as trainers
from lexicon.api.handle import Handle
from lexicon.api.training import split as splitting
from lexicon.api.training import word_vectors
from lexicon.api.training.checkpoints import CheckpointFile
from lexicon.arrays import Lists
from lexicon.checks import check_name
from lexicon.cores import usable_cores
from lexicon.errors import InputError, option
from lexicon.formats.files.text_lines import text_lines
from lexicon.formats.registry import Location
from lexicon.progress import track
from lexicon.store.read import catalog
from lexicon.store.read.corpus import Corpus, read_corpus
from lexicon.store.read.query import Snapshot
from lexicon.store.write.dropping import check_replaceable
from lexicon.text.spelling import normalized, normalized_all
from lexicon.train.corpus import Text
from lexicon.train.definitions import Definitions
from lexicon.train.job import Checkpoint, Job, Trained
from lexicon.train.settings import SEED

_BATCH = 10_000
_LONGEST_WORD = 250  # a longer run of letters in a gloss or a corpus is no word, and may not fit the index


@dataclass(frozen=True)
class TrainingSummary:
    """What `train` stored: how many words and senses have vectors, and the settings that made them."""

    space: str
    dimensions: int
    words: int
    senses: int
    seconds: float
    resumed: bool
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Inputs:
    """What a trainer may read beside the definitions."""

    from_: str | None
    corpus: Location | None
    split: Location | None
    relations: bool


def train(
    handle: Handle,
    method: str,
    space: str,
    inputs: Inputs,
    given: Mapping[str, Any],
    *,
    seed: int,
    may_replace: bool,
    encoding: str | None,
) -> TrainingSummary:
    started = time.perf_counter()
    trainer, settings = trainers.choose(method, vars(inputs), given)
    seed = SEED.checked("seed", seed)
    check_name(space, "space")
    if handle.is_passive:
        raise InputError("This connection only uses what is stored, and cannot train. Run `lexicon train`.")
    with handle.snapshot() as snapshot:
        _check_free(snapshot.header, space, may_replace)
        if inputs.from_:
            snapshot.header.space(inputs.from_)
    corpus = Text.of(line for _, line in text_lines(inputs.corpus, encoding)) if inputs.corpus else None
    split = splitting.read_words(inputs.split) if inputs.split else None
    with handle.snapshot() as snapshot:
        revision, senses = snapshot.header.revision, read_corpus(snapshot.executor, snapshot.header)
        start = word_vectors.of_space(snapshot, inputs.from_, senses) if inputs.from_ else None
        relations = _relations(snapshot, senses) if inputs.relations else None
        definitions = read_definitions(snapshot, senses)
    job = Job(definitions, seed, start, corpus, split, relations, usable_cores())

    file = CheckpointFile(job, method, settings)
    checkpoint = Checkpoint(file.load(), file.save)
    trained = trainer.train(replace(job, checkpoint=checkpoint), **settings)
    if not np.isfinite(trained.vectors).all():
        file.discard()
        raise InputError(f"Training diverged, and nothing was stored. Lower {option('learning_rate')}.")
    used = {"method": method, "seed": seed, **_described(inputs), **settings, **trained.settings}
    used = {name.rstrip("_"): value for name, value in used.items()}
    counts = _store(handle, space, trained, used, senses, revision, may_replace)
    file.discard()
    seconds = round(time.perf_counter() - started, 1)
    return TrainingSummary(space, trained.vectors.shape[1], *counts, seconds, bool(checkpoint.state), used)


def train_again(handle: Handle, space: catalog.Space) -> None:
    """With the settings that a `graph` space was trained with."""
    was = space.settings
    given = {name: was[name] for name in ("dimensions", "steps")}
    inputs = Inputs(None, None, None, was.get("relations", False))
    train(handle, "graph", space.name, inputs, given, seed=was["seed"], may_replace=True, encoding=None)


def read_definitions(snapshot: Snapshot, senses: Corpus) -> Definitions:
    definitions = Definitions.of(senses.numbers, senses.headwords, snapshot.read(senses.glosses))
    if not len(definitions.glosses.items):
        raise InputError(f"The dictionary {snapshot.header.name!r} has no definitions to learn from.")
    return definitions


def _relations(snapshot: Snapshot, senses: Corpus) -> Lists:
    rows = {number: row for row, number in enumerate(senses.numbers.tolist())}
    targets = {row[0]: row[1] for row in snapshot.executor.run("related_senses", snapshot.header.number)}
    if not targets:
        raise InputError(
            f"The dictionary {snapshot.header.name!r} has no relations. Leave out {option('relations')}."
        )
    return Lists.of([[rows[target] for target in targets.get(number, ())] for number in rows])


def _described(inputs: Inputs) -> dict[str, Any]:
    """Files go by their names alone, as a path or a URL may be private."""
    files = {"corpus": inputs.corpus, "split": inputs.split}
    names = {kind: Path(str(file).partition("?")[0]).name for kind, file in files.items() if file}
    return {name: value for name, value in (vars(inputs) | names).items() if value}


def _check_free(header: catalog.Header, space: str, may_replace: bool) -> None:
    if space in header.spaces and not may_replace:
        raise InputError(
            f"The dictionary {header.name!r} has a space {space!r} already."
            f" Give another name with {option('space')}, or give {option('replace')}."
        )
    check_replaceable(header, space)


def _store(
    handle: Handle,
    name: str,
    trained: Trained,
    settings: Mapping[str, Any],
    senses: Corpus,
    revision: str,
    may_replace: bool,
) -> tuple[int, int]:
    """Write the space in one transaction, and say how many words and senses it has."""
    with handle.changes() as changes:
        _check_free(changes.header, name, may_replace)
        rows = np.flatnonzero(trained.senses.any(axis=1)) if trained.senses is not None else np.arange(0)
        is_kept = trained.vectors.any(axis=1) & np.array([len(w) <= _LONGEST_WORD for w in trained.words])
        if changes.header.revision != revision:  # senses may have gone, or changed
            now = read_corpus(changes.writer, changes.header)
            current = dict(
                zip(now.numbers.tolist(), zip(now.glosses, now.headwords, strict=True), strict=True)
            )
            given = zip(senses.numbers.tolist(), senses.glosses, senses.headwords, strict=True)
            is_stale = np.array([current.get(number) != (gloss, words) for number, gloss, words in given])
            stale = {
                normalized(word)
                for row in np.flatnonzero(is_stale).tolist()
                for word in senses.headwords[row]
            }
            rows = rows[~is_stale[rows]]
            is_kept &= [key not in stale for key in normalized_all(trained.words)]
        space = changes.create_space(name, trained.vectors.shape[1], catalog.TRAINED, settings)
        words = np.flatnonzero(is_kept)
        with track("storing", len(words) + len(rows), " vectors") as advance:
            for at in range(0, len(words), _BATCH):
                batch = words[at : at + _BATCH]
                space.add_words([trained.words[word] for word in batch.tolist()], trained.vectors[batch])
                advance(len(batch))
            for at in range(0, len(rows), _BATCH):
                assert trained.senses is not None
                batch = rows[at : at + _BATCH]
                space.add_senses(senses.numbers[batch].tolist(), trained.senses[batch])
                advance(len(batch))
    return len(words), len(rows)
