"""Several users at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import lexicon
from lexicon import embedded
from lexicon.api import models
from lexicon.store.connection.pool import _MOST_THREADS

WAITING = "select from pg_stat_activity where wait_event_type = 'Lock' having count(*) >= {}"


def test_eight_first_commands_all_do_their_work(bench, rounds, tmp_path, monkeypatch):
    for turn in rounds:
        monkeypatch.setenv("LEXICON_HOME", str(tmp_path / str(turn)))
        lines = [f"import old.jsonl --name d{number} --lang en" for number in range(5)]
        try:
            started = [bench.start(line) for line in [*lines, "list", "db url", "db upgrade"]]
            endings = [command.end() for command in started]
            assert [ending.status for ending in endings] == [0] * 8, endings
            assert len(bench.state()["senses"]) == 5 * 40
        finally:
            embedded.stop()


def test_readers_see_whole_revisions_while_others_edit(bench, chance, rounds):
    """`owl` comes and goes, and `cat` stays as it was."""
    done, vectors = threading.Event(), ([1.0, 0, 0, 0], [0, 1.0, 0, 0])
    with lexicon.connect() as db:
        found = db["d"]
        cat = found.predict("cat", method="maxids")

        def read():
            while not done.is_set():
                first, again, same = found.predict(["cat owl", "cat owl", "cat"], method="maxids")
                np.testing.assert_array_equal([first, same], [again, cat])
                assert np.isfinite(found.predict("cat owl")).all()
                matches = found.search("it hoots by the water", encoder="none")
                assert matches and all(match.gloss == "it hoots" for match in matches if match.word == "owl")
                assert found.similar("cat")
                turns.release()

        turns = threading.Semaphore(0)
        with ThreadPoolExecutor(3) as pool:
            readers = [pool.submit(read) for _ in range(3)]
            try:
                for _ in range(4 * len(rounds)):
                    sense = found.add("owl", "it hoots", vectors={"v": chance.choice(vectors)})
                    assert found.search("it hoots", encoder="none")[0].word == "owl"
                    if chance.random() < 0.5:
                        found.remove(sense.id)
                    else:
                        db.import_file("old.jsonl", name="d", replace=True, force=True)
                    assert "owl" not in [
                        match.word for match in found.search("it hoots by water", encoder="none")
                    ]
                    assert turns.acquire(timeout=60)
            finally:
                done.set()
                for reader in readers:
                    reader.result()
    bench.state()


def test_a_writer_says_whom_it_waits_for(bench, wait_until):
    with bench.connect() as other, other.transaction():
        other.execute("update lexicon.dictionary set source = source")
        command = bench.start("drop d --yes")
        wait_until(
            lambda: f"process {other.info.backend_pid}, user lexicon, idle in transaction" in command.notes()
        )
    assert command.end().status == 0 and command.notes().count("Waiting for") == 1


def test_a_reader_that_waited_for_a_restore_sees_what_it_restored(bench):
    with lexicon.connect() as db, ThreadPoolExecutor(1) as pool:
        with bench.connect() as other, other.transaction():
            other.execute(
                "lock table lexicon.model in access share mode"
            )  # holds the restore at its truncate
            restore = bench.start("db restore other.backup --replace")
            bench.wait_for(WAITING.format(1))
            names = pool.submit(lambda: [found.name for found in db.list()])
            bench.wait_for(WAITING.format(2))
        assert names.result() == ["d", "other"]
    assert restore.end().status == 0


def test_a_restore_and_a_reader_that_stores_a_model_both_finish(bench, monkeypatch, tmp_path, wait_until):
    def once_a_restore_waits(*_):
        reading.touch()
        bench.wait_for(WAITING.format(1))
        return True

    reading = tmp_path / "reading"
    monkeypatch.setattr(models, "may_build", once_a_restore_waits)
    fit = bench.start("fit -d d --space v")
    wait_until(reading.exists)
    assert bench.run("db restore other.backup --replace").status == fit.end().status == 0


def test_more_threads_than_connections_may_all_need_a_second(bench, monkeypatch):
    everyone = threading.Barrier(_MOST_THREADS, timeout=60)
    monkeypatch.setattr(models, "may_build", lambda *_: everyone.wait() >= 0)
    with lexicon.connect() as db, ThreadPoolExecutor(2 * _MOST_THREADS) as pool:
        vectors = list(pool.map(db["d"].predict, ["cat"] * 2 * _MOST_THREADS))
    assert len({vector.tobytes() for vector in vectors}) == 1
