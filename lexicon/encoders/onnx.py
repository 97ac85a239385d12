"""An ONNX encoder, without torch."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from lexicon.encoders.files import Files, pooling, settings
from lexicon.encoders.sessions import open_session
from lexicon.errors import EncoderError
from lexicon.records import Floats, Indices

_MOST_TOKENS = 256
_SHORT, _REMEMBERED = 32, 512  # tokens, and texts: about 5 MB in all
_POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(1, tokens.shape[1] + 1, dtype=np.float32)),
    "lasttoken": lambda tokens: tokens[:, -1],
}
_OLD_NAMES = {"cls": "cls_token", "max": "max_tokens", "mean": "mean_tokens"}


class OnnxNetwork:
    """Runs in its caller's thread. The runtime's own pool would spin while idle, and not survive a fork."""

    def __init__(self, files: Files) -> None:
        folder = files.folder
        self._poolings = _poolings(folder)
        sentence = settings(folder / "sentence_bert_config.json")
        self._lowers = sentence.get("do_lower_case", False)
        room = settings(folder / "config.json").get("max_position_embeddings", _MOST_TOKENS + 2) - 2
        self._remembered = lru_cache(_REMEMBERED)(lambda tokens: self._computed([tokens]))
        try:
            self._session = open_session(files)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(sentence.get("max_seq_length") or min(_MOST_TOKENS, room))
            self._inputs = [given.name for given in self._session.get_inputs()]
            alone = self.run([tokens := self.tokens("a small dog")])
            self.dimensions: int = alone.shape[1]
            # A graph that was published in whole numbers usually has one scale for all of a batch.
            self.takes_batches = bool(np.allclose(self.run([tokens, tokens[::-1]])[:1], alone, atol=1e-5))
        except Exception as error:  # the libraries have no base class for their errors
            raise EncoderError(f"{files.main} cannot be run as an encoder: {error}") from error

    def serial(self) -> AbstractContextManager[None]:
        return nullcontext()

    def tokens(self, text: str) -> list[int]:
        # `encode_batch` would leave a pool of threads behind.
        return self._tokenizer.encode(text.lower() if self._lowers else text).ids or [0]

    def run(self, tokens: Sequence[list[int]], skip: int = 0) -> Floats:
        output = self._output(tokens)
        return output if output.ndim == 2 else np.hstack([pool(output[:, skip:]) for pool in self._poolings])

    def token_vectors(self, text: str) -> tuple[Floats, Indices]:
        lowered = [letter.lower()[0] for letter in text] if self._lowers else text  # which keeps the offsets
        found = self._tokenizer.encode("".join(lowered))
        output = self._output([found.ids or [0]])
        if output.ndim == 2:
            raise EncoderError("This encoder gives a vector for a whole text, and none for its tokens.")
        return output[0, : len(found.ids)], np.array(found.offsets, np.int64).reshape(-1, 2)

    def _output(self, tokens: Sequence[list[int]]) -> Floats:
        """A search wants a description's vector and then its tokens', and the same few words again."""
        is_short = len(tokens) == 1 and len(tokens[0]) <= _SHORT
        return self._remembered(tuple(tokens[0])).copy() if is_short else self._computed(tokens)

    def _computed(self, tokens: Sequence[Sequence[int]]) -> Floats:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output: Floats = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return output


def _poolings(folder: Path) -> list[Callable[[Floats], Floats]]:
    """As the model's settings have it, in either of their layouts; the mean where it has none."""
    chosen = pooling(folder)
    modes = chosen.get("pooling_mode") or [
        mode for mode in _POOLINGS if chosen.get(f"pooling_mode_{_OLD_NAMES.get(mode, mode)}")
    ]
    modes = [modes] if isinstance(modes, str) else modes or ["mean"]
    if unknown := [mode for mode in modes if mode not in _POOLINGS]:
        raise EncoderError(f"{folder} pools by {unknown[0]!r}. Lexicon knows: {', '.join(_POOLINGS)}.")
    return [_POOLINGS[mode] for mode in modes]
