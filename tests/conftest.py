"""Every test runs on a real server: one embedded cluster for each test process."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import hypothesis
import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import lexicon
from lexicon import embedded

# A shell starts a background job with these ignored, and processes that tests stop would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--rounds", type=int, default=1, help="how often tests/faults strikes in each way")
    parser.addoption("--fault-seed", type=int, default=0, help="chooses where tests/faults strikes")


@pytest.fixture(scope="session", autouse=True)
def home():
    """Keeps every test away from the user's own data."""
    folder = Path(tempfile.mkdtemp(prefix="lexicon-test-"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXICON_HOME", str(folder))
        patch.delenv("LEXICON_DATABASE_URL", raising=False)
        yield folder
        embedded.stop(folder)
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def server(home):
    """The server's URL. Its database `ready` has the schema, and tests get copies of it."""
    url = embedded.start(home)
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute("create database ready")
    lexicon.connect(make_conninfo(url, dbname="ready")).close()
    return url


@pytest.fixture
def new_database(server):
    """Makes databases that last for the test, and returns their URLs."""
    names = []
    with psycopg.connect(server, autocommit=True) as admin:

        def make(options="template ready"):
            names.append(f"test_{secrets.token_hex(4)}")
            admin.execute(f"create database {names[-1]} {options}")
            return make_conninfo(server, dbname=names[-1])

        yield make
        for name in names:
            admin.execute(f"drop database {name} with (force)")


@pytest.fixture
def url(new_database):
    return new_database()


@pytest.fixture
def db(url):
    with lexicon.connect(url) as database:
        yield database


@pytest.fixture
def task_file(tmp_path):
    """Writes records as a task file."""

    def write(records, name=None):
        path = tmp_path / (name or f"{secrets.token_hex(4)}.json")
        path.write_text(json.dumps(records, ensure_ascii=False), encoding="utf-8")
        return path

    return write


@pytest.fixture
def dictionary(db, task_file):
    """Imports records, or bare headwords, which then get a gloss and a vector each."""

    def make(records, lang="en", name="d", **options):
        records = [
            {"word": record, "gloss": f"sense number {place}", "v": [1.0, place + 0.5]}
            if isinstance(record, str)
            else record
            for place, record in enumerate(records)
        ]
        return db.import_file(task_file(records), name=name, lang=lang, **options)

    return make


@pytest.fixture
def pets():
    """`bank` has a sense near `river` and one near `money`."""
    rows = [
        ("bank", "noun", "the side of a river", [1.0, 0.1, 0.0]),
        ("bank", "noun", "a place that keeps money", [0.0, 0.1, 2.0]),
        ("river", "noun", "a large stream of water", [3.0, 0.0, 0.0]),
        ("money", "noun", "coins and notes", [0.0, 0.0, 0.5]),
        ("cat", "noun", "a small pet that purrs", [0.0, 1.0, 0.0]),
    ]
    return [
        {"id": f"en.{place}", "word": word, "pos": pos, "gloss": gloss, "v": vector}
        for place, (word, pos, gloss, vector) in enumerate(rows, 1)
    ]


@pytest.fixture
def cli(url, tmp_path):
    """Runs the real command on the test's database, in its folder."""

    def run(*arguments, ok=True, stdin="", db=url):
        environment = os.environ | ({} if db is None else {"LEXICON_DATABASE_URL": db})
        command = [sys.executable, "-m", "lexicon", *map(str, arguments)]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, input=stdin, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stderr
        return done

    return run
