"""CSV in which no cell runs as a formula, and what else a spreadsheet does to a cell."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import orjson

# Text that already starts with apostrophes gets one more, so that a reader can take exactly one off.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


def csv_lines(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    for row in chain([columns], rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_cell, row))
        yield line.getvalue().encode()


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def resaved(text: str) -> str:
    """What a spreadsheet saves for a cell of a CSV: `007` is `7`, `1.10` is `1.1`, and `true` is `TRUE`."""
    if _NUMBER.fullmatch(text):
        number = float(text)
        return f"{number:.11G}" if number < 1e11 else f"{number:.5E}"
    return text.upper() if text.lower() in ("true", "false") else text


def _cell(value: object) -> object:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, list | dict) or hasattr(value, "tolist"):
        return orjson.dumps(value, str, orjson.OPT_SERIALIZE_NUMPY).decode()
    return value
