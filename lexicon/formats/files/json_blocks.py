"""The objects of a JSON array or of JSON Lines, a block at a time, in flat memory.

orjson parses up to a likely end of a record; a wrong guess cannot parse. What it refuses goes to the
standard library one record at a time, which finds the true ends and the record at fault.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import orjson

from lexicon.checks import MAX_RECORD_BYTES, NOT_UTF8, TOO_LONG, refusal
from lexicon.errors import InputError
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import CUT_SHORT, UnreadableError

BLOCK_BYTES = 1 << 18

_MAX_GUESSES = 1_000
_LAYOUT = "A file is one array of records, [{…}, {…}], or has a record on each line"
_SPACE = re.compile(r"[ \t\r\n]*")
_FIRST_NAME = re.compile(rb'[\s,]*\{\s*("[^"]{0,100}")')
_DECODER = json.JSONDecoder()


@dataclass
class Block:
    """Neighbouring records of a file, after `before` others."""

    name: str
    before: int
    records: list[dict[str, Any]]

    def place(self, index: int) -> str:
        return f"{self.name}, record {self.before + index + 1}"


def blocks(source: Source) -> Iterator[Block]:
    return iter(_Splitter(source))


class _Splitter:
    """`pending` is the text not yet parsed. It starts where a record ended, before any comma."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.pending = b""
        self.count = 0
        self.ended = False
        self.closed = False
        self.fault: str | None = None
        self.is_array = False

    def __iter__(self) -> Iterator[Block]:
        self._open()
        while not self.closed:
            self.pending = self.pending.lstrip()
            if self.ended and not self.pending and not self.is_array and not self.fault:
                return
            if records := self._quickly() or self._carefully():
                block = Block(self.source.name, self.count, records)
                for index, record in enumerate(records):
                    if type(record) is not dict:
                        raise refusal(block.place(index), f"{record!r:.40} is not an object. {_LAYOUT}")
                self.count += len(records)
                yield block
            elif self.ended and not self.closed:
                raise self._refusal(self.fault or CUT_SHORT)
            elif len(self.pending) > MAX_RECORD_BYTES:
                raise self._refusal(f"{TOO_LONG}. {_LAYOUT}")
            self._fill()
        if self._skip_space():
            raise refusal(self.source.name, f"there is more text after the array's closing ]. {_LAYOUT}")

    def _refusal(self, cause: str) -> InputError:
        return refusal(f"{self.source.name}, record {self.count + 1}", cause)

    def _fill(self) -> None:
        """Read a block, or as much again as is pending, so that a long record is parsed few times."""
        wanted = min(max(BLOCK_BYTES, len(self.pending)), MAX_RECORD_BYTES + 1 - len(self.pending))
        parts = [self.pending]
        try:
            while wanted > 0 and not self.ended:
                parts.append(self.source.stream.read1(wanted))
                wanted -= len(parts[-1])
                self.ended = not parts[-1]
        except UnreadableError as error:
            self.ended, self.fault = True, error.cause
        self.pending = b"".join(parts)

    def _skip_space(self) -> bytes:
        """Move to the next byte that is not white space, and return it; there is none at the end."""
        while not (rest := self.pending.lstrip()) and not self.ended:
            self.pending = b""
            self._fill()
        if not rest and self.fault:
            raise refusal(self.source.name, self.fault)
        self.pending = rest
        return rest[:1]

    def _open(self) -> None:
        first = self._skip_space()
        if not first:
            raise refusal(self.source.name, "the file is empty")
        if b"\0" in self.pending[:4] or first in b"\xfe\xff":
            raise refusal(self.source.name, NOT_UTF8)
        if first not in b"[{":
            start = self.pending[:30].decode(errors="replace")
            raise refusal(self.source.name, f"this is not JSON: it starts with {start!r}. {_LAYOUT}")
        self.is_array = first == b"["
        self.pending = self.pending.removeprefix(b"[")

    def _quickly(self) -> list[Any] | None:
        if self.ended:  # the last record has no boundary after it, and belongs in this block
            return None
        try:
            if self.is_array:
                end = self._likely_end()
                if not end or self.pending.startswith(b",") != (self.count > 0):
                    return None
                records: list[Any] = orjson.loads(b"[%b]" % self.pending[self.count > 0 : end])
            else:
                end = self.pending.rfind(b"\n") + 1
                lines = self.pending[:end].split(b"\n")
                records = [orjson.loads(line) for line in lines if line and not line.isspace()]
        except orjson.JSONDecodeError:
            return None
        self.pending = self.pending[end:]
        return records

    def _likely_end(self) -> int:
        """Where the last whole record seems to end: before an object that starts as the first one does."""
        first = _FIRST_NAME.match(self.pending)
        if first is None:
            return 0
        boundary = re.compile(rb"\}\s*,\s*\{\s*" + re.escape(first[1]))
        end = len(self.pending)
        for _ in range(_MAX_GUESSES):
            if (end := self.pending.rfind(b"}", 0, end)) < 0:
                break
            if boundary.match(self.pending, end):
                return end + 1
        return 0

    def _carefully(self) -> list[Any]:
        """The whole records that are pending. A fault is raised once no good record is before it."""
        text = self.pending.decode(errors="surrogateescape")
        records: list[Any] = []
        done = 0
        try:
            while (start := _after_space(text, done)) < len(text):
                if self.is_array and text[start] == "]":
                    self.closed, done = True, start + 1
                    break
                if self.is_array and (self.count or records):
                    if text[start] != ",":
                        raise json.JSONDecodeError("Expecting ',' before it", text, start)
                    start = _after_space(text, start + 1)
                    if text.startswith("]", start):
                        raise json.JSONDecodeError("Expecting a record after the last comma", text, start)
                record, end = _DECODER.raw_decode(text, start)
                text[start:end].encode()  # it raises if the bytes were not UTF-8
                records.append(_with_nulls(record))
                done = end
        except (ValueError, RecursionError) as error:
            if not records and (cause := self._cause(error)):
                raise self._refusal(cause) from None
        self.pending = text[done:].encode(errors="surrogateescape")
        return records

    def _cause(self, error: Exception) -> str | None:
        """Why the next record does not parse, or None if the reason is only that its end is missing."""
        if isinstance(error, UnicodeError):
            return NOT_UTF8
        if not isinstance(error, json.JSONDecodeError):
            return "the record is nested too deeply, or has a number with thousands of digits"
        rest = error.doc[error.pos :]
        if error.msg.startswith("Unterminated") or ("}" not in rest and "]" not in rest):
            return None
        near = error.doc[max(error.pos - 20, 0) : error.pos + 20]
        return f"this is not valid JSON ({error.msg.removesuffix(' at')}) near {near!r}"


def _with_nulls(record: Any) -> Any:
    """Python's `json` writes a data frame's gap as NaN, which only the careful parser reads."""
    if type(record) is not dict:
        return record
    return {
        name: None if type(value) is float and math.isnan(value) else value for name, value in record.items()
    }


def _after_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start
