"""The installed programs: one PostgreSQL for each Python version, shared by all of a user's clusters."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lexicon.embedded.files import lock, refresh
from lexicon.errors import UnavailableError, option

POSTGRESQL = "18"
OWN_SERVER = f"name a PostgreSQL server of your own with {option('db')} or LEXICON_DATABASE_URL"

_COMPLETE = "installed"
_LONGEST_PREFIX = 255  # the bytes that conda packages leave in their binaries for it


def directory(python: str) -> Path:
    import platformdirs

    root = os.environ.get("LEXICON_RUNTIME") or platformdirs.user_data_dir("lexicon-runtime")
    return Path(root).expanduser().resolve() / f"pg{POSTGRESQL}-py{python}"


def version(python: str) -> str | None:
    """PostgreSQL's full version, or None if the runtime is not installed."""
    try:
        return (directory(python) / _COMPLETE).read_text().strip() or None
    except FileNotFoundError:
        return None


def install(python: str) -> None:
    """Install the runtime whose PL/Python is for this Python version, unless it is there."""
    if version(python):
        return
    prefix = directory(python)
    if len(bytes(prefix)) > _LONGEST_PREFIX:
        raise UnavailableError(
            f"PostgreSQL cannot be installed in {prefix}, a path of over {_LONGEST_PREFIX} bytes. "
            "Set LEXICON_RUNTIME to a folder with a shorter path."
        )
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with lock(prefix.with_name(f"{prefix.name}.lock")) as held:
        if version(python):
            return
        print(f"Installing PostgreSQL {POSTGRESQL} in {prefix} (once; about 80 MB)", file=sys.stderr)
        if prefix.exists():
            shutil.rmtree(prefix)
        try:
            installed = _download(prefix, python, held)
        except BaseException:
            shutil.rmtree(prefix, ignore_errors=True)  # it may be what fills the disk
            raise
        refresh(prefix / _COMPLETE, installed.encode())


def _download(prefix: Path, python: str, held: int) -> str:
    specs = [f"postgresql {POSTGRESQL}.*", "pgvector >=0.8", "postgresql-plpython", f"python {python}.*"]
    # rattler needs an event loop, which a notebook has taken, and leaves threads that do not survive a fork.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as report:
        code = subprocess.call(
            [sys.executable, "-P", "-m", "lexicon.embedded.download", prefix, *specs],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=report,
            pass_fds=[held],
        )
        report.seek(0)
        message = " ".join(report.read().split())
    if code:
        raise UnavailableError(
            f"PostgreSQL could not be installed from conda-forge: {message or f'exit status {code}'}. "
            f"Check the network (HTTPS_PROXY is honoured) and the disk and try again, or {OWN_SERVER}."
        )
    return message
