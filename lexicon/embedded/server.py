"""Starting, stopping and describing the server."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lexicon.embedded import address, packages, programs, runtime
from lexicon.embedded.cluster import CLIENT_PYTHON, Cluster
from lexicon.embedded.files import is_locked, lock, make_private, refresh
from lexicon.errors import UnavailableError

_PATIENCE = 120  # seconds: recovery may have max_wal_size of log to replay


@dataclass(frozen=True)
class Status:
    running: bool
    home: Path
    data: Path
    log: Path
    runtime: Path
    postgresql: str | None
    """PostgreSQL's version, or None until it is installed."""
    python: str
    """The Python version of the procedures."""


def start(home: Path | None = None) -> str:
    """Do whatever is still needed for the database to accept connections, and return its URL."""
    cluster = Cluster.at(home)
    with _reported():
        _prepare(cluster)
        if lacks_programs(cluster.home) or not _connects(cluster):
            with lock(cluster.command_lock):
                if lacks_programs(cluster.home):
                    runtime.install(cluster.python())
                    _shut_down(cluster)
                _bring_up(cluster)
        if cluster.python() == CLIENT_PYTHON:
            packages.publish(cluster)
    return address.url(cluster.home)


def lacks_programs(home: Path) -> bool:
    """Whether the server's programs were deleted or moved. It runs on, but can load no extension."""
    cluster = Cluster(home)
    prefix, python = cluster.last_runtime(), cluster.python()
    if prefix == runtime.directory(python):
        return not runtime.version(python)
    return prefix is not None and not prefix.exists()  # a client with another LEXICON_RUNTIME started it


def stop(home: Path | None = None) -> bool:
    """Stop the server, rolling back open transactions. Return whether it was running."""
    cluster = Cluster.at(home)
    with _reported():
        if not cluster.folder.exists():
            return False
        with lock(cluster.command_lock):
            return _shut_down(cluster)


def status(home: Path | None = None) -> Status:
    """Describe the server. Starts and installs nothing."""
    cluster = Cluster.at(home)
    with _reported():
        if cluster.data.exists():
            address.link(cluster)
        python = cluster.python()
        return Status(
            running=cluster.data.exists() and _accepts(cluster),
            home=cluster.home,
            data=cluster.data,
            log=cluster.log,
            runtime=runtime.directory(python),
            postgresql=runtime.version(python),
            python=python,
        )


def upgrade(home: Path | None = None) -> bool:
    """Restart the server on this client's Python version if it has another. Return whether it had."""
    cluster = Cluster.at(home)
    with _reported():
        if cluster.python() == CLIENT_PYTHON:
            return False
        _prepare(cluster)
        runtime.install(CLIENT_PYTHON)
        with lock(cluster.command_lock):
            _shut_down(cluster)
            refresh(cluster.python_file, CLIENT_PYTHON.encode())
            packages.publish(cluster)
            _bring_up(cluster)
    return True


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # of standard error
        raise
    except OSError as error:
        raise UnavailableError(
            f"The embedded PostgreSQL cannot use its files: {error}. LEXICON_HOME (the data) and "
            "LEXICON_RUNTIME (the programs) must be folders that you can write, on disks with room. "
            f"Fix that, or {runtime.OWN_SERVER}."
        ) from error


def _prepare(cluster: Cluster) -> None:
    make_private(cluster.folder)
    address.link(cluster)


def _bring_up(cluster: Cluster) -> None:
    def settled() -> bool:
        return _accepts(cluster) or not is_locked(cluster.process_lock)

    def cleared() -> bool:
        if settled():
            return True
        programs.end_orphans(cluster)
        return False

    _wait(cluster, cleared, "has processes that neither answer nor end")
    if not is_locked(cluster.process_lock) and not _accepts(cluster):
        python = cluster.python()
        runtime.install(python)
        refresh(cluster.python_file, python.encode())
        if not cluster.data.exists():
            programs.initdb(cluster)
        programs.postgres(cluster)
        _wait(cluster, settled, "is taking too long to start")
        if not _accepts(cluster):
            raise programs.failure(cluster, "did not start")
    _create_database(cluster)


def _shut_down(cluster: Cluster) -> bool:
    def ended() -> bool:
        if not is_locked(cluster.process_lock):
            return True
        programs.end_orphans(cluster)
        with suppress(ProcessLookupError):
            if postmaster := cluster.postmaster():
                os.kill(postmaster, signal.SIGINT)
        return False

    if ended():
        return False
    _wait(cluster, ended, "did not stop")
    return True


def _wait(cluster: Cluster, condition: Callable[[], bool], complaint: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise programs.failure(cluster, complaint)
        time.sleep(0.02)


def _connects(cluster: Cluster) -> bool:
    import psycopg

    try:
        psycopg.connect(address.url(cluster.home)).close()
    except psycopg.OperationalError:
        return False
    return True


def _accepts(cluster: Cluster) -> bool:
    """Whether the server is up, even if it lacks our database or has no connection to spare."""
    from psycopg import pq

    target = address.url(cluster.home).encode()
    answer = pq.PGconn.ping(target)
    if answer == pq.Ping.NO_ATTEMPT:
        reason = pq.PGconn.connect(target).get_error_message()
        raise UnavailableError(f"A PG* environment variable prevents every connection: {reason}. Unset it.")
    return answer == pq.Ping.OK


def _create_database(cluster: Cluster) -> None:
    import psycopg

    try:
        with psycopg.connect(address.url(cluster.home), dbname="postgres", autocommit=True) as connection:
            if not connection.execute(
                "select from pg_database where datname = %s", [address.DATABASE]
            ).rowcount:
                connection.execute(f"create database {address.DATABASE}")
    except psycopg.Error as error:
        raise programs.failure(cluster, f"is running, but refused us: {error}") from error
