"""Files that several commands may reach for at once, or that a killed command may leave behind."""

import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexicon.errors import UnavailableError


def make_private(directory: Path) -> None:
    """Make a directory that only this user can enter, and refuse one that is otherwise."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = directory.lstat()
    if found.st_uid != os.geteuid():
        raise UnavailableError(
            f"{directory} belongs to another user. Run as that user, or set LEXICON_HOME to another folder."
        )
    if not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise UnavailableError(
            f"{directory} must be a folder that is closed to other users, since whoever can enter it "
            "controls the database. Give it mode 700, or set LEXICON_HOME to another folder."
        )


def refresh(path: Path, content: bytes) -> None:
    """Give a file this content in one step, unless it has it."""
    with suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def lock(path: Path) -> Iterator[int]:
    """Wait for a lock and hold it for the block. A child given the descriptor keeps it if we are killed."""
    import fcntl  # Windows has none, and its clients import this module

    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield file.fileno()
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)


def is_locked(path: Path) -> bool:
    import fcntl

    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        fcntl.flock(file, fcntl.LOCK_UN)
        return False
