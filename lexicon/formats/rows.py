"""From the rows of a table, whatever its file, to senses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson

from lexicon.formats.checks import MAX_NAME_BYTES, refusal
from lexicon.formats.columns import DETAILS, Columns, find_columns
from lexicon.formats.csv_writer import guarded, unguarded
from lexicon.formats.layout import take_metadata, to_entry
from lexicon.formats.table import ReadOptions
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Skipped

Row = tuple[int, list[str]]
"""A row's number in its file, and its cells."""

HEADER_ROWS = 50
ALIAS_ROLES = ("synonym", "abbreviation")
_SAMPLE_ROWS = 2_000
NULLS = ("NULL", "\\N")
_PLACEHOLDERS = ("-", "–", "—", "n/a", "#n/a", "none", "tbd")
_LIST = re.compile(r"[;|،؛\n]|,(?!\d)")
# A data frame with a gap in a column of whole numbers writes them all as 12.0.
_WHOLE_NUMBER = re.compile(r"\A(\d+)\.0\Z")
# Arabic dictionaries number their homographs. After Latin letters, or a word with the article,
# a digit is part of the term.
_HOMOGRAPH = re.compile(r"(?<![\u0621-\u0652])(?!ال)([\u0621-\u0652]{3,})[1-9](?!\S)")


def cleaned(cell: str) -> str:
    return unguarded(cell.strip()).replace("\r\n", "\n").replace("\r", "\n").strip()


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold anything, with their cells cleaned."""
    for number, cells in rows:
        if any(cells := [cell and cleaned(cell) for cell in cells]):
            yield number, cells


def records(rows: Iterator[Row], options: ReadOptions, name: str, unit: str) -> Iterator[Record]:
    """The senses of some filled rows. `unit` is what their numbers count."""
    if not (sample := list(islice(rows, _SAMPLE_ROWS))):
        return
    columns = find_columns([cells for _, cells in sample[:HEADER_ROWS]], options, name)
    width, [word], [gloss] = len(columns.names), columns.places["word"], columns.places["gloss"]
    header = sample[columns.start - 1][1] if columns.start else None
    # NULL is also a term, so in the words' column it is a gap only if the definitions have such gaps too.
    has_nulls = any(cell in NULLS for _, cells in sample for cell in cells[gloss : gloss + 1])
    has_nulls &= DETAILS not in columns.places
    table = Table(columns, options.separator)
    above = sample[: max(columns.start - 1, 0)]
    yield from (Skipped("row above the header") for _, cells in above if sum(map(bool, cells)) > 1)
    for number, cells in chain(sample[columns.start :], rows):
        place = f"{name}, {unit} {number}"
        if cells == header:
            yield Skipped("repeat of the header")
            continue
        if any(cells[width:]) and unit == "row":  # a workbook has no delimiter that could have shifted a cell
            yield Skipped("cell beside the table")
        elif any(cells[width:]):
            cause = f"the row has {len(cells)} cells, but the header has {width}"
            raise refusal(place, f"{cause}. Name every column, and quote any cell that holds the delimiter")
        cells = cells[:width] + [""] * (width - len(cells))
        if has_nulls and cells[word] in NULLS:
            cells[word] = ""
        entry = table.entry(cells, place)
        if details := "".join(cells[at] for at in columns.places.get(DETAILS, ())):
            metadata, entry = _detailed(entry, details, cells[word])
            yield metadata
        if any(len(headword.word.encode()) > MAX_NAME_BYTES for headword in entry.headwords):
            cause = f"a word is over the limit of {MAX_NAME_BYTES:,} bytes"
            raise refusal(
                place, f"{cause}. Give --separator if the cell lists several, or another --word-column"
            )
        yield entry if entry.gloss or details else Skipped("row without a definition")


class Table:
    """Makes the sense that a row's plain cells describe."""

    def __init__(self, columns: Columns, separator: str | None = None) -> None:
        self._columns, self._separator = columns, separator
        used = {place for places in columns.places.values() for place in places}
        self._others = [(name, place) for place, name in enumerate(columns.names) if place not in used]

    def entry(self, cells: Sequence[str], place: str = "") -> Entry:
        places, separator = self._columns.places, self._separator

        def values(role: str) -> list[str]:
            return [cells[at] for at in places.get(role, ()) if cells[at] and cells[at] not in NULLS]

        written = cells[places["word"][0]]
        words = _words(written.split(separator) if separator else [written])
        aliases = [
            Alias(text, role)
            for role in ALIAS_ROLES
            for cell in values(role)
            for text in _words(
                cell.split(separator) if separator and separator in cell else _LIST.split(cell)
            )
            if text not in words and text.lower() not in _PLACEHOLDERS
        ]
        return Entry(
            "".join(values("gloss")),
            tuple(map(Headword, words)),
            _WHOLE_NUMBER.sub(r"\1", "".join(values("id"))) or None,
            "".join(values("pos")) or None,
            aliases=tuple(dict.fromkeys(aliases)),
            examples=tuple(values("example")),
            extra={name: cells[at] for name, at in self._others if cells[at] and cells[at] not in NULLS},
            place=place,
        )


def _words(parts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (_HOMOGRAPH.sub(r"\1", part).strip() for part in parts))))


def plain_cells(entry: Entry) -> dict[str, str]:
    """The cells that an export gives a sense, by role."""
    return {
        "id": "" if entry.id is None else str(entry.id),
        "word": " | ".join(headword.word for headword in entry.headwords),
        "pos": entry.pos or "",
        "gloss": entry.gloss,
        "example": "\n".join(entry.examples),
        **{
            role: "; ".join(alias.text for alias in entry.aliases if alias.via == role)
            for role in ALIAS_ROLES
        },
    }


def read_back(entry: Entry) -> Entry:
    """What a reader makes of those cells alone."""
    return _EXPORTED.entry([cleaned(guarded(cell)) for cell in plain_cells(entry).values()])


_ROLES = list(plain_cells(Entry("")))
_EXPORTED = Table(Columns(_ROLES, {role: [at] for at, role in enumerate(_ROLES)}))


def _detailed(entry: Entry, text: str, word_cell: str) -> tuple[Metadata, Entry]:
    """A sense with an export's details put back, except where a person has edited the cell since."""
    try:
        details: dict[str, Any] = orjson.loads(text)
        vectors = {space: np.array(row, np.float32) for space, row in details.pop("vectors", {}).items()}
        metadata = take_metadata(details) if "_metadata" in details else Metadata()
        stated = to_entry({"gloss": "", **details}, vectors, entry.place)
        shown = read_back(stated if "headwords" in details else replace(stated, headwords=entry.headwords))
    except (AttributeError, TypeError, ValueError):
        raise refusal(
            entry.place, f"the cell under {DETAILS} is damaged. Empty it, or export again"
        ) from None
    fields = [name for name in ("id", "headwords", "pos", "gloss", "examples", "aliases") if name in details]
    kept = {name: getattr(stated, name) for name in fields if getattr(shown, name) == getattr(entry, name)}
    if "headwords" in details and "headwords" not in kept:
        known = {headword.word: headword for headword in stated.headwords}
        kept["headwords"] = tuple(known.get(word, Headword(word)) for word in _words(word_cell.split(" | ")))
    if "aliases" in details:
        others = [alias for alias in stated.aliases if alias.via not in ALIAS_ROLES]
        count = max(len(kept.get("headwords", entry.headwords)), 1)
        aliases = kept.get("aliases", [*entry.aliases, *others])
        kept["aliases"] = tuple(alias for alias in aliases if alias.headword < count)
    extra = {**stated.extra, **entry.extra}
    return metadata, replace(entry, **kept, vectors=vectors, relations=stated.relations, extra=extra)
