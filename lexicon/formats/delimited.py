"""The reader of CSV and TSV files."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from lexicon.formats.checks import MAX_RECORD_BYTES, TOO_LONG, refusal
from lexicon.formats.columns import header_score
from lexicon.formats.lines import lines
from lexicon.formats.rows import HEADER_ROWS, Row, filled, records
from lexicon.formats.sources import Source
from lexicon.records import Record

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 2_000


def read(sources: Iterable[Source]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    for source in sources:
        texts = (line + "\n" for _, line in lines(source.name, source.stream))
        sample = list(islice(texts, _SAMPLE_LINES))
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(sample, delimiter, source))
        dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": True, "strict": True}
        if delimiter == "\t" and not _is_quoted(sample, dialect):
            dialect["quoting"] = csv.QUOTE_NONE
        rows = _rows(csv.reader(chain(sample, texts), **dialect), source.name)
        yield from records(filled(rows), source.options, source.name, "line")


def _fit(sample: list[str], delimiter: str, source: Source) -> tuple[int, int]:
    """How good a header a delimiter gives, and how many rows it gives the commonest width."""
    starts = (line[:10_000] for line in sample)
    cut = enumerate(csv.reader(starts, delimiter=delimiter, skipinitialspace=True))
    rows = [cells for _, cells in islice(filled(cut), HEADER_ROWS)]
    widths = [len(row) for row in rows if len(row) > 1]
    score = max((header_score(row, source.options) for row in rows), default=0)
    return score, max(map(widths.count, widths), default=0)


def _is_quoted(sample: list[str], dialect: dict[str, Any]) -> bool:
    """Whether quotes delimit cells, as in a spreadsheet's TSV, or are text, as in a program's."""
    try:
        for _ in csv.reader(sample, **dialect):
            pass
    except csv.Error as error:
        return "end of data" in str(error) and len(sample) == _SAMPLE_LINES
    return True


def _rows(reader: Any, name: str) -> Iterator[Row]:
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        unclosed = 'a quoted cell does not end where it should. Close it, and write a quote inside it as ""'
        raise refusal(f"{name}, line {start}", TOO_LONG if "limit" in str(error) else unclosed) from None
