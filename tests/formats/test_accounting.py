"""Whatever a table or a tab file holds is stored as it was meant, or counted under a true reason."""

import json
from collections import Counter

import pytest
from openpyxl.comments import Comment

from lexicon.errors import InputError
from lexicon.formats import ReadOptions, read, read_task, write
from lexicon.records import Alias, Entry, Headword, Metadata, SampleSense, Skipped


def entries(path, **options):
    return [record for record in read([path], ReadOptions(**options)) if isinstance(record, Entry)]


def words(path, **options):
    return ["|".join(each.word for each in entry.headwords) for entry in entries(path, **options)]


def left_out(path, **options):
    found = Counter()
    for record in read([path], ReadOptions(**options)):
        if isinstance(record, Skipped):
            found[record.reason] += record.count
    return found


@pytest.mark.parametrize("header", ["", "Nr,left,right\n", ",left,right\n", "Tools,,\nNo,Term,Meaning\n"])
def test_a_columns_number_is_its_place_whatever_the_cells_hold(saved, header):
    path = saved(header + "1,saw,scie\n2,awl,alêne\n3,name,a short word\n4,axe,hache\n", "a.csv")
    assert words(path, word_column=2, gloss_column="3") == ["saw", "awl", "name", "axe"]


@pytest.mark.parametrize(
    ("first", "found"), [("2,a pair", ["2", "1"]), ("Welsh,Definition", ["1"]), ("English,French", ["1"])]
)
def test_columns_given_by_number_may_have_a_header(saved, first, found):
    assert words(saved(f"{first}\n1,a unit\n", "a.csv"), word_column=1, gloss_column=2) == found


def test_a_number_past_the_last_column_is_a_name(saved):
    [entry] = entries(saved("Term,2023,2024\nfee,old,new\n"), gloss_column=2024)
    assert (entry.gloss, entry.extra) == ("new", {"2023": "old"})


def test_every_column_is_kept_whatever_its_name(saved):
    [entry] = entries(saved("Term,Definition,a 5,a,a,\nfee,a charge,w,x,y,z\n"))
    assert sorted(entry.extra.values()) == ["w", "x", "y", "z"]


def test_sheets_are_all_read_or_chosen_or_else_refused(workbook):
    first = [("Term", "Description"), ("fee", "a charge"), ("levy", "a tax")]
    path = workbook(Money=first, Staff=[("Business term", "Definition"), ("rota", "a list of turns")])
    assert words(path) == ["fee", "levy", "rota"]
    assert words(path, sheet="staff") == words(path, sheet=[2]) == ["rota"]
    assert left_out(path, sheet="Staff") == {"row of the sheet 'Money', which was not chosen": 3}
    with pytest.raises(InputError, match=r"no sheet 'Cash'.*'Money' \(3 rows\), 'Staff' \(2 rows\)"):
        words(path, sheet="Cash")

    key = [("Term", "Definition"), ("n.", "noun")]
    assert words(workbook(Legend=key, Money=first)) == ["fee", "levy"]
    with pytest.raises(InputError, match=r"'Key' \(2 rows\), 'Words' \(3 rows\).*`sheet`"):
        words(workbook(Key=key, Words=[("Welsh", "Notes"), *first[1:]]))


def test_only_a_workbook_has_sheets(saved):
    with pytest.raises(InputError, match="not a workbook"):
        words(saved("Term,Definition\nfee,a charge\n"), sheet="Money")


def test_a_workbooks_ids_are_as_shown_and_its_errors_and_comments_are_counted(workbook):
    def change(sheet):
        for cell, layout in {"A3": "0.00", "A4": "0.0", "A5": '"T-"000'}.items():
            sheet[cell].number_format = layout
        sheet["B2"].comment = Comment("check this", "editor")

    rows = [(1.1, "a", "x"), (1.1, "b", "x"), (2, "c", "x"), (7, "d", "x"), (8, "e", "#REF!")]
    path = workbook(change, a=[("ID", "Term", "Definition"), *rows])
    assert [entry.id for entry in entries(path)] == ["1.1", "1.10", "2.0", "T-007"]
    assert left_out(path) == {
        "cell with a spreadsheet's error, such as #REF!": 1,
        "row without a definition": 1,
        "comment on a cell": 1,
    }


def test_a_csv_keeps_its_ids_and_counts_its_title_errors_and_placeholders(saved):
    path = saved(
        "Sums\nID,Term,Definition,Synonyms\n1.0,#REF!,a lost cell,n/a\n1.1,zero,0,nil; none\n2.0,x,#N/A,\n"
    )
    assert [(e.id, e.headwords[0].word, [a.text for a in e.aliases]) for e in entries(path)] == [
        ("1.0", "#REF!", []),
        ("1.1", "zero", ["nil", "none"]),
    ]
    assert list(left_out(path).values()) == [1, 1, 1, 1]


@pytest.mark.parametrize("name", ["Full Form", "Full Form (English)", "Expansion"])
def test_the_full_form_is_the_headword_and_the_short_one_stands_in_for_it(saved, name):
    rows = "PO,purchase order,a request\n,invoice,a bill\nSKU,,a code\n"
    path = saved(f"Short Form,{name},Description\n{rows}")
    assert words(path) == ["purchase order", "invoice", "SKU"]
    assert [entry.aliases for entry in entries(path)] == [(Alias("PO", "abbreviation"),), (), ()]
    with pytest.raises(InputError, match="not clear which column holds the words"):
        words(saved(f"Short Form,In full,Description\n{rows}"))


@pytest.mark.parametrize("fields", [{"word": None, "term": "fee"}, {"Name": "fee"}, {"words": ["fee"]}])
def test_a_record_that_names_a_word_keeps_it(saved, fields):
    assert words(saved(json.dumps([{"gloss": "a charge", **fields}]))) == ["fee"]


def test_words_that_end_in_a_digit_are_stored_as_written_and_found(db, saved):
    rows = "أوميغا6,زيت\nأوميغا3,زيت السمك\nكَتَبَ1,خط\nتَاهَ2 عن,ضل\n"
    terms = db.import_file(saved(f"word,gloss\n{rows}"), name="terms", lang="ar")
    for typed, found in {
        "أوميغا3": ["أوميغا3", "أوميغا6"],
        "اوميغا٣": ["أوميغا3", "أوميغا6"],
        "أوميغا6": ["أوميغا6", "أوميغا3"],
        "كتب": ["كَتَبَ1"],
        "يكتبون": ["كَتَبَ1"],
        "تاه عن": ["تَاهَ2 عن"],
    }.items():
        assert [sense.word for sense in terms.lookup(typed)] == found
        assert [word for (word,) in db.sql("select word from lookup('terms', %s)", [typed])] == found


def test_a_text_vector_whose_key_is_cut_is_counted(saved):
    skipped, found = read([saved(b"2 2\nfee 1 0\nfianc\xc3 0 1\n", "a.vec")])
    assert (skipped, found.words) == (Skipped("vector whose key is not whole UTF-8"), ["fee"])


@pytest.mark.parametrize(
    ("cell", "owners", "lost"),
    [
        ("ox | calf", {"oxen": "ox", "calves": "calf", "veal": "calf"}, 0),
        ("cow|ox|calf", {"oxen": "ox", "calves": "calf", "veal": "calf"}, 0),
        ("ox", {"oxen": "ox", "veal": "ox"}, 1),
    ],
)
def test_an_alias_stays_with_its_word_when_an_export_is_edited(tmp_path, cell, owners, lost):
    aliases = Alias("calves", "inflection"), Alias("oxen", "inflection", 1), Alias("veal", "synonym")
    entry = Entry("cattle", (Headword("calf"), Headword("ox")), aliases=aliases)
    write(path := tmp_path / "a.csv", [entry], Metadata())
    path.write_text(path.read_text().replace("calf | ox", cell))
    [entry] = entries(path)
    assert {alias.text: entry.headwords[alias.headword].word for alias in entry.aliases} == owners
    assert left_out(path).total() == lost


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("<p>a tool</p><p>for <i>wood</i>work</p>", "a tool\nfor woodwork"),
        ("10<sup>-8</sup> g of H<sub>2</sub>O, 1<sup>st</sup>", "10⁻⁸ g of H₂O, 1st"),
        ("one<BR>two<br />\nthree", "one\ntwo\nthree"),
        ("<font color=red>n.</font>&nbsp;a pur&eacute;e &#x2014; R&D", "n. a purée — R&D"),
        ("<style>b {top: 0}</style><!-- x --><ul><li>a<li>b</ul>", "a\nb"),
        ("<b>List<T></b> if a < b, not &lt;b&gt;", "List<T> if a < b, not <b>"),
        *[(text, text) for text in ("a < b > c", "Pair<A>", "the <div>  element", "?a=1&copy=2", "<br>")],
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_html_becomes_its_text_and_the_original_is_kept(saved, tmp_path, written, text, name):
    content = {
        "a.csv": f'Term,Definition\n<b>adze</b>,"{written}"\n',
        "a.json": json.dumps([{"word": "<b>adze</b>", "gloss": written}]),
    }
    [entry] = entries(path := saved(content[name], name))
    originals = {"word_html": "<b>adze</b>"} | ({"gloss_html": written} if written != text else {})
    assert entry == Entry(text, (Headword("adze"),), extra=originals)
    assert name == "a.csv" or read_task(path).queries[0].gloss == text
    write(path, [entry], Metadata())
    assert entries(path) == [entry]


def test_a_tab_file_is_read_with_no_option(saved):
    head = "##name\tTools\n##sourceLang\tPersian\n##copyright\t<i>CC0</i>\n"
    path = saved(head + 'axe|ax\t"chops"\\nwood\na\\|b\tC:\\\\new\nawl\n')
    assert [(e.gloss, [h.word for h in e.headwords]) for e in entries(path)] == [
        ('"chops"\nwood', ["axe", "ax"]),
        ("C:\\new", ["a|b"]),
    ]
    assert {Metadata("Persian"), Metadata(license="CC0")} == {r for r in read([path]) if type(r) is Metadata}
    assert left_out(path) == {
        "line about the dictionary, such as its name": 1,
        "line without a definition": 1,
    }


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.txt", '#NAME\t"Tools"\n\naxe\n\t[m1]chops[/m]\n'.encode("utf-16"), "DSL"),
        ("a.db", "\\lx axe\n\\de chops, splits\n", "Toolbox"),
        ("a.txt", "# words, many\n斧 斧 [fu3] /axe; hatchet/\n", "CC-CEDICT"),
        ("a.obo", "[Term]\nid: T:1\nname: axe, large\n", "OBO"),
        ("a.xml", '<?xml version="1.0"?><!-- a > b --><xdxf lang_from="ENG"/>', "XDXF"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(saved, name, content, format):
    path = saved(content, name)
    with pytest.raises(InputError, match=f"{format}.*does not read"):
        entries(path, word_column=1, gloss_column=2)


def test_the_summary_has_the_first_senses_and_the_other_columns(db, cli, workbook):
    rows = [(f"fee {n}", "a charge", "F", "Ann" if n else None) for n in range(5)]
    path = workbook(a=[("x", "y")] * 2, b=[("Term", "Definition", "Acronym", "Owner"), *rows])
    summary = db.import_file(path, lang="en", sheet="b").summary
    assert summary.sample == [SampleSense(None, [f"fee {n}"], None, "a charge", ["F"]) for n in range(3)]
    assert (summary.extra, list(summary.skipped.values())) == ({"Owner": 4}, [2])
    printed = cli("import", path, "--sheet", "b", "--replace").stdout
    assert "  extra     Owner\n  first     fee 0 [F]: a charge\n" in printed
