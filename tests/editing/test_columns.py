"""An exported table that comes back without some of its columns, or in another order or encoding."""

import csv

import pytest

import lexicon

ROWS = [(word, f"about {word}", "Ann") for word in ("asset", "bond", "cash", "debt")]


def rewrite(path, without, glosses=(), order=list):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    with path.open("w", encoding="utf-8", newline="") as stream:
        names = [name for name in rows[0] if name not in without]
        (writer := csv.DictWriter(stream, names, extrasaction="ignore")).writeheader()
        writer.writerows(row | {"gloss": dict(glosses).get(row["word"], row["gloss"])} for row in order(rows))
    return path


@pytest.mark.parametrize(
    ("without", "sign"), [(["_export"], "the column _details"), (["_export", "_details"], "edits of asset")]
)
def test_an_export_without_its_mark_does_not_become_the_base(db, table, tmp_path, without, sign):
    found = table(ROWS)
    [asset], [cash] = found.lookup("asset"), found.lookup("cash")
    found.edit(asset, gloss="a holding", add_word="holding", add_example=["sell it", "keep it"])
    found.export(path := tmp_path / "ann.csv")
    found.edit(cash, gloss="coins")
    rewrite(path, without, {"bond": "a loan"})
    with pytest.raises(lexicon.ConflictError, match=f"{sign}.*nothing under _export.*exported_at"):
        db.import_file(path, name="g", replace=True)
    assert db.import_file(path, name="g", replace=True, exported_at=2).summary.changed == 1
    table([*ROWS[:3], ("debt", "what is owed", "Ann")], replace=True)
    glosses = db.sql("select distinct gloss from senses order by 1")
    assert glosses == [("a holding",), ("a loan",), ("coins",), ("what is owed",)]
    [sense] = found.show(asset.id)
    assert (sense.words, sense.examples) == (["asset", "holding"], ["sell it", "keep it"])


def test_a_source_that_only_looks_like_an_export_can_be_taken(db, table, cli, tmp_path):
    found, header = table(ROWS), ("word", "gloss", "Owner")
    found.edit(found.lookup("asset")[0], gloss="a good")
    assert table(ROWS, "second.csv", header, replace=True).summary.changed == 0
    rows = [("asset", "a good", "Ann"), *ROWS[1:]]
    with pytest.raises(lexicon.ConflictError, match=r"new version of second\.csv"):
        table(rows, "third.csv", header, replace=True)
    done = cli("import", tmp_path / "third.csv", "--name", "g", "--replace", "--exported-at", "none")
    assert "base      this file from now on" in done.stdout
    assert table(ROWS, "third.csv", header, replace=True).summary.changed == 1


def test_a_conflict_says_that_the_file_may_be_an_export(db, table, tmp_path):
    found = table(ROWS)
    found.edit(found.lookup("asset")[0], gloss="a holding")
    found.export(path := tmp_path / "ann.csv")
    rewrite(path, ["_details", "_export"], {"asset": "a good"})
    with pytest.raises(lexicon.ConflictError, match="has lost _export, give `exported_at`"):
        db.import_file(path, name="g", replace=True)
    assert db.import_file(path, name="g", replace=True, exported_at=2).show("asset")[0].gloss == "a good"


def test_a_wrong_change_is_refused(db, table, tmp_path):
    table(ROWS).export(path := tmp_path / "ann.csv")
    for options, cause in [
        ({"exported_at": 2}, "says that it was exported at change 1"),
        ({"exported_at": "last"}, "given by its number"),
        ({"exported_at": 1, "force": True}, "goes with"),
        ({"exported_at": 1, "name": "h"}, "no dictionary 'h'"),
    ]:
        with pytest.raises(lexicon.InputError, match=cause):
            db.import_file(path, replace=True, **{"name": "g"} | options)
    with pytest.raises(lexicon.NotFoundError, match="no change 7"):
        db.import_file(rewrite(path, ["_export"]), name="g", replace=True, exported_at=7)


@pytest.mark.parametrize("details", [[], ["_details"]])
def test_a_deleted_column_removes_nothing(db, dogs, contents, tmp_path, details):
    abroad = {"fr": {"words": ["chiot"], "gloss": "jeune chien"}}
    dogs.edit("pup", add_alias="whelp", set={"Owner": "Ann", "translations": abroad})
    before = contents(dogs)
    dogs.export(path := tmp_path / "ann.csv")
    rewrite(path, ["pos", "example", "synonym", "Owner", "word:fr", *details], {"puppy": "a small dog"})
    with pytest.warns(UserWarning, match="lacks these columns.*: pos, example, synonym, Owner, word:fr"):
        db.import_file(path, name="d", replace=True)
    assert contents(dogs) == [*before[:2], before[2] | {"gloss": "a small dog"}]
    db.import_file(path, name="d", replace=True, force=True)
    assert dogs.show("dog")[0].pos is None


def test_letters_that_an_encoding_lost_are_no_edit(db, table, tmp_path):
    table([("book", "كتاب", ""), ("pen", "قلم", ""), ("why", "لم؟", ""), ("how", "كيف؟", "")]).export(
        path := tmp_path / "ann.csv"
    )
    text = path.read_text(encoding="utf-8-sig")
    path.write_text(text, encoding="cp1252", errors="replace")
    with pytest.raises(lexicon.ConflictError, match=r"question marks in place of letters, in book .*, pen"):
        db.import_file(path, name="g", replace=True)
    path.write_text(text.replace("؟", "?"), encoding="utf-8")
    assert db.import_file(path, name="g", replace=True).summary.changed == 2


def test_one_lost_letter_is_enough_to_refuse_an_update(db, table, tmp_path):
    found = table([*ROWS, ("beta", "risk against the market, written β", "")])
    found.export(path := tmp_path / "ann.csv")
    path.write_text(path.read_text(encoding="utf-8-sig"), encoding="cp1252", errors="replace")
    with pytest.raises(lexicon.ConflictError, match="question marks in place of letters, in beta"):
        db.import_file(path, name="g", replace=True)
    assert found.lookup("beta")[0].gloss.endswith("β")


def test_the_summary_tells_of_a_new_order(db, table, tmp_path):
    table(ROWS)
    found = table([("audit", "a check", ""), *ROWS[1:]], replace=True)
    assert not found.summary.reordered
    found.export(path := tmp_path / "ann.csv")
    assert db.import_file(rewrite(path, [], order=reversed), name="g", replace=True).summary.reordered
