"""A command that writes is struck at a random event: all of it shows, or none."""

import os
import signal

import pytest

import lexicon
from lexicon import embedded, formats
from lexicon.embedded.cluster import Cluster
from lexicon.records import Entry

WRITES = {
    "import": "import other.jsonl --name fresh --lang en",
    "replace": "import new.jsonl --name d --replace",
    "append": "import other.jsonl --name d --append",
    "vectors": "import words.txt --name d --space words",
    "fit": "fit -d d --encoder none",
    "embed": "embed -d d",
    "train": "train graph -d d --dimensions 4",
    "restore": "db restore other.backup --replace",
    "drop": "drop d --yes",
    "add": "add owl hoots -d d --alias owlet",
    "edit": "edit 3 -d d --gloss 'a slope' --set Owner=Ann",
    "remove": "remove 3 4 -d d",
    "revert": "revert 2 -d kept --id 20",
    "revert-import": "revert 1 -d d",
    "trim": "trim --before 3 -d kept",
    "edited-export": "import kept.tbx --name kept --replace",
    "refit": "import new.jsonl --name d --replace",
}
PREPARED = {
    "refit": [
        "edit 20 -d d --add-alias pup",
        WRITES["train"],
        WRITES["fit"],
        "fit -d d --search --encoder none",
    ],
}
EXPORTS = ("xlsx", "tbx", "tei", "wn-lmf")
STATUSES = {"client": {-signal.SIGKILL}, "ctrl-c": {-signal.SIGINT}, "postmaster": {0, 1}, "backend": {0, 1}}


def check_whole(work, before, found, after):
    """Each model is stored on its own, and `embed` keeps the batches that it finished. A refit is one."""
    growing = {"embed": {"models", "spaces", "vectors"}, "refit": set()}.get(work, {"models"})
    rest = [{name: rows for name, rows in s.items() if name not in growing} for s in (before, found, after)]
    assert rest[1] in (rest[0], rest[2])
    for name in growing:
        assert before[name] & after[name] <= found[name] <= before[name] | after[name]


@pytest.mark.parametrize("work", WRITES)
def test_a_struck_command_loses_nothing_and_can_be_run_again(bench, chance, rounds, work):
    if work in PREPARED:
        bench.prepare(PREPARED[work])
    line, before = WRITES[work], bench.state()
    bench.do(line)
    after = bench.state()
    bench.reset()
    events = bench.run(line).events
    assert before != bench.state() == after

    # A crash costs a recovery, so a round has one kind of it.
    first = list(WRITES).index(work)
    undone = 0
    for turn in rounds:
        for fault in ("client", "ctrl-c", ("postmaster", "backend")[(first + turn) % 2]):
            bench.reset()
            at = chance.randrange(events if undone else events // 2)  # one at least is before the commit
            print(f"{fault} at event {at} of {events}")
            ending = bench.run(line, fault, at)
            assert ending.events > at and ending.status in STATUSES[fault], ending
            if ending.status == 1:
                assert ending.notes.startswith("Error: The database cannot be reached"), ending
            check_whole(work, before, found := bench.state(), after)
            if ending.status != 0 and found != after:
                undone += 1
                bench.do(line)
                found = bench.state()
            assert found == after
    assert undone


def test_a_struck_export_is_whole_or_leaves_the_earlier_file(bench, chance, rounds, tmp_path):
    def senses():
        return [repr(record) for record in formats.read([out]) if isinstance(record, Entry)]

    for first, format in enumerate(EXPORTS):
        line = f"export -d kept --format {format} -o {(out := tmp_path / format)}"
        bench.do(line)
        whole, events = senses(), bench.run(line).events
        assert len(whole) == 50
        for turn in rounds:
            out.write_text("earlier")
            fault = ("ctrl-c", "client", "ctrl-c", "postmaster")[(first + turn) % 4]
            ending = bench.run(line, fault, at := chance.randrange(events))
            assert ending.status in STATUSES[fault], (line, fault, at, ending)
            assert (ending.status and out.read_bytes() == b"earlier") or senses() == whole


def test_an_unfinished_embed_changes_no_answer(bench):
    def answers():
        with lexicon.connect() as db:
            found = db["d"]
            vector = found.predict("cat", method="maxids").tolist()
            return found.search("water under a tree"), found.similar("cat"), vector, db.list()

    def once_begun(_):
        if other.pgconn.exec_(b"select from lexicon.space where origin = 'embed' and senses > 0").ntuples:
            signal.raise_signal(signal.SIGKILL)

    expected = answers()
    with bench.connect() as other:
        assert bench.run("embed -d d", once_begun, at=...).status == -signal.SIGKILL
    assert bench.wait_for("select senses from lexicon.space where origin = 'embed'") == [(16,)]
    assert answers() == expected and all(expected)
    with lexicon.connect() as db:
        db.drop("d", space="all-MiniLM-L6-v2")
    assert len(bench.state()["spaces"]) == 2


def test_a_killed_clients_statement_stops_and_frees_its_locks(bench):
    command = bench.start("sql 'lock table dictionary; select pg_sleep(1000)'")
    bench.wait_for("select from pg_stat_activity where wait_event = 'PgSleep'")
    command.process.kill()
    assert command.end().status == -signal.SIGKILL
    assert bench.run("drop d --yes").status == 0


@pytest.mark.parametrize("then", [embedded.start, embedded.stop])
def test_a_backend_that_outlives_its_postmaster_holds_nothing_up(bench, then):
    before = bench.state()
    command = bench.start("sql \"do 'while True: pass' language plpython3u\"")
    bench.wait_for("select from pg_stat_activity where state = 'active' and query like 'do %'")
    os.kill(Cluster.at(None).postmaster(), signal.SIGKILL)
    assert then()
    assert command.end().status == 1
    assert bench.state() == before


def test_a_first_command_that_is_struck_in_its_migration_leaves_no_schema(bench, chance, rounds):
    def empty():
        with bench.connect("postgres") as admin:
            admin.execute("drop database lexicon with (force)")

    empty()
    events = bench.run("list").events
    for _ in rounds:
        for fault in ("client", "ctrl-c"):
            empty()
            assert bench.run("list", fault, chance.randrange(events * 3 // 4)).status in STATUSES[fault]
            with bench.connect() as connection:
                assert connection.execute("select to_regnamespace('lexicon')").fetchall() == [(None,)]
            bench.do(WRITES["import"])
            assert len(bench.state()["senses"]) == 40
