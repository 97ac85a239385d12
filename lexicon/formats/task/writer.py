"""Entries and predictions as the records of a task file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from lexicon.checks import check_id, check_vector
from lexicon.errors import InputError
from lexicon.formats.markup import AS_WRITTEN, without_html
from lexicon.formats.stamps import MARK
from lexicon.formats.task.layout import FIELDS, WORD_FIELDS, folded, implied_language, says_no_link
from lexicon.formats.task.spaces import TASK_SPACES, is_space, space_name
from lexicon.records import Entry, Floats, Headword, Metadata


def array(entries: Iterable[Entry], metadata: Metadata) -> Iterator[bytes]:
    return _as_array(_records(entries, metadata))


def lines(entries: Iterable[Entry], metadata: Metadata) -> Iterator[bytes]:
    return _as_lines(_records(entries, metadata))


def submission(
    ids: Sequence[str | int | None], vectors: Mapping[str, Floats], lines: bool
) -> Iterator[bytes]:
    for space, matrix in vectors.items():
        if len(matrix) != len(ids):
            raise InputError(f"There are {len(ids):,} ids, but {len(matrix):,} vectors in {space!r}.")

    def records() -> Iterator[dict[str, Any]]:
        fields = _Fields()
        for index, id in enumerate(ids):
            place = f"Prediction {index + 1}"
            check_id(id, place)
            record: dict[str, Any] = {} if id is None else {"id": id}
            fields.put_vectors(record, {space: matrix[index] for space, matrix in vectors.items()}, place)
            yield record

    return (_as_lines if lines else _as_array)(records())


def _as_array(records: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    before = b"[\n"
    for record in records:
        yield before + dumps(record)
        before = b",\n"
    yield b"\n]\n" if before == b",\n" else b"[]\n"


def _as_lines(records: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return (dumps(record) + b"\n" for record in records)


def dumps(record: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:  # jsonb gives 1e30 back as a whole number, too long for orjson
        return json.dumps(record, ensure_ascii=False, default=np.ndarray.tolist).encode()


def _records(entries: Iterable[Entry], metadata: Metadata) -> Iterator[dict[str, Any]]:
    fields = _Fields()
    for index, entry in enumerate(entries):
        record = _text_fields(entry)
        fields.put_extra(record, entry.extra)
        # On the first record, not in one of its own: a task's programs take every record for a sense.
        if index == 0 and (metadata.license or metadata.language not in (None, implied_language(record))):
            record["_metadata"] = stated(metadata, "language", "license")
        if isinstance(record.get(MARK), str):
            record.setdefault("_metadata", {})["export"] = record.pop(MARK)
        fields.put_vectors(record, entry.vectors, entry.place or f"Sense {index + 1}")
        yield record


def _text_fields(entry: Entry) -> dict[str, Any]:
    record = stated(entry, "id")
    word = entry.headwords[0].word if entry.headwords else ""
    if word:
        record["word"] = word
    record |= stated(entry, "pos", "gloss")
    if entry.headwords != ((Headword(word),) if word else ()):
        record["headwords"] = [stated(each, "word", "frequency", "order") for each in entry.headwords]
    if len(entry.examples) == 1 and entry.examples[0]:
        record["example"] = entry.examples[0]
    elif entry.examples:
        record["examples"] = entry.examples
    if entry.aliases:
        record["aliases"] = [stated(alias, "text", "via", "headword") for alias in entry.aliases]
    if without_html(entry) is not entry:
        record[AS_WRITTEN] = True
    if entry.relations:
        record["relations"] = [stated(relation, "kind", "target") for relation in entry.relations]
    return record


def stated(value: object, *names: str) -> dict[str, Any]:
    return {name: member for name in names if (member := getattr(value, name)) is not None}


class _Fields:
    """Places spaces and extra fields inline, or under `vectors` and `extra` if they would be misread there.

    Inline, a name has one meaning in a file: that of its first use.
    """

    def __init__(self) -> None:
        self._is_space: dict[str, bool] = {}

    def put_vectors(self, record: dict[str, Any], vectors: Mapping[str, Floats], place: str) -> None:
        for space, given in vectors.items():
            vector = np.ascontiguousarray(given, dtype=np.float32)
            check_vector(space, vector, place)
            is_free = folded(space) not in FIELDS and space_name(space) == space
            inline = is_free and self._is_space.setdefault(space, True)
            (record if inline else record.setdefault("vectors", {}))[space] = vector

    def put_extra(self, record: dict[str, Any], extra: Mapping[str, Any]) -> None:
        for name, value in extra.items():
            if name == "enId":
                inline = not says_no_link(value)
            else:
                is_free = folded(name) not in FIELDS and folded(name) not in TASK_SPACES
                is_free = is_free and ("word" in record or folded(name) not in WORD_FIELDS)
                written = list(value) if isinstance(value, tuple) else value
                inline = (
                    is_free and not is_space(name, [written]) and not self._is_space.setdefault(name, False)
                )
            (record if inline else record.setdefault("extra", {}))[name] = value
