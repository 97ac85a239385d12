"""`import --replace`, beside the edits that people made."""

import csv
import json

import pytest

import lexicon

ROWS = [
    ("bank", "the side of a river", "Ann"),
    ("bank", "a firm that keeps money", "Bob"),
    ("accrual", "income that is earned but not received", "Ann"),
    ("provision", "money set aside", "Cy"),
]


def counts(found):
    return found.summary.added, found.summary.changed, found.summary.removed, found.summary.unchanged


def rows_of(db):
    return db.sql("select word, gloss, extra ->> 'Owner' from senses order by 1, 2")


def ids(found, word):
    return {sense.id: sense.gloss for sense in found.lookup(word)}


def test_without_ids_a_rewording_is_a_change_to_its_sense(db, table):
    found = table(ROWS)
    (shore, lender), [provision] = ids(found, "bank"), ids(found, "provision")
    found.edit(shore, add_example="a steep bank", set={"Owner": "Di"})
    found.add("float", "cash in the till")
    table([("audit", "a check", "")], append=True)
    new = [
        ("reserve", *ROWS[3][1:]),
        ("bank", "a firm that lends money", "Bob"),
        ("bank", "the edge of a river", "Ann"),
    ]
    assert counts(table(new, "other name.csv", replace=True)) == (0, 3, 1, 0)
    assert ids(found, "bank") == {shore: "the edge of a river", lender: "a firm that lends money"}
    assert list(ids(found, "reserve")) == [provision]
    assert (found.show(shore)[0].examples, found.show(shore)[0].extra) == (["a steep bank"], {"Owner": "Di"})
    assert found.lookup("float") and found.lookup("audit") and not found.lookup("accrual")
    assert table(new, replace=True).summary.change is None


@pytest.mark.parametrize(
    ("options", "row", "values"),
    [
        ({"gloss": "a reserve"}, [("provision", "a fund", "Cy")], "here: +a reserve\n +in the file: a fund"),
        ({"gloss": "a reserve"}, [], r"here: +a reserve\n +in the file: \(the sense is removed\)"),
        (None, [("provision", "a fund", "Cy")], r"here: +\(the sense is removed\)\n +in the file: a fund"),
    ],
)
def test_a_conflict_shows_both_values_and_force_takes_the_file(db, table, contents, options, row, values):
    found = table(ROWS)
    [id] = ids(found, "provision")
    found.edit(id, **options) if options else found.remove(id)
    before, new = contents(found), [("audit", "a check", "Ann"), *ROWS[:3], *row]
    with pytest.raises(lexicon.ConflictError, match=values):
        table(new, replace=True)
    assert contents(found) == before and len(found.log()) == 2
    table(new, replace=True, force=True)
    assert rows_of(db) == sorted(new)
    found.revert(3)
    assert contents(found) == before
    assert counts(table(ROWS, replace=True))[:3] == (0, 0, 0)  # the first file is the base again


def test_a_cut_file_is_refused_and_a_dry_run_writes_nothing(db, table):
    rows = [(f"term {n}", f"definition {n}", "Ann") for n in range(20)]
    found = table(rows)
    with pytest.raises(
        lexicon.ConflictError, match=r"remove 11 of the 20 senses of 'g': term 9 .* and 6 more"
    ):
        table(rows[:9], replace=True)
    summary = table([("term 0", "new", "Ann"), *rows[1:9]], replace=True, force=True, dry_run=True).summary
    assert (summary.changed, summary.removed, summary.change) == (1, 11, None)
    assert [(d.before, d.after) for d in summary.differences if d.action == "changed"] == [
        ("definition 0", "new")
    ]
    assert rows_of(db) == sorted(rows) and len(found.log()) == 1
    assert counts(table(rows[:10], replace=True)) == (0, 0, 10, 10)
    with pytest.raises(lexicon.InputError, match="`force` goes with `replace`"):
        table(rows, append=True, force=True)


def test_another_list_with_the_same_ids_is_refused(db, table):
    header, rows = ("Term", "Definition", "ID"), [(f"term {n}", f"definition {n}", n) for n in range(10)]
    table(rows, header=header)
    with pytest.raises(lexicon.ConflictError, match=r"other words, 10 of the 10 senses of 'g': term 0 \(0"):
        table([(f"fish {n}", f"it swims {n}", n) for n in range(10)], header=header, replace=True)
    reworded = [(word.title(), "reworded", n) for word, _, n in rows]
    assert counts(table(reworded, header=header, replace=True)) == (0, 10, 0, 0)


def test_an_append_does_not_bring_back_what_was_edited(table):
    found = table(ROWS[:2])
    table(ROWS[2:], append=True)
    for word in ("bank", "accrual"):
        found.edit(found.lookup(word)[0], gloss="reworded")
    assert counts(table(ROWS, append=True)) == (0, 0, 0, 4)


def load(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".csv":
            return list(csv.DictReader(file))
        return json.load(file) if path.suffix == ".json" else list(map(json.loads, file))


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            (writer := csv.DictWriter(file, list(rows[-1]), delimiter=";")).writeheader()
            writer.writerows(rows)
        else:
            file.write(json.dumps(rows) if path.suffix == ".json" else "\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jsonl"])
def test_two_copies_of_one_export_both_count(db, table, contents, tmp_path, suffix):
    found = table(ROWS)
    [accrual], [provision] = ids(found, "accrual"), ids(found, "provision")
    found.edit(provision, gloss="money put by")
    found.export(path := tmp_path / f"export{suffix}")
    found.edit(provision, set={"Owner": "Di"})
    ann, bob = load(path), load(path)
    ann[2] |= {"word": "accrued income", "gloss": "owed to us"}
    ann = [{"word": "audit", "gloss": "a check"}, *ann[:0:-1]]  # without the first row, and sorted anew
    bob[2]["Owner"] = "Bob"
    bob.insert(1, bob[1] | {"word": "lender"})  # a copied row
    assert counts(db.import_file(save(tmp_path / f"ann{suffix}", ann), name="g", replace=True)) == (
        1,
        1,
        1,
        2,
    )
    assert counts(db.import_file(save(tmp_path / f"bob{suffix}", bob), name="g", replace=True)) == (
        1,
        1,
        0,
        3,
    )
    expected = [
        {"word": "audit", "gloss": "a check"},
        {"word": "provision", "gloss": "money put by", "Owner": "Di"},
        {"word": "accrued income", "gloss": "owed to us", "Owner": "Bob"},
        {"word": "lender", "gloss": "a firm that keeps money", "Owner": "Bob"},
        {"word": "bank", "gloss": "a firm that keeps money", "Owner": "Bob"},
    ]
    assert contents(found) == expected and found.show(accrual)[0].gloss == "owed to us"
    assert found.info.source == "g.csv"

    # They are users' edits, so the source leaves them alone.
    assert counts(table(ROWS, replace=True))[:3] == (0, 0, 0)
    bob[3]["gloss"] = "a third wording"
    with pytest.raises(lexicon.ConflictError, match="export at change 2"):
        db.import_file(save(tmp_path / f"bob{suffix}", bob), name="g", replace=True)
    copied = db.import_file(path, name="copy")
    assert copied.show(provision)[0].extra == {"Owner": "Cy"} and copied.summary.extra == {"Owner": 4}


def test_an_export_that_comes_back_under_another_name_makes_no_second_dictionary(db, table, tmp_path):
    table(ROWS).export(path := tmp_path / "from-ann.csv")
    with pytest.raises(lexicon.InputError, match="an export of 'g', and there is no dictionary 'from-ann'"):
        db.import_file(path, replace=True)
    assert db.sql("select distinct dictionary from senses") == [("g",)]
    assert db.import_file(path, name="copy", replace=True).summary.added == 4
    assert db.import_file(path).name == "from-ann"


def test_trimming_keeps_the_base_and_refuses_older_exports(db, table, tmp_path):
    found = table(ROWS)
    [id] = ids(found, "provision")
    for number in (1, 2, 3):
        found.export(tmp_path / f"{number}.csv")
        found.edit(id, gloss=f"secret {number}")
    assert found.trim(4) == 2 and [c.change for c in found.log()] == [4, 3]
    assert "secret 1" not in str(
        db.sql("select patch from past_sense union all select patch from base_sense")
    )
    with pytest.raises(lexicon.InputError, match="exported at change 2"):
        db.import_file(tmp_path / "2.csv", name="g", replace=True)
    with pytest.raises(lexicon.InputError, match="starts at change 3"):
        found.revert(3)
    db.import_file(tmp_path / "3.csv", name="g", replace=True)
    table([*ROWS[:3], (*ROWS[3][:2], "Di")], replace=True)
    assert ("provision", "secret 3", "Di") in rows_of(db)


def test_a_reverted_import_leaves_the_dictionary_as_it_was(db, dogs, dictionary, contents):
    dogs.add("cat", "a pet", vectors={"v": [1.0, 2.0, 3.0]})
    before, info = contents(dogs), dogs.info
    wrong = [
        {"id": id, "word": "cheval", "gloss": id, "v": [0.5], "w": [1.5, 2.5]}
        for id in ("pup", "x", "animal")
    ]
    assert dictionary(wrong, "fr", replace=True, force=True).info.spaces == {"v": 1, "w": 2}
    after = contents(dogs)
    dogs.revert(3)
    assert (contents(dogs), dogs.info) == (before, info) and dogs.lookup("puppies")
    dogs.revert(4)
    assert contents(dogs) == after and dogs.lookup("chevaux")


def test_a_revert_of_an_import_refits_what_it_outdates(db, dictionary, pets):
    found = dictionary(pets)
    found.fit("v")
    query = "select lexicon.predict('d', 'a pet that purrs')::text"
    before = db.sql(query)
    dictionary([pet | {"v": pet["v"][::-1]} for pet in pets[:4]], replace=True)
    assert db.sql(query) != before
    found.revert(2)
    assert db.sql(query) == before
    found.revert(1)
    assert found.info.senses == 0


def test_history_holds_only_differences(db, table):
    rows = [(f"term {n}", f"definition {n}", "Ann") for n in range(500)]
    table(rows)
    assert db.sql("select from past_sense union all select from base_sense") == []
    table([("first", "moves all the others", "Ann"), *rows[:-1], (*rows[-1][:2], "Bob")], replace=True)
    assert db.sql("select patch from past_sense order by action") == [
        ({"gloss": []},),
        ({"extra.Owner": ["Ann"]},),
    ]
    assert db.sql("select length(moves) < 200 from change where number = 2") == [(True,)]


NAMED = ("Term", "Definition", "Synonyms", "Example")


def test_both_sides_may_add_to_one_list(table):
    found = table([("shard", "a slice", "piece; bit", "Split it.")], header=NAMED)
    [id] = ids(found, "shard")
    found.edit(id, add_alias="partition", remove_alias="bit")
    for _ in range(2):
        table([("shard", "a slice", "bit; chunk", "Split it.")], header=NAMED, replace=True)
        assert found.show(id)[0].aliases == ["chunk", "partition"]
    found.edit(id, remove_example="Split it.", add_example="Split it up.")
    with pytest.raises(lexicon.ConflictError, match="examples"):
        table([("shard", "a slice", "bit; chunk", "Split them.")], header=NAMED, replace=True)


def test_a_new_name_and_definition_are_the_same_sense_if_the_old_name_stays(table):
    found = table([("Master", "it takes writes", "", ""), ("toil", "dull work", "", "")], header=NAMED)
    [id] = ids(found, "master")
    found.edit(id, set={"Owner": "Ann"})
    rows = [("chore", "a dull task", "", ""), ("Primary", "the server that is written to", "master", "")]
    summary = table(rows, header=NAMED, replace=True).summary
    assert [(sense.id, sense.extra) for sense in found.show("primary")] == [(id, {"Owner": "Ann"})]
    assert (summary.added, summary.changed, summary.removed_words) == (1, 1, ["toil"])


def test_an_update_names_what_it_removes_and_what_it_doubles(cli, table, tmp_path):
    id = table(ROWS).add("audit", "a check").id
    (tmp_path / "g.csv").write_text("Term,Definition\naudit,an inspection\nprovision,money set aside\n")
    result = cli("import", str(tmp_path / "g.csv"), "--replace")
    assert "\n  removed   bank, bank, accrual\n" in result.stdout
    assert f"both senses stay: audit ({id})" in result.stderr
