import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lexicon
from lexicon.store.schema import metadata


def many(count, word="w"):
    return [
        {"id": f"en.{n}", "word": f"{word}{n}", "gloss": "a thing", "v": [1.0, n + 0.5]} for n in range(count)
    ]


def exported(dictionary, tmp_path):
    dictionary.export(tmp_path / "out.json")
    records = json.loads((tmp_path / "out.json").read_text())
    for record in records:
        del record["_metadata"]["export"]
    return [{name: value for name, value in record.items() if value != {}} for record in records]


def row_counts(db):
    tables = [name for name in metadata.tables if name != "lexicon.setting"]
    return {name: db.sql(f"select count(*) from {name}")[0][0] for name in tables}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def stalled_import(db, url, tmp_path):
    """Starts `import --replace` on a pipe, and returns once it has the lock and part of the senses."""
    os.mkfifo(fifo := tmp_path / "slow.jsonl")
    command = [sys.executable, "-m", "lexicon", "import", fifo, "--name", "d", "--replace", "--db", url]
    processes = []

    def start():
        processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        pipe = fifo.open("w")
        pipe.writelines(json.dumps(record | {"pad": "x" * 900}) + "\n" for record in many(5000, "new"))
        pipe.flush()
        writing = (
            "select from pg_locks where relation = 'lexicon.dictionary'::regclass"
            " and mode = 'RowExclusiveLock'"
            " and database = (select oid from pg_database where datname = current_database())"
        )
        wait_until(lambda: db.sql(writing))
        return processes[-1], pipe

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_task_file_comes_back_as_it_went_in(db, dictionary, tmp_path):
    records = [
        {"id": 7, "word": "كِتَابٌ", "pos": "N", "gloss": ": صحف", "a": [0.1, -0.0], "b": [1e-30, 2.0, 3.0]},
        {"id": 7, "word": "قلم", "gloss": "", "a": [0.0, 0.0], "note": {"page": 3}},
        {"id": "7#2", "gloss": "بلا كلمة"},
    ]
    found = dictionary(records, "ar")
    assert found.info.spaces == {"a": 2, "b": 3}
    assert db.sql("select id, word, pos from senses order by id") == [
        ("7", "كِتَابٌ", "noun"),
        ("7#2", "قلم", None),
        ("7#2#2", "", None),
    ]
    records[0]["_metadata"] = {"language": "ar"}
    assert exported(found, tmp_path) == records


def test_derived_ids_survive_a_reimport_in_another_order(db, dictionary):
    senses = [{"word": "dog", "gloss": "a pet"}, {"word": "cat", "gloss": "a pet"}]
    ids = [
        dictionary(order, name=name).lookup("dog")[0].id
        for name, order in (("a", senses), ("b", senses[::-1]))
    ]
    assert ids[0] == ids[1] != db["a"].lookup("cat")[0].id


def test_an_existing_name_and_an_empty_file_are_refused(db, dictionary):
    found = dictionary(["dog"])
    with pytest.raises(lexicon.InputError, match="`replace` or `append`"):
        dictionary(["cat"])
    with pytest.raises(lexicon.InputError, match="no senses"):
        dictionary([], replace=True)
    assert found.lookup("dog")


def test_the_language_comes_from_ids_then_glosses_or_is_asked_for(dictionary):
    assert dictionary([{"id": "fr.1", "gloss": "xq zz"}], None, "a").info.language == "fr"
    assert dictionary([{"gloss": "حيوان أليف"}], None, "b").info.language == "ar"
    with pytest.raises(lexicon.InputError, match="`lang`"):
        dictionary([{"gloss": "xqk zzv"}], None, "c")


def test_a_fault_in_the_last_record_changes_nothing(db, dictionary, tmp_path):
    before, counts = exported(dictionary(["dog"]), tmp_path), row_counts(db)
    faulty = [*many(4500), {"id": "last", "gloss": "short vector", "v": [1.5]}]
    for options in ({"replace": True}, {"append": True}, {"name": "other"}):
        with pytest.raises(lexicon.InputError, match=r"record 4,?501"):
            dictionary(faulty, **options)
    assert (exported(db["d"], tmp_path), row_counts(db)) == (before, counts)


def test_readers_see_the_old_dictionary_until_a_replace_commits(dictionary, stalled_import):
    found = dictionary(["dog"])
    process, pipe = stalled_import()
    assert found.lookup("dog") and not found.lookup("new1")
    pipe.close()
    assert process.wait() == 0
    assert found.lookup("new1") and not found.lookup("dog")


def test_a_killed_import_leaves_the_database_whole(db, dictionary, stalled_import):
    dictionary(["dog"])
    counts = row_counts(db)
    process, _ = stalled_import()
    process.kill()
    assert row_counts(db) == counts
    assert dictionary(["cat"], append=True).info.senses == 2


def test_of_racing_imports_one_wins_whole(db, task_file):
    files = [task_file(many(2500, word)) for word in "abc"]

    def attempt(path, **options):
        try:
            return db.import_file(path, name="d", **options).summary.senses
        except lexicon.InputError:
            return 0

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(attempt, files)) == [0, 0, 2500]
        assert list(pool.map(lambda path: attempt(path, replace=True, force=True), files)) == [2500] * 3
    assert db.sql("select count(distinct left(word, 1)), count(*) from vectors") == [(1, 2500)]


@pytest.mark.filterwarnings("ignore::lexicon.UnknownGlossWarning")
def test_a_replace_equals_a_fresh_import(db, dictionary, pets, tmp_path):
    dictionary([record | {"gone": [1.5]} if record["word"] == "river" else record for record in pets])
    new = [
        {"id": "en.9", "word": "dog", "gloss": "hound", "v": [1.0, 1.0, 1.0]},
        pets[3],
        pets[0],
        pets[4] | {"pos": "v"},
    ]
    replaced, fresh = dictionary(new, replace=True), dictionary(new, name="fresh")
    summary = replaced.summary
    assert (summary.added, summary.changed, summary.removed, summary.unchanged) == (1, 1, 2, 2)
    assert exported(replaced, tmp_path) == exported(fresh, tmp_path)
    assert replaced.info.spaces == {"v": 3}
    aliases = "select alias, word, via from aliases where dictionary = %s order by 1, 2"
    assert db.sql(aliases, ["d"]) == db.sql(aliases, ["fresh"])
    np.testing.assert_allclose(*(d.predict("zzz", method="maxids") for d in (replaced, fresh)), atol=1e-7)


def test_a_replace_may_change_the_dimension_and_the_language(dictionary):
    dictionary([{"id": 1, "word": "cheval", "gloss": "x y"}, "dog"])
    found = dictionary(
        [{"id": 1, "word": "cheval", "gloss": "x y"}, {"gloss": "", "v": [1.5] * 3}], "fr", replace=True
    )
    assert found.info.spaces == {"v": 3}
    assert [sense.word for sense in found.lookup("chevaux")] == ["cheval"]


def test_an_append_skips_identical_senses_and_checks_dimensions(dictionary, pets):
    dictionary(pets)
    found = dictionary([*pets, pets[0] | {"gloss": "a slope"}], append=True)
    assert (found.summary.added, found.summary.unchanged) == (1, 5)
    assert [sense.id for sense in found.lookup("bank")] == ["en.1", "en.2", "en.1#2"]
    with pytest.raises(lexicon.InputError, match=r"has 2 numbers.*3 dimensions"):
        dictionary(["dog"], append=True)


def test_a_drop_leaves_no_rows_behind(db, dictionary, pets):
    dictionary(pets, name="kept")
    counts = row_counts(db)
    dictionary([record | {"examples": ["an example"]} for record in pets])
    db.drop("d")
    assert row_counts(db) == counts
    with pytest.raises(lexicon.NotFoundError, match="It has: kept"):
        db.drop("d")


def test_a_very_long_stored_gloss_is_imported(dictionary):
    gloss = "word " * 200_000
    assert dictionary([{"word": "long", "gloss": gloss}]).lookup("long")[0].gloss == gloss


def test_the_vectors_of_two_languages_are_not_mixed_unasked(db, task_file):
    files = [task_file([{"id": f"{code}.1", "gloss": "x", "v": [0.5]}]) for code in ("en", "fr")]
    with pytest.raises(lexicon.InputError, match="is in fr and earlier senses are in en"):
        db.import_file(files, name="d")
    assert db.import_file(files, name="d", lang="en").info.senses == 2


def test_a_replace_by_a_file_without_vectors_keeps_those_of_unchanged_text(db, dictionary, pets):
    dictionary(pets)
    bare = [{name: value for name, value in record.items() if name != "v"} for record in pets]
    dictionary([*bare[:4], bare[4] | {"gloss": "a jazz musician"}], replace=True)
    assert db.sql("select id from vectors order by 1") == [("en.1",), ("en.2",), ("en.3",), ("en.4",)]


def test_an_export_leaves_out_spaces_that_were_added_later(db, dictionary, pets, tmp_path):
    found = dictionary(pets)
    found.train("graph", space="graph")
    found.export(tmp_path / "pets.csv")
    assert db.import_file(tmp_path / "pets.csv", name="d", append=True).summary.added == 0


def test_the_summary_names_the_columns_that_were_taken(cli, tmp_path):
    (tmp_path / "terms.csv").write_text("Owner,Name,Description,AKA\nAnn,cat,a small pet that purrs,puss\n")
    assert "columns   word: Name; gloss: Description; synonym: AKA\n" in cli("import", "terms.csv").stdout


def test_a_column_that_a_user_added_to_a_table_stops_no_import(db, dictionary):
    db.sql("alter table headword add column note text")
    assert dictionary(["cat"]).lookup("cat")[0].word == "cat"
