"""Servers such as users run themselves: on loopback, over TCP, with passwords."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import platformdirs
import psycopg
import pytest

from lexicon.embedded import launch, packages, runtime
from lexicon.embedded.cluster import CLIENT_PYTHON, Cluster
from lexicon.embedded.files import lock

PASSWORD = "hunter2"


def fetched(name, fetch):
    """A folder of programs that only the tests need. `fetch` fills it, once for each user."""
    folder = platformdirs.user_cache_path("lexicon-tests", ensure_exists=True) / name
    with lock(folder.with_suffix(".lock")):
        if not (folder / "fetched").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fetch(folder)
            (folder / "fetched").touch()
    return folder


def from_conda_forge(name, *specs):
    command = [sys.executable, "-m", "lexicon.embedded.download"]
    return fetched(name, lambda folder: subprocess.run([*command, folder, *specs], check=True))


def unpack_pgbouncer(folder):
    """conda-forge has none. This unpacks Debian's or Ubuntu's, without root and without installing it."""
    if not shutil.which("apt-get"):
        pytest.fail("These tests need PgBouncer. Install it, and put `pgbouncer` on the PATH.")
    for part in ("lists", "archives"):
        (folder / part / "partial").mkdir(parents=True)
    apt = [
        "apt-get",
        "-qq",
        f"-oDir::State::Lists={folder}/lists",
        f"-oDir::Cache={folder}",
        "-oDebug::NoLocking=1",
    ]
    subprocess.run([*apt, "update"], check=False)  # a source that is down matters only if it has PgBouncer
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", "pgbouncer"], check=True)
    for package in folder.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
    shutil.rmtree(folder / "lists")


class Server:
    """A process that listens on a free port, and ends with the stack."""

    def __init__(self, stack, environment):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lexicon-server-")))
        self.data = self.folder / "data"
        self.data.mkdir(mode=0o700)
        self._stack, self._environment = stack, environment
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def url(self, user="postgres", database="postgres"):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, *statements, database="postgres"):
        with psycopg.connect(self.url(database=database), autocommit=True) as admin:
            for statement in statements:
                admin.execute(statement)

    def spawn(self, *command):
        """As the embedded server is, since these programs refuse root."""
        job = {"command": list(map(str, command)), "data": str(self.data), "environment": self._environment}
        launcher = [sys.executable, "-I", "-S", launch.__file__, json.dumps(job | {"detach": False})]
        return subprocess.Popen(launcher, cwd=self.folder)

    def serve(self, *command):
        process = self.spawn(*command)
        self._stack.callback(process.wait)
        self._stack.callback(process.send_signal, signal.SIGQUIT)
        deadline = time.monotonic() + 60
        while psycopg.pq.PGconn.ping(self.url().encode()) != psycopg.pq.Ping.OK:
            assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
            time.sleep(0.02)
        return self

    def postgres(self, prefix):
        settings = f"port={self.port} listen_addresses=127.0.0.1 unix_socket_directories= fsync=off"
        options = [f"--{setting}" for setting in [*settings.split(), "dynamic_shared_memory_type=mmap"]]
        return self.serve(prefix / "bin" / "postgres", "-D", self.data, *options)

    def initdb(self, prefix):
        (self.folder / "password").write_text(PASSWORD)
        options = "--username=postgres --pwfile=password --auth=scram-sha-256 -E UTF8 --locale=C --no-sync"
        assert self.spawn(prefix / "bin" / "initdb", "-D", self.data, *options.split()).wait() == 0
        return self.postgres(prefix)


@pytest.fixture(scope="session")
def managed_server():
    """An older PostgreSQL, with an older pgvector and no PL/Python."""
    prefix = from_conda_forge("postgresql-16", "postgresql 16.*", "pgvector 0.6.*")
    with ExitStack() as stack:
        server = Server(stack, {}).initdb(prefix)
        server.execute(f"create role app login password '{PASSWORD}'")
        yield server


@pytest.fixture
def managed(managed_server):
    """That server, with a database `app` that its user shares with another application."""
    managed_server.execute("create database app owner app")
    managed_server.execute(
        """
        create schema extensions; create extension vector schema extensions;
        grant usage on schema extensions to public;
        set role app;
        create table alembic_version as select 'a1b2c3' as version_num;
        create table dictionary as select 'theirs' as name;
        create table sense (mine int);
        create type vector as (x int)
        """,
        database="app",
    )
    yield managed_server
    managed_server.execute(
        "drop database app with (force)", "drop role if exists lexicon_reader, lexicon_writer"
    )


@pytest.fixture
def pgbouncer(managed):
    """In transaction mode, before `managed`. It discards session state after each transaction."""
    program, environment = shutil.which("pgbouncer"), {}
    if not program:
        folder = fetched("pgbouncer", unpack_pgbouncer)
        program = folder / "usr" / "sbin" / "pgbouncer"
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, folder.glob("usr/lib/*-linux-*")))
    with ExitStack() as stack:
        server = Server(stack, environment)
        (server.folder / "users").write_text(f'"app" "{PASSWORD}"\n"postgres" "{PASSWORD}"\n')
        (server.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={managed.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {server.port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\n"
            "server_reset_query_always = 1\n"
        )
        yield server.serve(program, "pgbouncer.ini")


@pytest.fixture
def replicated(server, home):
    """A primary with PL/Python, and its streaming replica. Each commit waits until the replica shows it."""
    prefix = runtime.directory(CLIENT_PYTHON)
    environment = packages.environment(Cluster.at(home), prefix)
    environment = {name: value for name, value in environment.items() if "THREADS" not in name}
    environment["PYTHONPATH"] = str(Cluster.at(home).folder / "site")
    with ExitStack() as stack:
        primary, replica = Server(stack, environment).initdb(prefix), Server(stack, environment)
        copy = [prefix / "bin" / "pg_basebackup", "-d", primary.url(), "-D", replica.data]
        subprocess.run([*copy, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"], check=True)
        replica.postgres(prefix)
        primary.execute(
            "alter system set synchronous_standby_names = '*'",
            "alter system set synchronous_commit = remote_apply",
            "select pg_reload_conf()",
        )
        yield primary, replica


@pytest.fixture(scope="session")
def docker_compose():
    return from_conda_forge("docker-compose", "docker-compose") / "bin" / "docker-compose"


@pytest.fixture
def connection(url):
    with psycopg.connect(url, autocommit=True) as opened:
        yield opened
