"""A dictionary as a table, and as CSV, that people can edit, and that imports to the same senses."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexicon.formats.files.spool import Spool
from lexicon.formats.markup import AS_WRITTEN, without_html
from lexicon.formats.stamps import MARK
from lexicon.formats.tables.columns import DETAILS, SURE, role_of
from lexicon.formats.tables.csv_writer import csv_lines, guarded
from lexicon.formats.tables.languages import EXPORTED
from lexicon.formats.tables.long_cells import FURTHER
from lexicon.formats.tables.rows import (
    BETWEEN,
    ERRORS,
    NULLS,
    as_resaved,
    cleaned,
    plain_cells,
    read_back,
)
from lexicon.formats.task.writer import dumps, stated
from lexicon.records import Entry, Metadata

Cells = dict[str, str]
"""A row's texts, by their columns' names."""


@dataclass(frozen=True, slots=True)
class Tabulated:
    names: list[str]
    rows: Iterator[list[str]]
    count: int


def write(entries: Iterable[Entry], metadata: Metadata) -> Iterator[bytes]:
    with tabulated(entries, metadata) as table:
        yield codecs.BOM_UTF8  # without it Excel reads the system's code page, and garbles other scripts
        yield from csv_lines(table.names, table.rows)


@contextmanager
def tabulated(
    entries: Iterable[Entry], metadata: Metadata, fitted: Callable[[Cells], Cells] = dict
) -> Iterator[Tabulated]:
    """The header names the extra fields of every sense, so the rows wait on disk."""
    used, count = {"word": None, "gloss": None}, 0
    with Spool[Cells]() as spool:
        for count, entry in enumerate(entries, 1):
            cells, details = row_of(entry)
            if count == 1 and metadata != Metadata():
                details["_metadata"] = stated(metadata, "language", "license")
            if details:
                cells[DETAILS] = dumps(details).decode()
            spool.add(cells := fitted(cells))
            used.update((name, None) for name, cell in cells.items() if cell)
        rank = dict.fromkeys(plain_cells(Entry("")))
        ours = DETAILS, MARK
        names = [name for name in rank if name in used] + [n for n in used if n not in rank and n not in ours]
        names += [name for name in ours if name in used]
        yield Tabulated(names, ([cells.get(name, "") for name in names] for cells in spool), count)


def row_of(entry: Entry) -> tuple[dict[str, str], dict[str, Any]]:
    cells, shown = plain_cells(entry), read_back(entry)
    again = as_resaved(shown)
    fields: dict[str, Any] = {
        "id": entry.id,
        "headwords": [stated(headword, "word", "frequency", "order") for headword in entry.headwords],
        "pos": entry.pos,
        "gloss": entry.gloss,
        "examples": entry.examples,
        "aliases": entry.aliases,
        "relations": entry.relations,
    }
    details = {
        name: value
        for name, value in fields.items()
        if not getattr(again, name) == getattr(shown, name) == getattr(entry, name)
        or (name == "headwords" and "|" in cells["word"])
    }
    if not shown.gloss:  # or else the row would be skipped
        details["gloss"] = entry.gloss
    if without_html(entry) is not entry:
        details[AS_WRITTEN] = True
    for name, value in entry.extra.items():
        role, sureness = role_of(name)
        is_free = name != DETAILS and (role is None or (role in ("word", "gloss") and sureness < SURE))
        is_free = is_free and not EXPORTED.fullmatch(name) and not FURTHER.fullmatch(name)
        if name == "translations" and (translated := _translation_cells(value)):
            cells |= translated
        elif is_free and _survives(name) and _survives(value):
            cells[name] = value
        else:
            details.setdefault("extra", {})[name] = value
    if entry.vectors:
        details["vectors"] = {space: np.ascontiguousarray(row) for space, row in entry.vectors.items()}
    return cells, details


def _translation_cells(translations: object) -> Cells | None:
    """A column for the words of each language and one for its gloss, if that is all that there is."""
    if not isinstance(translations, dict):
        return None
    cells = {}
    for language, parts in translations.items():
        if not isinstance(parts, dict) or not parts or not parts.keys() <= {"words", "gloss"}:
            return None
        if "words" in parts:
            words = parts["words"]
            if not isinstance(words, list) or not all(_survives(word) and "|" not in word for word in words):
                return None
            cells[f"word:{language}"] = " | ".join(words) if len(set(words)) == len(words) else ""
        if "gloss" in parts:
            cells[f"gloss:{language}"] = parts["gloss"]
    fits = all(
        EXPORTED.fullmatch(name) and _survives(text) and BETWEEN not in text for name, text in cells.items()
    )
    return cells if fits else None


def _survives(value: object) -> bool:
    return isinstance(value, str) and value not in ("", *NULLS, *ERRORS) and cleaned(guarded(value)) == value
