"""An export that comes back more than once: from one person, or from several."""

import csv

import pytest

import lexicon

ROWS = [(word, f"about {word}", "Ann") for word in ("asset", "bond", "cash", "debt", "equity")]
GLOSSES = {word: gloss for word, gloss, _ in ROWS}


@pytest.fixture
def send(db, table, tmp_path):
    """Imports one export with some glosses changed, added or (None) removed, and gives the senses."""
    table(ROWS).export(path := tmp_path / "export.csv")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = {row["word"]: row for row in csv.DictReader(stream)}

    def load(file="terms.csv", author=None, **glosses):
        with (tmp_path / file).open("w", encoding="utf-8", newline="") as stream:
            (writer := csv.DictWriter(stream, list(rows["asset"]))).writeheader()
            for word, gloss in (GLOSSES | glosses).items():
                writer.writerows([rows.get(word, {}) | {"word": word, "gloss": gloss}] * bool(gloss))
        db.import_file(tmp_path / file, name="g", replace=True, author=author)
        return sorted(db.sql("select word, gloss from senses"))

    return load


def senses(**glosses):
    return sorted((word, gloss) for word, gloss in (GLOSSES | glosses).items() if gloss)


@pytest.mark.filterwarnings("ignore:.*edited further")
def test_one_file_can_be_edited_and_imported_again_and_again(db, send):
    edits = {"asset": "a1", "bond": "b1", "cash": None, "fee": "a charge", "gain": "a profit"}
    send(**edits)
    [fee] = db["g"].lookup("fee")
    for more in (
        {"asset": "a2", "fee": "a small charge"},
        {"asset": "a3", "bond": GLOSSES["bond"]},
        {"cash": GLOSSES["cash"], "debt": "d1"},
        {"gain": None, "bond": "b1"},
    ):
        edits |= more
        assert send(**edits) == senses(**edits)
    assert db["g"].show(fee.id)[0].gloss == "a small charge"


def test_a_file_that_comes_again_leaves_what_others_did_meanwhile(db, send):
    send(asset="a1", bond="b1", fee="a charge", debt="d1")
    send("bob.csv", cash="c1")
    db["g"].edit(db["g"].lookup("asset")[0], gloss="the owner's")
    db["g"].remove(db["g"].lookup("fee")[0])
    with pytest.warns(UserWarning, match="replaces its own earlier edits of bond"):
        found = send(asset="a1", bond="b2", fee="a charge", debt="d1")
    assert found == senses(asset="the owner's", bond="b2", cash="c1", debt="d1")
    with pytest.raises(lexicon.ConflictError, match="the owner's"):
        send(asset="a2", bond="b2", fee="a charge", debt="d1")


def test_copies_with_one_name_or_one_edit_in_common_both_count(send):
    send(asset="a1", bond="b1")
    with pytest.warns(UserWarning, match="edits of asset .*, bond .* stay"):
        assert send(cash="c1") == senses(asset="a1", bond="b1", cash="c1")
    with pytest.warns(UserWarning, match="edits of bond .* stay"):
        assert send(author="Di", asset="a1") == senses(asset="a1", bond="b1", cash="c1")


def test_where_nothing_shows_descent_the_message_gives_the_way_out(db, send):
    send(asset="a1")
    with pytest.warns(UserWarning, match="edits of asset .* stay"):
        assert send() == senses(asset="a1")
    with pytest.raises(lexicon.ConflictError, match="`revert` 2 and import it again"):
        send(asset="a2")
    db["g"].revert(2)
    assert send(asset="a2") == senses(asset="a2")


def test_a_reverted_file_counts_again(db, send):
    send(asset="a1", bond="b1")
    db["g"].revert(2)
    assert send(asset="a1", bond="b1") == senses(asset="a1", bond="b1")


def test_an_emptied_definition_or_a_deleted_id_column_removes_no_sense(db, table, tmp_path):
    found = table([(word[0], word, gloss) for word, gloss in GLOSSES.items()], header=("id", "word", "gloss"))
    found.export(path := tmp_path / "export.csv")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    rows[1]["gloss"], rows[2]["gloss"] = "a loan", ""
    rows[3] |= {"word": "", "gloss": ""}
    with path.open("w", encoding="utf-8", newline="") as stream:
        (writer := csv.DictWriter(stream, list(rows[0])[1:], extrasaction="ignore")).writeheader()
        writer.writerows(rows)
    db.import_file(path, name="g", replace=True)
    assert {(each.id, each.field, each.after) for each in found.diff(2) if each.action != "removed"} == {
        ("b", "gloss", "a loan"),
        ("c", "gloss", ""),
    }
    assert [each.id for each in found.diff(2) if each.action == "removed"] == ["d", "d"]
