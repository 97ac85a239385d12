"""Asking the Hugging Face hub for a model's files."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lexicon.errors import EncoderError

_PATIENCE = 5  # seconds
_MEMORY = 60  # seconds for which a hub that did not answer is not asked again
_failures: dict[str, tuple[float, EncoderError]] = {}


def list_files(name: str, revision: str | None) -> list[str]:
    """The first request, by which a machine learns that it is offline."""
    from huggingface_hub import model_info

    if name in _failures and time.monotonic() - _failures[name][0] < _MEMORY:
        raise EncoderError(_failures[name][1].message)
    try:
        with _asking(name):
            listed = model_info(name, revision=revision, timeout=_PATIENCE).siblings
    except EncoderError as error:
        _failures[name] = time.monotonic(), error
        raise
    return [file.rfilename for file in listed or ()]


def announce(name: str, revision: str | None, files: Sequence[str]) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    with _asking(name):
        size = sum(get_hf_file_metadata(hf_hub_url(name, f, revision=revision)).size or 0 for f in files)
    logging.getLogger("lexicon.encoders").warning("Downloading %s (%s MB), once.", name, f"{size / 1e6:,.0f}")


def download(name: str, revision: str | None, file: str) -> Path:
    """The hub's client shows the progress, and puts a file in its cache only when it is whole."""
    from huggingface_hub import hf_hub_download

    with _asking(name):
        return Path(hf_hub_download(name, file, revision=revision))


@contextmanager
def _asking(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client lets through the errors of whichever HTTP library it is on
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        remedy = "Check the name and the network."
        if isinstance(error, OSError) and error.filename:
            remedy = "Set HF_HOME to a folder that you can write, on a disk with room."
        raise EncoderError(f"The model {name} could not be downloaded: {cause}. {remedy}") from error
