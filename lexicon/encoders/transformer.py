"""An encoder that runs on torch, through the sentence-transformers extra."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from lexicon.errors import EncoderError
from lexicon.records import Floats

_BATCH = 64


class TorchNetwork:
    def __init__(self, folder: Path) -> None:
        # Both libraries would leave pools of threads behind.
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        os.environ.setdefault("HF_DEACTIVATE_ASYNC_LOAD", "1")
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._process = os.getpid()
        self._turns = {self._process: threading.Lock()}
        try:
            with self._threads(1):
                self._model = SentenceTransformer(
                    str(folder), device="cpu", local_files_only=True, trust_remote_code=False
                )
                self.dimensions: int = self._run(["a"]).shape[1]
        except Exception as error:  # from any of four libraries
            raise EncoderError(f"{folder} cannot be run as an encoder: {error}") from error

    def batches(self, texts: Sequence[str], threads: int) -> Iterator[tuple[Sequence[int], Floats]]:
        order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
        for start in range(0, len(order), _BATCH):
            places = order[start : start + _BATCH]
            # OpenMP's pool hangs in a forked child.
            with self._threads(threads if os.getpid() == self._process else 1):
                vectors = self._run([texts[place] for place in places])
            yield places, vectors

    @contextmanager
    def _threads(self, count: int) -> Iterator[None]:
        """One caller at a time: the count is the whole process's, and the tokenizer is not reentrant."""
        import torch

        with self._turns.setdefault(os.getpid(), threading.Lock()):
            before = torch.get_num_threads()
            torch.set_num_threads(count)
            try:
                yield
            finally:
                torch.set_num_threads(before)

    def _run(self, texts: list[str]) -> Floats:
        return np.asarray(self._model.encode(texts, batch_size=_BATCH, show_progress_bar=False), np.float32)
