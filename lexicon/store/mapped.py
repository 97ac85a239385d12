"""Local copies of large arrays, mapped into memory: a command starts at once, and processes share the pages.

The database stays the only source. A copy that is missing, cut or of something else is made again, and where
none can be written, the arrays stay in memory.
"""

from __future__ import annotations

import math
import mmap
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import orjson

from lexicon.embedded.cluster import data_folder

if TYPE_CHECKING:
    from lexicon.records import Arrays

_ALIGNMENT = 64
_LEAST_BYTES = 1 << 20
_VERSIONS = 2  # of one thing: two databases may have a dictionary of the same name
_UNUSED, _ABANDONED = 30 * 86_400, 3_600  # seconds, for a copy and for a draft

_open: WeakKeyDictionary[mmap.mmap, tuple[Path, os.stat_result]] = WeakKeyDictionary()
_damaged = 0


def mapped(dictionary: str, thing: str, version: str, make: Callable[[], Arrays]) -> Arrays:
    """What `make` gives, which must not be written to. `version` names the content, as a token does."""
    path = data_folder() / "arrays" / "-".join(map(_digest, (dictionary, thing, version)))
    with suppress(OSError, ValueError, TypeError):
        return _read(path)
    arrays = make()
    if sum(array.nbytes for array in arrays.values()) >= _LEAST_BYTES:
        with suppress(OSError, ValueError):
            _write(path, arrays)
            return _read(path)
    return arrays


def forget(dictionary: str) -> None:
    for path in (data_folder() / "arrays").glob(f"{_digest(dictionary)}-*"):
        with suppress(OSError):
            path.unlink()


def damaged() -> int:
    """How many mapped files have been cut or overwritten in place. To read one could kill the process."""
    global _damaged
    for reference in _open.keyrefs():
        if (memory := reference()) is not None and (found := _open.get(memory)) and _has_changed(*found):
            _open.pop(memory, None)
            _damaged += 1
    return _damaged


def _has_changed(path: Path, then: os.stat_result) -> bool:
    """A file that was deleted or replaced lives on, whole, for those who have it mapped."""
    try:
        now = path.stat()
    except OSError:
        return False
    return now.st_ino == then.st_ino and (now.st_size, now.st_mtime_ns) != (then.st_size, then.st_mtime_ns)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=10).hexdigest()


def _read(path: Path) -> Arrays:
    """A file has its arrays, then a table of them as JSON, that table's length, and its own name."""
    import numpy as np

    with path.open("rb") as file:
        # As a private copy, the arrays count as writable, so that Numba does not compile a second form.
        memory, state = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), os.fstat(file.fileno())
    end = len(memory) - len(path.name) - 8
    if end < 0 or memory[end + 8 :] != path.name.encode():
        raise ValueError(path)
    start = end - int.from_bytes(memory[end : end + 8], "little")
    arrays = {
        name: np.frombuffer(memory, dtype, math.prod(shape), offset).reshape(shape)
        for name, dtype, shape, offset in orjson.loads(memory[start:end])
    }
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(), state.st_mtime_ns))
    _open[memory] = path, state
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    import numpy as np

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _prune(path)
    descriptor, draft = tempfile.mkstemp(".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            table = []
            for name, array in arrays.items():
                table.append((name, array.dtype.str, array.shape, file.seek(-file.tell() % _ALIGNMENT, 1)))
                file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            file.write(file.write(orjson.dumps(table)).to_bytes(8, "little") + path.name.encode())
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _prune(new: Path) -> None:
    """Make room: older versions of the same thing go, and so does whatever has long been unused."""
    used = {}
    for path in new.parent.iterdir():
        with suppress(OSError):
            used[path] = path.stat().st_atime
    same = [path for path in used if path.name.startswith(new.name.rpartition("-")[0])]
    older = sorted(same, key=used.__getitem__, reverse=True)[_VERSIONS - 1 :]
    for path, at in used.items():
        if path in older or time.time() - at > (_ABANDONED if path.suffix else _UNUSED):
            with suppress(OSError):
                path.unlink()
