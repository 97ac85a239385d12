"""The reader of CSV and TSV files."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice

from lexicon.checks import MAX_RECORD_BYTES, TOO_LONG, refusal
from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import Source
from lexicon.formats.files.unmerged import OPENING, unmerged
from lexicon.formats.tables.columns import header_score
from lexicon.formats.tables.rows import HEADER_ROWS, Row, filled, records
from lexicon.records import Record

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 2_000
_OPENING = re.compile(r'(?:^|\t) *"')
_CELL_END = re.compile(r"[^\t\n]\t")  # not a tab that indents a line
_UNCLOSED = 'a quoted cell does not end where it should. Close it, and write a quote inside it as ""'
_AMBIGUOUS = (
    "are either one row with a quoted cell that holds tabs, or several rows with stray quotes."
    " Remove the quotes, or save the table as CSV or .xlsx"
)


def read(sources: Iterable[Source]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    for source in sources:
        texts: Iterator[str] = (line + "\n" for _, line in lines(source.name, source.stream))
        sample = list(islice(texts, _SAMPLE_LINES))
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(sample, delimiter, source))
        texts = chain(sample, texts)
        rows = _tabbed(texts, source.name) if delimiter == "\t" else _quoted(texts, delimiter, source.name)
        yield from records(filled(_merged(rows, source.name)), source.options, source.name, "line")


def _merged(rows: Iterator[Row], name: str) -> Iterator[Row]:
    for number, cells in rows:
        if len(cells) == 1 and cells[0].startswith(OPENING):
            raise unmerged(name, number)
        yield number, cells


def _fit(sample: list[str], delimiter: str, source: Source) -> tuple[int, int]:
    """How good a header a delimiter gives, and how many rows it gives the commonest width."""
    starts = (line[:10_000] for line in sample)
    cut = enumerate(csv.reader(starts, delimiter=delimiter, skipinitialspace=True))
    rows = [cells for _, cells in islice(filled(cut), HEADER_ROWS)]
    widths = [len(row) for row in rows if len(row) > 1]
    score = max((header_score(row, source.options) for row in rows), default=0)
    return score, max(map(widths.count, widths), default=0)


def _tabbed(texts: Iterator[str], name: str) -> Iterator[Row]:
    """A spreadsheet's TSV quotes cells, and in a program's quotes are text. The first quotes tell which."""
    is_settled, number = False, 0
    while (text := next(texts, None)) is not None:
        if not is_settled and '"' in text and _OPENING.search(text):
            sample = [text, *islice(texts, _SAMPLE_LINES - 1)]
            texts, is_settled = chain(sample, texts), True
            if _is_quoted(sample):
                yield from _quoted(texts, "\t", name, number)
        else:
            yield (number := number + 1), text.split("\t")


def _is_quoted(sample: list[str]) -> bool:
    reader = partial(csv.reader, sample, delimiter="\t", skipinitialspace=True)
    try:
        deque(reader(strict=True), 0)
    except csv.Error as error:
        is_cut = "end of data" in str(error) and len(sample) == _SAMPLE_LINES  # the sample ends in a cell
        return is_cut and not _may_be_rows(deque(reader(), 1)[0])
    return True


def _may_be_rows(cells: list[str]) -> bool:
    """Whether two stray quotes could have made this one row of several rows of a TSV."""
    fits = all(line.count("\t") < len(cells) for line in "\t".join(cells).split("\n"))
    return fits and any("\n" in cell and _CELL_END.search(cell) for cell in cells)


def _quoted(texts: Iterator[str], delimiter: str, name: str, before: int = 0) -> Iterator[Row]:
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = before + 1
    try:
        for cells in reader:
            end = before + reader.line_num
            if end > start and delimiter == "\t" and _may_be_rows(cells):
                raise refusal(name, f"lines {start} to {end} {_AMBIGUOUS}")
            if len(cells) == 1 and f'{delimiter}"' in cells[0]:
                # A spreadsheet that expected another delimiter has saved the whole row as one cell.
                cells = next(csv.reader([cells[0]], delimiter=delimiter, skipinitialspace=True))
            yield start, cells
            start = end + 1
    except csv.Error as error:
        cause = f"{TOO_LONG}, or {_UNCLOSED}" if "limit" in str(error) else _UNCLOSED
        raise refusal(f"{name}, line {start}", cause) from None
