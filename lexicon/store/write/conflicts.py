"""Saying why a merge or a revert is refused."""

from collections.abc import Iterable, Sequence

import orjson

from lexicon.display import cell
from lexicon.errors import ConflictError
from lexicon.records import Entry
from lexicon.store import fields

_MOST_LISTED = 20
_MOST_NAMED = 5
_LONGEST_VALUE = 1_000


def conflict(id: str, word: str, name: str, sides: dict[str, Entry | None]) -> str:
    """One field of one sense, as each of two sides has it."""
    one, other = map(fields.fields, sides.values())
    values = [
        _value(fields.shown(name, found, beside)) if found else "(the sense is removed)"
        for found, beside in ((one, other), (other, one))
    ]
    width = max(map(len, sides)) + 1
    lines = [f"    {side + ':':{width}} {value}" for side, value in zip(sides, values, strict=True)]
    return "\n".join([f"  {cell(named(id, word))}, {cell(name)}", *lines])


def refusal(cause: str, conflicts: Sequence[str], remedy: str) -> ConflictError:
    rest = [f"  and {len(conflicts) - _MOST_LISTED:,} more"] * (len(conflicts) > _MOST_LISTED)
    return ConflictError("\n".join([cause, *conflicts[:_MOST_LISTED], *rest, remedy]))


def named(id: str, word: str) -> str:
    return f"{word} ({id})" if word else id


def some(names: Iterable[str], count: int) -> str:
    """The first few of `count` names."""
    listed = [cell(name) for name, _ in zip(names, range(_MOST_NAMED), strict=False)]
    return ", ".join(listed) + f" and {count - len(listed):,} more" * (count > len(listed))


def _value(value: object) -> str:
    if value is None:
        return "(empty)"
    text = cell(orjson.dumps(value).decode() if isinstance(value, list | dict) else value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
