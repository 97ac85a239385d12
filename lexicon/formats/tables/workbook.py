"""The reader of Excel workbooks. A cell is read as the text that a CSV of its sheet would hold."""

from __future__ import annotations

import datetime
import re
import shutil
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from lexicon.checks import refusal
from lexicon.errors import InputError
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import zip_archive
from lexicon.formats.tables.columns import SURE, header_score
from lexicon.formats.tables.rows import HEADER_ROWS, Row, filled, records
from lexicon.records import Record, Skipped

_MAX_ROWS = 1 << 20
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})[\"']")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        if source.head.startswith(_OLD_OR_LOCKED):
            raise refusal(
                source.name, "this is an old .xls, or has a password. Save it as a plain .xlsx or CSV"
            )
        if b"mimetypeapplication/vnd.oasis" in source.head[:100]:
            raise refusal(source.name, "this is an OpenDocument file. Save it as .xlsx or CSV")
        with tempfile.TemporaryFile() as file:  # a workbook's table of contents is at its end
            shutil.copyfileobj(source.stream, file)
            with closing(_opened(file, source.name)) as workbook:
                yield from _sheets(workbook, source)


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


def _sheets(workbook: Any, source: Source) -> Iterator[Record]:
    """The visible sheet with the clearest header, and any as clear: not a change log or a read-me."""
    tables = []
    for sheet in workbook.worksheets:
        rows = _unmerged(filled(_rows(sheet, source.name)), sheet, source.name)
        if sheet.sheet_state != "visible":
            yield Skipped("hidden sheet")
        elif first := list(islice(rows, HEADER_ROWS)):
            score = max(header_score(cells, source.options) for _, cells in first)
            is_table = any(sum(map(bool, cells)) > 1 for _, cells in first)
            tables.append(((score, is_table), sheet.title, chain(first, rows)))
    best = max(tables, key=lambda table: table[0], default=None)
    for table in tables:
        (score, _), title, its_rows = table
        if table is best or (best and score == best[0][0] > SURE):
            name = f"{source.name}, sheet {title!r}" if len(tables) > 1 else source.name
            yield from records(its_rows, source.options, name, "row")
        else:
            yield Skipped(f"sheet {title!r}, whose header fits less well")


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(name):
            batch = [(number, list(map(_text, cells))) for number, cells in islice(rows, 200)]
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


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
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
        return text.zfill(len(layout)) if re.fullmatch("0+", layout) else text
    return str(value)
