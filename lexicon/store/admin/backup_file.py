"""The bytes of a backup: a first line, then sections, each a run of frames that an empty frame ends.

A frame is its length, the CRC-32 of all frames so far, and its bytes. So damage shows before the server is
given any of it, and a backup can pass through a pipe.
"""

import os
import struct
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import IO

from psycopg.abc import Buffer

from lexicon.errors import InputError
from lexicon.formats.files.streams import FAULTS, unreadable
from lexicon.formats.registry import COMPRESSED, Location, local_path

_FIRST_LINE = b"Lexicon backup 1\n"
_HEAD = struct.Struct(">II")
_FRAME_BYTES = 1 << 20


def framed(sections: Iterable[Iterable[Buffer]]) -> Iterator[bytes]:
    yield _FIRST_LINE
    checksum = 0
    for section in sections:
        for frame in _frames(section):
            checksum = zlib.crc32(frame, checksum)
            yield _HEAD.pack(len(frame), checksum) + frame


def _frames(section: Iterable[Buffer]) -> Iterator[bytearray]:
    held = bytearray()
    for piece in section:
        held += piece
        while len(held) >= _FRAME_BYTES:
            yield held[:_FRAME_BYTES]
            del held[:_FRAME_BYTES]
    if held:
        yield held
    yield bytearray()


class Sections:
    """Reads what `framed` wrote."""

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self._name, self._stream, self._checksum = name, stream, 0
        if self._read(len(_FIRST_LINE)) != _FIRST_LINE:
            raise InputError(f"{name} is not a Lexicon backup. `lexicon db backup FILE` writes one.")

    def next(self) -> Iterator[bytes]:
        while True:
            size, expected = _HEAD.unpack(self._exactly(_HEAD.size))
            if size > _FRAME_BYTES:
                raise self.damaged()
            frame = self._exactly(size)
            self._checksum = zlib.crc32(frame, self._checksum)
            if self._checksum != expected:
                raise self.damaged()
            if not frame:
                return
            yield frame

    def finish(self) -> None:
        if self._read(1):
            raise self.damaged()

    def damaged(self) -> InputError:
        return InputError(
            f"{self._name} is damaged or cut short, so nothing was restored."
            " Copy it again, or use another backup."
        )

    def _exactly(self, size: int) -> bytes:
        if len(data := self._read(size)) < size:
            raise self.damaged()
        return data

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except FAULTS as fault:
            raise unreadable(self._name, fault) from None


@contextmanager
def opened(location: Location) -> Iterator[Sections]:
    """A file, compressed if its name says so, or standard input for `-`."""
    path = local_path(name := os.fspath(location))
    try:
        module = import_module(COMPRESSED.get(path.suffix.lower(), "io"))
        file = nullcontext(sys.stdin.buffer) if name == "-" else module.open(path, "rb")
    except OSError as fault:
        raise unreadable(name, fault) from None
    with file as stream:
        yield Sections("Standard input" if name == "-" else name, stream)
