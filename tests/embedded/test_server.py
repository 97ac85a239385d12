import os
import platform
import pwd
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

import lexicon
from lexicon import embedded
from lexicon.errors import UnavailableError

START = "from lexicon import embedded; print(embedded.start())"
PYTHON = "{}.{}".format(*sys.version_info)

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def client(home, code=START, **variables):
    return subprocess.Popen(
        [sys.executable, "-c", code],
        env=os.environ | {"LEXICON_HOME": str(home), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def output(process):
    """Reads to the end of both pipes, so it fails if the server holds one."""
    printed, notes = process.communicate(timeout=300)
    assert process.returncode == 0, notes
    return printed.strip()


def kill_once_there(process, path):
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    process.kill()
    process.wait()
    process.stdout.close()
    process.stderr.close()


def ask(url, query):
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchone()


def in_backend(url, body):
    with psycopg.connect(url) as connection:
        connection.execute("create extension if not exists plpython3u")
        connection.execute(f"create function pg_temp.f() returns text language plpython3u as $${body}$$")
        return connection.execute("select pg_temp.f()").fetchone()[0]


def server_pid(home):
    return int((embedded.status(home).data / "postmaster.pid").read_bytes().split()[0])


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A cluster whose path no socket could have."""
    home = tmp_path_factory.mktemp("embedded") / ("معجم, it's: $long " * 6)
    embedded.start(home)
    yield home
    embedded.stop(home)


@pytest.fixture
def home(tmp_path):
    yield tmp_path / "home"
    embedded.stop(tmp_path / "home")


def test_asking_about_a_server_makes_nothing(home):
    assert embedded.url(home).startswith("postgresql://lexicon@/lexicon?host=/")
    assert not embedded.status(home).running
    assert not embedded.stop(home)
    assert not embedded.upgrade(home)
    assert not home.exists()


def test_the_server_is_durable_private_and_knows_arabic_letters(shared):
    url = embedded.start(shared)
    assert ask(url, "select current_setting('fsync'), current_setting('listen_addresses')") == ("on", "")
    with psycopg.connect(url) as connection:
        connection.execute("create extension vector; create extension pg_trgm")
    assert ask(url, "select cardinality(show_trgm('قطة')), '[3,4]'::vector <-> '[0,0]'") == (4, 5)
    status = embedded.status(shared)
    assert status.running
    assert status.postgresql == ask(url, "show server_version")[0]


def test_variables_meant_for_another_server_are_ignored(shared, monkeypatch):
    variables = {"PGHOST": str(shared), "PGHOSTADDR": "not an address", "PGPORT": "1", "PGUSER": "other"}
    variables |= {"PGDATA": str(shared), "PGDATABASE": "other", "PGOPTIONS": "-c role=other"}
    variables |= {"PGSSLMODE": "require", "PGCHANNELBINDING": "require", "PGREQUIREAUTH": "scram-sha-256"}
    embedded.stop(shared)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert ask(embedded.start(shared), "select current_user, current_database()") == ("lexicon", "lexicon")


def test_the_server_outlives_ctrl_c_and_keeps_no_secret(shared):
    embedded.stop(shared)
    process = client(shared, f"{START}; import os; os.killpg(0, 2)", API_TOKEN="secret")
    process.communicate(timeout=60)
    assert process.returncode == -signal.SIGINT
    assert in_backend(embedded.url(shared), "import os; return os.getenv('API_TOKEN')") is None


def test_procedures_import_the_latest_clients_packages(shared, tmp_path):
    (tmp_path / "editable").mkdir()
    (tmp_path / "editable.pth").write_text("editable")
    (tmp_path / "editable" / "kernel.py").write_text(
        "import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x"
    )
    embedded.start(shared)
    url = output(client(shared, PYTHONPATH=f"{tmp_path}:{Path(lexicon.__file__).parents[1]}"))
    body = "import kernel; return kernel.double(21), len(kernel.double.stats.cache_hits)"
    assert [in_backend(url, body), in_backend(url, body)] == ["(42, 0)", "(42, 1)"]
    assert in_backend(url, "import lexicon; return lexicon.__file__") == lexicon.__file__
    body = "import numpy, threadpoolctl as t; return {pool['num_threads'] for pool in t.threadpool_info()}"
    assert in_backend(url, body) == "{1}"


def test_a_killed_server_restarts_with_its_data_though_its_pid_is_taken(shared):
    with psycopg.connect(embedded.start(shared)) as connection:
        connection.execute("create table kept as select 7")
    os.kill(server_pid(shared), signal.SIGKILL)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        (embedded.status(shared).data / "postmaster.pid").write_text(f"{bystander.pid}\n")
        assert ask(embedded.start(shared), "table kept") == (7,)
        assert embedded.stop(shared)
        assert bystander.poll() is None
    assert not embedded.status(shared).running
    assert not embedded.stop(shared)


def test_a_dropped_database_and_a_cleaned_link_come_back_without_a_restart(shared):
    url = embedded.start(shared)
    before = server_pid(shared)
    with psycopg.connect(url, dbname="postgres", autocommit=True) as connection:
        connection.execute("drop database lexicon")
        Path(connection.info.host).unlink()
    assert ask(embedded.start(shared), "select current_database()") == ("lexicon",)
    assert server_pid(shared) == before


def test_eight_commands_after_a_killed_first_run_share_one_server(home):
    kill_once_there(client(home), home / "cluster" / "unfinished" / "PG_VERSION")
    code = (
        "import psycopg; from lexicon import embedded;"
        "print(psycopg.connect(embedded.start()).execute('select pg_postmaster_start_time()').fetchone())"
    )
    assert len({output(process) for process in [client(home, code) for _ in range(8)]}) == 1


def test_a_data_directory_of_another_version_is_refused_and_kept(home):
    (home / "cluster").mkdir(mode=0o700, parents=True)
    (home / "cluster" / "data").mkdir()
    (home / "cluster" / "data" / "PG_VERSION").write_text("12\n")
    with pytest.raises(UnavailableError, match="not a PostgreSQL 18 data directory"):
        embedded.start(home)
    assert (home / "cluster" / "data" / "PG_VERSION").read_text() == "12\n"


def test_a_folder_open_to_others_is_refused_and_left_as_it_is(home):
    (home / "cluster").mkdir(parents=True)
    (home / "cluster").chmod(0o755)
    with pytest.raises(UnavailableError, match="closed to other users"):
        embedded.start(home)
    assert (home / "cluster").stat().st_mode & 0o777 == 0o755


def test_a_runtime_path_that_binaries_cannot_hold_is_refused(home, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXICON_RUNTIME", str(tmp_path / ("x" * 250)))
    with pytest.raises(UnavailableError, match="Set LEXICON_RUNTIME"):
        embedded.start(home)


def test_a_failed_download_names_the_other_way(home, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("LEXICON_RUNTIME", str(tmp_path / "runtime"))
        with pytest.raises(UnavailableError, match=r"could not be installed.*`db` or LEXICON_DATABASE_URL"):
            embedded.start(home)
    assert embedded.status(home).postgresql is None


def test_a_killed_install_is_redone_and_upgrade_moves_to_the_clients_python(shared, tmp_path, monkeypatch):
    other = "3.12" if PYTHON != "3.12" else "3.13"
    installed = embedded.status(shared).runtime
    (tmp_path / installed.name).symlink_to(installed)
    embedded.stop(shared)
    monkeypatch.setenv("LEXICON_RUNTIME", str(tmp_path))
    (shared / "cluster" / "python-version").write_text(other)
    try:
        kill_once_there(client(shared), embedded.status(shared).runtime / "downloads")
        body = "import sys; return '%d.%d' % sys.version_info[:2]"
        assert in_backend(embedded.start(shared), body) == embedded.status(shared).python == other
    finally:
        upgraded = embedded.upgrade(shared)
    assert upgraded
    assert in_backend(embedded.url(shared), body) == embedded.status(shared).python == PYTHON
    assert not embedded.upgrade(shared)


@as_root
def test_root_uses_an_account_where_namespaces_are_forbidden(home):
    unshare = {"x86_64": 272, "aarch64": 97}[platform.machine()]
    forbid = f"""
import ctypes, struct
# A seccomp filter like Docker's: load the call's number; answer EPERM to unshare; allow the rest.
rules = ctypes.create_string_buffer(
    struct.pack("HBBI" * 4, 0x20, 0, 0, 0, 0x15, 0, 1, {unshare}, 6, 0, 0, 0x50001, 6, 0, 0, 0x7FFF0000)
)
assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", 4, ctypes.addressof(rules))) == 0
"""
    home.mkdir(mode=0o700)
    url = output(client(home, forbid + START))
    assert Path(f"/proc/{server_pid(home)}/status").read_text().count("Uid:\t0\t") == 0
    assert in_backend(url, "import lexicon, numpy; return numpy.arange(4).sum()") == "6"
    assert home.stat().st_mode & 0o777 == 0o700


@as_root
def test_an_ordinary_user_installs_and_runs_it_under_a_long_home():
    account = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        shutil.chown(folder, account.pw_uid, account.pw_gid)
        packages = [str(Path(lexicon.__file__).parents[1]), *site.getsitepackages()]
        variables = {
            name: value for name, value in os.environ.items() if not name.startswith(("LEXICON", "XDG"))
        }
        variables |= {"HOME": folder + "/un été bien long" * 10, "PYTHONPATH": os.pathsep.join(packages)}

        def run(code):
            return subprocess.run(
                ["/usr/bin/env", f"/usr/bin/python{PYTHON}", "-c", code],
                env=variables,
                cwd=folder,
                user=account.pw_uid,
                group=account.pw_gid,
                extra_groups=[],
                capture_output=True,
                text=True,
            )

        if run("import lexicon.embedded, psycopg").returncode:
            pytest.skip("an ordinary user cannot run this Python with these packages")
        try:
            started = run(START)
            assert started.returncode == 0, started.stderr
            assert started.stderr.count("\n") == 1
            body = "import os, lexicon, numpy; return os.getuid()"
            assert in_backend(started.stdout.strip(), body) == str(account.pw_uid)
        finally:
            run("from lexicon import embedded; embedded.stop()")
