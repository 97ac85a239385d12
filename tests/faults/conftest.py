"""Runs real commands on a cluster of their own, and strikes each at a chosen event.

An event is the moment before a message to the server, the moment after it, or a finished draft of a file.
They are counted, so a seed strikes the same place on any machine. Commands are forked, to spare imports.
"""

import itertools
import json
import logging
import multiprocessing
import os
import random
import shlex
import signal
import sys
import threading
import time
from dataclasses import dataclass

import psutil
import psycopg
import pytest

import lexicon
from lexicon import cli, embedded
from lexicon.api.search import embed as embedding
from lexicon.cli.group import lexicon as commands
from lexicon.embedded.cluster import Cluster
from lexicon.store.schema import metadata
from lexicon.store.write import importer

PATIENCE = 60
FORK = multiprocessing.get_context("fork")
WORDS = "cat dog river bank money stone tree bird fire water house road light sound bread milk".split()

# No row holds a number that a sequence gave, since a rollback uses those up.
CONTENTS = {
    **{view: f"table lexicon.{view}" for view in ("dictionaries", "senses", "wordforms", "aliases")},
    "history": "select dictionary, change, message, added, changed, removed from lexicon.history",
    "steps": "select id, change, action, patch::text, base::text from lexicon.past_sense",
    "bases": "select id, patch::text from lexicon.base_sense",
    "spaces": "select dictionary, space, dimensions, origin from lexicon.spaces",
    "vectors": "select dictionary, space, id, word, embedding::halfvec::text from lexicon.vectors",
    "models": """
        select kind, m.settings, count(a.name), sum(length(data)) > 0
        from lexicon.model m left join lexicon.model_array a on a.model = m.number group by m.number""",
}
FLAWS = """
    select 'miscounted ' || name from lexicon.dictionary d
    where senses <> (select count(*) from lexicon.sense where dictionary = d.number)
    union all
    select 'miscounted ' || name from lexicon.space s
    where senses <> (select count(*) from lexicon.sense_vector where space = s.number and not is_zero)
        or words <> (select count(*) from lexicon.word_vector where space = s.number and not is_zero)
    union all
    select 'orphan of a space' from (
        select space from lexicon.sense_vector union select space from lexicon.word_vector
        except select number from lexicon.space
    ) orphans
""" + "".join(
    f" union all select 'orphan in {name}' from {name} where sense not in (select number from lexicon.sense)"
    for name, table in metadata.tables.items()
    if "sense" in table.columns and name != "lexicon.link"
)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def kill_backend(connection):
    os.kill(backend := connection.info.backend_pid, signal.SIGKILL)
    wait_until(lambda: not psutil.pid_exists(backend))  # from then on the postmaster admits nobody too soon


FAULTS = {
    "client": lambda connection: signal.raise_signal(signal.SIGKILL),
    "ctrl-c": lambda connection: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT),
    "postmaster": lambda connection: os.kill(Cluster.at(None).postmaster(), signal.SIGKILL),
    "backend": kill_backend,
}


@dataclass
class Ending:
    status: int
    notes: str
    events: int


class Command:
    """A forked `lexicon`. `strike(connection)` runs at event `at` (for `...`, at each); `prepare()` first."""

    def __init__(self, line, notes, strike=None, at=None, prepare=lambda: None):
        self._notes, self._events = notes, FORK.RawValue("i", 0)
        self.process = FORK.Process(target=self._run, args=(line, strike, at, prepare))
        self.process.start()

    def end(self):
        self.process.join(PATIENCE)
        if self.process.exitcode is None:
            self.process.kill()
            pytest.fail(f"The command hangs. {self.notes()}")
        assert "Traceback" not in self.notes() and "Exception ignored" not in self.notes(), self.notes()[
            -900:
        ]
        return Ending(self.process.exitcode, self.notes(), self._events.value)

    def notes(self):
        return self._notes.read_text() if self._notes.exists() else ""

    def _run(self, line, strike, at, prepare):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(os.open(self._notes, os.O_WRONLY | os.O_CREAT, 0o600), 2)
        prepare()
        sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
        sys.unraisablehook = sys.__unraisablehook__
        logging.root.handlers.clear()
        self._count_events(strike, at)
        sys.argv = ["lexicon", *shlex.split(line)]
        cli.main()

    def _count_events(self, strike, at):
        numbers, wait, fsync = itertools.count(), psycopg.Connection.wait, os.fsync

        def event(connection=None):
            if threading.current_thread().name == "lexicon-waits":  # it goes by the clock
                return
            self._events.value = (number := next(numbers)) + 1
            if at in (number, ...):
                strike(connection)

        def counted(connection, steps):
            event(connection)
            try:
                state = next(steps)
            except StopIteration as stop:
                event(connection)
                return stop.value
            event(connection)
            try:
                while True:
                    state = steps.send((yield state))
            except StopIteration as stop:
                return stop.value

        psycopg.Connection.wait = lambda self, steps, *rest, **named: wait(
            self, counted(self, steps), *rest, **named
        )
        os.fsync = lambda file: (event(), fsync(file))


class Bench:
    """An embedded server whose database can be put back as it was, in a folder of small input files."""

    def __init__(self, folder):
        self.folder, self.template = folder, "before"
        self._runs = itertools.count()
        (folder / "notes").mkdir()

    def fill(self):
        with self.connect() as admin:  # what a killed process wrote survives without it
            admin.execute("alter system set fsync = off")
            admin.execute("select pg_reload_conf()")
        self.do("import old.jsonl --name d --lang en")
        self.do("import other.jsonl --name other --lang en")
        self.do("db backup other.backup --replace")
        self.do("drop other --yes")
        self.do("import old.jsonl --name kept --lang en")
        self.do("import new.jsonl --name kept --replace")
        self.do("edit 59 -d kept --add-alias kitten")
        self.do("export -d kept -o kept.tbx")
        (export := self.folder / "kept.tbx").write_text(export.read_text().replace("milk", "cream"))
        with self.connect("postgres") as admin:
            admin.execute("create database before template lexicon")

    def prepare(self, lines):
        """From now on, the database is put back as these commands leave it."""
        for line in lines:
            self.do(line)
        self.template = f"prepared_{next(self._runs)}"
        with self.connect("postgres") as admin:
            admin.execute(f"create database {self.template} template lexicon")

    def reset(self):
        with self.connect("postgres") as admin:
            admin.execute("drop database lexicon with (force)")
            admin.execute(f"create database lexicon template {self.template} strategy file_copy")

    def connect(self, database="lexicon"):
        return psycopg.connect(embedded.start(), dbname=database, autocommit=True)

    def do(self, line):
        """In this process, so that forks find its modules loaded."""
        commands(shlex.split(line), standalone_mode=False)

    def start(self, line, fault=None, at=None, **options):
        notes = self.folder / "notes" / str(next(self._runs))
        return Command(line, notes, FAULTS.get(fault, fault), at, **options)

    def run(self, *arguments, **options):
        return self.start(*arguments, **options).end()

    def state(self):
        """What a user would find, through a connection made as any command makes it."""
        with lexicon.connect() as db:
            assert db.sql(FLAWS) == []
            return {name: set(map(repr, db.sql(query))) for name, query in CONTENTS.items()}

    def wait_for(self, query):
        with self.connect() as connection:
            return wait_until(lambda: connection.execute(query).fetchall())

    def wait_for_idleness(self):
        others = "from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()"
        self.wait_for(f"select where not exists (select {others})")


def write_inputs(folder):
    chance = random.Random(0)

    def senses(name, numbers):
        records = (
            {
                "id": str(number),
                "word": f"{WORDS[number % 16]}{'' if number < 16 else chr(97 + number // 16)}",
                "gloss": " ".join(chance.sample(WORDS, 4)),
                "v": [round(chance.gauss(0, 1), 2) for _ in range(4)],
            }
            for number in numbers
        )
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))

    senses("old.jsonl", range(40))
    senses("new.jsonl", range(10, 60))
    senses("other.jsonl", range(60, 100))
    (folder / "words.txt").write_text(
        "16 3\n" + "".join(f"{word} {place} 1 0.5\n" for place, word in enumerate(WORDS))
    )
    (folder / "pairs.txt").write_text("cat\tdog\t7\nriver\tbank\t5\nfire\tmilk\t1\n")


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    write_inputs(folder := tmp_path_factory.mktemp("faults"))
    return folder


@pytest.fixture(scope="session")
def shared_bench(inputs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXICON_HOME", str(inputs / "home"))
        patch.chdir(inputs)
        (bench := Bench(inputs)).fill()
    yield bench
    embedded.stop(inputs / "home")


@pytest.fixture
def bench(shared_bench, inputs, monkeypatch):
    monkeypatch.setenv("LEXICON_HOME", str(inputs / "home"))
    monkeypatch.chdir(inputs)
    # Small inputs then take several batches, as large ones do.
    monkeypatch.setattr(importer, "BATCH", 16)
    monkeypatch.setattr(embedding, "_BATCH", 16)
    shared_bench.template = "before"
    shared_bench.reset()
    return shared_bench


@pytest.fixture
def chance(request):
    return random.Random(f"{request.config.getoption('fault_seed')} {request.node.name}")


@pytest.fixture
def rounds(request):
    return range(request.config.getoption("rounds"))


@pytest.fixture(name="wait_until")
def wait_until_fixture():
    return wait_until
