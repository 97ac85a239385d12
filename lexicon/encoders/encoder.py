"""Texts to unit vectors."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Protocol

import numpy as np

from lexicon.cores import mapped
from lexicon.encoders.prompts import Prompts
from lexicon.progress import track
from lexicon.records import Floats, Indices

_CHUNK = 4_096  # texts that are tokenised and sorted together
_BATCH_TOKENS = 768  # so that a layer's values stay in the processor's cache
_WORTH_THREADS, _WORTH_THREADS_UNBATCHED = 16, 3  # texts
_LONG_JOB = 500
_LONGEST_TEXT = 4_000  # characters; models read fewer tokens than that


class Network(Protocol):
    """A loaded model, which threads may share."""

    dimensions: int
    takes_batches: bool
    """False where a text's vector would depend on the others of its batch."""

    def serial(self) -> AbstractContextManager[None]:
        """Within it, `run` works in its caller's thread alone."""

    def tokens(self, text: str) -> list[int]: ...

    def run(self, tokens: Sequence[list[int]], skip: int = 0) -> Floats:
        """The vectors of texts that have equally many tokens, of which the first `skip` are not pooled."""

    def token_vectors(self, text: str) -> tuple[Floats, Indices]:
        """A vector for each token, and where it starts and ends. One that the model adds has no length."""


@dataclass(frozen=True)
class TokenVectors:
    """The tokens of a text, as far as the model reads it."""

    vectors: Floats
    """Not of unit length: a word's vector is the mean of its tokens'."""
    offsets: Indices
    """A row for each token: its start and its end in the string."""


@dataclass(frozen=True)
class Encoder:
    name: str
    fingerprint: str
    network: Network
    prompts: Prompts
    threads: int
    reads_queries: bool = False
    may_mix: bool = False
    """Whether to use batches even where a text's vector then depends a little on the others."""

    @property
    def dimensions(self) -> int:
        return self.network.dimensions

    @property
    def for_queries(self) -> "Encoder":
        """For descriptions. The encoder itself is for what they are compared with."""
        return replace(self, reads_queries=True)

    def encode(self, texts: Sequence[str], advance: Callable[[int], object] | None = None) -> Floats:
        """A unit row for each text. A long job shows a progress bar, unless it is given one to `advance`."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        has_bar = advance is None and len(texts) >= _LONG_JOB
        with track("Encoding", len(texts), " texts") if has_bar else nullcontext(advance) as step:
            for start in range(0, len(texts), _CHUNK):
                with self.network.serial():
                    self._fill(vectors[start:], texts[start : start + _CHUNK], step)
        return vectors

    def token_vectors(self, texts: Sequence[str]) -> list[TokenVectors]:
        """What each token means in its text. Models read 128 to 512 tokens, so give them sentences."""

        def read(text: str) -> TokenVectors:
            vectors, offsets = self.network.token_vectors(self._prompt + text[:_LONGEST_TEXT])
            offsets = np.maximum(offsets - len(self._prompt), 0)
            is_own = offsets[:, 0] < offsets[:, 1]
            return TokenVectors(vectors[is_own], offsets[is_own])

        with self.network.serial():
            return mapped(read, texts, self.threads if len(texts) >= _WORTH_THREADS_UNBATCHED else 1)

    @property
    def _prompt(self) -> str:
        return self.prompts.query if self.reads_queries else self.prompts.document

    def _fill(self, vectors: Floats, texts: Sequence[str], advance: Callable[[int], object] | None) -> None:
        prompt = self._prompt
        tokens = [self.network.tokens(prompt + text[:_LONGEST_TEXT]) for text in texts]
        skip = len(self.network.tokens(prompt)) - 1 if prompt and not self.prompts.are_pooled else 0

        def fill(places: list[int]) -> None:
            output = self.network.run([tokens[place] for place in places], skip)
            vectors[places] = output / np.maximum(np.linalg.norm(output, axis=1, keepdims=True), 1e-12)
            if advance:
                advance(len(places))

        is_batched = self.network.takes_batches or self.may_mix
        work = batches(tokens) if is_batched else [[place] for place in range(len(texts))]
        mapped(fill, work, self.threads if len(texts) >= _WORTH_THREADS else 1)


def batches(texts: Sequence[Sequence[int]], most_tokens: int = _BATCH_TOKENS) -> list[list[int]]:
    """The places of each batch's texts. They are equally long, so there is no padding to compute or mask."""
    sizes, found = list(map(len, texts)), []
    for size, group in groupby(sorted(range(len(sizes)), key=sizes.__getitem__), sizes.__getitem__):
        places, step = list(group), max(most_tokens // size, 1)
        found += [places[start : start + step] for start in range(0, len(places), step)]
    return found
