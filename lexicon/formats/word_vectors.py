"""Word vectors: word2vec's text and binary files, GloVe's, and fastText's .vec."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, takewhile
from statistics import mode

import numpy as np
import orjson

from lexicon.formats.checks import (
    MAX_DIMENSIONS,
    MAX_NAME_BYTES,
    MAX_RECORD_BYTES,
    NOT_UTF8,
    TOO_LONG,
    check_vector,
    refusal,
)
from lexicon.formats.sources import Source
from lexicon.formats.streams import CUT_SHORT
from lexicon.records import Floats, Record, Skipped, WordVectors

_BLOCK_NUMBERS = 1 << 19
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*\n")
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SPACES = re.compile(r"\s+", re.ASCII)
_FASTTEXT_MODEL = b"\xba\x16O/"

_Block = tuple[list[bytes], Floats]


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        if source.head.startswith(_FASTTEXT_MODEL):
            raise refusal(source.name, "this is a whole fastText model. Import its .vec file instead")
        promised, dimensions, is_binary, before = 0, None, False, 0
        if header := _HEADER.match(source.head):
            promised, dimensions, before = int(header[1]), int(header[2]), header[0].count(b"\n")
            is_binary = _is_binary(source.head[header.end() :], _checked(dimensions, source))
            source.stream.read(header.end())
        count = 0
        for keys, vectors in (
            _binary(source, dimensions or 0) if is_binary else _text(source, dimensions, before)
        ):
            if not (finite := np.isfinite(vectors).all(axis=1)).all():
                row = int(finite.argmin())
                check_vector(_shown(keys[row]), vectors[row], f"{source.name}, vector {count + row + 1}")
            count += len(keys)
            yield from _records(keys, vectors, source, is_binary)
        if count < promised:
            cause = f"the first line promises {promised:,} vectors, but there are {count:,}: {CUT_SHORT}"
            raise refusal(source.name, f"{cause}, or correct that line")


def keys_of(words: Sequence[str]) -> dict[str, int]:
    """The row of each key. Other programs end a key at its first space, so phrases get underscores."""
    keys: dict[str, int] = {}
    for row, word in enumerate(words):
        keys.setdefault(_SPACES.sub("_", word), row)
    return keys


def text(keys: Mapping[str, int], vectors: Floats) -> Iterator[bytes]:
    yield b"%d %d\n" % (len(keys), vectors.shape[1])
    for key, row in keys.items():
        numbers = orjson.dumps(vectors[row], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b" ")
        yield b"%b %b\n" % (key.encode(), numbers)


def _checked(dimensions: int, source: Source) -> int:
    if not 0 < dimensions <= MAX_DIMENSIONS:
        cause = f"the vectors have {dimensions:,} dimensions, and must have 1 to {MAX_DIMENSIONS:,}"
        raise refusal(source.name, f"{cause}. Each line is a word and its numbers, with spaces between")
    return dimensions


def _shown(key: bytes) -> str:
    return key[:40].decode(errors="replace").replace("\0", "") or "?"


def _numbers_at_end(line: bytes) -> int:
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, line.split()[:0:-1]))


def _is_binary(start: bytes, dimensions: int) -> bool:
    line = start.lstrip(b"\r\n").partition(b"\n")[0]
    if _numbers_at_end(line if line != start else line.rstrip(b"+-.eE")) >= min(dimensions, 8):
        return False
    return bool(_CONTROL.search(start)) or not start.partition(b" ")[2][: 4 * dimensions].isascii()


def _records(keys: list[bytes], vectors: Floats, source: Source, is_binary: bool) -> Iterator[Record]:
    words, rows = [], []
    for row, key in enumerate(keys):
        try:
            word = key.decode()
        except UnicodeDecodeError as error:
            # word2vec cuts a long key at a count of bytes. In text, one byte after ASCII is another encoding.
            if not is_binary and (error.end < len(key) or key[: error.start].isascii()):
                raise refusal(f"{source.name}, the key {_shown(key)!r}", NOT_UTF8) from None
            yield Skipped("vector whose key is not whole UTF-8")
            continue
        if not word or "\0" in word or len(key) > MAX_NAME_BYTES:
            yield Skipped(f"vector whose key is empty, holds a NUL or is over {MAX_NAME_BYTES:,} bytes")
            continue
        words.append(word)
        rows.append(row)
    if words:
        yield WordVectors(words, vectors if len(rows) == len(keys) else vectors[rows], source.name)


def _binary(source: Source, dimensions: int) -> Iterator[_Block]:
    size, pending, count = 4 * dimensions, b"", 0
    while more := source.stream.read(4 * _BLOCK_NUMBERS):
        pending += more
        keys, parts, start = [], [], 0
        while 0 <= (space := pending.find(b" ", start)) < len(pending) - size:
            keys.append(pending[start:space].lstrip(b"\n"))
            start = space + 1 + size
            parts.append(pending[space + 1 : start])
        pending, count = pending[start:], count + len(keys)
        if len(pending) > MAX_RECORD_BYTES:
            raise refusal(f"{source.name}, vector {count + 1}", TOO_LONG)
        yield keys, np.frombuffer(b"".join(parts), "<f4").reshape(-1, dimensions)
    if pending.strip():
        raise refusal(f"{source.name}, vector {count + 1}", CUT_SHORT)


def _text(source: Source, dimensions: int | None, before: int) -> Iterator[_Block]:
    read_line = partial(source.stream.readline, MAX_RECORD_BYTES + 1)
    lines: Iterator[bytes] = iter(read_line, b"")
    if dimensions is None:
        first = list(islice(lines, 9))
        counts = [_numbers_at_end(line) for line in first if line.strip()]
        dimensions, lines = _checked(mode(counts or [0]), source), chain(first, lines)
    keys: list[bytes] = []
    rows: dict[int, bytes] = {}
    size = 0
    for number, line in enumerate(lines, before + 1):
        if len(line) > MAX_RECORD_BYTES:
            raise refusal(f"{source.name}, line {number}", TOO_LONG)
        key, _, numbers = line.rstrip().partition(b" ")
        if numbers.count(b" ") != dimensions - 1 or not numbers:
            if not line.strip():
                continue
            key, numbers = _split(line, dimensions, f"{source.name}, line {number}")
        keys.append(key)
        rows[number] = numbers
        if (size := size + len(line)) > 8 * _BLOCK_NUMBERS:
            yield keys, _parsed(rows, source)
            keys, rows, size = [], {}, 0
    if keys:
        yield keys, _parsed(rows, source)


def _split(line: bytes, dimensions: int, place: str) -> tuple[bytes, bytes]:
    """The key and the numbers of a line whose key has spaces, or whose fields are not one space apart."""
    if b"\r" in line.strip():
        raise refusal(place, "the lines end in a carriage return alone. Save the file with LF or CRLF")
    key, *numbers = line.rsplit(None, dimensions)
    if len(numbers) == dimensions - 1 and line[:1].isspace() and _NUMBER.fullmatch(key):
        return b"", b" ".join([key, *numbers])
    # A fraction at the end of a key is a number too many, but "route 66" is a key.
    is_long = _numbers_at_end(key) > 0 and b"." in key.split()[-1]
    if len(numbers) < dimensions or is_long:
        cause = f"the vector has {_numbers_at_end(line):,} numbers, but the file's have {dimensions:,}"
        raise refusal(place, f"{cause}. Correct the line or, if the file is cut short, copy it again")
    return key, b" ".join(numbers)


def _parsed(rows: dict[int, bytes], source: Source) -> Floats:
    try:
        return np.loadtxt(list(rows.values()), np.float32, comments=None, delimiter=" ", ndmin=2)
    except ValueError:
        fields = ((number, field) for number, row in rows.items() for field in row.split(b" "))
        number, field = next(each for each in fields if not _NUMBER.fullmatch(each[1]))
        raise refusal(f"{source.name}, line {number}", f"{_shown(field)!r} is not a number") from None
