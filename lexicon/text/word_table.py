"""A table from words to lists of words, in one run of bytes, which the user's cache keeps between commands.

It loads far sooner than a dict fills. A copy that is missing or damaged is made again.
"""

import sys
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from zlib import crc32

# The bytes are a checksum, where each bucket starts, and the buckets. UTF-8 has neither of the two marks.
_ROW, _CELL = b"\xff", b"\xfe"
_BUCKETS = 1 << 16
_SUM, _HEAD = 4, 4 + 4 * (_BUCKETS + 1)
Rows = Iterable[tuple[str, Sequence[str]]]
"""Each word once, with a list that is not empty."""


class WordTable:
    def __init__(self, data: bytes) -> None:
        self._data, self._starts = data, memoryview(data)[_SUM:_HEAD].cast("I")

    @classmethod
    def of(cls, rows: Rows) -> "WordTable":
        return cls(_packed(rows))

    def get(self, word: str) -> list[str]:
        data, bucket = self._data, crc32(key := word.encode()) % _BUCKETS
        if (at := data.find(row := _ROW + key + _CELL, self._starts[bucket], self._starts[bucket + 1])) < 0:
            return []
        return data[at + len(row) : data.index(_ROW, at + 1)].decode().split("\0")


def _packed(rows: Rows) -> bytes:
    buckets = [bytearray() for _ in range(_BUCKETS)]
    for word, words in rows:
        key = word.encode()
        buckets[crc32(key) % _BUCKETS] += _ROW + key + _CELL + "\0".join(words).encode()
    body = b"".join([array("I", accumulate(map(len, buckets), initial=_HEAD)), *buckets, _ROW])
    return _checksum(body) + body


def cached(name: str, rows: Callable[[], Rows]) -> WordTable:
    """`name` stands for the content. Where the cache cannot be written, each process makes the table."""
    import platformdirs

    path = platformdirs.user_cache_path("lexicon") / "words" / f"{name}-{sys.byteorder}"
    with suppress(OSError):
        if len(data := path.read_bytes()) > _HEAD and data[:_SUM] == _checksum(memoryview(data)[_SUM:]):
            return WordTable(data)
    data = _packed(rows())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with path.open("xb") as file:
            file.write(data)  # whoever reads a part of it finds that the checksum is wrong
    return WordTable(data)


def _checksum(body: bytes | memoryview) -> bytes:
    return crc32(body).to_bytes(_SUM)
