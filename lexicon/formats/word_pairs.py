"""Files of word pairs with ratings: SimLex, SimVerb, MEN, WS-353, SCWS and the like."""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from operator import itemgetter
from pathlib import PurePosixPath

from lexicon.checks import MAX_NAME_BYTES, check_text, refusal
from lexicon.errors import InputError
from lexicon.formats.files.text_lines import text_lines
from lexicon.formats.registry import Location, shown

_DELIMITERS = ("\t", ":", ";", ",", "|", None)
_SAMPLE_LINES = 200
_MOST_FIELDS = 1_000
_TAGGED = re.compile(r"(.+)-[nvjar]")
_SPOILED_RATING = re.compile(r"\A(|nan|-?inf(inity)?|n/?a|null|none|-|#.*[!?a0])\Z|\d[.,]\d", re.IGNORECASE)
_WORD_TITLE = re.compile(r"(word|w|term|lemma|concept)[ _]?[12ab]", re.IGNORECASE)
_RATING_TITLE = re.compile(
    r"((mean|average|avg|human|gold)[ _])?(score|rating|sim|similarity|relatedness)|simlex\d*", re.IGNORECASE
)
_SCWS_COLUMNS = 1, 3, 7
_EXPECTED = "expected two words and a rating, set apart by tabs, commas or spaces"
_Row = tuple[str, list[str]]
_Columns = tuple[int, int, int]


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
        if not rows:
            raise InputError(f"{name}: there are no word pairs in it.")
        columns = _columns(rows)
        start = next((at for at, (_, fields) in enumerate(rows) if _is_data(fields, columns)), 0)
        header, rows = rows[start - 1][1] if start else [], rows[start:]
        yield _pairs(name, rows, columns)
        if "SimAssoc333" in header:
            at = header.index("SimAssoc333")
            if subset := [row for row in rows if row[1][at : at + 1] == ["1"]]:
                yield _pairs(f"{name} (333)", subset, columns)
    if is_empty:
        raise InputError(f"{shown(location)}: there are no word pairs in it.")


def _rows(name: str, lines: list[str]) -> list[_Row]:
    """The place and fields of each line that is not blank or a comment."""
    kept = [(number, line) for number, line in enumerate(lines, 1) if line.strip()[:1] not in "#"]

    def fit(delimiter: str | None) -> int:
        return sum(_may_be_pair(_fields(line, delimiter)) for _, line in kept[:_SAMPLE_LINES])

    delimiter = max(_DELIMITERS, key=fit)
    return [(f"{name}, line {n}", fields) for n, line in kept if any(fields := _fields(line, delimiter))]


def _fields(line: str, delimiter: str | None) -> list[str]:
    if delimiter and delimiter in ",;" and len(line) < csv.field_size_limit():
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))[:_MOST_FIELDS]
        return [field.strip() for field in fields]
    fields = [field.strip() for field in line.split(delimiter, _MOST_FIELDS)]
    return [field[1:-1] if len(field) > 1 and field[0] == field[-1] == '"' else field for field in fields]


def _may_be_pair(fields: list[str]) -> bool:
    return sum(map(bool, fields)) > 2 and any(_rating(field) is not None for field in fields)


def _columns(rows: list[_Row]) -> _Columns:
    """Those that a header names. Else the first two of words, and the next of numbers or the one before."""
    sample = [fields for _, fields in rows[:_SAMPLE_LINES] if _may_be_pair(fields)]
    if not sample:
        raise refusal(rows[0][0], _EXPECTED)
    if len(sample[0]) > _SCWS_COLUMNS[2] and "<b>" in sample[0][5] and _is_data(sample[0], _SCWS_COLUMNS):
        return _SCWS_COLUMNS
    numbers = Counter(
        at for fields in sample for at, field in enumerate(fields) if _rating(field) is not None
    )
    filled = Counter(at for fields in sample for at, field in enumerate(fields) if field)
    usual = sorted(at for at, count in filled.items() if 2 * count > len(sample))
    above = [fields for _, fields in takewhile(lambda row: not _may_be_pair(row[1]), rows)]
    # R leaves the column of row names out of its header.
    titles = above[-1] if above and len(above[-1]) == len(sample[0]) else []

    def titled(pattern: re.Pattern[str], places: list[int]) -> list[int]:
        return [at for at in places if at < len(titles) and pattern.fullmatch(titles[at])]

    if len(words := titled(_WORD_TITLE, usual)) != 2:
        words = [at for at in usual if 2 * numbers[at] < filled[at]][:2]
    if len(words) < 2:  # the words are numbers themselves
        words = usual[:2]
    ratings = [at for at in usual if at not in words and 2 * numbers[at] >= filled[at]]
    if not ratings:
        raise refusal(rows[0][0], _EXPECTED)
    ratings = titled(_RATING_TITLE, ratings) or ratings
    if (rating := next((at for at in ratings if at > words[1]), ratings[-1])) < words[1]:
        written = [fields[rating] for fields in sample if len(fields) > rating]
        if len(written) > 1 and written in (
            [str(n + first) for n in range(len(written))] for first in (0, 1)
        ):
            raise refusal(rows[0][0], _EXPECTED)  # these only number the lines
    return words[0], words[1], rating


def _is_data(fields: list[str], columns: _Columns) -> bool:
    """Whether a row is no title or header. One whose rating is spoiled must not pass for a header."""
    if len(fields) <= max(columns):
        return False
    first, second, text = (fields[at] for at in columns)
    return _rating(text) is not None or bool(first and second and _SPOILED_RATING.search(text))


def _pairs(name: str, rows: list[_Row], columns: _Columns) -> Pairs:
    ratings = []
    for place, fields in rows:
        has_all = len(fields) > max(columns) and all(fields[at] for at in columns)
        if not has_all or (rating := _rating(fields[columns[2]])) is None:
            raise refusal(
                place, f"{_EXPECTED}, but found {', '.join(f'{f:.30}' for f in map(repr, fields[:8]))}"
            )
        ratings.append(rating)
        for at in columns[:2]:
            check_text(fields[at], "a word", place, MAX_NAME_BYTES)
    first, second = ([fields[at] for _, fields in rows] for at in columns[:2])
    if all(map(_TAGGED.fullmatch, first + second)):  # MEN's parts of speech
        first, second = [word[:-2] for word in first], [word[:-2] for word in second]
    return Pairs(name, first, second, ratings)


def _rating(text: str) -> float | None:
    """No rating runs to thousands, so a comma is a decimal one."""
    try:
        number = float(unicodedata.normalize("NFKC", text).replace(",", ".").replace("٫", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
