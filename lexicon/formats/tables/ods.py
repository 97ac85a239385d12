"""The reader of OpenDocument spreadsheets.

Each cell is stored with the text that it shows, so `007` and `1.10` are read as they are seen. Libraries give
only its value, and neither merged cells nor links, so the XML is read here.
"""

from __future__ import annotations

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from lexicon.checks import MAX_DEPTH, refusal
from lexicon.errors import InputError
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.files.streams import FAULTS, Allowance, zip_archive
from lexicon.formats.tables.rows import ERROR_CELL, MAX_COLUMNS, Row
from lexicon.formats.tables.sheets import COMMENT, MAX_ROWS, TOO_MANY_ROWS, Links, Merges, Sheet, read_sheets
from lexicon.records import Record

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_KIND = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_BREAKS = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_LONGEST_GAP = 100


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        with ExitStack() as stack:
            shutil.copyfileobj(source.stream, file := stack.enter_context(tempfile.TemporaryFile()))
            allowance = Allowance(source.name, file.tell())
            try:
                with zip_archive(source.name, file) as archive, archive.open("content.xml") as xml:
                    sheets = list(_sheets(xml, source.name, allowance, stack))
            except InputError:
                raise
            except (*FAULTS, LookupError, ParseError, RuntimeError, ValueError) as error:
                cause = f"this is not a whole OpenDocument spreadsheet, or it has a password ({error})"
                raise refusal(source.name, f"{cause}. Save it again as a plain .ods") from None
            yield from read_sheets(sheets, source)


def _sheets(xml: IO[bytes], name: str, allowance: Allowance, stack: ExitStack) -> Iterator[Sheet]:
    hidden: set[str | None] = set()
    rows = _Rows(name, allowance, stack.enter_context(Spool()))
    for _, element in iterparse(xml):
        if element.tag == f"{_TABLE}table-row":
            rows.add(element)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            title, is_visible = (
                element.get(f"{_TABLE}name", ""),
                element.get(f"{_TABLE}style-name") not in hidden,
            )
            yield Sheet(title, is_visible, rows.spool, rows.skipped, rows.merges, rows.links)
            rows = _Rows(name, allowance, stack.enter_context(Spool()))
            element.clear()
        elif element.tag == f"{_STYLE}style" and any(e.get(f"{_TABLE}display") == "false" for e in element):
            hidden.add(element.get(f"{_STYLE}name"))


class _Rows:
    """One sheet, as its rows come. Rows and cells may be repeated, and the empty ones are by the million."""

    def __init__(self, name: str, allowance: Allowance, spool: Spool[Row]) -> None:
        self._name, self._allowance, self._count, self.spool = name, allowance, 0, spool
        self.skipped: Counter[str] = Counter()
        self.merges: Merges = defaultdict(list)
        self.links: Links = defaultdict(dict)

    def add(self, row: Element) -> None:
        first, times = self._count + 1, _number(row, f"{_TABLE}number-rows-repeated")
        self._count += times
        if not (cells := self._cells(row, first)):
            return
        if self._count > MAX_ROWS:
            raise refusal(self._name, TOO_MANY_ROWS)
        self._allowance.spend(times * (len(cells) + sum(map(len, cells))))
        for number in range(first, first + times):
            self.spool.add((number, cells))

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        at = 0
        for cell in row:
            times = _number(cell, f"{_TABLE}number-columns-repeated")
            if cell.find(f"{_OFFICE}annotation") is not None:
                self.skipped[COMMENT] += 1
            parts = (part for part in cell if part.tag != f"{_OFFICE}annotation")
            paragraphs = [paragraph for part in parts for paragraph in part.iter(f"{_TEXT}p")]
            value = cell.get(f"{_OFFICE}value") or cell.get(f"{_OFFICE}string-value", "")
            if cell.get(_KIND) == "error":  # shown as Err:502, or in the user's language
                self.skipped[ERROR_CELL] += times
            elif text := "\n".join(map(_text, paragraphs)) or value:
                if at + times > MAX_COLUMNS:
                    cause = f"the row is over the limit of {MAX_COLUMNS:,} cells"
                    raise refusal(f"{self._name}, row {number}", cause)
                cells += [""] * (at - len(cells)) + [text] * times
                if (spanned := _number(cell, f"{_TABLE}number-rows-spanned")) > 1:
                    self.merges[number].append((at, number + spanned - 1))
                if targets := [a.get(_HREF, "") for p in paragraphs for a in p.iter(f"{_TEXT}a")]:
                    self.links[number][at] = "\n".join(targets)
            at += times
        return cells


def _number(element: Element, attribute: str) -> int:
    return max(int(element.get(attribute, 1)), 1)


def _text(element: Element, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        raise ValueError(f"a cell is nested more than {MAX_DEPTH} deep")
    if element.tag == f"{_TEXT}s":
        return " " * min(_number(element, f"{_TEXT}c"), _LONGEST_GAP)
    inner = "".join(_text(child, depth + 1) + (child.tail or "") for child in element)
    return _BREAKS.get(element.tag, "") + (element.text or "") + inner
