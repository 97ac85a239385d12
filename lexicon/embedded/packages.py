"""What Python finds inside the server: the client's packages, and little of its environment."""

import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexicon.embedded.cluster import Cluster
from lexicon.embedded.files import refresh

HELD = "LEXICON_HELD_FOLDERS"
_HOOK = f"""\
import json, os, site

held = json.loads(os.environ.get("{HELD}", "{{}}"))
with open(os.path.join(os.path.dirname(__file__), "paths"), "rb") as file:
    for path in map(os.fsdecode, file.read().splitlines()):
        if path in held and not os.path.exists(path):
            path = os.path.realpath("/proc/self/fd/%d" % held[path])
        site.addsitedir(path)
""".encode()

_KEPT = {"HOME", "TZ", "XDG_CACHE_HOME", "XDG_DATA_HOME", "NUMBA_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE"}
_THREAD_LIMITS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]


def publish(cluster: Cluster) -> None:
    """Make this client's packages the ones that new connections import."""
    folder = cluster.folder / "site"
    folder.mkdir(exist_ok=True)
    refresh(folder / "paths", b"\n".join(map(bytes, _client_paths())))
    refresh(folder / "sitecustomize.py", _HOOK)


@contextmanager
def held() -> Iterator[dict[str, int]]:
    """Each folder of packages, opened. By these a server on Linux finds the folders after they are moved."""
    folders = {str(path): os.open(path, os.O_RDONLY) for path in _client_paths() if os.access(path, os.R_OK)}
    try:
        yield folders
    finally:
        for descriptor in folders.values():
            os.close(descriptor)


def environment(cluster: Cluster, prefix: Path) -> dict[str, str]:
    """The whole environment of the server, which outlives this client and must not keep its secrets."""
    return {
        **{name: text for name, text in os.environ.items() if name in _KEPT or name.startswith("OPENBLAS_")},
        **dict.fromkeys(_THREAD_LIMITS, "1"),
        "LEXICON_HOME": str(cluster.home),
        "PATH": f"{prefix / 'bin'}:/usr/bin:/bin",
        "PYTHONHOME": str(prefix),
        "PYTHONNOUSERSITE": "1",
        "PYTHONPATH": "../site",  # from the data directory, since the home's path may hold a colon
    }


def _client_paths() -> list[Path]:
    """The folders that hold packages, in the client's order; not its standard library or its script's."""
    own = Path(__file__).absolute().parents[2]
    named = [*site.getsitepackages(), site.getusersitepackages(), *os.getenv("PYTHONPATH", "").split(":")]
    wanted = {own, *(Path(entry).absolute() for entry in named if entry)}
    searched = [Path(entry).absolute() for entry in sys.path if entry]
    return list(dict.fromkeys(path for path in [*searched, own] if path in wanted))
