"""A copy of all that lookups read of one revision, as a hash table in flat arrays."""

from __future__ import annotations

import struct
from collections.abc import Collection
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import starts_of
from lexicon.records import Arrays
from lexicon.store.connection.executor import Executor, Row
from lexicon.store.mapped import mapped
from lexicon.store.read.catalog import Header
from lexicon.text.matching import Hit

_FORMAT = 1
_MOST_GLOSS_BYTES = 64 << 20
# The numbers of `all_wordforms` and of `all_headwords`.
_FORM = np.dtype([("sense", ">i8"), ("headword", ">i4"), ("rest", "V8")])
_HEADWORD = np.dtype([("sense", ">i8"), ("headword", ">i4"), ("rest", "V21")])
# Those of a held row: where its texts start and stop, and then the same.
_HELD_FORM, _HELD_HEADWORD = struct.Struct(">IIqiihhI"), struct.Struct(">II12xdiq?")


class Forms:
    def __init__(self, arrays: Arrays) -> None:
        self._buckets, self._forms, self._form_texts, self._headwords, self._headword_texts = (
            arrays[name].data for name in ("buckets", "forms", "form_texts", "headwords", "headword_texts")
        )

    @classmethod
    def of(cls, executor: Executor, header: Header) -> Forms | None:
        """None if the glosses are too long to hold."""
        if not executor.run("can_hold_forms", header.number, _MOST_GLOSS_BYTES)[0][0]:
            return None
        version = f"{_FORMAT} {header.revision}"
        return cls(mapped(header.name, "forms", version, partial(_arrays, executor, header)))

    def described(self, keys: Collection[str], details: dict[tuple[int, int], Row]) -> list[Hit]:
        """What the query `described_hits` gives."""
        buckets, size, hits = self._buckets, _HELD_FORM.size, []
        for key in keys:
            bucket = crc32(key.encode()) % (len(buckets) - 1)
            rows = _HELD_FORM.iter_unpack(self._forms[buckets[bucket] * size : buckets[bucket + 1] * size])
            for start, stop, sense, headword, kinds, cost, step, row in rows:
                its_key, form, via = str(self._form_texts[start:stop], "utf-8").split("\0")
                if its_key == key:
                    hits.append(Hit(key, step, form, via, sense, headword, sense, kinds, cost))
                    details[sense, headword] = self._details(row)
        return hits

    def _details(self, row: int) -> Row:
        start, stop, rarity, order, position, has_pos = _HELD_HEADWORD.unpack_from(
            self._headwords, row * _HELD_HEADWORD.size
        )
        id, word, pos, gloss = str(self._headword_texts[start:stop], "utf-8").split("\0")
        return id, word, pos if has_pos else None, gloss, rarity, order, position


def _arrays(executor: Executor, header: Header) -> Arrays:
    [(form_numbers, form_texts)] = executor.run("all_wordforms", header.number)
    [(headword_numbers, headword_texts)] = executor.run("all_headwords", header.number)
    forms, headwords = np.frombuffer(form_numbers, _FORM), np.frombuffer(headword_numbers, _HEADWORD)
    spans = _spans(form_texts, 3)
    keys = form_texts.split(b"\0")[:-1:3]
    buckets = np.fromiter(map(crc32, keys), np.int64, len(keys)) % (count := 2 * len(keys) + 1)
    held = _side_by_side(spans, forms, _rows_of(forms, headwords).astype(">u4"))
    return {
        "buckets": starts_of(np.bincount(buckets, minlength=count)).astype(np.uint32),
        "forms": held.take(np.argsort(buckets), axis=0).ravel(),
        "form_texts": np.frombuffer(form_texts, np.uint8),
        "headwords": _side_by_side(_spans(headword_texts, 4), headwords).ravel(),
        "headword_texts": np.frombuffer(headword_texts, np.uint8),
    }


def _spans(texts: bytes, per_row: int) -> NDArray[Any]:
    """Where the texts of each row start and stop. Each text ends in a zero."""
    stops = np.flatnonzero(np.frombuffer(texts, np.uint8) == 0)[per_row - 1 :: per_row]
    return np.column_stack([np.concatenate([[0], stops + 1])[:-1], stops]).astype(">u4")


def _rows_of(forms: NDArray[Any], headwords: NDArray[Any]) -> NDArray[Any]:
    """The row of each wordform's headword."""
    width = int(headwords["headword"].max(initial=0)) + 1
    wanted, places = (rows["sense"] * width + rows["headword"] for rows in (forms, headwords))
    order = np.argsort(places)
    return np.asarray(order[np.searchsorted(places[order], wanted)])


def _side_by_side(*tables: NDArray[Any]) -> NDArray[np.uint8]:
    """The bytes of the rows of some tables."""
    return np.hstack([(table[:, None] if table.ndim == 1 else table).view(np.uint8) for table in tables])
