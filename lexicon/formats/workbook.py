"""The reader of Excel workbooks. A cell is read as the text that a CSV of its sheet would hold."""

from __future__ import annotations

import datetime
import re
import shutil
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from lexicon.errors import InputError
from lexicon.formats.checks import refusal
from lexicon.formats.columns import SURE, header_score
from lexicon.formats.rows import HEADER_ROWS, Row, filled, records
from lexicon.formats.sources import Source
from lexicon.formats.streams import Allowance
from lexicon.records import Record, Skipped

_MAX_ROWS = 1 << 20
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, SyntaxError, TypeError, ValueError)


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        if source.head.startswith(_OLD_OR_LOCKED):
            raise refusal(
                source.name, "this is an old .xls, or has a password. Save it as a plain .xlsx or CSV"
            )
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
    except InputError:
        raise
    except _DAMAGE as error:
        raise refusal(name, f"this is not a whole Excel workbook ({error}). Save it again as .xlsx") from None


def _opened(file: IO[bytes], name: str) -> Any:
    allowance = Allowance(name, file.tell())
    with _reading(name):
        allowance.spend(sum(member.file_size for member in zipfile.ZipFile(file).infolist()))
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _sheets(workbook: Any, source: Source) -> Iterator[Record]:
    """The visible sheet with the clearest header, and any as clear: not a change log or a read-me."""
    tables = []
    for sheet in workbook.worksheets:
        rows = filled(_rows(sheet, source.name))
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
