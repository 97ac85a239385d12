"""A causal language model: what is likely to follow a text."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from lexicon.cores import Locks
from lexicon.encoders.files import Files, settings
from lexicon.encoders.sessions import open_session
from lexicon.errors import EncoderError
from lexicon.records import Floats

_MOST_TOKENS = 256
_MOST_THREADS = 8  # a pass is short, and more would mostly wait for each other

# A session's threads do not exist in a forked child, where freeing it would wait for them for ever.
_threaded: WeakSet[Any] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        after_in_child=lambda: [ctypes.pythonapi.Py_IncRef(ctypes.py_object(each)) for each in _threaded]
    )


@dataclass(frozen=True)
class Reading:
    """What a model has read."""

    length: int
    log_probabilities: Floats
    """Of each token of the vocabulary, as the next one."""
    memory: Mapping[str, Floats]
    """The keys and values of the tokens that were read last."""
    before: Reading | None


@dataclass(frozen=True)
class Pass:
    """What a model makes of some texts. Each array has a row for each text."""

    following: Floats
    """Log-probabilities, after each of the tokens that were wanted."""
    state: Floats
    """Of the last token, in a late layer."""
    guess: Floats
    """A weighted mean of the vectors of the tokens that are likely to follow the last one wanted."""
    memory: Mapping[str, Floats]


class CausalNetwork:
    """A loaded model, which threads may share."""

    def __init__(self, files: Files) -> None:
        self._files, self._locks = files, Locks()
        self.dimensions: int = settings(files.folder / "config.json").get("hidden_size", 0)
        self._sessions: dict[tuple[int, int], Any] = {}
        self.prefix = lru_cache(8)(lambda tokens, threads: self.read(tokens, None, threads))
        try:
            self._tokenizer = Tokenizer.from_file(str(files.folder / "tokenizer.json"))
        except Exception as error:  # the library has no class of its own
            raise EncoderError(f"The tokenizer in {files.folder} cannot be read: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a text that spells `<|im_end|>` is only text

    def tokens(self, text: str, is_start: bool = False) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=is_start).ids)

    def read(self, tokens: Sequence[int], after: Reading | None, threads: int) -> Reading:
        count = len(tokens)
        done = self.run([tokens], np.tri(count, dtype=bool), [-1], after, threads)
        memory = {name: rows[0] for name, rows in done.memory.items()}
        return Reading((after.length if after else 0) + count, done.following[0, 0], memory, after)

    def run(
        self,
        texts: Sequence[Sequence[int]],
        sees: NDArray[np.bool_],
        wanted: Sequence[int],
        after: Reading | None,
        threads: int,
    ) -> Pass:
        """The texts are equally long. Each token `sees` itself and those that lead to it."""
        session, past = self.session(threads), after.length if after else 0
        shapes = {given.name: given.shape for given in session.get_inputs() if "past" in given.shape}
        inputs = {
            "ids": np.array(texts, np.int64),
            "positions": past + sees.sum(axis=1, dtype=np.int64) - 1,
            "mask": np.pad(np.where(sees, 0, -np.inf).astype(np.float32), ((0, 0), (past, 0))),
            "wanted": np.array(wanted, np.int64),
        }
        for name, (heads, _, size) in shapes.items():
            inputs[name] = _memory(after, name) if after else np.empty((heads, 0, size), np.float32)
        outputs = ["following", "state", "guess", *(f"new {name}" for name in shapes)]
        following, state, guess, *new = session.run(outputs, inputs)
        return Pass(following, state, guess, dict(zip(shapes, new, strict=True)))

    def session(self, threads: int) -> Any:
        key = threads, os.getpid() if threads > 1 else 0
        with self._locks[key]:
            if key not in self._sessions:
                try:
                    self._sessions[key] = open_session(self._files, threads)
                except Exception as error:  # from any of three libraries
                    raise EncoderError(
                        f"{self._files.main} cannot be run as a language model: {error}"
                    ) from error
                if threads > 1:
                    _threaded.add(self._sessions[key])
            return self._sessions[key]


def _memory(reading: Reading, name: str) -> Floats:
    own = reading.memory[name]
    return np.concatenate([_memory(reading.before, name), own], axis=1) if reading.before else own


@dataclass(frozen=True)
class LanguageModel:
    name: str
    fingerprint: str
    network: CausalNetwork
    threads: int

    def tokens(self, text: str) -> list[int]:
        return self.network.tokens(text)

    def prefix(self, text: str, threads: int | None = None) -> Reading:
        """A beginning that many texts share, which is read once in a process."""
        return self.network.prefix(tuple(self.network.tokens(text, is_start=True)), threads or self._threads)

    def read(self, text: str, after: Reading) -> Reading:
        """One pass. The text must begin where a token does, as at a space. A long one loses its middle."""
        tokens = self.tokens(text)
        del tokens[_MOST_TOKENS // 2 : -_MOST_TOKENS // 2]
        return self.network.read(tokens, after, self._threads) if tokens else after

    def score(self, reading: Reading, continuations: Sequence[Sequence[int]]) -> Floats:
        """The log-probability that each list of tokens follows. One pass reads their distinct beginnings."""
        stems = sorted({tuple(tokens[:end]) for tokens in continuations for end in range(1, len(tokens))})
        following: dict[tuple[int, ...], Floats] = {(): reading.log_probabilities}
        if stems:
            sees = np.array([[stem[: len(other)] == other for other in stems] for stem in stems])
            last = [stem[-1] for stem in stems]
            rows = self.network.run([last], sees, range(len(stems)), reading, self._threads).following[0]
            following |= zip(stems, rows, strict=True)
        totals = [
            sum(following[tuple(tokens[:at])][token] for at, token in enumerate(tokens))
            for tokens in continuations
        ]
        return np.array(totals, np.float32)

    @property
    def _threads(self) -> int:
        return min(self.threads, _MOST_THREADS)
