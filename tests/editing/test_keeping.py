"""History through upgrades and backups, and who may read it."""

import json
import secrets
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import lexicon
from lexicon.api import admin

RELEASED = Path(__file__).parents[1] / "sql" / "released"


@pytest.fixture
def member_of(url):
    names = []
    with psycopg.connect(url, autocommit=True) as owner:

        def make(role):
            names.append(f"user_{secrets.token_hex(4)}")
            owner.execute(f"create role {names[-1]} login in role {role}")
            return make_conninfo(url, user=names[-1])

        yield make
        owner.execute(f"drop role {', '.join(names)}")


def test_the_first_update_of_a_released_dictionary_keeps_what_add_made(new_database, task_file):
    admin.restore(url := new_database(""), RELEASED / "0.1.0.backup.gz")
    source = json.loads((RELEASED / "en.json").read_text(encoding="utf-8"))
    with lexicon.connect(url) as db:
        en = db["en"]
        assert [(c.change, c.added) for c in en.log()] == [(1, 9)] and en.show("added")[0].changed is None
        en.edit("river", gloss="flowing water")
        source[2]["gloss"] = "a beast"
        with pytest.warns(UserWarning, match=r"lacks them \(1\): kitten \(added\).*says \(1\): animal"):
            db.import_file(task_file(source), name="en", replace=True, fit=False)
        summary = db.import_file(task_file(source[:-2]), name="en", replace=True, fit=False).summary
        assert (summary.removed, summary.senses) == (2, 7)
        assert [en.show(id)[0].gloss for id in ("added", "river", "animal")] == [
            "a young cat",
            "flowing water",
            "a beast",
        ]


def test_a_backup_carries_history_and_knows_its_exports(
    dogs, url, new_database, member_of, contents, tmp_path
):
    before = contents(dogs)
    dogs.export(tmp_path / "early.csv")
    dogs.remove("dog")
    assert admin.backup(member_of("lexicon_writer"), tmp_path / "saved").history
    log = dogs.log()
    dogs.edit("pup", gloss="after the backup")
    dogs.export(tmp_path / "late.csv")
    admin.restore(other := new_database(), tmp_path / "saved")
    with lexicon.connect(other) as db:
        assert db["d"].log() == log
        assert db.import_file(tmp_path / "early.csv", name="d", replace=True).summary.added == 0
        assert db["d"].revert(2).change == 3 and contents(db["d"]) == before
        with pytest.raises(lexicon.InputError, match="exported at change 3"):
            db.import_file(tmp_path / "late.csv", name="d", replace=True)


def test_only_writers_read_deleted_text_and_only_the_owner_trims(
    dogs, member_of, new_database, cli, tmp_path
):
    dogs.remove("dog")
    with lexicon.connect(member_of("lexicon_writer")) as db:
        assert "a tame wolf" in [each.before for each in db["d"].diff(2, id="dog") if each.field == "gloss"]
        with pytest.raises(lexicon.DatabaseError, match="Only the owner"):
            db["d"].trim(3)
    with lexicon.connect(reader := member_of("lexicon_reader")) as db:
        assert len(db["d"].log()) == 2 and db["d"].log("pup")[0].at == db["d"].show("pup")[0].changed
        for read in (lambda: db["d"].diff(2), lambda: db.sql("select * from diff('d', 2)")):
            with pytest.raises(lexicon.DatabaseError, match="only writers"):
                read()
        readable = db.sql(
            "select oid::regclass::text from pg_class where relnamespace = 'lexicon'::regnamespace"
            " and relkind in ('r', 'v') and has_table_privilege(oid, 'select')"
        )
        assert len(readable) > 20 and "wolf" not in str([db.sql(f"table {name}") for (name,) in readable])
    assert "leaves out history" in cli("db", "backup", "saved", db=reader).stderr
    assert b"wolf" not in (tmp_path / "saved").read_bytes()
    other = new_database()
    assert not admin.restore(other, tmp_path / "saved").history
    with lexicon.connect(other) as db:
        db["d"].edit("pup", gloss="a whelp")
        assert [(c.change, c.added) for c in db["d"].log()] == [(2, 0), (1, 2)]


def test_a_readers_backup_has_no_index_that_holds_deleted_words(db, table, member_of, new_database, tmp_path):
    found = table([(f"term{n}", f"a thing of kind {n}", "") for n in range(40)])
    secret = found.add("zyzzyva", "a takeover of quuxcorp")
    found.fit(search=True, encoder="none")
    reader = member_of("lexicon_reader")
    for file, models in (("current", 1), ("stale", 0)):
        admin.backup(reader, tmp_path / file)
        admin.restore(other := new_database(), tmp_path / file)
        with lexicon.connect(other) as restored:
            assert restored.sql("select count(*) from model where kind = 'search'") == [(models,)]
            assert bool(restored.sql("select 1 from model_array")) == bool(models)
            assert restored["g"].search("a thing of kind 7", encoder="none")
        if models:
            found.remove(secret)


def test_a_forced_fit_leaves_no_deleted_word_in_any_index(db, table):
    found = table([(f"term{n}", f"a thing of kind {n}", "") for n in range(40)])
    found.fit(search=True, encoder="none")
    secret = found.add("zyzzyva", "a takeover of quuxcorp")
    assert found.search("takeover", encoder="none")[0].word == "zyzzyva"
    found.remove(secret)
    found.fit(search=True, encoder="none", force=True)
    stored = b"".join(data for (data,) in db.sql("select data from model_array")).replace(b"\0", b"")
    assert b"thing" in stored and b"quuxcorp" not in stored and b"zyzzyva" not in stored
