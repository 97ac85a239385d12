import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest
import sqlalchemy

import lexicon
from lexicon import embedded


def test_a_handle_pickles_and_serves_many_threads(dictionary, pets):
    found = pickle.loads(pickle.dumps(dictionary(pets)))
    with ThreadPoolExecutor(8) as pool:
        vectors = list(pool.map(lambda _: found.predict("cat", method="maxids"), range(64)))
    np.testing.assert_array_equal(vectors, [[0, 1, 0]] * 64)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_handle_survives_a_fork_on_both_sides(dictionary, pets):
    found = dictionary(pets)

    def work():
        for _ in range(20):
            assert found.predict(["cat"] * 300, method="maxids")[-1].tolist() == [0, 1, 0]

    work()
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    work()
    child.join()
    assert child.exitcode == 0
    work()


def test_a_handle_survives_a_stop_of_the_embedded_server(tmp_path, monkeypatch, task_file, pets):
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "home"))
    try:
        with lexicon.connect() as db:
            found = db.import_file(task_file(pets, "pets.train.json"))
            assert embedded.stop()
            assert (found.name, len(found.lookup("bank"))) == ("pets", 2)
    finally:
        embedded.stop()


def test_a_callers_engine_is_used_and_left_as_it_was(url, task_file, pets):
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(url), pool_size=1
    )
    with lexicon.connect(engine) as db:
        assert db.import_file(task_file(pets), name="d").lookup("cats")
    with engine.connect() as connection:
        connection.exec_driver_sql("create table mine ()")
        connection.rollback()
        assert connection.exec_driver_sql("select to_regclass('mine')").scalar() is None
    engine.dispose()


def test_first_connections_at_once_make_one_schema(new_database):
    url = new_database("")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: lexicon.connect(url).list(), range(4))) == [[]] * 4
