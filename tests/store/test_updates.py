"""The weekly update of a glossary."""

import json

import numpy as np
import openpyxl
import pytest

import lexicon
from lexicon.store.read import catalog, corpus

ROWS = [
    ("accrual", "income that is earned but not yet received", "Ann"),
    ("EBITDA", "earnings before interest and tax", "Bob"),
    ("provision", "money set aside for bad debts", "Ann"),
]


@pytest.fixture
def glossary(db, tmp_path):
    def load(rows, name="g.csv", header=("Term", "Definition", "Owner"), **options):
        if name.endswith(".xlsx"):
            book = openpyxl.Workbook()
            for row in [header, *rows]:
                book.active.append(row)
            book.save(tmp_path / name)
        else:
            (tmp_path / name).write_text("\n".join(map(";".join, [header, *rows])))
        return db.import_file(tmp_path / name, **options)

    return load


def counts(found):
    return found.summary.added, found.summary.changed, found.summary.removed, found.summary.unchanged


def derive(found, space, origin):
    with found._handle.changes() as changes:
        numbers = corpus.read_corpus(changes.writer, changes.header).numbers.tolist()
        changes.create_space(space, 2, origin, {"method": "glove", "encoder": "a/b"}).add_senses(
            numbers, np.ones((len(numbers), 2), np.float32)
        )


@pytest.mark.parametrize(
    ("rows", "language"),
    [
        (ROWS, "en"),
        ([("KPI", "key performance indicator"), ("SLA", "service level agreement")], "en"),
        ([("créance", "somme due par un client"), ("bilan", "état du patrimoine")], "fr"),
        ([("دين", "مال يجب رده")], "ar"),
        ([("دين", "money that is owed"), ("ربح", "the money that is left")], "ar"),
        ([("debt", "مال يجب رده"), ("profit", "ما يبقى من المال")], "en"),
    ],
)
def test_a_small_glossary_has_the_language_of_its_headwords(glossary, rows, language):
    assert glossary(rows, "g.xlsx").info.language == language


def test_an_update_keeps_the_language_that_was_chosen(glossary):
    glossary(ROWS, lang="fr")
    assert glossary(ROWS[1:], replace=True).info.language == "fr"
    assert glossary([("دين", "مال يجب رده")], replace=True).info.language == "ar"


def test_a_reordered_and_resaved_spreadsheet_changes_nothing(db, glossary):
    rows = [(*row, id) for row, id in zip(ROWS, "112", strict=True)]
    header = ("Term", "Definition", "Owner", "ID")
    glossary(rows, header=header)
    before = db.sql("select id, word from senses order by 1")
    rows = [(int(id), owner, f"{gloss} ", word) for word, gloss, owner, id in reversed(rows)]
    assert counts(glossary(rows, "g.xlsx", header[::-1][:2] + header[1::-1], replace=True)) == (0, 0, 0, 3)
    assert db.sql("select id, word from senses order by 1") == before


def test_a_replace_keeps_what_was_derived_from_text_that_stays(db, glossary, tmp_path):
    found = glossary([*ROWS, ("float", "cash in the till", "Bob")])
    derive(found, "encoded", catalog.ENCODED)
    derive(found, "trained", catalog.TRAINED)
    (tmp_path / "w.vec").write_text("money 0.5 0.5\n")
    db.import_file(tmp_path / "w.vec", space="words")
    id = found.lookup("accrual")[0].id

    rows = [("audit", "a check", "Ann"), ROWS[0], (*ROWS[1][:2], "Cy"), ("provision", "a reserve", "Ann")]
    found = glossary(rows, replace=True)
    assert counts(found) == (1, 2, 1, 1)
    assert found.lookup("accrual")[0].id == id
    assert db.sql("select space, array_agg(word order by word) from vectors group by 1 order by 1") == [
        ("encoded", ["EBITDA", "accrual"]),
        ("trained", ["EBITDA", "accrual"]),
        ("words", ["money"]),
    ]


def test_links_outlast_a_replace_and_a_mapped_file_needs_link(db, dictionary, pets, task_file, cli):
    dictionary(pets, name="en")
    arabic = [{"id": "ar.1", "word": "قط", "gloss": "حيوان"}, {"id": "ar.2", "word": "نهر", "gloss": "ماء"}]
    dictionary(arabic, "ar", "ar")
    mapped = task_file(
        [{"id": f"ar.{a}", "enId": f"en.{e}", "arword": "x", "gloss": "y"} for a, e in [(1, 5), (2, 3)]]
    )
    for options in ({"name": "new"}, {"name": "ar"}, {"name": "ar", "append": True}):
        with pytest.raises(lexicon.InputError, match="`link"):
            db.import_file(mapped, **options)
    assert "2 links added" in cli("import", mapped, "--name", "ar", "--link", "en").stdout
    dictionary([pets[4] | {"gloss": "a feline"}], name="en", replace=True)
    assert db.sql("select id, target from links") == [("ar.1", "en.5")]


def test_a_dropped_space_goes_alone_and_comes_back_with_its_source(db, dictionary, pets, cli):
    derive(dictionary(pets), "trained", catalog.TRAINED)
    assert "trained" in cli("drop", "d", "--space", "nope", "--yes", ok=False).stderr
    assert json.loads(cli("drop", "d", "--space", "v", "--yes", "--json").stdout)["space"] == "v"
    assert (db["d"].info.senses, db["d"].info.spaces) == (5, {"trained": 2})
    assert counts(dictionary(pets, replace=True)) == (0, 5, 0, 0)
    assert db.sql("select space, count(*) from vectors group by 1 order by 1") == [("trained", 5), ("v", 5)]


def test_a_csv_export_imports_to_the_same_dictionary(db, glossary, tmp_path):
    glossary([*ROWS, ("=1+1", "-2", "@x")]).export(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[-1].startswith("'=1+1,'-2,'@x,,c1_")
    assert counts(db.import_file(tmp_path / "out.csv", name="g", replace=True)) == (0, 0, 0, 4)


def test_an_edit_that_was_appended_takes_its_id_back_at_a_replace(db, glossary):
    header, old, new = ("Term", "Definition", "ID"), ("bank", "a shore", "1"), ("bank", "keeps money", "1")
    glossary([old], header=header, lang="en")
    glossary([new], header=header, append=True)
    assert counts(glossary([new, old], header=header, replace=True)) == (0, 0, 0, 2)
    assert counts(glossary([new], header=header, replace=True)) == (0, 1, 1, 0)
    assert db.sql("select id, gloss from senses") == [("1", "keeps money")]


def test_an_update_says_which_spaces_lag_behind(glossary, cli, tmp_path):
    derive(glossary(ROWS), "mine", catalog.TRAINED)
    assert "to do" not in cli("import", tmp_path / "g.csv", "--replace").stdout
    (tmp_path / "g.csv").write_text("Term,Definition\naudit,a check\n")
    assert "train glove -d g --space mine" in cli("import", tmp_path / "g.csv", "--append").stdout
