import zipfile

import openpyxl
import pytest
import xlwt

from lexicon.errors import InputError

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in "office style table text".split()
)


def ods(path, *rows):
    def cell(inner, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{inner}</text:p></table:table-cell>"

    def table(name, rows):
        lines = (
            "".join(cell(*c) if type(c) is tuple else c if "table:" in c else cell(c) for c in r)
            for r in rows
        )
        empty = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
        body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines) + empty
        return f'<table:table table:name="{name}" table:style-name="{name}">{body}</table:table>'

    hidden = '<style:style style:name="Old"><style:table-properties table:display="false"/></style:style>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        root = f'<office:document-content {NAMESPACES} xmlns:xlink="http://www.w3.org/1999/xlink">'
        archive.writestr(
            "content.xml",
            f"{root}{hidden}{table('Old', rows[:2])}{table('New', rows)}</office:document-content>",
        )
    return path


def test_an_ods_is_read_as_it_is_seen(found, tmp_path):
    note = "<office:annotation><text:p>check</text:p></office:annotation>"
    link = '<text:a xlink:href="https://example.org/a">a<text:s text:c="2"/>book</text:a>'
    path = ods(
        tmp_path / "a.ods",
        ["ID", "Term", "Definition", "Source"],
        [
            ("1.10", 'office:value="1.1"'),
            ("axe", 'table:number-rows-spanned="2"'),
            "chops</text:p><text:p>wood",
            link,
        ],
        [
            "007",
            "<table:covered-table-cell/>",
            f"<table:table-cell>{note}<text:p>a guitar</text:p></table:table-cell>",
        ],
        [
            ("x", 'table:number-columns-repeated="3"'),
            '<table:table-cell table:number-columns-repeated="16000"/>',
        ],
    )
    read = found(path)
    assert read.senses == [("axe", "chops\nwood"), ("axe", "a guitar"), ("x", "x")]
    assert [entry.id for entry in read.entries] == ["1.10", "007", "x"]
    assert read.entries[0].extra == {"Source": "a  book", "Source link": "https://example.org/a"}
    assert read.skipped == {"row of the sheet 'Old', which is hidden": 2, "comment on a cell": 1}
    with pytest.raises(InputError, match="over the limit of 16,384"):
        found(ods(path, [("x", 'table:number-columns-repeated="999999999"')]))


def test_an_xls_is_read_like_any_workbook(found, saved, tmp_path):
    book = xlwt.Workbook()
    sheet, old = book.add_sheet("Tools"), book.add_sheet("Old")
    for number, row in enumerate([("ID", "Term", "Definition"), (1, None, "chops"), (2, None, "قيثارة")], 2):
        for at, value in enumerate(row, 1):
            if value:
                sheet.write(number, at, value)
    sheet.write_merge(3, 4, 2, 2, "axe")
    old.write(0, 0, "gone")
    old.visibility = 1
    book.save(path := tmp_path / "a.xls")
    read = found(path)
    assert read.senses == [("axe", "chops"), ("axe", "قيثارة")]
    assert ([entry.id for entry in read.entries], read.skipped.total()) == (["1", "2"], 1)
    with pytest.raises(InputError, match="not a whole Excel workbook"):
        found(saved(path.read_bytes()[:700], "b.xls"))


def test_a_workbooks_links_are_kept_or_counted(found, tmp_path):
    book = openpyxl.Workbook()
    for row in [("Term", "Definition", "Source"), ("axe", "chops", "a book"), ("saw", None, "x")]:
        book.active.append(row)
    book.active.append(("awl", "pierces", '=HYPERLINK("https://example.org/awl","more")'))
    for cell in ("A2", "C2", "C3"):
        book.active[cell].hyperlink = f"https://example.org/?a=1&b={cell}"
    book.save(tmp_path / "a.xlsx")
    read = found(tmp_path / "a.xlsx")
    assert [entry.extra for entry in read.entries] == [
        {
            "Source": "a book",
            "Term link": "https://example.org/?a=1&b=A2",
            "Source link": "https://example.org/?a=1&b=C2",
        },
        {"Source link": "https://example.org/awl"},
    ]
    assert read.skipped["link in a cell that is in no sense"] == 1


@pytest.mark.parametrize(
    "header",
    [
        "English_word,English_descr,French_word,French_descr",
        "Term (en),Definition (en),Term (fr),Definition (fr)",
        "Tools\nEnglish,Definition in English,Français,Définition (français)",
        "المصطلح بالإنجليزية,التعريف بالإنجليزية,المصطلح الفرنسي,التعريف الفرنسي",
    ],
)
def test_the_language_chooses_the_headwords_and_the_others_are_translations(found, saved, header):
    path = saved(f"{header}\naxe,chops wood,hache,fend le bois\nsaw,cuts wood,,\n", "a.csv")
    [entry] = (read := found(path, language="fr")).entries
    assert read.senses == [("hache", "fend le bois")]
    assert entry.extra == {"translations": {"en": {"words": ["axe"], "gloss": "chops wood"}}}
    assert found(path, language="en").senses == [("axe", "chops wood"), ("saw", "cuts wood")]
    for language in (None, "de"):
        with pytest.raises(InputError, match=r"has words in en, fr.*`lang`"):
            found(path, language=language)


def test_a_list_in_two_languages_has_the_other_for_its_glosses(found, saved):
    assert found(saved("English,French\naxe,hache\n", "a.csv"), language="fr").senses == [("hache", "axe")]


def test_columns_that_name_no_language_give_way_to_those_of_the_chosen_one(found, saved):
    path = saved("Term,Definition,Term (fr),Definition (fr)\naxe,chops,hache,fend\n", "a.csv")
    assert found(path, language="fr").senses == [("hache", "fend")]
    assert found(path, language="en").senses == found(path).senses == [("axe", "chops")]


def test_a_tsv_that_is_named_xls_is_read(found, saved):
    assert found(saved("Term\tDefinition\r\naxe\tchops\r\n", "a.xls")).senses == [("axe", "chops")]


def test_an_error_in_an_ods_is_no_definition_in_any_language_and_a_list_is_text(found, tmp_path):
    spaces = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("table", "text")}
    spaces["calcext"] = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
    rows = [
        ("Term", "><text:p>Definition</text:p>"),
        ("axe", ' calcext:value-type="error"><text:p>#BEZUG!</text:p>'),
        ("saw", "><text:list><text:list-item><text:p>cuts</text:p></text:list-item></text:list>"),
    ]
    row = "<table:table-row><table:table-cell><text:p>{}</text:p></table:table-cell>"
    row += "<table:table-cell{}</table:table-cell></table:table-row>"
    declared = " ".join(f'xmlns:{name}="{space}"' for name, space in spaces.items())
    content = f"<table:table {declared}>{''.join(row.format(*cells) for cells in rows)}</table:table>"
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("content.xml", content)
    read = found(tmp_path / "a.ods")
    assert read.senses == [("saw", "cuts")]
    assert read.skipped["cell with a spreadsheet's error, such as #REF!"] == 1
