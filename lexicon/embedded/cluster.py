"""Where a cluster keeps its files."""

import os
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from lexicon.embedded.runtime import OWN_SERVER
from lexicon.errors import UnavailableError

CLIENT_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def data_folder() -> Path:
    """LEXICON_HOME, or a folder in the user's data directory."""
    import platformdirs

    return (
        Path(os.environ.get("LEXICON_HOME") or platformdirs.user_data_dir("lexicon")).expanduser().resolve()
    )


def home() -> Path:
    """That folder, as the place of the user's cluster."""
    if not find_spec("fcntl"):
        raise UnavailableError(f"The embedded PostgreSQL needs Linux or macOS. Here, {OWN_SERVER}.")
    return data_folder()


@dataclass(frozen=True)
class Cluster:
    home: Path

    @classmethod
    def at(cls, folder: Path | None) -> "Cluster":
        return cls(home() if folder is None else folder.expanduser().resolve())

    @property
    def folder(self) -> Path:
        """Holds the socket and all the rest. Its mode is what keeps other users out."""
        return self.home / "cluster"

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    @property
    def command_lock(self) -> Path:
        """Held by the command that is starting or stopping the server."""
        return self.folder / "command.lock"

    @property
    def process_lock(self) -> Path:
        """Held by each process of initdb and of the server: unlike a pid file, it cannot go stale."""
        return self.folder / "process.lock"

    @property
    def pid_file(self) -> Path:
        return self.data / "postmaster.pid"

    def postmaster(self) -> int | None:
        """Its number. A server that is starting or ending has no file, or an empty one."""
        try:
            return int(self.pid_file.read_bytes().split()[0])
        except (FileNotFoundError, IndexError):
            return None

    def last_runtime(self) -> Path | None:
        """The folder of the programs that the server was last started from, as PostgreSQL notes it."""
        try:
            command = os.fsdecode((self.data / "postmaster.opts").read_bytes())
        except OSError:
            return None
        folder, found, _ = command.rpartition('/bin/postgres "-D"')
        return Path(folder) if found else None

    @property
    def python_file(self) -> Path:
        return self.folder / "python-version"

    def python(self) -> str:
        """The Python version of the procedures: the first client's, until an upgrade."""
        try:
            return self.python_file.read_text().strip() or CLIENT_PYTHON
        except FileNotFoundError:
            return CLIENT_PYTHON
