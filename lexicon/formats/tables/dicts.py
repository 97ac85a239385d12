"""Records whose fields have any names, read as the rows of a table: dicts, or the items of a YAML list."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lexicon.checks import MAX_DEPTH, refusal
from lexicon.errors import InputError
from lexicon.formats.files.spool import Spool
from lexicon.formats.registry import ReadOptions
from lexicon.formats.tables.columns import Columns, distinct
from lexicon.formats.tables.rows import BETWEEN, MAX_COLUMNS, Row, filled, records
from lexicon.formats.task.spaces import is_space, space_name
from lexicon.records import Entry, Record, Skipped


def read(items: Iterable[object], options: ReadOptions, name: str) -> Iterator[Record]:
    """A list holds several words, aliases, examples or definitions, and a list of fractions is a vector.

    What goes to `extra` keeps its type.
    """
    names: dict[str, None] = {}
    waiting: dict[int, dict[str, Any]] = {}

    def rows() -> Iterator[Row]:
        yield 0, list(names)
        for number, item in enumerate(spool, 1):
            cells = [_cell(item.get(field)) for field in names]
            if any(map(str.strip, cells)):
                waiting[number] = {key: value for key, value in item.items() if not isinstance(value, str)}
            yield number, cells

    def amended(entry: Entry, number: int, columns: Columns) -> Entry:
        taken = {columns.names[at] for at in columns.used}
        extra, vectors = dict(entry.extra), dict(entry.vectors)
        for field, value in waiting.pop(number, {}).items():
            if isinstance(value, np.ndarray):
                vectors[space_name(field)] = value
            elif value not in (None, []) and (field not in taken or not _cell(value)):
                extra[field] = value
        examples = tuple(part for text in entry.examples for part in text.split(BETWEEN))
        pos = entry.pos and entry.pos.replace(BETWEEN, ", ")
        return replace(entry, pos=pos, examples=examples, extra=extra, vectors=vectors)

    # The header names the fields of every record, so the records wait on disk.
    with Spool[dict[str, Any]]() as spool:
        empty = 0
        for number, given in enumerate(items, 1):
            item = _fields(given, f"{name}, record {number}")
            names.update((field, None) for field, value in item.items() if not isinstance(value, np.ndarray))
            if len(names) > MAX_COLUMNS:
                raise refusal(name, f"the records have over the limit of {MAX_COLUMNS:,} different fields")
            empty += not any(_cell(value).strip() for value in item.values())
            spool.add(item)
        for record in records(filled(rows()), options, name, "record", amended, is_headed=True):
            if isinstance(record, Entry) and BETWEEN in record.gloss:
                yield from (replace(record, gloss=gloss) for gloss in record.gloss.split(BETWEEN))
            else:
                yield record
        if empty:
            yield Skipped("record without any text", empty)


def items_of(given: Any) -> Iterator[object]:
    """The rows of a data frame, whose index is a column if it has a name, as dicts."""
    if hasattr(given, "itertuples"):
        frame = (
            given.reset_index() if any(n not in (None, *given.columns) for n in given.index.names) else given
        )
        names = distinct([str(name) for name in frame.columns])
        return (dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        kind = type(given).__name__
        raise InputError(
            f"The records are a {kind}. Give dicts or a DataFrame; a file goes to `import_file`."
        )
    return (item._asdict() if hasattr(item, "_asdict") else item for item in given)


def _fields(item: object, place: str) -> dict[str, Any]:
    if not isinstance(item, Mapping):
        example = "{'word': 'cat', 'gloss': 'a small pet'}"
        raise refusal(place, f"{item!r:.40} has no named fields, as {example} has")
    fields = {str(name).strip(): _plain(value, place, MAX_DEPTH) for name, value in item.items()}
    for name, value in fields.items():
        is_numbers = isinstance(value, list) and {int, float, type(None)}.issuperset(map(type, value))
        if is_numbers and is_space(name, [value]):
            with np.errstate(over="ignore"):
                fields[name] = np.array(value, np.float32)
    return fields


def _plain(value: Any, place: str, depth: int) -> Any:
    """A value as JSON would hold it. A data frame's gaps are None."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if depth == 0:
        raise refusal(place, f"a field is nested more than {MAX_DEPTH} deep")
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), place, depth - 1)
    if isinstance(value, Mapping):
        return {str(name): _plain(member, place, depth - 1) for name, member in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        members = value if isinstance(value, list | tuple) else sorted(value, key=str)
        return [_plain(member, place, depth - 1) for member in members]
    if isinstance(value, bytes):
        raise refusal(place, f"{value!r:.40} is bytes. Decode it to text")
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def _cell(value: Any) -> str:
    """What a table would show. What it could not show is left to be put in `extra`."""
    if isinstance(value, list):
        if any(isinstance(member, list | dict) for member in value):
            return ""
        return BETWEEN.join(filter(None, (_cell(member).strip() for member in value)))
    if isinstance(value, float):  # a data frame with a gap in a column of whole numbers has them as 12.0
        return repr(value).removesuffix(".0")
    return "" if value is None or isinstance(value, dict | np.ndarray) else str(value)
