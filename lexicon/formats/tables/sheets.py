"""The sheets of a workbook, whatever its format: which hold senses, and the text of their cells."""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from lexicon.checks import refusal
from lexicon.errors import InputError, option
from lexicon.formats.files.sources import Source
from lexicon.formats.registry import ReadOptions
from lexicon.formats.tables.columns import Columns
from lexicon.formats.tables.languages import columns_in_language
from lexicon.formats.tables.long_cells import joined
from lexicon.formats.tables.rows import HEADER_ROWS, Row, filled, records
from lexicon.records import Entry, Record, Skipped

Merges = dict[int, list[tuple[int, int]]]
"""For each row, the column and the last row of the merged cells that start in it."""

Links = dict[int, dict[int, str]]
"""For each row, where the link of each column's cell leads."""

MAX_ROWS = 1 << 20
TOO_MANY_ROWS = f"a sheet has more than Excel's {MAX_ROWS:,} rows. Save it as CSV"
COMMENT = "comment on a cell"
_ABOUT_THE_FILE = re.compile(
    r"(change|revision|version)[ _-]?(log|history)|log|changes|read[ _-]?me|legend|cover|instructions",
    re.IGNORECASE,
)
# A number format that pads with zeros, such as 0.00 or "T-"000.
_PADDED = re.compile(r'(?:"([^"]*)")?(?:#,##)?(0+)(?:\.(0+))?')


class Sheet:
    """`rows` are its filled rows, not yet read, and `first` the cells of the first few."""

    def __init__(
        self,
        title: str,
        is_visible: bool,
        rows: Iterable[Row],
        skipped: Counter[str],
        merges: Merges,
        links: Links,
    ) -> None:
        self.title, self.is_visible, self.skipped, self.links = title, is_visible, skipped, links
        rows = joined(_unmerged(filled(rows), merges), skipped)
        first = list(islice(rows, HEADER_ROWS))
        self.first, self.rows = [cells for _, cells in first], chain(first, rows)


def read_sheets(sheets: list[Sheet], source: Source) -> Iterator[Record]:
    reasons = _unwanted(sheets, source) if source.options.sheet in (None, ()) else _unchosen(sheets, source)
    for sheet in sheets:
        if sheet not in reasons:
            name = f"{source.name}, sheet {sheet.title!r}" if len(sheets) > 1 else source.name
            yield from linked_records(sheet.rows, sheet.links, source.options, name, "row")
            yield from (Skipped(*counted) for counted in sheet.skipped.items())
        elif count := sum(1 for _ in sheet.rows):
            yield Skipped(f"row of the sheet {sheet.title!r}, which {reasons[sheet]}", count)


def linked_records(
    rows: Iterator[Row], links: Links, options: ReadOptions, name: str, unit: str
) -> Iterator[Record]:
    """The senses of some rows. The link of a cell under `Source` is in `extra` as `Source link`."""

    def linked(entry: Entry, number: int, columns: Columns) -> Entry:
        if not (targets := links.get(number)):
            return entry
        extra = dict(entry.extra)
        for at in [at for at in targets if at < len(columns.names)]:
            target, field = targets.pop(at), f"{columns.names[at]} link"
            if target != extra.get(columns.names[at]):  # a cell that shows its own address
                while field in extra:
                    field += "_"
                extra[field] = target
        return replace(entry, extra=extra)

    yield from records(rows, options, name, unit, linked)
    if count := sum(map(len, links.values())):
        yield Skipped("link in a cell that is in no sense", count)


def shown(value: object, layout: str = "") -> str:
    """A number, a date or the like, as a CSV of its sheet would hold it. `layout` is its number format."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        if layout.endswith("%"):
            return f"{value * 100:.15g}%"
        text = f"{value:.15g}" if isinstance(value, float) else str(value)
        if "e" in text or not (padded := _PADDED.fullmatch(layout)):
            return text
        (prefix, before, after), (whole, _, fraction) = padded.groups(""), text.partition(".")
        return f"{prefix}{whole.zfill(len(before))}.{fraction.ljust(len(after), '0')}".removesuffix(".")
    return str(value)


def _unmerged(rows: Iterable[Row], merges: Merges) -> Iterator[Row]:
    """A cell that is merged downwards stands in each of its rows. One merged sideways is a heading."""
    spanning: dict[int, tuple[str, int]] = {}
    for number, cells in rows:
        spanning = {at: span for at, span in spanning.items() if span[1] >= number}
        for at, (text, _) in spanning.items():
            cells += [""] * (at + 1 - len(cells))
            cells[at] = text
        spanning |= {at: (cells[at], last) for at, last in merges.get(number, ()) if at < len(cells)}
        yield number, cells


def _unchosen(sheets: list[Sheet], source: Source) -> dict[Sheet, str]:
    known = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
    given = source.options.sheet or ()
    reasons = dict.fromkeys(sheets, "was not chosen")
    for title in [given] if isinstance(given, str | int) else given:
        if (sheet := known.get(str(title).strip().casefold())) is None:
            raise _choice(source, f"there is no sheet {title!r}", sheets)
        reasons.pop(sheet, None)
    return reasons


def _unwanted(sheets: list[Sheet], source: Source) -> dict[Sheet, str]:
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


def _header(sheet: Sheet, source: Source) -> list[str] | None:
    try:
        return columns_in_language(sheet.first, source.options, source.name).names
    except InputError:
        return None


def _choice(source: Source, cause: str, sheets: list[Sheet]) -> InputError:
    listed = ", ".join(f"{sheet.title!r} ({sum(1 for _ in sheet.rows):,} rows)" for sheet in sheets)
    return refusal(
        source.name, f"{cause}. The sheets are {listed}. Choose those to read with {option('sheet')}"
    )
