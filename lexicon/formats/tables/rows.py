"""From the rows of a table, whatever its file, to senses."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson

from lexicon.checks import MAX_NAME_BYTES, refusal
from lexicon.errors import option
from lexicon.formats.registry import ReadOptions
from lexicon.formats.tables.columns import DETAILS, Columns, find_columns
from lexicon.formats.tables.csv_writer import guarded, unguarded
from lexicon.formats.task.layout import take_metadata, to_entry
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Skipped

Row = tuple[int, list[str]]
"""A row's number in its file, and its cells."""

HEADER_ROWS = 50
MAX_COLUMNS = 16_384
ALIAS_ROLES = ("synonym", "abbreviation")
_SAMPLE_ROWS = 2_000
NULLS = ("NULL", "\\N")
_PLACEHOLDERS = ("-", "–", "—", "n/a", "#n/a", "none", "tbd")
_LIST = re.compile(r"[;|،؛\n]|,(?!\d)")
_RULE = re.compile(r"[-:+]+")  # under the header of a Markdown table
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop a spreadsheet from making 7 of 007
# Arabic dictionaries number their homographs. After Latin letters, or a word with the article,
# a digit is part of the term.
_HOMOGRAPH = re.compile(r"(?<![\u0621-\u0652])(?!ال)([\u0621-\u0652]{3,})[1-9](?!\S)")


def cleaned(cell: str) -> str:
    cell = cell.strip().removeprefix("\ufeff")  # a byte-order mark, where files were joined
    cell = kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else unguarded(cell)
    return cell.replace("\r\n", "\n").replace("\r", "\n").strip()


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold anything, with their cells cleaned."""
    for number, written in rows:
        if any(cells := list(map(str.strip, written))):
            text = "\0" + "\0".join(cells)
            if "\0'" in text or "\0=" in text or "\r" in text or "\ufeff" in text:
                cells = list(map(cleaned, cells))
            if any(cells):
                yield number, cells


def records(rows: Iterator[Row], options: ReadOptions, name: str, unit: str) -> Iterator[Record]:
    """The senses of some filled rows. `unit` is what their numbers count."""
    if not (sample := list(islice(rows, _SAMPLE_ROWS))):
        return
    for number, cells in sample[:HEADER_ROWS]:
        if len(cells) > MAX_COLUMNS:
            raise refusal(f"{name}, {unit} {number}", f"the row is over the limit of {MAX_COLUMNS:,} cells")
    columns = find_columns([cells for _, cells in sample[:HEADER_ROWS]], options, name)
    width, [word], [gloss] = len(columns.names), columns.places["word"], columns.places["gloss"]
    header = sample[columns.start - 1][1] if columns.start else None
    details_at = columns.places.get(DETAILS, ())
    # NULL is also a term, so in the words' column it is a gap only if the definitions have such gaps too.
    has_nulls = not details_at and any(cell in NULLS for _, row in sample for cell in row[gloss : gloss + 1])
    table = Table(columns, options.separator)
    yield Metadata(
        columns={role: [columns.names[at] for at in ats] for role, ats in columns.places.items() if ats}
    )
    above = sample[: max(columns.start - 1, 0)]
    yield from (Skipped("row above the header") for _, cells in above if sum(map(bool, cells)) > 1)
    wordless, first_wordless = 0, ""
    for number, cells in chain(sample[columns.start :], rows):
        place = f"{name}, {unit} {number}"
        if len(cells) != width:
            if any(cells[width:]) and unit == "row":  # a workbook has no delimiter that could shift a cell
                yield Skipped("cell beside the table")
            elif any(cells[width:]):
                cause = f"the row has {len(cells)} cells, but the header has {width}"
                raise refusal(
                    place, f"{cause}. Name every column, and quote any cell that holds the delimiter"
                )
            cells = cells[:width] + [""] * (width - len(cells))
        written = cells[word]
        if header and written == header[word] and all(cells[at] == header[at] for at in (gloss, *details_at)):
            yield Skipped("repeat of the header")
            continue
        if "---" in written and not details_at and _RULE.fullmatch("".join(cells)):
            continue
        if not written and cells[gloss] and not details_at:
            wordless, first_wordless = wordless + 1, first_wordless or place
        elif has_nulls and written in NULLS:
            cells[word] = ""
        entry = table.entry(cells, place)
        if details := details_at and cells[details_at[0]]:
            metadata, entry = _detailed(entry, details, written)
            yield metadata
        if 4 * len(written) > MAX_NAME_BYTES:
            _check_words(entry)
        yield entry if entry.gloss or details else Skipped("row without a definition")
    if wordless:
        others = f", like {wordless - 1:,} more" * (wordless > 1)
        remedy = "Repeat the word in each row or, if its cell was merged, import the .xlsx itself"
        message = f"{first_wordless} has no word{others}, so no lookup finds its sense. {remedy}."
        warnings.warn(message, stacklevel=1)


def _check_words(entry: Entry) -> None:
    if any(len(headword.word.encode()) > MAX_NAME_BYTES for headword in entry.headwords):
        cause = f"a word is over the limit of {MAX_NAME_BYTES:,} bytes"
        remedy = f"Give {option('separator')} if the cell lists several, or another {option('word_column')}"
        raise refusal(entry.place, f"{cause}. {remedy}")


class Table:
    """Makes the sense that a row's plain cells describe."""

    def __init__(self, columns: Columns, separator: str | None = None) -> None:
        places, self._separator = columns.places, separator
        [self._word], [self._gloss] = places["word"], places["gloss"]
        self._id, self._pos = (next(iter(places.get(role, ())), None) for role in ("id", "pos"))
        self._aliases = [(role, at) for role in ALIAS_ROLES for at in places.get(role, ())]
        self._examples = places.get("example", ())
        used = {place for found in places.values() for place in found}
        self._others = [(name, place) for place, name in enumerate(columns.names) if place not in used]

    def entry(self, cells: Sequence[str], place: str = "") -> Entry:
        written, separator = cells[self._word], self._separator
        if "NULL" in cells or "\\N" in cells:
            cells = ["" if cell in NULLS else cell for cell in cells]
        if separator and separator in written:
            words = _words(written.split(separator))
        else:
            words = {_word(written): None} if written else {}
        aliases: dict[Alias, None] = {}
        for role, at in self._aliases:
            if cell := cells[at]:
                parts = cell.split(separator) if separator and separator in cell else _LIST.split(cell)
                for text in _words(parts):
                    if text not in words and text.lower() not in _PLACEHOLDERS:
                        aliases[Alias(text, role)] = None
        id = "" if self._id is None else cells[self._id]
        # A data frame with a gap in a column of whole numbers writes them all as 12.0.
        if id.endswith(".0") and id[:-2].isdecimal():
            id = id[:-2]
        pos = None if self._pos is None else cells[self._pos] or None
        examples = tuple([cells[at] for at in self._examples if cells[at]]) if self._examples else ()
        extra = {name: cells[at] for name, at in self._others if cells[at]} if self._others else {}
        headwords = tuple(map(Headword, words))
        return Entry(
            cells[self._gloss], headwords, id or None, pos, {}, (*aliases,), examples, (), extra, place
        )


def _word(text: str) -> str:
    return (text if text.isascii() else _HOMOGRAPH.sub(r"\1", text)).strip()


def _words(parts: Iterable[str]) -> dict[str, None]:
    return dict.fromkeys(filter(None, map(_word, parts)))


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
