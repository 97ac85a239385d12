"""Formats that are known but not read. Most have commas or tabs, and would otherwise pass for a table."""

import re
from typing import NamedTuple

_GLOSSARY = "Convert it with PyGlossary, as in `pyglossary FILE out.txt`, and import out.txt"
_WORKBOOK = "Open it in a spreadsheet, save it as .xlsx, and import that"
_TABLE = "with the columns Term and Definition, and import that"
_RECORDS = 'as pandas does with `to_json(FILE, orient="records")`'
_SAVE = f"Save its records as JSON, {_RECORDS}, or give them to `import_records`"
XML_ROOT = rb"(?:\s|<!--.*?-->|<[?!](?!--)[^<>]*>?|\]>)*+<"  # up to the name of the root element


class Unread(NamedTuple):
    """A format's name, its files' endings, how their content starts, and what a user can do."""

    name: str
    suffixes: str
    start: bytes
    remedy: str


_UNREAD = (
    Unread("ABBYY Lingvo DSL", ".dsl", rb'\s*#(NAME|INDEX_LANGUAGE)[ \t]+"', _GLOSSARY),
    Unread("MDict", ".mdx .mdd", rb"\0\0..<\0(D\0i\0c\0t\0|L\0i\0b\0r\0)", _GLOSSARY),
    Unread("Babylon BGL", ".bgl", rb"\x124\0[\1\2]", _GLOSSARY),
    Unread("XDXF", ".xdxf", XML_ROOT + rb"xdxf\b", _GLOSSARY),
    Unread("CC-CEDICT", ".u8", rb"(#[^\n]*\n)*+[^\s,;]+ [^\s,;]+ \[[^\]\n]+\] /", _GLOSSARY),
    Unread(
        "Toolbox (SFM)",
        ".sfm .mdf",
        rb"\s*\\(_sh|lx) ",
        f"Import it into FieldWorks, copy its entries to a spreadsheet {_TABLE}",
    ),
    Unread(
        "OBO",
        ".obo",
        rb"\s*(format-version: |\[Term\]\s+id: )",
        f"Use ROBOT's `export` to write its labels and definitions as CSV {_TABLE}",
    ),
    Unread(
        "JSON-LD",
        ".jsonld",
        rb'[\s\[]*\{\s*"@context"',
        "Save it as Turtle, as with rdflib's `rdfpipe -o turtle FILE`, and import that",
    ),
    Unread("a flat OpenDocument file", ".fods", XML_ROOT + rb"office:document\s", _WORKBOOK),
    Unread("Excel's XML of 2003", "", XML_ROOT + rb"(ss:)?Workbook\s", _WORKBOOK),
    Unread(
        "a NumPy array",
        ".npy",
        rb"\x93NUMPY",
        f"Give each vector a record, and save those as JSON, {_RECORDS}",
    ),
    Unread("a Python pickle", ".pkl .pickle", rb"\x80[\4\5]\x95", _SAVE),
    Unread("Parquet", ".parquet", rb"PAR1\x15", _SAVE),
    Unread(
        "a data frame in pandas' split layout",
        "",
        rb'\s*\{\s*"columns"\s*:\s*\[[^\]]*\]\s*,\s*"(index|data)"\s*:\s*\[',
        _SAVE,
    ),
    Unread("RTF", ".rtf", rb"\{\\rtf\d", "Save it as plain text, and import that"),
    Unread("PDF", ".pdf", rb"%PDF-", f"Copy its entries to a spreadsheet {_TABLE}"),
)


BY_COLUMNS = Unread("a data frame with an object for each column", "", b"", _SAVE)
"""pandas' default JSON. Only the whole of it tells it from a map of words."""


def by_content(head: bytes) -> Unread | None:
    return next((each for each in _UNREAD if re.match(each.start, head, re.DOTALL)), None)


def by_suffix(suffix: str) -> Unread | None:
    return next((each for each in _UNREAD if suffix in each.suffixes.split()), None)


def cause(unread: Unread) -> str:
    return f"this is {unread.name}, which Lexicon does not read. {unread.remedy}"
