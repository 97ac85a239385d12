"""A dictionary as a CSV table that people can edit, and that imports to the same senses."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from lexicon.formats.files.spool import Spool
from lexicon.formats.markup import AS_WRITTEN, without_html
from lexicon.formats.stamps import MARK
from lexicon.formats.tables.columns import DETAILS, SURE, role_of
from lexicon.formats.tables.csv_writer import csv_lines, guarded
from lexicon.formats.tables.rows import ERRORS, NULLS, cleaned, plain_cells, read_back
from lexicon.formats.task.writer import dumps, stated
from lexicon.records import Entry, Metadata


def write(entries: Iterable[Entry], metadata: Metadata) -> Iterator[bytes]:
    used = {"word": None, "gloss": None}
    # The header names the extra fields of every sense, so the rows wait on disk.
    with Spool[dict[str, str]]() as spool:
        for index, entry in enumerate(entries):
            cells, details = _row(entry)
            if index == 0 and metadata != Metadata():
                details["_metadata"] = stated(metadata, "language", "license")
            if details:
                cells[DETAILS] = dumps(details).decode()
            used.update((name, None) for name, cell in cells.items() if cell)
            spool.add(cells)
        rank = dict.fromkeys(plain_cells(Entry("")))
        ours = DETAILS, MARK
        names = [name for name in rank if name in used] + [n for n in used if n not in rank and n not in ours]
        names += [name for name in ours if name in used]
        yield codecs.BOM_UTF8  # without it Excel reads the system's code page, and garbles other scripts
        yield from csv_lines(names, ([cells.get(name, "") for name in names] for cells in spool))


def _row(entry: Entry) -> tuple[dict[str, str], dict[str, Any]]:
    cells, shown = plain_cells(entry), read_back(entry)
    fields: dict[str, Any] = {
        "id": entry.id,
        "headwords": [stated(headword, "word", "frequency", "order") for headword in entry.headwords],
        "pos": entry.pos,
        "gloss": entry.gloss,
        "examples": entry.examples,
        "aliases": entry.aliases,
        "relations": entry.relations,
    }
    details = {name: value for name, value in fields.items() if getattr(shown, name) != getattr(entry, name)}
    if not shown.gloss:  # or else the row would be skipped
        details["gloss"] = entry.gloss
    if without_html(entry) is not entry:
        details[AS_WRITTEN] = True
    for name, value in entry.extra.items():
        role, sureness = role_of(name)
        is_free = name != DETAILS and (role is None or (role in ("word", "gloss") and sureness < SURE))
        if is_free and _survives(name) and _survives(value):
            cells[name] = value
        else:
            details.setdefault("extra", {})[name] = value
    if entry.vectors:
        details["vectors"] = {space: np.ascontiguousarray(row) for space, row in entry.vectors.items()}
    return cells, details


def _survives(value: object) -> bool:
    return isinstance(value, str) and value not in ("", *NULLS, *ERRORS) and cleaned(guarded(value)) == value
