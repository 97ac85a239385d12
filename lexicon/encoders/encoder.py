"""Texts to unit vectors."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lexicon.progress import track
from lexicon.records import Floats

_CHUNK = 4_096  # texts that are tokenised and sorted together
_LONG_JOB = 500
_LONGEST_TEXT = 4_000  # characters; models read fewer tokens than that


class Network(Protocol):
    """A loaded model, which threads may share."""

    dimensions: int

    def batches(self, texts: Sequence[str], threads: int) -> Iterator[tuple[Sequence[int], Floats]]:
        """The places of some of the texts and their vectors, until each text has had its turn."""


@dataclass(frozen=True)
class Encoder:
    name: str
    network: Network
    threads: int

    @property
    def dimensions(self) -> int:
        return self.network.dimensions

    def encode(self, texts: Sequence[str], advance: Callable[[int], object] | None = None) -> Floats:
        """A unit row for each text. A long job shows a progress bar, unless it is given one to `advance`."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        has_bar = advance is None and len(texts) >= _LONG_JOB
        with track("Encoding", len(texts), " texts") if has_bar else nullcontext(advance) as step:
            for start in range(0, len(texts), _CHUNK):
                chunk = [text[:_LONGEST_TEXT] for text in texts[start : start + _CHUNK]]
                for places, batch in self.network.batches(chunk, self.threads):
                    norms = np.linalg.norm(batch, axis=1, keepdims=True)
                    vectors[start:][places] = batch / np.maximum(norms, 1e-12)
                    if step:
                        step(len(places))
        return vectors
