"""The reader of Excel's workbooks of 1997 to 2003. calamine gives values, but no number formats."""

from __future__ import annotations

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lexicon.checks import refusal
from lexicon.formats.files.sources import Source
from lexicon.formats.tables.rows import ERROR_CELL, Row
from lexicon.formats.tables.sheets import COMMENT, Merges, Sheet, read_sheets, shown
from lexicon.records import Record, Skipped

# calamine passes over these, so the bytes that each has are counted: a note's ftCmo, and the id of StdHlink.
_UNREAD = {
    COMMENT: bytes.fromhex("150012001900"),
    "link in a cell of an .xls, which an .xlsx would keep": bytes.fromhex("d0c9ea79f9bace118c8200aa004ba90b"),
}


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        content = source.stream.read()
        try:
            with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
                found = [
                    (
                        workbook.get_sheet_by_name(each.name, load_merged_cells=True),
                        each.visible == SheetVisibleEnum.Visible,
                    )
                    for each in workbook.sheets_metadata
                    if each.typ == SheetTypeEnum.WorkSheet
                ]
        except (KeyboardInterrupt, SystemExit, MemoryError):
            raise
        except BaseException as error:  # a panic in Rust is no Exception
            cause = f"this is not a whole Excel workbook, or it has a password ({error})"
            raise refusal(source.name, f"{cause}. Save it again as a plain .xlsx") from None
        yield from read_sheets([_sheet(*each) for each in found], source)
        yield from (Skipped(reason, n) for reason, sign in _UNREAD.items() if (n := content.count(sign)))


def _sheet(sheet: CalamineSheet, is_visible: bool) -> Sheet:
    skipped: Counter[str] = Counter()
    merges: Merges = defaultdict(list)
    for (row, column), (last, _) in sheet.merged_cell_ranges or ():
        merges[row + 1].append((column, last + 1))
    return Sheet(sheet.name, is_visible, _rows(sheet, skipped), skipped, merges, {})


def _rows(sheet: CalamineSheet, skipped: Counter[str]) -> Iterator[Row]:
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for number, values in enumerate(rows, 1):
        if errors := sum(isinstance(value, CellError) for value in values):
            skipped[ERROR_CELL] += errors
        yield number, ["" if isinstance(value, CellError) else shown(value) for value in values]
