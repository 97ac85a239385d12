"""The reader of Excel workbooks. A cell is read as the text that a CSV of its sheet would hold."""

from __future__ import annotations

import datetime
import re
import shutil
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from lexicon.checks import refusal
from lexicon.errors import InputError, option
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import zip_archive
from lexicon.formats.tables.columns import find_columns
from lexicon.formats.tables.rows import ERROR_CELL, HEADER_ROWS, Row, filled, records
from lexicon.records import Record, Skipped

_MAX_ROWS = 1 << 20
_ABOUT_THE_FILE = re.compile(
    r"(change|revision|version)[ _-]?(log|history)|log|changes|read[ _-]?me|legend|cover|instructions",
    re.IGNORECASE,
)
# A number format that pads with zeros, such as 0.00 or "T-"000.
_PADDED = re.compile(r'(?:"([^"]*)")?(?:#,##)?(0+)(?:\.(0+))?')
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})[\"']")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        with tempfile.TemporaryFile() as file:  # a workbook's table of contents is at its end
            shutil.copyfileobj(source.stream, file)
            with closing(_opened(file, source.name)) as workbook:
                yield from _sheets(workbook, source)
            if comments := _count_comments(file, source.name):
                yield Skipped("comment on a cell", comments)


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
        zip_archive(name, file).close()
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _count_comments(file: IO[bytes], name: str) -> int:
    with _reading(name), zip_archive(name, file) as archive:
        parts = [part for part in archive.namelist() if re.fullmatch(r"xl/comments[\w/]*\.xml", part)]
        return sum(archive.read(part).count(b"<comment ") for part in parts)


@dataclass(eq=False)
class _Sheet:
    """`rows` are its filled rows, not yet read, and `first` the cells of the first few."""

    title: str
    is_visible: bool
    first: list[list[str]]
    rows: Iterator[Row]
    skipped: Counter[str]


def _sheets(workbook: Any, source: Source) -> Iterator[Record]:
    sheets = []
    for each in workbook.worksheets:
        skipped: Counter[str] = Counter()
        rows = _unmerged(filled(_rows(each, source.name, skipped)), each, source.name)
        first = list(islice(rows, HEADER_ROWS))
        is_visible = each.sheet_state == "visible"
        sheets.append(_Sheet(each.title, is_visible, [row for _, row in first], chain(first, rows), skipped))
    reasons = _unwanted(sheets, source) if source.options.sheet in (None, ()) else _unchosen(sheets, source)
    for sheet in sheets:
        if sheet not in reasons:
            name = f"{source.name}, sheet {sheet.title!r}" if len(sheets) > 1 else source.name
            yield from records(sheet.rows, source.options, name, "row")
            yield from (Skipped(*counted) for counted in sheet.skipped.items())
        elif count := sum(1 for _ in sheet.rows):
            yield Skipped(f"row of the sheet {sheet.title!r}, which {reasons[sheet]}", count)


def _unchosen(sheets: list[_Sheet], source: Source) -> dict[_Sheet, str]:
    known = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
    given = source.options.sheet or ()
    reasons = dict.fromkeys(sheets, "was not chosen")
    for title in [given] if isinstance(given, str | int) else given:
        if (sheet := known.get(str(title).strip().casefold())) is None:
            raise _choice(source, f"there is no sheet {title!r}", sheets)
        reasons.pop(sheet, None)
    return reasons


def _unwanted(sheets: list[_Sheet], source: Source) -> dict[_Sheet, str]:
    """Why each sheet that holds no senses is left out. One that may hold some is read, or else refused."""
    reasons = {sheet: "is hidden" for sheet in sheets if not sheet.is_visible}
    visible = [sheet for sheet in sheets if sheet.is_visible and sheet.first]
    tables = [sheet for sheet in visible if sum(sum(map(bool, row)) > 1 for row in sheet.first) > 1]
    tables = tables or visible[:1]
    reasons |= {sheet: "holds no table" for sheet in visible if sheet not in tables}
    headers = {sheet: _header(sheet, source) for sheet in tables}
    main = [sheet for sheet in tables if not _ABOUT_THE_FILE.fullmatch(sheet.title.strip())] or tables
    for sheet in tables:
        if sheet not in main and not (headers[sheet] and headers[sheet] in map(headers.get, main)):
            reasons[sheet] = "by its name is about the file"
    if len(main) > 1 and (unclear := [repr(sheet.title) for sheet in main if not headers[sheet]]):
        raise _choice(source, f"the words and definitions of {', '.join(unclear)} are not clear", sheets)
    return reasons


def _header(sheet: _Sheet, source: Source) -> list[str] | None:
    try:
        return find_columns(sheet.first, source.options, source.name).names
    except InputError:
        return None


def _choice(source: Source, cause: str, sheets: list[_Sheet]) -> InputError:
    listed = ", ".join(f"{sheet.title!r} ({sum(1 for _ in sheet.rows):,} rows)" for sheet in sheets)
    return refusal(
        source.name, f"{cause}. The sheets are {listed}. Choose those to read with {option('sheet')}"
    )


def _rows(sheet: Any, name: str, skipped: Counter[str]) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(name):
            batch = [(number, [_text(c, skipped) for c in cells]) for number, cells in islice(rows, 200)]
        if not batch:
            return
        if batch[-1][0] > _MAX_ROWS:
            raise refusal(name, f"a sheet has more than Excel's {_MAX_ROWS:,} rows. Save it as CSV")
        yield from batch


def _unmerged(rows: Iterable[Row], sheet: Any, name: str) -> Iterator[Row]:
    """A cell that is merged downwards stands in each of its rows. One merged sideways is a heading."""
    with _reading(name):
        starts = _merges(sheet)
    spanning: dict[int, tuple[str, int]] = {}
    for number, cells in rows:
        spanning = {at: span for at, span in spanning.items() if span[1] >= number}
        for at, (text, _) in spanning.items():
            cells += [""] * (at + 1 - len(cells))
            cells[at] = text
        spanning |= {at: (cells[at], last) for at, last in starts.get(number, ()) if at < len(cells)}
        yield number, cells


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """For each row, the column and the last row of the merged cells that start in it."""
    starts, rest = defaultdict(list), b""
    # openpyxl gives merged cells only of a sheet that it holds whole, so the sheet's XML is searched.
    with sheet._get_source() as xml:
        while more := xml.read(1 << 20):
            text, end = rest + more, 0
            for found in _MERGE.finditer(text):
                starts[int(found[2])].append((column_index_from_string(found[1].decode()) - 1, int(found[3])))
                end = found.end()
            rest = text[end:][-100:]
    return starts


def _text(cell: Any, skipped: Counter[str]) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        skipped[ERROR_CELL] += 1
        return ""
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        if (layout := cell.number_format or "").endswith("%"):
            return f"{value * 100:.15g}%"
        text = f"{value:.15g}" if isinstance(value, float) else str(value)
        if "e" in text or not (padded := _PADDED.fullmatch(layout)):
            return text
        (prefix, before, after), (whole, _, fraction) = padded.groups(""), text.partition(".")
        return f"{prefix}{whole.zfill(len(before))}.{fraction.ljust(len(after), '0')}".removesuffix(".")
    return str(value)
