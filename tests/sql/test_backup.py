import random
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import psycopg
import pytest

import lexicon
from lexicon.api import admin as commands
from lexicon.store.admin import backup_file
from lexicon.store.admin.upgrade import migrate, revisions
from lexicon.store.connection.client import Client
from lexicon.store.read import nearest
from lexicon.store.schema import metadata

ROWS = runpy.run_path(str(Path(__file__).parents[1] / "store" / "test_migrations.py"))["ROWS"]
AWKWARD = [-0.0, 1e-45, 3.4028235e38]


def contents(url):
    """Every row of every table, in its binary form, and where each sequence stands."""
    with psycopg.connect(url) as connection:
        found = {}
        for table in metadata.tables:
            with connection.cursor().copy(f"copy {table} to stdout (format binary)") as copy:
                found[table] = b"".join(map(bytes, copy))
        for (name,) in connection.execute("select sequencename from pg_sequences").fetchall():
            found[name] = connection.execute(
                f"select last_value + is_called::int from lexicon.{name}"
            ).fetchall()
        return found


@pytest.fixture
def saved(db, url, dictionary, pets, tmp_path):
    found = dictionary([*pets, {"word": "قِطّ", "gloss": "tab\t\\N 'x'", "v": AWKWARD, "note": {"a": [1.10]}}])
    found.remove(found.add("gone", "leaves a gap in the sequence").id)
    dictionary(pets, name="fitted").fit(search=False)
    db.sql("create table lexicon.users_own as select 1")
    commands.backup(url, tmp_path / "saved")
    return tmp_path / "saved"


def test_all_comes_back_bit_for_bit_across_major_versions(db, url, saved, managed, new_database, tmp_path):
    older, again = managed.url("app", "app"), new_database("")
    assert commands.restore(older, saved).dictionaries == ["d", "fitted"]
    commands.backup(older, tmp_path / "back.gz")
    commands.restore(again, tmp_path / "back.gz")
    assert contents(url) == contents(older) == contents(again)
    with lexicon.connect(again) as restored:
        [(vector,)] = restored.sql("select predict('fitted', 'a small pet')")
        np.testing.assert_array_equal(vector, db["fitted"].predict("a small pet"))
        assert restored["d"].lookup(restored["d"].add("new", "gets a number of its own").word)


def test_vector_indexes_come_back_and_those_of_replaced_spaces_go(
    db, url, managed, task_file, tmp_path, monkeypatch
):
    def indexed(database, dimensions):
        vectors = np.random.default_rng(0).normal(size=(100, dimensions)).tolist()
        records = [{"word": f"w{n}", "gloss": "g", "v": vector} for n, vector in enumerate(vectors)]
        with database.import_file(task_file(records), name="d", lang="en")._handle.changes() as changes:
            nearest.index_space(changes.writer, changes.header.space("v"))
        return vectors

    monkeypatch.setattr(nearest, "LARGE", 100)
    vectors = indexed(db, 4)
    commands.backup(url, tmp_path / "saved")
    with lexicon.connect(target := managed.url("app", "app")) as other:
        indexed(other, 3)
        commands.restore(target, tmp_path / "saved", replace=True)
        assert contents(target) == contents(url)
        scans = "select pg_stat_get_xact_numscans('lexicon.nearest_1_sense'::regclass) > 0"
        assert other.sql(f"select word, ({scans}) from nearest('d', 'v', '{vectors[7]}', 1)") == [
            ("w7", True)
        ]


def test_nothing_is_overwritten_unasked(db, url, saved):
    held, before = saved.read_bytes(), contents(url)
    db["d"].remove("en.1")
    db.sql(
        "create view public.mine as select word from lexicon.senses; insert into lexicon.users_own values (2)"
    )
    changed = contents(url)
    for command in (commands.backup, commands.restore):
        with pytest.raises(lexicon.InputError, match="`replace`"):
            command(url, saved)
    assert (saved.read_bytes(), contents(url)) == (held, changed)
    commands.restore(url, saved, replace=True)
    assert contents(url) == before
    assert db.sql("select (select count(*) from mine), (select count(*) from users_own)") == [(11, 2)]
    assert len(db["d"].lookup("bank")) == 2


def test_a_damaged_or_cut_backup_changes_nothing(db, url, saved, new_database):
    db["d"].add("later", "not in the backup")
    whole, before, chance = saved.read_bytes(), contents(url), random.Random(0)
    places = [0, 20, 30, len(whole) - 1, *chance.sample(range(len(whole)), 3)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    no_tables = b"".join(backup_file.framed([[b'{"schema": "0001", "tables": {}, "sequences": {}}']]))
    for damaged in [*flipped, *(whole[:at] for at in places), whole[:-8], no_tables, whole + b"x"]:
        saved.write_bytes(damaged)
        with pytest.raises(lexicon.InputError, match=r"damaged or cut short|not a Lexicon backup"):
            commands.restore(url, saved, replace=True)
    assert contents(url) == before
    with pytest.raises(lexicon.InputError, match="damaged"):
        commands.restore(empty := new_database(""), saved)
    assert commands.status(empty)["schema"] is None


def test_a_backup_of_an_older_schema_is_upgraded_and_a_newer_one_refused(db, url, new_database, tmp_path):
    with Client(old := new_database("")).connection() as connection:
        migrate(connection, "0001")
        connection.exec_driver_sql(ROWS["0001"])
    assert commands.backup(old, tmp_path / "old").schema == "0001"
    db.sql("grant select on lexicon.senses to pg_monitor; create view public.mine as table lexicon.senses")
    with pytest.raises(lexicon.DatabaseError, match=r"view (public\.)?mine"):
        commands.restore(url, tmp_path / "old")
    db.sql("drop view mine")
    commands.restore(url, tmp_path / "old")
    assert [sense.word for sense in db["old"].lookup("mice")] == ["mouse"]
    assert db.sql(
        "select version_num, has_table_privilege('pg_monitor', 'senses', 'select') from alembic_version"
    ) == [(revisions()[-1], True)]

    db.sql("update alembic_version set version_num = '9999'")
    commands.backup(url, tmp_path / "new")
    with pytest.raises(lexicon.DatabaseError, match="backup has schema 9999"):
        commands.restore(old, tmp_path / "new", replace=True)


def test_a_backup_holds_one_snapshot(db, url, dictionary, pets, new_database, tmp_path, monkeypatch):
    found, framed = dictionary(pets), backup_file.framed
    before = contents(url)

    def interrupted(sections):
        for place, chunk in enumerate(framed(sections)):
            found.add(f"word{place}", "added meanwhile", vectors={"v": [1, 2, 3]})
            yield chunk

    monkeypatch.setattr(backup_file, "framed", interrupted)
    commands.backup(url, tmp_path / "saved")
    commands.restore(target := new_database(), tmp_path / "saved")
    assert contents(target) == before != contents(url)


def test_the_commands_pipe_and_report_mistakes(url, dictionary, pets, new_database, tmp_path):
    dictionary(pets)
    command, target = [sys.executable, "-m", "lexicon", "db"], new_database()
    piped = subprocess.check_output([*command, "backup", "-", "--db", url])
    assert subprocess.check_output([*command, "restore", "-", "--db", target], input=piped) == (
        b"Restored 1 dictionary.\n"
    )
    assert contents(target) == contents(url)
    with pytest.raises(lexicon.InputError, match="No such file"):
        commands.restore(url, tmp_path / "absent")
    with pytest.raises(lexicon.InputError, match="no folder"):
        commands.backup(url, tmp_path / "absent" / "file")
    with pytest.raises(lexicon.NotFoundError, match="nothing to back up"):
        commands.backup(new_database(""), tmp_path / "file")


def test_an_empty_database_does_not_replace_a_backup(saved, new_database, tmp_path):
    held, empty = saved.read_bytes(), new_database()
    with pytest.raises(lexicon.InputError, match=r"holds no dictionary.*not overwritten"):
        commands.backup(empty, saved, replace=True)
    assert saved.read_bytes() == held
    assert commands.backup(empty, tmp_path / "new").dictionaries == []


def test_only_its_owner_can_ever_read_a_backup(url, dictionary, tmp_path, monkeypatch):
    dictionary(["cat"])
    (folder := tmp_path / "backups").mkdir()
    modes, framed = set(), backup_file.framed

    def watched(sections):
        modes.update(draft.stat().st_mode & 0o777 for draft in folder.glob(".*"))
        yield from framed(sections)

    monkeypatch.setattr(backup_file, "framed", watched)
    for _ in ("new", "over one that all may read"):
        commands.backup(url, folder / "saved", replace=True)
        assert modes == {(folder / "saved").stat().st_mode & 0o777} == {0o600}
        (folder / "saved").chmod(0o644)


def test_a_backup_names_the_tables_that_it_leaves_out(db, url, cli, tmp_path):
    assert commands.backup(url, tmp_path / "plain").left_out == []
    db.sql('create table lexicon.notes (); create table public.sense (); create table public."My list" ()')
    assert 'lexicon.notes, public."My list", public.sense.' in cli("db", "backup", "saved").stderr


def test_a_column_that_a_user_added_does_not_stop_a_restore(
    db, url, dictionary, pets, new_database, tmp_path
):
    dictionary(pets)
    before = contents(url)
    db.sql("alter table lexicon.sense add owner integer default 7")
    commands.backup(url, tmp_path / "saved")
    assert commands.restore(fresh := new_database(""), tmp_path / "saved").left_out == ["lexicon.sense.owner"]
    assert contents(fresh) == before
    db.sql("alter table lexicon.sense alter owner drop default")
    assert commands.restore(url, tmp_path / "saved", replace=True).left_out == []
    assert db.sql("select distinct owner from lexicon.sense") == [(7,)]
