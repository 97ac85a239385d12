import csv
import datetime
import io
import zipfile

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexicon.errors import InputError
from lexicon.formats import ReadOptions, read, write
from lexicon.formats.files import streams
from lexicon.records import Alias, Entry, Headword, Metadata, Relation, Skipped

CLEAN = [("bank", "keeps money,\nand lends it"), ("cat", 'a "pet"')]


def rows_of(path, **options):
    """The records, less the one that names the columns."""
    return [record for record in read([path], ReadOptions(**options)) if not getattr(record, "columns", None)]


@pytest.fixture
def table(tmp_path):
    def load(content, name="terms.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return rows_of(path, **options)

    return load


def pairs(records):
    return [("|".join(h.word for h in e.headwords), e.gloss) for e in records if isinstance(e, Entry)]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("kind", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize(
    "header",
    [
        ("Term", "Definition"),
        (" TERM ", "definition"),
        ("المصطلح", "التعريف"),
        ("Terme", "Définition"),
        ("Business term", "Description"),
    ],
)
def test_a_saved_spreadsheet_reads_as_a_clean_file(table, workbook, kind, header):
    rows = [["Terms, definitions; notes"], [], ["Updated", "May"], header, CLEAN[0], ["", ""], CLEAN[1]]
    found = rows_of(workbook(a=rows)) if kind == "xlsx" else table(delimited(rows, delimiter=kind))
    assert pairs(found) == CLEAN


def test_quotes_are_text_in_a_tsv_that_does_not_quote(table):
    assert pairs(table('word\tgloss\nhi\t"hello" for short\nin\t"inch\n', "t.txt")) == [
        ("hi", '"hello" for short'),
        ("in", '"inch'),
    ]


@pytest.mark.parametrize("header", ["French,English,Notes", "Term,Word,Definition"])
def test_columns_that_cannot_be_told_apart_are_named_with_the_options(table, header):
    first, _, last = header.split(",")
    text = f"{header}\nchat,cat,a pet\n"
    with pytest.raises(InputError, match=f"{first}.*{last}.*`word_column`, `gloss_column`.*`id_column`"):
        table(text)
    [entry] = table(text, word_column=first.lower(), gloss_column=last, id_column=2)
    assert entry == Entry("a pet", (Headword("chat"),), "cat")
    with pytest.raises(InputError, match="no column 'Nope'"):
        table(text, word_column="Nope")


def test_a_table_with_no_header_is_read_by_column_numbers(table):
    text = "cat,a pet\nword,a unit of language\n"
    with pytest.raises(InputError, match="by number"):
        table(text)
    assert pairs(table(text, word_column="1", gloss_column="2")) == [
        ("cat", "a pet"),
        ("word", "a unit of language"),
    ]


def test_other_columns_become_aliases_and_extra_fields(table):
    text = "Term,Definition,Synonyms,Abbreviation,Owner,Term owner,POS,Example\n"
    text += 'debt/loan,money owed,"arrears; IOU, dues",D,Finance,,n,a bad debt\n'
    aliases = [*(Alias(text, "synonym") for text in ("arrears", "IOU", "dues")), Alias("D", "abbreviation")]
    words = Headword("debt"), Headword("loan")
    assert table(text, separator="/") == [
        Entry("money owed", words, None, "n", {}, tuple(aliases), ("a bad debt",), (), {"Owner": "Finance"})
    ]


def test_words_that_look_like_values_are_text(table, workbook):
    rows = [(word, "a value") for word in ["null", "NULL", "NaN", "None", "007", "1e5"]]
    assert pairs(table(delimited([("word", "gloss"), *rows]))) == rows
    assert pairs(rows_of(workbook(a=[("word", "gloss"), *rows]))) == rows


def test_a_database_dump_loses_its_nulls_and_keeps_its_digits(table):
    text = "word,gloss,note\nتَاهَ1 عن | ب12 | MP3,ضل,NULL\nNULL,شيء,x\nكتب,NULL,y\n"
    found = table(text, separator="|")
    assert pairs(found) == [("تَاهَ1 عن|ب12|MP3", "ضل"), ("", "شيء")]
    assert (found[0].extra, found[2]) == ({}, Skipped("row without a definition"))


@pytest.mark.parametrize("encoding", ["cp1256", "utf-16-le"])
def test_another_encoding_is_asked_for_and_then_read(table, encoding):
    content = "word,gloss\nقط,حيوان\n".encode(encoding)
    with pytest.raises(InputError, match="`encoding`"):
        table(content)
    assert pairs(table(content, encoding=encoding)) == [("قط", "حيوان")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("cat,a pet, small\n", "line 3: the row has 3 cells"), ('cat,"a pet\n', "line 3: a quoted")],
)
def test_a_broken_row_is_refused_with_its_line(table, row, cause):
    with pytest.raises(InputError, match=cause):
        table(f"word,gloss\ndog,a pet\n{row}eel,a fish\n")


def test_a_workbook_gives_its_visible_tables_as_text(table, workbook):
    header = ("Term", "Definition", "Since")
    content = workbook(
        lambda last: setattr(last, "sheet_state", "hidden"),
        cover=[("Glossary",), ("Owner", "Finance")],
        a=[header, (1984, "a novel", datetime.datetime(2020, 5, 1))],
        b=[header, (True, "not false", 2.0)],
        hidden=[header, ("old", "gone")],
    ).read_bytes()
    found = table(content, "download")
    assert pairs(found) == [("1984", "a novel"), ("TRUE", "not false")]
    assert [e.extra["Since"] for e in found if isinstance(e, Entry)] == ["2020-05-01", "2"]
    assert {r.reason for r in found if isinstance(r, Skipped)} == {
        "row of the sheet 'hidden', which is hidden",
        "row of the sheet 'cover', which holds no table",
    }
    with pytest.raises(InputError, match="not a whole Excel workbook"):
        table(content[:-100], "t.xlsx")


@pytest.mark.parametrize("name", ["t.zip", "t.xlsx"])
def test_a_file_that_unpacks_without_end_is_refused(table, monkeypatch, name):
    monkeypatch.setattr(streams, "FREE_BYTES", 1000)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", "word,gloss\n" + "\n" * 2_000_000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        table(file.getvalue(), name)


texts = st.text("a|;,'=-\"\n\r\t ب1", max_size=5) | st.sampled_from(
    ["NULL", "word", "gloss", "كتب1", "ID", "1.0", "#REF!", "<b>a</b>", "&lt;", "none"]
)
entries = st.builds(
    Entry,
    texts,
    st.lists(st.builds(Headword, texts.filter(bool), st.none() | st.just(2.0)), max_size=2).map(tuple),
    st.none() | texts | st.integers(0, 9),
    st.none() | texts,
    st.just({}),
    st.lists(st.builds(Alias, texts, st.sampled_from(["synonym", "abbreviation", "x"])), max_size=2).map(
        tuple
    ),
    st.lists(texts, max_size=2).map(tuple),
    st.lists(st.builds(Relation, texts, texts), max_size=1).map(tuple),
    st.dictionaries(texts | st.sampled_from(["Owner", "name", "_details"]), texts | st.none(), max_size=2),
)


@settings(max_examples=150)
@example([Entry("", (Headword("word"),), aliases=(Alias("word", "synonym"),))])
@given(st.lists(entries, min_size=1, max_size=3))
def test_an_exported_table_reads_back_and_holds_no_formula(tmp_path_factory, senses):
    path = tmp_path_factory.getbasetemp() / "export.csv"
    write(path, senses, Metadata("fr", "CC0"))
    found = rows_of(path)
    assert [record for record in found if isinstance(record, Entry)] == senses
    assert found[0] == Metadata("fr", "CC0")
    with path.open(newline="", encoding="utf-8-sig") as file:
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


def test_an_edit_to_an_export_wins_over_its_details(tmp_path):
    words, vector = (Headword("car", 7.0, 1), Headword("auto", 1.0, 1)), np.array([0.1, 1e-30], np.float32)
    write(path := tmp_path / "t.csv", [Entry("a vehicle", words, vectors={"v": vector})], Metadata())
    path.write_text(path.read_text().replace("car | auto,a vehicle", "car | motor,a machine"))
    _, entry = rows_of(path)
    assert (entry.headwords, entry.gloss) == ((words[0], Headword("motor")), "a machine")
    assert entry.vectors["v"].tobytes() == vector.tobytes()


def test_a_quoted_tsv_cell_may_hold_tabs_unless_its_lines_could_be_rows(table):
    listed = "1.\ta pet\n2.\ta lion"
    assert pairs(table(f'word\tgloss\ncat\t"{listed}"\n', "t.tsv")) == [("cat", listed)]
    with pytest.raises(InputError, match="lines 2 to 3 are either one row"):
        table(f'word\tgloss\tnote\ncat\t"{listed}"\tx\n', "t.tsv")
