"""Which fields of a task file are spaces, and their numbers as float32."""

from __future__ import annotations

import json
import re
import struct
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import orjson

from lexicon.checks import MAX_DIMENSIONS, MAX_SPACES, refusal
from lexicon.formats.files.json_blocks import Block
from lexicon.formats.task.layout import TEXT_FIELDS, folded
from lexicon.records import Floats

TASK_SPACES = frozenset({"sgns", "electra", "char", "bertseg", "bertmsa"})
MIN_WHOLE_NUMBERS = 16

_SPACE_NAMES = TASK_SPACES | {"vec", "vector", "embedding"}
_TELLING_CELLS = 20
_VECTOR_NAME = re.compile(
    r"(^|[^a-z])(v|w2v|vecs?|embs?|glove|fasttext|word2vec|bert)\d*$|(vector|embedding)\d*$"
)
_ID_NAME = re.compile(r"(^|[^a-zA-Z])(?i:ids?|mask|labels?)$|[a-z]I[dD]s?$")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I | re.ASCII)
_NUMPY_SCALAR = re.compile(r"np\.float\d+\((.*)\)")


def space_name(field: str) -> str:
    """The tasks' own spaces are known in any letter case; another is named as it is written."""
    return folded(field) if folded(field) in TASK_SPACES else field


def is_space(field: str, values: list[Any]) -> bool | None:
    """Whether a field with these values holds vectors, or None if they do not tell.

    Whole numbers alone are more often ids, years or offsets. They must be equally many in every record,
    and have a vector's name, or be many; or half as many, if one is negative or all are 0s and 1s.
    """
    if folded(field) in TEXT_FIELDS:
        return False
    lists = [(items, type(value) is str) for value in values if (items := _as_list(value))]
    if not lists:
        return None
    if folded(field) in _SPACE_NAMES or any(_has_fractions(items, quoted) for items, quoted in lists):
        return True
    if not all(type(item) is int for items, _ in lists for item in items):
        return None
    length, *others = {len(items) for items, _ in lists}
    if others or _ID_NAME.search(field):
        return False
    numbers = {item for items, _ in lists for item in items}
    is_telling = length >= MIN_WHOLE_NUMBERS // 2 and (min(numbers) < 0 or max(numbers) <= 1)
    return length >= MIN_WHOLE_NUMBERS or is_telling or bool(_VECTOR_NAME.search(folded(field)))


def is_column_of_vectors(title: str, cells: Iterable[str]) -> bool:
    """In a table, a few numbers in brackets are more often a range or a place, so the title must tell."""
    lists = [_as_list(cell) or [] for cell in islice(filter(None, cells), _TELLING_CELLS) if cell != "[]"]
    shortest = 1 if folded(title) in _SPACE_NAMES else MIN_WHOLE_NUMBERS
    return all(len(items) >= shortest and _has_fractions(items, True) for items in lists) and bool(lists)


def is_absent(value: Any) -> bool:
    return value is None or value == "" or _as_list(value) == []


def vector_of(cell: str, space: str, place: str) -> Floats:
    items = _as_list(cell)
    if not items or not {int, float}.issuperset(map(type, items)):
        cut = ". NumPy cut it short with '...': write it with `tolist()`" * ("..." in cell)
        raise refusal(place, f"the vector {space!r} must be a list of numbers, not {cell!r:.60}{cut}")
    with np.errstate(over="ignore"):
        return np.array(items, np.float32)


def _has_fractions(items: list[Any], quoted: bool) -> bool:
    """Whether a list is a vector, if a faulty one. `["cat", 0.5]` and the text "[1.5 kg]" are not."""
    types = list(map(type, items))
    if float not in types:
        return False
    others = len(types) - types.count(float) - types.count(int) - types.count(type(None))
    return 2 * others < len(types) or (2 * others == len(types) and not quoted and types[0] is float)


def _as_list(value: Any) -> list[Any] | None:
    """A list, or the one that a string spells in the way of JSON, Python or NumPy."""
    if type(value) is list:
        return value
    if type(value) is not str or not (value.lstrip().startswith("[") and value.rstrip().endswith("]")):
        return None
    try:
        items: list[Any] = orjson.loads(value)
    except orjson.JSONDecodeError:
        inside = value.strip()[1:-1]
        return [_parsed(token.strip()) for token in inside.split("," if "," in inside else None)]
    return items


def _parsed(token: str) -> Any:
    if scalar := _NUMPY_SCALAR.fullmatch(token):
        token = scalar[1]
    if not _NUMBER.fullmatch(token):
        return token
    return int(token) if token.isdigit() and len(token) < 19 else float(token)


class _Found(NamedTuple):
    """A vector as the record at `position` has it: under `field`, which is in `vectors` if it is nested."""

    position: int
    space: str
    field: str
    nested: bool
    value: Any


class Spaces:
    """The spaces of one file. A field's kind is settled by the first block in which it holds numbers."""

    def __init__(self) -> None:
        self._kinds: dict[str, str | None] = {}
        self._dimensions: dict[str, int] = {}

    def names(self, block: Block) -> Iterator[str]:
        """The space of each vector of a block, whatever its numbers are."""
        return (found.space for found in self._find(block) if _as_list(found.value))

    def take(self, block: Block) -> list[dict[str, Floats]]:
        """Remove the vectors from a block's records, and return those of each record."""
        taken: list[tuple[_Found, list[Any]]] = []
        packed = []
        for found in self._find(block):
            block.records[found.position].pop("vectors" if found.nested else found.field, None)
            if (items := _as_list(found.value)) or not is_absent(found.value):
                packed.append(self._pack(found, items, block))
                taken.append((found, items or []))
        wide = np.frombuffer(b"".join(packed))
        ends = np.cumsum([len(items) for _, items in taken])
        with np.errstate(over="ignore"):
            narrow = wide.astype(np.float32)
        # Packing takes true and false for 1 and 0.
        for number in set(ends.searchsorted(np.flatnonzero((wide == 0) | (wide == 1)), "right").tolist()):
            found, items = taken[number]
            if bool in set(map(type, items)):
                raise _not_a_number(found, items, block)

        vectors: list[dict[str, Floats]] = [{} for _ in block.records]
        for (found, items), end in zip(taken, ends.tolist(), strict=True):
            vectors[found.position][found.space] = narrow[end - len(items) : end]
        return vectors

    def _find(self, block: Block) -> list[_Found]:
        kinds = self._kinds
        present: set[str] = set().union(*block.records)
        unsettled: dict[str, list[Any]] = {field: [] for field in present if field not in kinds}
        for record in block.records if unsettled else ():
            for field, value in record.items():
                if field in unsettled and (type(value) is not str or "[" in value):
                    unsettled[field].append(value)
        for field, values in unsettled.items():
            if (verdict := is_space(field, values)) is not None:
                kinds[field] = space_name(field) if verdict else None

        found: list[_Found] = []
        if not any(
            kinds.get(field) or field == "vectors" or folded(field) in TASK_SPACES for field in present
        ):
            return found
        for position, record in enumerate(block.records):
            for field, value in record.items():
                if field == "vectors" and _is_nest(value):
                    found += [_Found(position, name, name, True, items) for name, items in value.items()]
                elif (space := kinds.get(field)) is not None:
                    found.append(_Found(position, space, field, False, value))
                elif field in unsettled and folded(field) in TASK_SPACES and is_absent(value):
                    found.append(_Found(position, folded(field), field, False, None))
        return found

    def _pack(self, found: _Found, items: list[Any] | None, block: Block) -> bytes:
        space = found.space
        if items is None:
            cause = f"the vector {space!r} must be a list of numbers, not {found.value!r:.60}"
            raise refusal(block.place(found.position), cause)
        if len(items) > MAX_DIMENSIONS:
            cause = f"the vector {space!r} has {len(items):,} dimensions, and the limit is {MAX_DIMENSIONS:,}"
            raise refusal(block.place(found.position), cause)
        if space not in self._dimensions and len(self._dimensions) == MAX_SPACES:
            cause = f"the vector {space!r} takes the file over the limit of {MAX_SPACES} spaces"
            raise refusal(block.place(found.position), f"{cause}. Give a space one name in every record")
        if type(items[0]) is str:  # what is left of float32s that were written with str()
            items[:] = [_parsed(item) if type(item) is str else item for item in items]
        try:
            packed = struct.pack(f"{len(items)}d", *items)
        except (struct.error, OverflowError):
            raise _not_a_number(found, items, block) from None
        if (expected := self._dimensions.setdefault(space, len(items))) != len(items):
            cause = f"the vector {space!r} has the wrong length: {len(items):,} numbers"
            raise refusal(block.place(found.position), f"{cause}, where the file's first has {expected:,}")
        return packed


def _is_nest(value: Any) -> bool:
    return type(value) is dict and bool(value) and all(type(items) is list for items in value.values())


def _not_a_number(found: _Found, items: list[Any], block: Block) -> Exception:
    at, item = next(
        (at, item)
        for at, item in enumerate(items, 1)
        if type(item) is not float and not (type(item) is int and abs(item) < 2**128)
    )
    shown = json.dumps(item)
    cause = f"the vector {found.space!r} has {shown:.40} at position {at}, which is not a number in float32"
    return refusal(block.place(found.position), cause)
