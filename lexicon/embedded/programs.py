"""Running initdb and postgres on a cluster that no process is using."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from lexicon.embedded import address, packages, runtime
from lexicon.embedded.cluster import Cluster
from lexicon.errors import UnavailableError

_LEAST_FREE_BYTES = 64 << 20  # what a start, or initdb, may ask for
_SETTINGS = {
    "listen_addresses": "",
    "port": address.PORT,
    "unix_socket_directories": "..",  # from the data directory, so that no path is too long
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "maintenance_work_mem": "256MB",
    # Containers have a small /dev/shm, and systemd empties it when the user logs out.
    "dynamic_shared_memory_type": "mmap",
    "min_dynamic_shared_memory": "64MB",
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "wal_buffers": "16MB",
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "search_path": "public, lexicon",  # by default a user's own tables would land in the schema lexicon
    "random_page_cost": 1.1,
    "jit": "off",
    "client_connection_check_interval": "1s",  # or a killed client's statement runs on, with its locks
    "log_checkpoints": "off",
}


def initdb(cluster: Cluster) -> None:
    """Make the data directory. It gets its name only when it is whole."""
    draft = cluster.folder / "unfinished"
    if draft.exists():
        shutil.rmtree(draft)
    draft.mkdir(mode=0o700)
    ctype = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    options = [
        *(f"--username={address.USER}", "--auth-local=trust", "--auth-host=reject", "--no-instructions"),
        *("--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        *("--locale=C", f"--lc-ctype={ctype}"),
        *(f"--set={name}={value}" for name, value in _SETTINGS.items()),
    ]
    _run(cluster, "initdb", draft, options, detach=False)
    draft.rename(cluster.data)


def postgres(cluster: Cluster) -> None:
    """Set the server going, without waiting for it."""
    marker = cluster.data / "PG_VERSION"
    if not marker.exists() or marker.read_text().strip() != runtime.POSTGRESQL:
        raise UnavailableError(
            f"{cluster.data} is not a PostgreSQL {runtime.POSTGRESQL} data directory (see its PG_VERSION). "
            "Move it away to begin with an empty database, or set LEXICON_HOME to another folder."
        )
    # PostgreSQL would believe these if a zombie or a newer process had the number that they hold.
    cluster.pid_file.unlink(missing_ok=True)
    (cluster.folder / f".s.PGSQL.{address.PORT}.lock").unlink(missing_ok=True)
    _run(cluster, "postgres", cluster.data, [], detach=True)


def end_orphans(cluster: Cluster) -> None:
    """Kill what a dead postmaster left. A busy backend would keep the next server out until it finished."""
    import psutil

    data = str(cluster.data.resolve())
    everything = psutil.process_iter(["name", "cwd", "cmdline"])
    ours = [found for found in everything if (found.info["name"], found.info["cwd"]) == ("postgres", data)]
    if not any(
        "-D" in (process.info["cmdline"] or ()) for process in ours
    ):  # its children change their titles
        for process in ours:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def failure(cluster: Cluster, what: str) -> UnavailableError:
    if shutil.disk_usage(cluster.folder).free < _LEAST_FREE_BYTES:  # the log may have had no room to say so
        return UnavailableError(
            f"The embedded PostgreSQL {what}, and the disk of {cluster.folder} is full."
            " Free some space, but delete nothing in that folder, and try again."
        )
    ending = "\n".join(cluster.log.read_text("utf-8", "replace").splitlines()[-6:])
    return UnavailableError(
        f"The embedded PostgreSQL {what}. Its log, {cluster.log}, ends:\n{ending}\n"
        f"Fix what the log reports, or {runtime.OWN_SERVER}."
    )


def _run(cluster: Cluster, program: str, data: Path, options: list[str], detach: bool) -> None:
    import fcntl

    prefix = runtime.directory(cluster.python())
    if cluster.log.exists():
        cluster.log.replace(cluster.log.with_suffix(".log.old"))
    with cluster.process_lock.open("ab") as held, cluster.log.open("ab") as log, packages.held() as folders:
        job = {
            "command": [str(prefix / "bin" / program), "-D", str(data), *options],
            "data": str(data),
            "environment": packages.environment(cluster, prefix) | {packages.HELD: json.dumps(folders)},
            "detach": detach,
        }
        fcntl.flock(held, fcntl.LOCK_EX)  # never unlocked: it lasts until the last heir of the file ends
        code = subprocess.call(
            [sys.executable, "-I", "-S", Path(__file__).with_name("launch.py"), json.dumps(job)],
            cwd=cluster.folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[held.fileno(), *folders.values()],
            start_new_session=detach,
        )
    if code:
        raise failure(cluster, f"could not run {program}")
