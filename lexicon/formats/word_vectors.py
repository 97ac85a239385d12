"""Word vectors: word2vec's text and binary files, GloVe's, and fastText's .vec."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, filterfalse, islice, takewhile
from statistics import mode

import numpy as np
import orjson
from numpy.lib.stride_tricks import sliding_window_view

from lexicon.checks import (
    MAX_DIMENSIONS,
    MAX_NAME_BYTES,
    MAX_RECORD_BYTES,
    NOT_UTF8,
    TOO_LONG,
    check_vector,
    refusal,
)
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import CUT_SHORT
from lexicon.records import Floats, Record, Skipped, WordVectors
from lexicon.text.spelling import HOMOGRAPH_NUMBER, unmarked

_BLOCK_NUMBERS = 1 << 19
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*\n")
_NUMBER = re.compile(rb"[-+]?(\d++\.?\d*+|\.\d++)(e[-+]?\d++)?|[-+]?(nan|inf)", re.IGNORECASE)
# Gaps become commas, and whatever is no part of a number becomes what JSON refuses.
_AS_JSON = bytes(b if b in b"0123456789+-.eE" else ord("," if b in b" \t" else "?") for b in range(256))
_ROW_BYTES = 100  # what Python needs to hold a row, beside its bytes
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
            if not (finite := np.isfinite(vectors)).all():
                row = int(finite.all(axis=1).argmin())
                check_vector(_shown(keys[row]), vectors[row], f"{source.name}, vector {count + row + 1}")
            yield from _records(keys, vectors, source, is_binary, count)
            count += len(keys)
        if count < promised:
            cause = f"the first line promises {promised:,} vectors, but there are {count:,}: {CUT_SHORT}"
            raise refusal(source.name, f"{cause}, or correct that line")


def keys_of(words: Sequence[str]) -> dict[str, int]:
    """The row of each key. Other programs end a key at its first space, so phrases get underscores."""
    keys: dict[str, int] = {}
    for row, word in enumerate(words):
        keys.setdefault(_SPACES.sub("_", word), row)
    return keys


def without_marks(found: WordVectors) -> WordVectors:
    """The words as running text has them. Those that are then spelled alike get their mean vector."""
    rows: dict[str, list[int]] = {}
    for row, word in enumerate(found.words):
        key = unmarked(word)
        # After vowel marks, a digit is a homograph's number. Elsewhere it may be a part of the word.
        rows.setdefault((key if key == word else HOMOGRAPH_NUMBER.sub("", key)) or word, []).append(row)
    vectors = found.vectors[[its_rows[0] for its_rows in rows.values()]]
    for vector, its_rows in zip(vectors, rows.values(), strict=True):
        if len(its_rows) > 1:
            vector[:] = found.vectors[its_rows].mean(axis=0, dtype=np.float64)
    return WordVectors(list(rows), vectors)


def write(keys: Mapping[str, int], vectors: Floats, binary: bool) -> Iterator[bytes]:
    yield b"%d %d\n" % (len(keys), vectors.shape[1])
    for key, row in keys.items():
        if binary:
            numbers = vectors[row].astype("<f4").tobytes()
        else:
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
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, line.rsplit(None, 10 * MAX_DIMENSIONS)[:0:-1]))


def _is_binary(start: bytes, dimensions: int) -> bool:
    line = start.lstrip(b"\r\n").partition(b"\n")[0]
    if _numbers_at_end(line if line != start else line.rstrip(b"+-.eE")) >= min(dimensions, 8):
        return False
    return bool(_CONTROL.search(start)) or not start.partition(b" ")[2][: 4 * dimensions].isascii()


def _records(
    keys: list[bytes], vectors: Floats, source: Source, is_binary: bool, before: int
) -> Iterator[Record]:
    with suppress(UnicodeDecodeError):  # the usual block, in which every key is good
        words = b"\0".join(keys).decode().split("\0")
        if len(words) == len(keys) and all(words) and max(map(len, keys)) <= MAX_NAME_BYTES:
            yield WordVectors(words, vectors, source.name)
            return
    words, rows, cut = [], [], 0
    for row, key in enumerate(keys):
        try:
            word = key.decode()
        except UnicodeDecodeError as error:
            # word2vec cuts a long key at a count of bytes. If most keys seem cut, it is another encoding.
            cut += 1
            if not is_binary and ("end of data" not in error.reason or 2 * cut > before + len(keys)):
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
    size, count, held = 4 * dimensions, 0, 0
    row = re.compile(rb"([^ ]*+ ).{%d}|.+" % size, re.DOTALL)  # the second branch takes an unfinished row
    buffer = bytearray(4 * _BLOCK_NUMBERS)
    while more := source.stream.readinto(memoryview(buffer)[held:]):
        keys = list(filter(None, row.findall(buffer, 0, held := held + more)))
        if not keys:
            if held == len(buffer):
                raise refusal(f"{source.name}, vector {count + 1}", "this is not a key and its vector")
            continue
        ends = np.cumsum(np.fromiter(map(len, keys), np.intp, len(keys)) + size)
        vectors = sliding_window_view(np.frombuffer(buffer, np.uint8), size)[ends - size].view("<f4")
        rest = buffer[ends[-1] : held]
        buffer[: len(rest)], held, count = rest, len(rest), count + len(keys)
        yield [key[:-1].lstrip(b"\r\n") for key in keys], vectors
    if buffer[:held].strip():
        raise refusal(f"{source.name}, vector {count + 1}", CUT_SHORT)


def _lines(source: Source, before: int) -> Iterator[tuple[int, bytes]]:
    read_line = partial(source.stream.readline, MAX_RECORD_BYTES + 1)
    for number, line in enumerate(iter(read_line, b""), before + 1):
        if len(line) > MAX_RECORD_BYTES:
            raise refusal(f"{source.name}, line {number}", TOO_LONG)
        if not line.isspace():
            yield number, line


def _text(source: Source, dimensions: int | None, before: int) -> Iterator[_Block]:
    lines = _lines(source, before)
    if dimensions is None:
        first = list(islice(lines, 9))
        counts = [_numbers_at_end(line) for _, line in first]
        dimensions, lines = _checked(mode(counts or [0]), source), chain(first, lines)
    keys: list[bytes] = []
    rows: list[bytes] = []
    pack, size = struct.Struct(f"{dimensions}f").pack, 0
    for number, line in lines:
        key, _, numbers = line.rstrip().partition(b"\t" if b"\t" in line else b" ")
        try:  # orjson reads numbers twice as fast as NumPy does, and takes nearly every line
            rows.append(pack(*orjson.loads(b"[%b]" % numbers.translate(_AS_JSON))))
        except (ValueError, OverflowError, struct.error):
            key, vector = _split(line, dimensions, f"{source.name}, line {number}")
            rows.append(vector.tobytes())
        keys.append(key)
        if (size := size + len(key) + 4 * dimensions + _ROW_BYTES) > 4 * _BLOCK_NUMBERS:
            yield keys, np.frombuffer(b"".join(rows), np.float32).reshape(-1, dimensions)
            keys, rows, size = [], [], 0
    yield keys, np.frombuffer(b"".join(rows), np.float32).reshape(-1, dimensions)


def _split(line: bytes, dimensions: int, place: str) -> tuple[bytes, Floats]:
    """The key and the vector of any line: its key may have spaces, and its numbers any spelling."""
    if b"\r" in line.strip():
        raise refusal(place, "the lines end in a carriage return alone. Save the file with LF or CRLF")
    key, *numbers = line.rsplit(None, dimensions)
    if len(numbers) == dimensions - 1 and line[:1].isspace() and _NUMBER.fullmatch(key):
        key, numbers = b"", [key, *numbers]
    # A fraction at the end of a key is a number too many, but "route 66" is a key.
    is_long = _numbers_at_end(key) > 0 and b"." in key.split()[-1]
    if len(numbers) < dimensions or is_long:
        cause = f"the vector has {_numbers_at_end(line):,} numbers, but the file's have {dimensions:,}"
        raise refusal(place, f"{cause}. Correct the line or, if the file is cut short, copy it again")
    for field in filterfalse(_NUMBER.fullmatch, numbers):
        hint = ". Write fractions with a point, and only spaces between numbers" * (b"," in field)
        raise refusal(place, f"{_shown(field)!r} is not a number{hint}")
    with np.errstate(over="ignore"):
        return key, np.array(list(map(float, numbers)), np.float32)
