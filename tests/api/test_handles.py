import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest
import sqlalchemy
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import lexicon
from lexicon import embedded
from lexicon.api import admin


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


def test_an_engine_with_one_connection_can_fit(url, task_file, pets):
    options = {"pool_size": 1, "max_overflow": 0, "pool_timeout": 20}
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(url), **options
    )
    with lexicon.connect(engine) as db:
        found = db.import_file(task_file(pets), name="d", lang="en")
        with ThreadPoolExecutor(3) as pool:
            assert [vector.shape for vector in pool.map(found.predict, ["a cat"] * 3)] == [(3,)] * 3
        assert found.search("it purrs", encoder="none")[0].word == "cat"
        assert db.sql("select count(*) >= 2 from model") == [(True,)]
    assert (engine.pool.checkedin(), engine.pool.checkedout()) == (1, 0)
    engine.dispose()


@pytest.mark.parametrize("way", ["creator", "connect_args"])
def test_a_pickle_reaches_the_database_of_its_engine_whatever_the_url_says(
    way, url, new_database, dictionary
):
    dictionary(["cat"])
    options = {"creator": lambda: psycopg.connect(url), "connect_args": conninfo_to_dict(url)}
    decoy = sqlalchemy.URL.create("postgresql+psycopg", query=conninfo_to_dict(new_database()))
    engine = sqlalchemy.create_engine(decoy, **{way: options[way]})
    with pickle.loads(pickle.dumps(lexicon.connect(engine))) as copy:
        assert list(copy) == ["d"]
    engine.dispose()


def test_a_pickle_refuses_another_database_that_its_url_leads_to(url, new_database, monkeypatch):
    parameters = conninfo_to_dict(url)
    monkeypatch.setenv("PGDATABASE", parameters.pop("dbname"))
    with lexicon.connect(make_conninfo(**parameters)) as db:
        pickled = pickle.dumps(db)
    monkeypatch.setenv("PGDATABASE", conninfo_to_dict(new_database())["dbname"])
    with pytest.raises(lexicon.DatabaseError, match="was pickled on the database"):
        pickle.loads(pickle.dumps(pickle.loads(pickled))).list()


def test_too_old_a_pgvector_is_refused_on_connecting(db, url):
    for version in ("0.6.1", "0.10.0"):
        db.sql("update pg_extension set extversion = %s where extname = 'vector'", [version])
        lexicon.connect(url).close()
    db.sql("update pg_extension set extversion = '0.6.0' where extname = 'vector'")
    for command in (lexicon.connect, admin.upgrade):
        with pytest.raises(lexicon.DatabaseError, match=r"has pgvector 0\.6\.0.* needs 0\.6\.1"):
            command(url)
    assert "alter extension vector update" in admin.status(url)["advice"][0]
