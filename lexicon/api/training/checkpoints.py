"""The files from which interrupted training resumes. Each is named after all that its run depends on."""

from __future__ import annotations

import dataclasses
import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexicon.embedded.cluster import data_folder
from lexicon.errors import InputError, tell
from lexicon.formats.files.output import save
from lexicon.records import Arrays
from lexicon.train.job import Job

_FORMAT = 2
_FREE_TO_CHANGE = ("threads", "device")


class CheckpointFile:
    def __init__(self, job: Job, method: str, settings: Mapping[str, Any]) -> None:
        fixed = sorted(item for item in settings.items() if item[0] not in _FREE_TO_CHANGE)
        self._method, self._folder = method, data_folder() / "checkpoints"
        self._run = _FORMAT, fixed, job.seed, job.definitions, job.start, job.corpus, job.split

    @cached_property
    def _path(self) -> Path:
        digest = hashlib.sha256()
        for part in _parts(self._run):
            digest.update(part)
        return self._folder / f"{self._method}-{digest.hexdigest()[:24]}.npz"

    def _exists(self) -> bool:
        """The first test spares most runs the digest."""
        return any(self._folder.glob(f"{self._method}-*.npz")) and self._path.exists()

    def load(self) -> Arrays | None:
        if not self._exists():
            return None
        try:
            with np.load(self._path) as arrays:
                return dict(arrays)
        except (OSError, EOFError, ValueError, zipfile.BadZipFile) as error:
            tell(f"{self._path} cannot be read ({error}), so training starts afresh.", stacklevel=2)
            return None

    def save(self, state: Arrays) -> None:
        """A full disk costs the checkpoint, not the run."""
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **state)
        try:
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            save(self._path, [buffer.getvalue()])
        except (OSError, InputError) as error:
            tell(f"Training goes on, but cannot be resumed if it is interrupted. {error}", stacklevel=2)

    def discard(self) -> None:
        if self._exists():
            self._path.unlink(missing_ok=True)
        for draft in self._folder.glob(f".{self._method}-*.part"):  # of a run that was killed as it saved
            if draft.name.startswith(f".{self._path.stem}"):
                draft.unlink(missing_ok=True)


def _parts(value: Any) -> Iterator[Any]:
    if dataclasses.is_dataclass(value):
        yield from _parts(tuple(getattr(value, field.name) for field in dataclasses.fields(value)))
    elif isinstance(value, tuple):
        for member in value:
            yield from _parts(member)
    else:
        yield np.ascontiguousarray(value).data if isinstance(value, np.ndarray) else ascii(value).encode()
