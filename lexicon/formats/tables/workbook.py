"""The reader of Excel workbooks. A cell is read as the text that a CSV of its sheet would hold."""

from __future__ import annotations

import html
import re
import shutil
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

import openpyxl
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from lexicon.checks import refusal
from lexicon.errors import InputError
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import zip_archive
from lexicon.formats.tables.rows import ERROR_CELL, Row
from lexicon.formats.tables.sheets import (
    COMMENT,
    MAX_ROWS,
    TOO_MANY_ROWS,
    Links,
    Merges,
    Sheet,
    read_sheets,
    shown,
)
from lexicon.records import Record, Skipped

_LONGEST_TAG = 10_000
_UNCALCULATED = "formula without a saved value, which it gets when a spreadsheet saves the file"
_MERGE_OR_LINK = re.compile(
    rb"<(?:(?:\w+:)?(?P<tag>mergeCell|hyperlink) (?P<attributes>[^<>]*+)>"
    rb'|c r="(?P<cell>\w++)"[^<>]*+><f[^<>]*+>HYPERLINK\((?:"|&quot;)(?P<formula>[^<"]+?)(?:"|&quot;)\s*[,)]'
    rb'|(?P<uncalculated>c (?![^<>]*t="str")[^<>]*+><f[^<>]*+>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>))'
)
_ATTRIBUTE = re.compile(rb"\b(\w++)=([\"'])(.*?)\2")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        with tempfile.TemporaryFile() as file:  # a workbook's table of contents is at its end
            shutil.copyfileobj(source.stream, file)
            with _reading(source.name):
                archive = zip_archive(source.name, file)
            with archive, closing(_opened(file, source.name)) as workbook:
                sheets = [_sheet(each, source.name, archive) for each in workbook.worksheets]
                yield from read_sheets(sheets, source)
                if comments := _count_comments(archive, source.name):
                    yield Skipped(COMMENT, comments)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for damage, and raises a dozen kinds
        raise refusal(name, f"this is not a whole Excel workbook ({error}). Save it again as .xlsx") from None


def _opened(file: IO[bytes], name: str) -> Any:
    with _reading(name):
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _count_comments(archive: ZipFile, name: str) -> int:
    with _reading(name):
        parts = [part for part in archive.namelist() if re.fullmatch(r"xl/comments[\w/]*\.xml", part)]
        return sum(archive.read(part).count(b"<comment ") for part in parts)


def _sheet(sheet: Any, name: str, archive: ZipFile) -> Sheet:
    skipped: Counter[str] = Counter()
    with _reading(name):
        merges, links = _merges_and_links(sheet, archive, skipped)
    return Sheet(
        sheet.title, sheet.sheet_state == "visible", _rows(sheet, name, skipped), skipped, merges, links
    )


def _rows(sheet: Any, name: str, skipped: Counter[str]) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(name):
            batch = [(number, [_text(c, skipped) for c in cells]) for number, cells in islice(rows, 200)]
        if not batch:
            return
        if batch[-1][0] > MAX_ROWS:
            raise refusal(name, TOO_MANY_ROWS)
        yield from batch


def _merges_and_links(sheet: Any, archive: ZipFile, skipped: Counter[str]) -> tuple[Merges, Links]:
    """openpyxl gives these only of a sheet that it holds whole, so the sheet's XML is searched."""
    merges: Merges = defaultdict(list)
    links: Links = defaultdict(dict)
    part = get_rels_path(sheet._worksheet_path)
    targets = {r.Id: r.Target for r in get_dependents(archive, part)} if part in archive.namelist() else {}
    for found in _found(sheet):
        if found["uncalculated"]:
            skipped[_UNCALCULATED] += 1
            continue
        if found["formula"]:
            row, column = coordinate_to_tuple(found["cell"].decode())
            links[row][column - 1] = html.unescape(found["formula"].decode())
            continue
        said = {n.decode(): html.unescape(v.decode()) for n, _, v in _ATTRIBUTE.findall(found["attributes"])}
        column, row, _, last = range_boundaries(said["ref"])
        if not row or not column:  # whole rows or columns
            continue
        if found["tag"] == b"mergeCell":
            merges[row].append((column - 1, last))
        else:
            within = f"#{said['location']}" if "location" in said else ""
            links[row][column - 1] = targets.get(said.get("id"), "") + within
    return merges, links


def _found(sheet: Any) -> Iterator[re.Match[bytes]]:
    rest = b""
    with sheet._get_source() as xml:
        while more := xml.read(1 << 20):
            text, end = rest + more, 0
            for found in _MERGE_OR_LINK.finditer(text):
                yield found
                end = found.end()
            rest = text[end:][-_LONGEST_TAG:]


def _text(cell: Any, skipped: Counter[str]) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        skipped[ERROR_CELL] += 1
        return ""
    return str(unescape(value)) if isinstance(value, str) else shown(value, cell.number_format or "")
