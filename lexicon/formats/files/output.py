"""Putting bytes in a file, whole or not at all."""

from __future__ import annotations

import errno
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from lexicon.checks import check_location
from lexicon.errors import InputError
from lexicon.formats.registry import ARCHIVES, COMPRESSED, Location, local_path, suffix

# These may lead to a regular file that the shell holds open, which a rename would take from under it.
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


def save(
    location: Location, chunks: Iterable[bytes], member: str | None = None, private: bool = False
) -> None:
    """Write to a file, compressed if its name says so, or to standard output for `-`.

    With `member`, the file is a zip archive that holds the bytes under that name. A `private` file can
    be read by its owner alone, from its first byte.
    """
    name = check_location(location)
    if name == "-":
        _print(chunks)
        return
    if not name or "\0" in name or name.endswith(os.sep):
        raise InputError(f"Cannot write {name!r}: it is not the name of a file.")
    if not member and suffix(name) in ARCHIVES:
        raise InputError(f"Cannot write {name}: archives are only read. End the name in .gz to compress.")
    path = local_path(name)
    not_ours: list[OSError] = []
    try:
        in_place = _DESCRIPTOR.fullmatch(name) or (path.exists() and not path.is_file())
        with (
            path.open("ab") if in_place else _replacing(Path(os.path.realpath(path)), private) as file,
            _zipping(file, member) if member else _compressing(file, path.suffix.lower()) as stream,
        ):
            for chunk in _noting(chunks, not_ours):
                stream.write(chunk)
    except OSError as error:
        if not_ours or isinstance(error, BrokenPipeError):
            raise
        if isinstance(error, FileNotFoundError):
            raise InputError(
                f"Cannot write {name}: there is no folder {path.parent}. Make it first."
            ) from None
        remedy = "Free some space, or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Choose"
        raise InputError(f"Cannot write {name}: {error.strerror or error}. {remedy} another path.") from None


def _noting(chunks: Iterable[bytes], faults: list[OSError]) -> Iterator[bytes]:
    """A fault in making the bytes, such as a full temporary folder, is no fault of the output's path."""
    try:
        yield from chunks
    except OSError as fault:
        faults.append(fault)
        raise


def _print(chunks: Iterable[bytes]) -> None:
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.writelines(chunks)
    else:  # a notebook's standard output takes only text
        for chunk in chunks:
            sys.stdout.write(chunk.decode())
    sys.stdout.flush()


def _compressing(file: IO[bytes], ending: str) -> Any:
    if ending == ".gz":
        import gzip

        # With no name and no time, the same records give the same bytes. Level 1 is the one that keeps pace.
        return gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0)
    return import_module(COMPRESSED[ending]).open(file, "wb") if ending in COMPRESSED else nullcontext(file)


@contextmanager
def _zipping(file: IO[bytes], member: str) -> Iterator[IO[bytes]]:
    import zipfile

    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member, "w", force_zip64=True) as stream,
    ):
        yield stream


@contextmanager
def _replacing(path: Path, private: bool) -> Iterator[IO[bytes]]:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError("the file is read-only")
    draft = path.with_name(f".{path.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with open(draft, "xb", 1 << 20, opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if path.exists() and not private:
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
