"""An ONNX encoder, without torch."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from lexicon.encoders.files import pooling, settings
from lexicon.errors import EncoderError
from lexicon.records import Floats

_MOST_TOKENS = 256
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

    def __init__(self, folder: Path, graph: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or the import starts a thread that reports home
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._poolings = _poolings(folder)
        sentence = settings(folder / "sentence_bert_config.json")
        self._lowers = sentence.get("do_lower_case", False)
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(sentence.get("max_seq_length") or _MOST_TOKENS)
            self._inputs = [given.name for given in self._session.get_inputs()]
            self.dimensions: int = self.run([self.tokens("a")]).shape[1]
        except Exception as error:  # neither library has a base class for its errors
            raise EncoderError(f"{graph} cannot be run as an encoder: {error}") from error

    def serial(self) -> AbstractContextManager[None]:
        return nullcontext()

    def tokens(self, text: str) -> list[int]:
        # `encode_batch` would leave a pool of threads behind.
        return self._tokenizer.encode(text.lower() if self._lowers else text).ids or [0]

    def run(self, tokens: Sequence[list[int]], skip: int = 0) -> Floats:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output: Floats = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return output if output.ndim == 2 else np.hstack([pool(output[:, skip:]) for pool in self._poolings])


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
