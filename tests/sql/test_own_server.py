"""A server of the user's: no superuser, no PL/Python, pgvector elsewhere, another application's tables."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import psycopg
import pytest

import lexicon
from lexicon.api import admin as commands

THEIRS = """
    select relname::text from pg_class where relnamespace = 'public'::regnamespace
    union all select proname::text from pg_proc where pronamespace = 'public'::regnamespace
    union all select version_num from public.alembic_version
    union all select name from public.dictionary
    order by 1
"""


def use_everything(url, source, folder):
    with lexicon.connect(url) as db:
        found = db.import_file(source, name="d", lang="en")
        sense = found.add("kitten", "a young cat", vectors={"v": [0.0, 2.0, 0.1]})
        for _ in range(7):  # psycopg would prepare a statement at its fifth use
            np.testing.assert_allclose(found.predict("cats", method="maxids"), [0, 1, 0])
        assert found.predict("a young cat").shape == (3,)
        assert found.search("a pet that purrs", encoder="none")[0].word == "cat"
        assert found.similar("cat")[0].word == "kitten"
        assert (
            db.sql("select * from lookup('d', 'Banks')") == [astuple(s) for s in found.lookup("Banks")] != []
        )
        assert db.sql("select word from gloss_words('d', 'the rivers')") == [(None,), ("river",)]
        assert db.sql("select word from nearest('d', 'v', '[0, 1, 0]', 2)") == [("cat",), ("kitten",)]
        with ThreadPoolExecutor(4) as pool:
            assert {len(senses) for senses in pool.map(found.lookup, ["bank"] * 20)} == {2}
        commands.upgrade(url)
        commands.backup(url, folder / "backup")
        found.remove(sense.id)
        commands.restore(url, folder / "backup", replace=True)
        assert found.lookup("kitten") == [sense]


def test_an_ordinary_user_gets_all_but_the_procedures(managed, task_file, pets, tmp_path):
    url = managed.url("app", "app")
    with psycopg.connect(url, autocommit=True) as theirs:
        before = theirs.execute(THEIRS).fetchall()
        use_everything(url, task_file(pets), tmp_path)
        assert theirs.execute(THEIRS).fetchall() == before
        # Neither Lexicon nor pgvector is on this connection's search path.
        assert theirs.execute("select word from lexicon.nearest('d', 'v', '[1,0,0]', 1)").fetchall() == [
            ("river",)
        ]


def test_everything_works_through_pgbouncer(pgbouncer, task_file, pets, tmp_path):
    use_everything(pgbouncer.url("app", "app"), task_file(pets), tmp_path)


def test_status_says_what_is_missing_and_following_it_helps(managed, cli):
    url = managed.url("app", "app")
    assert "makes the schema" in str(commands.status(url)["advice"])
    lexicon.connect(url).close()
    printed = cli("db", "status", "--json", db=url).stdout
    status = json.loads(printed)
    assert "hunter2" not in printed
    assert (status["current"], status["procedures"], status["rights"], status["roles"]) == (
        True,
        False,
        "write",
        [],
    )
    assert "plpython3u" in printed and "`create role lexicon_reader`" in printed

    managed.execute("create role lexicon_reader", "create role lexicon_writer")
    commands.upgrade(url)
    assert len(commands.status(url)["advice"]) == 1
    with psycopg.connect(managed.url(database="app")) as admin:
        admin.execute("set role lexicon_reader; select from lexicon.senses")


def test_an_administrators_upgrade_leaves_the_owner_in_charge(managed):
    with lexicon.connect(managed.url("app", "app")) as db:
        db.sql("drop function lexicon.lookup")
        commands.upgrade(managed.url(database="app"))
        commands.upgrade(managed.url("app", "app"))
        owners = "select proowner::regrole::text from pg_proc where proname = 'lookup'"
        assert db.sql(owners) == [("app",)]


def test_each_missing_right_names_its_statement(managed):
    managed.execute("create database bare")
    try:
        for statement in (
            "create extension vector",
            "create schema lexicon authorization app",
        ):
            with pytest.raises(lexicon.DatabaseError, match=f"`{statement}`"):
                lexicon.connect(managed.url("app", "bare"))
            managed.execute(statement, database="bare")
        lexicon.connect(managed.url("app", "bare")).close()
    finally:
        managed.execute("drop database bare with (force)")


@pytest.mark.parametrize(
    "password", ["hunter2x", "a@hunter2", "a/hunter2", "hunter2/a", "a@b/hunter2", "hunter2%"]
)
def test_a_wrong_or_unescaped_password_is_never_shown(managed_server, password):
    url = managed_server.url("app").replace("hunter2", password)
    for command in (commands.status, commands.upgrade, lexicon.connect):
        with pytest.raises(lexicon.Error) as raised:
            command(url)
        assert "hunter2" not in str(raised.value)


def test_the_url_is_shown_without_its_password(managed_server):
    port = managed_server.port
    for url in (
        managed_server.url("app"),
        f"postgresql://app@127.0.0.1:{port}/postgres?password=hunter2",
        f"host=127.0.0.1 port={port} user=app dbname=postgres password=hunter2",
    ):
        assert (
            commands.url(url) == commands.status(url)["url"] == f"postgresql://app@127.0.0.1:{port}/postgres"
        )
