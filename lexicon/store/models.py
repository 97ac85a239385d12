"""Derived models, stored as plain arrays: nothing that is read back can run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import orjson

from lexicon.errors import DatabaseError
from lexicon.records import Arrays
from lexicon.store.connection.executor import Executor

_PART_BYTES = 1 << 20


class Key(NamedTuple):
    """Which model. One that names a space goes when the space does."""

    dictionary: int
    space: int | None
    kind: str
    settings: str


@dataclass(frozen=True)
class Stored:
    """A model's row. `token` is new at each build, and `basis` is the state that it was built from."""

    number: int
    format: int
    token: str
    basis: Mapping[str, Any]


def to_json(value: Mapping[str, Any]) -> str:
    return orjson.dumps(dict(value), option=orjson.OPT_SORT_KEYS).decode()


def find(executor: Executor, key: Key) -> Stored | None:
    rows = executor.run("model", *key)
    return Stored(*rows[0][:3], basis=orjson.loads(rows[0][3])) if rows else None  # type: ignore[misc]


def stored_settings(executor: Executor, dictionary: int, kind: str) -> list[dict[str, Any]]:
    """The settings of each model of a kind, oldest first."""
    return [orjson.loads(settings) for (settings,) in executor.run("model_settings", dictionary, kind)]


class Fitted(NamedTuple):
    """A stored model, by the names that outlast an import."""

    dictionary: str
    kind: str
    space: str | None
    settings: Mapping[str, Any]


def resting_on(executor: Executor, name: str) -> list[Fitted]:
    """The models of a dictionary, and those of others that predict its vectors, oldest first."""
    rows = executor.run("models_resting_on", name)
    return [Fitted(owner, kind, space, orjson.loads(settings)) for owner, kind, space, settings in rows]


def read_arrays(executor: Executor, model: Stored) -> Arrays:
    arrays = {}
    for name, part, dtype, shape in executor.run("model_parts", model.number):
        if np.dtype(dtype).kind not in "biuf":
            raise DatabaseError(f"A stored model has an array of type {dtype}. Run `lexicon fit --force`.")
        if not part:
            raw = np.empty(math.prod(shape) * np.dtype(dtype).itemsize, np.uint8)
            arrays[name] = raw.view(dtype).reshape(shape)
        [(data,)] = executor.run("model_part", model.number, name, part)
        raw[part * _PART_BYTES :][: len(data)] = np.frombuffer(data, np.uint8)
    return arrays


def write(
    executor: Executor, key: Key, format: int, token: str, basis: Mapping[str, Any], arrays: Arrays
) -> None:
    """Store a model in place of any with its key, unless what it belongs to has gone meanwhile.

    The old one's patch goes too, since it may hold the words of senses that have been removed.
    """
    if not executor.run("hold_model_owners", key.dictionary, key.space):
        return
    for kind in (key.kind, f"{key.kind} patch"):
        if old := find(executor, key._replace(kind=kind)):
            executor.run("delete_model", old.number)
    [(number,)] = executor.run("create_model", *key, format, token, to_json(basis))
    for name, array in arrays.items():
        raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        for part, start in enumerate(range(0, max(len(raw), 1), _PART_BYTES)):
            data = raw[start : start + _PART_BYTES].tobytes()
            executor.run("create_model_part", number, name, part, array.dtype.str, list(array.shape), data)
