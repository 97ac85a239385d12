import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon import formats
from lexicon.errors import InputError
from lexicon.records import Alias, Entry, Headword, Metadata, Relation, Skipped

AWKWARD = [
    "=1+1",
    "'=1",
    '="007"',
    "-ing",
    "@a",
    "#REF!",
    "007",
    "1e5",
    "NULL",
    "a\vb\r\n",
    "_x0041_",
    " a ",
    "…",
]
TEXTS = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)


def again(path, entries):
    assert formats.write(path, entries, Metadata("en")) == {}
    return [record for record in formats.read([path]) if isinstance(record, Entry)]


@settings(max_examples=25)
@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=8))
def test_a_workbook_gives_back_any_text(tmp_path_factory, rows):
    entries = [
        Entry(
            b,
            (Headword(a),),
            c,
            aliases=(Alias(c, "synonym"),),
            extra={c: a, "translations": {"fr": {"words": [b]}}},
        )
        for a, b, c in rows
    ]
    assert again(tmp_path_factory.mktemp("x") / "a.xlsx", entries) == entries


def test_a_workbooks_cells_are_text_as_it_was_written(tmp_path):
    texts = ["=1+1", "-ing", "#REF!", "007"]
    again(tmp_path / "a.xlsx", [Entry(text, (Headword(text),)) for text in texts])
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows(min_row=2, max_col=2)
    assert [[(c.value, c.data_type) for c in row] for row in rows] == [[(text, "s")] * 2 for text in texts]


def test_what_is_too_long_for_a_cell_goes_on_in_others(tmp_path):
    relations = tuple(Relation("hyponym", f"{n:08}-n") for n in range(2_000))
    entries = [
        Entry("long =😀 " * 9_000 + "end", (Headword("city"),), relations=relations),
        Entry("a\v" * 20_000 + "."),
    ]
    assert again(tmp_path / "a.xlsx", entries) == entries
    cells = [
        cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active.values for cell in row if cell
    ]
    assert max(len(cell.encode("utf-16-le")) for cell in cells) <= 2 * 32_767


def test_a_colleagues_edits_to_a_workbook_merge_with_those_made_since(db, tmp_path):
    rows = [
        {"id": w, "English": w, "Definition": g, "French": f}
        for w, g, f in [("axe", "chops", "hach"), ("saw", "cuts", "scie")]
    ]
    tools = db.import_records(rows, name="tools", lang="en")
    tools.export(path := tmp_path / "a.xlsx")
    assert db.import_file(path, name="tools", replace=True).summary.unchanged == 2
    tools.edit("saw", gloss="cuts wood")
    book = openpyxl.load_workbook(path)
    book.active.cell(2, [cell.value for cell in book.active[1]].index("word:fr") + 1, "hache")
    book.save(path)
    db.import_file(path, name="tools", replace=True)
    found = db.sql("select gloss, extra #>> '{translations,fr,words,0}' from senses order by id")
    assert list(found) == [("chops", "hache"), ("cuts wood", "scie")]


@pytest.fixture
def resaved(db, tmp_path):
    """Exports a table, saves it through pandas after a change, and gives what importing that would do."""
    tools = db.import_records([{"id": 1, "word": "axe", "gloss": "chops"}], name="tools", lang="en")
    tools.add("saw", "cuts", id="2")
    tools.edit("1", add_word="ax", add_example=["swing it", "grind it"], add_relation=("related", "2"))

    def differences(change=lambda frame: frame):
        tools.export(path := tmp_path / "a.csv")
        change(pd.read_csv(path)).to_csv(path, index=False)
        summary = db.import_file(path, name="tools", replace=True, dry_run=True).summary
        assert summary.exported_at
        return [(each.id, each.field, each.after) for each in summary.differences]

    return differences


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.rename(columns=str.upper),
        lambda frame: frame.rename(columns=lambda name: name.strip("_").title()),
        lambda frame: frame.rename(columns={"_details": "X_details", "_export": "X_export"}),
        lambda frame: frame.drop(columns="_details"),
        lambda frame: frame.astype({"id": float}),
    ],
    ids=["capitals", "tidied names", "R's names", "no details", "float ids"],
)
def test_what_tools_do_to_an_exported_table_is_no_edit(resaved, change):
    edits = {"chops": "splits", "saw": "saw | hacksaw", "swing it\ngrind it": "swing it\nhone it"}
    assert sorted(resaved(lambda frame: change(frame.replace(edits)))) == [
        ("1", "examples", ["swing it", "hone it"]),
        ("1", "gloss", "splits"),
        ("2", "words", ["saw", "hacksaw"]),
    ]


def test_an_id_or_a_word_that_a_spreadsheet_rewrites_stays_as_it_was(db, resaved):
    for word, id in (("true", "007"), ("1.10", "123456789012")):
        db["tools"].add(word, "a word", id=id)
    saved = {"true": "TRUE", "1.10": "1.1", 123456789012: "1.23457E+11"}
    assert resaved(lambda frame: frame.replace(saved)) == []
    assert resaved(lambda frame: frame.replace({"1.10": "1.2"})) == [("123456789012", "words", ["1.2"])]


def test_what_a_writer_leaves_out_is_counted(dictionary, tmp_path, monkeypatch):
    def lossy(entries, metadata):
        return [part for _ in entries for part in (b"x", Skipped("vector"))]

    monkeypatch.setattr("lexicon.formats.tables.writer.write", lossy)
    written = dictionary(["axe", "saw"]).export(tmp_path / "a.csv")
    assert (written, written.skipped, (tmp_path / "a.csv").read_text()) == (2, {"vector": 2}, "xx")


def test_word_vectors_can_have_keys_without_vowel_marks(dictionary, tmp_path):
    from gensim.models import KeyedVectors

    given = {"كِتَاب": [1.0, 0.0], "كُتَّاب": [0.0, 1.0], "أَكَلَ1": [0.5, 0.5], "أوميغا3": [0.5, 2.0]}
    arabic = dictionary([{"word": word, "gloss": "معنى", "v": v} for word, v in given.items()], lang="ar")
    assert arabic.export(tmp_path / "a.vec", unmarked=True) == 3
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "a.vec")
    assert vectors.index_to_key == ["كتاب", "أكل", "أوميغا3"]
    assert np.allclose(vectors["كتاب"], [0.5, 0.5])
    with pytest.raises(InputError, match="word2vec"):
        arabic.export(tmp_path / "a.json", unmarked=True)
