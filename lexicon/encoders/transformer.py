"""An encoder that runs on torch, through the sentence-transformers extra."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lexicon.errors import EncoderError
from lexicon.records import Floats, Indices


class TorchNetwork:
    takes_batches = True

    def __init__(self, folder: Path) -> None:
        # Both libraries would leave pools of threads behind.
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        os.environ.setdefault("HF_DEACTIVATE_ASYNC_LOAD", "1")
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._locks: dict[int, threading.Lock] = {}
        try:
            with self.serial():
                self._model: Any = SentenceTransformer(
                    str(folder), device="cpu", local_files_only=True, trust_remote_code=False
                ).eval()
                self.dimensions: int = self.run([self.tokens("a")]).shape[1]
        except Exception as error:  # from any of four libraries
            raise EncoderError(f"{folder} cannot be run as an encoder: {error}") from error

    @contextmanager
    def serial(self) -> Iterator[None]:
        """OpenMP's pool crawls on a busy machine and hangs in a forked child. The count is the whole
        process's, so callers take turns and it is put back."""
        import torch

        with self._locks.setdefault(os.getpid(), threading.Lock()):
            before = torch.get_num_threads()
            torch.set_num_threads(1)
            try:
                yield
            finally:
                torch.set_num_threads(before)

    def tokens(self, text: str) -> list[int]:
        limit = self._model.max_seq_length
        return list(self._model.tokenizer(text, truncation=True, max_length=limit)["input_ids"]) or [0]

    def run(self, tokens: Sequence[list[int]], skip: int = 0) -> Floats:
        return self._output(tokens, skip, "sentence_embedding")

    def token_vectors(self, text: str) -> tuple[Floats, Indices]:
        limit = self._model.max_seq_length
        found = self._model.tokenizer(text, truncation=True, max_length=limit, return_offsets_mapping=True)
        offsets = np.array(found["offset_mapping"], np.int64).reshape(-1, 2)
        return self._output([found["input_ids"] or [0]], 0, "token_embeddings")[0, : len(offsets)], offsets

    def _output(self, tokens: Sequence[list[int]], skip: int, name: str) -> Floats:
        import torch

        ids = torch.tensor(tokens)
        with torch.inference_mode():
            output = self._model(
                {"input_ids": ids, "attention_mask": torch.ones_like(ids), "prompt_length": skip}
            )
        return np.asarray(output[name].float())
