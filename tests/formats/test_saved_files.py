"""Files as people, Windows and spreadsheets save them."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest

from lexicon.errors import InputError
from lexicon.formats import ReadOptions, read, read_vectors, write, write_submission
from lexicon.formats.word_pairs import read_pairs
from lexicon.records import Entry, Headword, Metadata, Skipped, WordVectors


def entries(path, **options):
    return [record for record in read([path], ReadOptions(**options)) if isinstance(record, Entry)]


def senses(path, **options):
    return [("|".join(h.word for h in entry.headwords), entry.gloss) for entry in entries(path, **options)]


def test_a_merged_cell_stands_in_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Term", "Definition", "Owner"], [None, None, "(team)"], ["Section B"]]
    for row in [*rows, ["bank", "keeps money"], [None, "a river's side"], [], ["cat", "a pet"]]:
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "A3:C3", "A4:A6"):
        book.active.merge_cells(cells)
    book.save(path := tmp_path / "a.xlsx")
    assert senses(path) == [("bank", "keeps money"), ("bank", "a river's side"), ("cat", "a pet")]


def test_a_row_without_a_word_is_kept_with_a_warning(saved):
    with pytest.warns(UserWarning, match="line 3 has no word, like 1 more.*merged"):
        assert senses(saved("word,gloss\na,x\n,y\n,z\n")) == [("a", "x"), ("", "y"), ("", "z")]


@pytest.mark.parametrize("before", [0, 2500])
@pytest.mark.parametrize("after", [0, 2500])
@pytest.mark.parametrize("closing", ['12"', "12"])
def test_a_stray_quote_in_a_tsv_swallows_no_row(saved, before, after, closing):
    rows = [("a", "b")] * before + [("in", '"inch'), *[("c", "d")] * after, ("ft", closing)]
    path = saved("".join(f"{word}\t{gloss}\n" for word, gloss in [("word", "gloss"), *rows]))
    if closing == '12"' and not after:  # a spreadsheet would save one cell just so
        with pytest.raises(InputError, match=f"lines {before + 2} to {before + 3} are either one row"):
            senses(path)
    else:
        assert senses(path) == rows


def test_a_tsv_that_quotes_is_read_so_however_late_it_first_does(saved):
    text = "word\tgloss\n" + "a\tb\n" * 2500 + 'c\t"one\n\t""two"""\n' + "a\tb\n" * 2500
    assert senses(saved(text))[2500] == ("c", 'one\n\t"two"')
    with pytest.raises(InputError, match="lines 5004 to 5005 are either"):
        senses(saved(text + 'in\t"inch\nft\t12"\n'))


@pytest.mark.parametrize(
    "text",
    [
        "| Term | Definition |\n|:---|---|\n| 007 | a spy |\n",
        'sep=;\nTerm;Definition\n="007";a spy\n',
        "\ufeffTerm,Definition\n007,a spy\n\ufeffTerm,Definition\n",
        '[{"Term": "007", "Definition": "a spy"}]',
    ],
)
def test_what_other_programs_put_around_a_glossary_is_not_read_as_text(saved, text):
    assert senses(saved(text)) == [("007", "a spy")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Term,Definition\n"axe,""a tool, sharp"""\nsaw,it cuts\n'),
        ("a.xls", 'Term,Definition\naxe,"a tool, sharp"\nsaw,it cuts\n'),
        ("a.xlsx", "Term;Definition\naxe;a tool, sharp\nsaw;it cuts\n"),
        ("a.txt", '##name\tTools\naxe\t"a tool, sharp"\nsaw\tit cuts\n'),
        ("a.txt", '"##name"\t"Tools"\n"axe"\t"a tool, sharp"\n"saw"\t"it cuts"\n'),
    ],
)
def test_a_table_is_the_same_after_a_spreadsheet_has_had_it(saved, name, text):
    assert senses(saved(text, name)) == [("axe", "a tool, sharp"), ("saw", "it cuts")]


def test_a_tab_files_own_quotes_are_text(saved):
    glosses = ['"hello, you"', 'say "hi"']
    assert senses(saved("##name\tx\n" + "".join(f"a\t{g}\n" for g in glosses))) == [("a", g) for g in glosses]


ROWS = ["| Term | Definition |", "| --- | --- |", "| axe | a tool |", "| saw | it cuts |"]


@pytest.mark.parametrize(
    "lines",
    [
        *(
            [ROWS[0], rule, *ROWS[2:]]
            for rule in ("|---|", "|—|—|", "|---+---|", "|\xa0---\xa0|\xa0---\xa0|")
        ),
        [ROWS[0], *ROWS[2:]],
        ["+--+--+", ROWS[0], "+==+==+", ROWS[2], "+--+--+", ROWS[3], "+--+--+"],
        ["```markdown", *ROWS, "```"],
        [*ROWS[:3], "<!-- to check -->", ROWS[3]],
        *([margin + row for row in ROWS] for margin in ("> ", "    ", "\n")),
    ],
)
def test_a_markdown_table_need_not_be_one_to_a_renderer(saved, lines):
    text = "\n".join(["# Our tools", "", "All that we have.", "", *lines])
    assert senses(saved(text, "a.md")) == [("axe", "a tool"), ("saw", "it cuts")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"Term,Definition"\n"axe,a tool"\n', "only one column.*Text to Columns"),
        ("{\\rtf1\\ansi\n\\f0 Term,Definition\\\naxe,a tool\\\n}", "this is RTF"),
        ('<?xml version="1.0"?><Workbook xmlns="urn:x"></Workbook>', "Excel's XML of 2003"),
    ],
)
def test_a_table_that_was_saved_as_something_else_is_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        senses(saved(text, "a.csv"))


def test_a_formula_that_was_never_calculated_is_counted(workbook):
    path = workbook(terms=[["Term", "Definition"], ["axe", '=A2&"s"'], ["saw", "it cuts"]])
    assert any("formula without a saved value" in r.reason for r in read([path]) if isinstance(r, Skipped))


def test_an_exported_table_tells_excel_that_it_is_utf8(tmp_path):
    write(path := tmp_path / "a.csv", [Entry("حيوان", (Headword("قط"),))], Metadata())
    assert path.read_bytes() == "word,gloss\r\nقط,حيوان\r\n".encode("utf-8-sig")


def test_unicode_text_is_read_by_its_byte_order_mark(saved, tmp_path):
    for encoding in ("utf-16-le", "utf-16-be"):
        assert senses(saved("\ufeffword\tgloss\r\nقط\tحيوان\r\n".encode(encoding))) == [("قط", "حيوان")]
    tei = '<?xml version="1.0" encoding="UTF-16"?><TEI><entry><orth>قط</orth><def>حيوان</def></entry></TEI>'
    saved(tei.encode("utf-16"), "b.xml")
    saved(b"\x89PNG\r\n\0\0\xd8\0\0", "c.png")
    with zipfile.ZipFile(tmp_path / "d.docx", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    assert senses(tmp_path) == senses(tmp_path, encoding="utf-16") == [("قط", "حيوان")]


def test_an_opendocument_file_is_named_as_one(saved):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    with pytest.raises(InputError, match="OpenDocument"):
        senses(saved(file.getvalue(), "a.ods"))
    with pytest.raises(InputError, match="Save it as plain text"):
        list(read_pairs(saved(file.getvalue(), "a.ods")))


@pytest.mark.parametrize(
    ("field", "lists", "is_space"),
    [
        ("v", [[2, 3], [4, 5]], True),
        ("word_vector", [[2, 3], [4, 5]], True),
        ("mine", [[1, 0] * 4, [0, 1] * 4], True),
        ("mine", [[2, 3] * 4, [4, -5] * 4], True),
        ("years", [[-500, -400], [0, 1]], False),
        ("pos_v", [[1], [1, 2]], False),
        ("sgns", [["0.5", "2"], ["4", "-5e0"]], True),
        ("years", [[1990, 1995], [2001, 2002]], False),
        ("attention_mask", [[1, 0], [1, 1]], False),
        ("shifts", [[-1], [1, -2]], False),
    ],
)
def test_short_lists_are_vectors_by_their_name_or_their_numbers(saved, field, lists, is_space):
    found = entries(saved(json.dumps([{"gloss": "g", field: items} for items in lists])))
    if is_space:
        assert [entry.vectors[field].tolist() for entry in found] == np.float32(lists).tolist()
    else:
        assert [(entry.vectors, entry.extra[field]) for entry in found] == [({}, items) for items in lists]


@pytest.mark.parametrize(
    "text", ["a 1 0\nb 0.5 -2\n", "a\t1\t0\r\nb\t.5\t-2.\r\n", "2 2\na  +1  0\nb 5E-1 -02"]
)
def test_word_vectors_may_spell_their_numbers_in_any_way(saved, text):
    [found] = read([saved(text)])
    assert (found.words, found.vectors.tolist()) == (["a", "b"], [[1, 0], [0.5, -2]])


@pytest.mark.parametrize("numbers", ["0,5 1", "true 1", "[1] 2", "1_0 2"])
def test_what_only_json_or_python_takes_for_a_number_is_refused(saved, numbers):
    with pytest.raises(InputError, match=r"line 2: .* is not a number"):
        list(read([saved(f"1 2\na {numbers}\n")]))


def test_binary_rows_may_straddle_blocks_and_hold_any_bytes(saved):
    matrix = np.random.default_rng(0).choice(np.frombuffer(b" \n\0a", np.uint8), (5000, 1200)).view("<f4")
    rows = (b"w%d %b%b" % (n, row.tobytes(), b"\n" * (n % 2)) for n, row in enumerate(matrix))
    found = [r for r in read([saved(b"5000 300\n" + b"".join(rows))]) if isinstance(r, WordVectors)]
    assert len(found) > 1
    assert [word for block in found for word in block.words] == [f"w{n}" for n in range(5000)]
    assert np.concatenate([block.vectors for block in found]).tobytes() == matrix.tobytes()


@pytest.mark.parametrize(
    "text",
    [
        "Ratings,,\n\nword1,word2,score\ncat,dog,7.5\n,,\nice cream,ship,3\n,,\n",
        "sep=;\r\nA;B;Note\r\ncat;dog;7,5\r\nice cream;ship;3\r\n",
        '"cat"\t"dog"\t"7.5"\n"ice cream"\t"ship"\t"3"\n',
        "score,word1,word2\n7.5,cat,dog\n3,ice cream,ship\n",
        "id,Word 1,Word 2,Human (mean),1,2\n1,cat,dog,7.5,7,8\n2,ice cream,ship,3,3,3\n",
        "cat|dog|٧٫٥\nice cream|ship|３\n",
    ],
)
def test_word_pairs_are_read_as_a_spreadsheet_saves_them(saved, text):
    [pairs] = read_pairs(saved(text))
    assert (pairs.first, pairs.second, pairs.ratings) == (["cat", "ice cream"], ["dog", "ship"], [7.5, 3])


@pytest.mark.parametrize("row", ["a,b,n/a", "a,b,", "a,b,about 7.5", "a,b,#DIV/0!", "Total,,9"])
def test_a_spoiled_first_pair_does_not_pass_for_a_header(saved, row):
    with pytest.raises(InputError, match="line 1: expected two words"):
        list(read_pairs(saved(f"{row}\nc,d,1\ne,f,2\n")))


def test_a_submission_is_json_or_a_zip_of_it(tmp_path):
    vectors = {"sgns": np.float32([[0.5, 1]])}
    with pytest.raises(InputError, match="a submission is JSON"):
        write_submission(tmp_path / "out.csv", [1], vectors)
    write_submission(path := tmp_path / "out.zip", [1], vectors)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("out.json")) == [{"id": 1, "sgns": [0.5, 1]}]
    assert read_vectors(path).ids == [1]


def test_wn_lmf_may_prefix_its_tags_and_hold_much_beside_its_records(saved, monkeypatch):
    monkeypatch.setattr("lexicon.formats.xml.events.MAX_RECORD_BYTES", 100_000)
    text = f"""<w:LexicalResource xmlns:w="w"><w:Lexicon language="en">
        <w:LexicalEntry id="e"><w:Lemma writtenForm="cat"/><w:Sense id="s" synset="c"/></w:LexicalEntry>
        <w:Synset id="c"><w:Definition>a pet</w:Definition></w:Synset>
        </w:Lexicon>{"<w:SenseAxis/>" * 20_000}</w:LexicalResource>"""
    assert senses(saved(text), format="wn-lmf") == [("cat", "a pet")]
