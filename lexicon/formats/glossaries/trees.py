"""JSON and YAML as dicts, lists and text. A key that is repeated keeps all its values, in a list."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from lexicon.checks import MAX_DEPTH, refusal
from lexicon.formats.files.unmerged import refuse_unmerged

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NESTED = f"the values are nested more than {MAX_DEPTH} deep"
_FREE_SIZE, _MAX_EXPANSION = 1_000_000, 10


def from_json(text: str, name: str) -> Any:
    refuse_unmerged(text, name)
    try:
        return json.loads(text, object_pairs_hook=_gathered, parse_constant=str)
    except json.JSONDecodeError as error:
        raise refusal(f"{name}, line {error.lineno}", f"this is not valid JSON ({error.msg})") from None
    except RecursionError:
        raise refusal(name, _NESTED) from None
    except ValueError:
        raise refusal(name, "a number has thousands of digits. Put it in quotes") from None


def from_yaml(text: str, name: str) -> list[Any]:
    """Each document. Every scalar but a null is text, so the words `no`, `on` and `1.10` stay as written."""
    refuse_unmerged(text, name)
    builder = _Builder(yaml.parse(text, _LOADER), name, _FREE_SIZE + _MAX_EXPANSION * len(text))
    try:
        return [builder.value(event, 0) for event in builder.events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        place = f"{name}, line {mark.line + 1}" if mark else name
        raise refusal(place, f"this is not valid YAML ({problem}). Quote any text that holds ': '") from None


def _gathered(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    repeated = set()
    for key, value in pairs:
        if key not in found:
            found[key] = value
            continue
        if key not in repeated:
            repeated.add(key)
            found[key] = [*listed(found[key])]
        found[key] += listed(value)
    return found


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class _Builder:
    """PyYAML's own would drop repeated keys, and has no limit on depth or on what aliases unfold to."""

    def __init__(self, events: Iterator[Any], name: str, limit: int) -> None:
        self.events, self._name, self._limit, self._size = events, name, limit, 0
        self._anchors: dict[str, tuple[Any, int]] = {}

    def value(self, event: Any, depth: int) -> Any:
        before = self._size
        value: Any
        if depth > MAX_DEPTH:
            raise self._refusal(event, _NESTED)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._refusal(
                    event, f"*{event.anchor} refers to nothing. Quote text that starts with *"
                )
            value, size = self._anchors[event.anchor]
            self._size += size
            if self._size > self._limit:
                raise self._refusal(event, f"aliases unfold to over {_MAX_EXPANSION} times the file's size")
            return value
        self._size += 1
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = None if event.implicit[0] and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self._members()]
        else:
            value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        """A `<<` without quotes merges other mappings into this one. The earlier of those wins."""
        pairs, bases = [], []
        for event in self._members():
            key, value = self._key(event), self.value(next(self.events), depth + 1)
            if key == "<<" and event.implicit[0] and all(isinstance(each, dict) for each in listed(value)):
                bases += listed(value)
            else:
                pairs.append((key, value))
        return {key: value for each in (*reversed(bases), _gathered(pairs)) for key, value in each.items()}

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _key(self, event: Any) -> str:
        if not isinstance(event, yaml.ScalarEvent):
            raise self._refusal(event, "a key is not plain text. Quote it")
        return str(event.value)

    def _refusal(self, event: Any, cause: str) -> Exception:
        return refusal(f"{self._name}, line {event.start_mark.line + 1}", cause)
