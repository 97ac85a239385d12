"""What a trainer is given, and what it gives back."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from lexicon.arrays import Lists
from lexicon.cores import mapped
from lexicon.errors import InputError, option
from lexicon.progress import track
from lexicon.records import Arrays, Floats, WordVectors
from lexicon.train.corpus import Text
from lexicon.train.definitions import Definitions

SAVE_EVERY_SECONDS = 30.0
_LEAST_TOKENS_TO_SHARE = 200_000
_ITEMS_IN_A_ROUND = 500_000


@dataclass(frozen=True)
class Checkpoint:
    """The state that an interrupted run left, if any, and the function that keeps a newer one."""

    state: Arrays | None = None
    save: Callable[[Arrays], None] = lambda state: None


@dataclass(frozen=True)
class Job:
    """`start` is the space to start from. `split` has the training words and the validation words."""

    definitions: Definitions
    seed: int = 0
    start: WordVectors | None = None
    corpus: Text | None = None
    split: tuple[list[str], list[str]] | None = None
    relations: Lists | None = None
    """For each sense, the places of the senses that it points to."""
    cores: int = 1
    checkpoint: Checkpoint = Checkpoint()

    def min_count(self, asked: int | None) -> int:
        """Many a headword occurs once in the definitions, and it is owed a vector."""
        return asked or (5 if self.corpus else 1)

    def dimensions(self, asked: int | None) -> int:
        if not self.start:
            return asked or 300
        if asked not in (None, given := self.start.vectors.shape[1]):
            raise InputError(
                f"The space to start from has {given} dimensions. Leave out {option('dimensions')}."
            )
        return int(given)

    def text(self, min_count: int) -> Text:
        """The corpus, or else the definitions as one, without rare words and with the lines shuffled."""
        text = (self.corpus or self.definitions.text()).common(min_count)
        if len(text.words) < 2:
            raise InputError(
                f"The text has fewer than two words that occur at least {min_count} times."
                f" Give more text, or lower {option('min_count')}."
            )
        return Text(text.words, text.lines.take(self.random().permutation(len(text.lines))))

    def threads(self, asked: int | None, text: Text) -> int:
        """Threads that share weights make a run unrepeatable, so a small text gets one."""
        return asked or (self.cores if len(text.lines.items) >= _LEAST_TOKENS_TO_SHARE else 1)

    def random(self, *stream: int) -> np.random.Generator:
        """A generator for one part of a run, which is the same whether or not the run was resumed."""
        return np.random.default_rng([self.seed, len(stream), *stream])

    def steps(self, total: int, unit: str, state: Callable[[], Arrays]) -> Iterator[int]:
        """The steps that are left, with a progress bar. Now and then, `state()` goes to the checkpoint."""
        done = int(self.checkpoint.state["steps"]) if self.checkpoint.state else 0
        saved = time.monotonic()
        with track("training", total, unit) as advance:
            advance(done)
            for step in range(done, total):
                yield step
                advance(1)
                if time.monotonic() - saved >= SAVE_EVERY_SECONDS:
                    self.checkpoint.save({**state(), "steps": np.array(step + 1)})
                    saved = time.monotonic()

    def epochs(self, total: int, weights: Arrays, unit: str = " epochs") -> Iterator[int]:
        """The steps that are left, for a model that is some arrays. They are restored in place."""
        if self.checkpoint.state:
            for name, array in weights.items():
                array[...] = self.checkpoint.state[name]
        return self.steps(total, unit, lambda: weights)

    def sweep(
        self, epochs: int, items: int, threads: int, weights: Arrays, work: Callable[[int, int, int], object]
    ) -> None:
        """Call `work(epoch, start, end)` on all the items in each epoch, from threads that share the weights.

        An epoch is cut into rounds, between which a run can be stopped and saved.
        """
        rounds = -(-items // _ITEMS_IN_A_ROUND)
        bounds = np.linspace(0, items, rounds * threads + 1).astype(np.int64).tolist()
        for step in self.epochs(epochs * rounds, weights, " rounds"):
            epoch, first = step // rounds, step % rounds * threads
            shares = [(epoch, start, end) for start, end in pairwise(bounds[first : first + threads + 1])]
            mapped(lambda share: work(*share), shares, threads)


@dataclass(frozen=True)
class Trained:
    """A row of `vectors` for each word, and perhaps of `senses` for each sense."""

    words: list[str]
    vectors: Floats
    senses: Floats | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that the trainer settled as it ran."""
