"""Machines unlike a developer's: without Unix's modules, or with nowhere to write."""

import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import lexicon

# Python runs this before any program, if it is named sitecustomize.py.
WITHOUT_UNIX = """
import os, signal, sys
import platformdirs  # it goes by sys.platform, which is not Windows here, and so asks for Unix functions

sys.modules.update(dict.fromkeys("fcntl pwd grp resource termios tty pty uvloop".split()))
for name in (
    "fork forkpty register_at_fork getuid geteuid getgid getegid sched_getaffinity sched_setaffinity killpg"
    " setsid getpgid fchmod chown fchown mkfifo pread statvfs getloadavg set_blocking O_NOFOLLOW O_NONBLOCK"
).split():
    vars(os).pop(name, None)
for name in "SIGHUP SIGPIPE SIGQUIT SIGKILL SIGALRM SIGUSR1 SIGUSR2 alarm setitimer pthread_sigmask".split():
    vars(signal).pop(name, None)
"""
COMMAND = [sys.executable, "-m", "lexicon"]


@pytest.fixture
def without_unix(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(WITHOUT_UNIX)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


def test_without_unix_the_commands_work_on_a_server_of_ones_own(without_unix, cli, task_file, pets, tmp_path):
    assert "needs Linux or macOS. Here, name a PostgreSQL server" in cli("list", db=None, ok=False).stderr
    cli("import", source := task_file(pets), "--name", "d", "--lang", "en")
    assert "purrs" in cli("lookup", "cats").stdout
    cli("predict", source, "-o", "predicted.json")
    assert len(json.loads((tmp_path / "predicted.json").read_text())) == len(pets)
    assert json.loads(cli("search", "it purrs", "--encoder", "none", "--json").stdout)[0]["word"] == "cat"
    cli("db", "backup", "saved")
    cli("db", "restore", "saved", "--replace")
    cli("export", "-o", "out.csv")
    assert "a small pet that purrs" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_without_unix_the_server_answers_and_stops(without_unix, url, dictionary, pets):
    dictionary(pets)
    command = [*COMMAND, "serve", "--port=0", "--no-fit", "--db", url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{server.stdout.readline().strip()}api/lookup?word=cats", timeout=60) as answer:
                assert json.load(answer)[0]["id"] == "en.5"
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_without_unix_a_closed_pipe_ends_a_command_in_silence(without_unix):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.fixture
def read_only(tmp_path, monkeypatch):
    """Returns the one folder left to write. Files stand in the others' places, since root ignores modes."""
    root = Path(lexicon.__file__).parents[1]
    for name in ("lexicon", "migrations"):
        shutil.copytree(root / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for package in tmp_path.glob("lexicon/**/__init__.py"):
        package.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    for name, folder in {"HOME": "home", "TMPDIR": "tmp", "PYTHONPATH": ""}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    for name in ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "tmp"


def test_with_a_read_only_home_kernels_are_kept_in_the_temporary_folder(cli, dictionary, pets, read_only):
    dictionary(pets)
    assert "Set HF_HOME" in cli("embed", ok=False).stderr
    found = cli("search", "it purrs", "--pattern", "c*", "--encoder", "none", "--json")
    assert json.loads(found.stdout)[0]["word"] == "cat"
    [cache] = read_only.glob("lexicon-kernels-*")
    assert list(cache.rglob("*.nbi")) and cache.stat().st_mode & 0o777 == 0o700


def test_a_cache_that_others_may_write_is_not_used_and_every_kernel_does_without(read_only):
    (cache := read_only / f"lexicon-kernels-{os.geteuid()}").mkdir()
    cache.chmod(0o777)
    sources = [path.relative_to(read_only.parent) for path in read_only.parent.glob("lexicon/**/*.py")]
    modules = [
        ".".join(path.with_suffix("").parts)
        for path in sources
        if any(sign in (read_only.parent / path).read_text(encoding="utf-8") for sign in ("njit", "kernel("))
    ]
    assert len(modules) > 5
    subprocess.run([sys.executable, "-c", f"import {', '.join(modules)}"], cwd=read_only, check=True)
    assert not list(cache.iterdir())
