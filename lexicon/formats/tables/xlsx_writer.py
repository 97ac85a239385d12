"""A dictionary as an Excel workbook that people can edit, and that imports to the same senses."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from lexicon.errors import InputError, option
from lexicon.formats.stamps import MARK
from lexicon.formats.tables.columns import DETAILS
from lexicon.formats.tables.csv_writer import guarded
from lexicon.formats.tables.long_cells import pieces
from lexicon.formats.tables.rows import MAX_COLUMNS, cleaned
from lexicon.formats.tables.sheets import MAX_ROWS
from lexicon.formats.tables.writer import Cells, tabulated
from lexicon.records import Entry, Metadata

_LONGEST_CELL = 32_767
# What XML cannot hold is written as _x000B_, and so is the first character of a text that looks like that.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ps", "ur")
_WIDTHS = {"gloss": 70, "example": 45, "word": 28}
_USUAL_WIDTH = 18


def write(entries: Iterable[Entry], metadata: Metadata) -> Iterator[bytes]:
    with tabulated(entries, metadata, _fitted) as table, tempfile.TemporaryFile() as file:
        if table.count >= MAX_ROWS or len(table.names) > MAX_COLUMNS:
            raise InputError(
                f"The dictionary needs {table.count + 1:,} rows and {len(table.names):,} columns, and a sheet"
                f" holds {MAX_ROWS:,} and {MAX_COLUMNS:,}. Give {option('format', 'jsonl')}."
            )
        book = Workbook(write_only=True)
        sheet = book.create_sheet("Senses")
        sheet.freeze_panes = "A2"
        sheet.sheet_view.rightToLeft = metadata.language in _RIGHT_TO_LEFT
        # The filter spans every column, so that a sort moves each row whole.
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(table.names))}{table.count + 1}"
        # Where a sheet does not state its size, a reader goes through it twice.
        sheet.calculate_dimension = lambda: sheet.auto_filter.ref
        styles = [_style(sheet, name, number) for number, name in enumerate(table.names, 1)]
        heading = WriteOnlyCell(sheet)
        heading.font = Font(bold=True)
        try:
            sheet.append([_cell(sheet, _written(name), heading) for name in table.names])
            for row in table.rows:
                sheet.append([_cell(sheet, text, style) for text, style in zip(row, styles, strict=True)])
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:  # `book.save` would leave it open on a fault
                ExcelWriter(book, archive).write_data()
        finally:
            _discard_draft(sheet)
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")


def _discard_draft(sheet: Any) -> None:
    """openpyxl keeps the rows in a file, which after a fault it closes and removes only at a normal exit."""
    if writer := sheet._writer:
        for generator in filter(None, (sheet._rows, writer.xf)):
            with suppress(Exception):  # the fault again, or what follows from it
                generator.close()
        Path(writer.out).unlink(missing_ok=True)


def _style(sheet: Any, name: str, number: int) -> Any:
    """A column is formatted as text, so that what people type in it, such as 007, stays text too."""
    is_ours = name.startswith((DETAILS, MARK))
    model, column = WriteOnlyCell(sheet), sheet.column_dimensions[get_column_letter(number)]
    column.width = _WIDTHS.get(name.partition(":")[0], _USUAL_WIDTH)
    for each in (model, column):
        each.number_format = "@"
        each.alignment = Alignment(vertical="top", wrap_text=name.partition(":")[0] in _WIDTHS)
        if is_ours:
            each.font = Font(color="999999")
    return model


def _cell(sheet: Any, text: str, style: Any) -> Any:
    if not text:
        return None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # openpyxl would make a formula of =1+1, and an error of #REF!
    cell._style = style._style
    return cell


def _written(text: str) -> str:
    """A cell's type keeps it from running, so it needs an apostrophe only where a reader takes one off."""
    if text.lstrip()[:1] in ("'", "=") and cleaned(text) != cleaned(guarded(text)):
        text = guarded(text)
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _fitted(cells: Cells) -> Cells:
    fitted = {}
    for name, text in cells.items():
        # Excel counts a character as one or two, and an escape makes seven of one.
        written = _written(text)
        if len(written) < _LONGEST_CELL // 2 or len(written.encode("utf-16-le")) // 2 <= _LONGEST_CELL:
            fitted[name] = written
        else:
            size = _LONGEST_CELL // (7 if _UNWRITABLE.search(text) else 2) - 2
            fitted |= {column: _written(piece) for column, piece in pieces(name, text, size).items()}
    return fitted
