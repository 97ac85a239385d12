"""Ctrl-C and a closed pipe."""

import mmap
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from lexicon.api.dictionary import Dictionary

READS = [
    "list",
    "lookup cat -d d",
    "search 'water and fire' -d d --encoder none",
    "similar cat -d d",
    "explain 'water and fire' -d d --method maxids",
    "predict new.jsonl -d d --method maxids -o {out}",
    "evaluate new.jsonl -d d --method maxids",
    "similarity pairs.txt -d d",
    "export -d d --format jsonl -o {out}",
    "sql 'table senses'",
    "sql 'table senses' --csv",
    "db backup {out} --replace",
    "db status",
    "db url",
    "db upgrade",
]


def close_pipe(descriptor=1):
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, descriptor)


def test_ctrl_c_ends_each_command_and_leaves_no_file(bench, chance, rounds, tmp_path):
    for line in (line.format(out=tmp_path / "out") for line in READS):
        bench.do(line)
        events = bench.run(line).events
        for _ in rounds:
            (tmp_path / "out").write_text("earlier")
            ending = bench.run(line, "ctrl-c", at := chance.randrange(events))
            assert (ending.status, ending.notes) == (-signal.SIGINT, "Interrupted.\n"), (line, at)
            assert [path.name for path in tmp_path.iterdir()] == ["out"]
    bench.wait_for_idleness()


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("db backup {}/out.csv --replace", signal.SIGINT),
        ("export -d d -o {}/out.csv", signal.SIGTERM),
        ("export -d d -o {}/out.csv", signal.SIGHUP),
    ],
)
def test_a_signal_takes_the_draft_and_spares_the_file(bench, tmp_path, line, number):
    def once_drafted(connection):
        if len(list(tmp_path.iterdir())) > 1:
            signal.raise_signal(number)

    (tmp_path / "out.csv").write_text("earlier")
    ending = bench.run(
        line.format(tmp_path), once_drafted, ..., prepare=lambda: signal.signal(number, signal.SIG_DFL)
    )
    assert ending.status == -number
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_closed_pipe_ends_each_command_in_silence(bench):
    others = ["--help", "db --help", "--version", "score old.jsonl old.jsonl", "serve --port 0 --no-fit"]
    for line in [*(line.format(out="-") for line in READS), *others]:
        ending = bench.run(line, prepare=close_pipe)
        assert ending.status == -signal.SIGPIPE and "Error" not in ending.notes, (line, ending)
    assert bench.run("lookup cat -d none", prepare=lambda: close_pipe(2)).status == -signal.SIGPIPE


def test_ctrl_c_cancels_a_statement(bench):
    with bench.connect() as connection:  # or the server would notice by itself
        connection.execute("alter database lexicon set client_connection_check_interval = 0")
    command = bench.start("sql 'select pg_sleep(1000)'")
    bench.wait_for("select from pg_stat_activity where wait_event = 'PgSleep'")
    os.kill(command.process.pid, signal.SIGINT)
    assert command.end().status == -signal.SIGINT
    bench.wait_for_idleness()


@pytest.mark.parametrize("in_pool", [False, True])
def test_ctrl_c_ends_a_kernel_that_never_would(bench, monkeypatch, wait_until, in_pool):
    @numba.njit(nogil=True)
    def spin(flag):
        flag[0] = 1
        while flag[0] > 0:
            flag[1] = flag[1] * 3 + 1

    def lookup(*_, **__):
        if not in_pool:
            spin(flag)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(spin, flag).result()

    flag = np.frombuffer(mmap.mmap(-1, 16), np.int64)
    monkeypatch.setattr(Dictionary, "lookup", lookup)
    command = bench.start("lookup cat -d d")
    wait_until(lambda: flag[0])
    os.kill(command.process.pid, signal.SIGINT)
    assert (command.end().status, command.notes()) == (-signal.SIGINT, "Interrupted.\n")


@pytest.mark.parametrize("module", ["click", "psycopg_binary", "numpy._core", "llvmlite.binding"])
def test_ctrl_c_during_an_import_shows_no_traceback(bench, module):
    script = f"""
import signal, sys
def strike(event, given):
    if event == "import" and given[0].startswith("{module}."):
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(strike)
from lexicon.cli import main
main()
"""
    line = [sys.executable, "-c", script, "explain", "cat", "-d", "d", "--method", "maxids"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "Interrupted.\n")
