"""Files of word pairs with ratings: SimLex, SimVerb, MEN, WS-353, SCWS and the like."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import PurePosixPath

from lexicon.errors import InputError
from lexicon.formats.checks import MAX_NAME_BYTES, check_text
from lexicon.formats.table import Location
from lexicon.formats.text_lines import text_lines

_TAGGED = re.compile(r"(.+)-[nvjar]")
_SCWS_RATING = 7
_Row = tuple[str, list[str]]


@dataclass(frozen=True)
class Pairs:
    name: str
    first: Sequence[str]
    second: Sequence[str]
    ratings: Sequence[float]


def read_pairs(location: Location, encoding: str | None = None) -> Iterator[Pairs]:
    """The pairs of each file at a location. SimLex-999 also gives its subset, SimLex-333."""
    is_empty = True
    for path, lines in groupby(text_lines(location, encoding), itemgetter(0)):
        name, is_empty = PurePosixPath(path).name, False
        rows = _rows(name, [line for _, line in lines])
        has_header = bool(rows) and len(rows[0][1]) > 2 and not any(map(_is_number, rows[0][1]))
        header = rows.pop(0)[1] if has_header else []
        yield _pairs(name, rows)
        if "SimAssoc333" in header:
            at = header.index("SimAssoc333")
            if subset := [row for row in rows if row[1][at : at + 1] == ["1"]]:
                yield _pairs(f"{name} (333)", subset)
    if is_empty:
        raise InputError(f"{location}: there are no word pairs in it.")


def _rows(name: str, lines: list[str]) -> list[_Row]:
    """The place and fields of each line that is not blank or a comment."""
    kept = [
        (f"{name}, line {n}", line.strip()) for n, line in enumerate(lines, 1) if line.strip()[:1] not in "#"
    ]
    mark = next((mark for mark in "\t:;," if kept and kept[0][1].count(mark) >= 2), None)

    def fields(line: str) -> list[str]:
        is_quoted = mark == "," and len(line) < csv.field_size_limit()
        return [field.strip() for field in (next(csv.reader([line])) if is_quoted else line.split(mark))]

    return [(place, fields(line)) for place, line in kept]


def _pairs(name: str, rows: list[_Row]) -> Pairs:
    if not rows:
        raise InputError(f"{name}: there are no word pairs in it.")
    sample = rows[0][1]
    if len(sample) > _SCWS_RATING and sample[0].isdigit() and "<b>" in sample[5]:
        columns = 1, 3, _SCWS_RATING
    else:
        word = int(len(sample) > 3 and all(fields[0].isdigit() for _, fields in rows))  # numbered lines
        columns = (
            word,
            word + 1,
            next((at for at in range(word + 2, len(sample)) if _is_number(sample[at])), 2),
        )
    for place, fields in rows:
        if len(fields) <= columns[2] or not _is_number(fields[columns[2]]):
            raise InputError(
                f"{place}: expected two words and a rating, set apart by tabs, commas or spaces."
            )
        for at in columns[:2]:
            check_text(fields[at], "a word", place, MAX_NAME_BYTES)
    first, second, ratings = ([fields[at] for _, fields in rows] for at in columns)
    if all(map(_TAGGED.fullmatch, first + second)):  # MEN's parts of speech
        first, second = [word[:-2] for word in first], [word[:-2] for word in second]
    return Pairs(name, first, second, [float(rating) for rating in ratings])


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
