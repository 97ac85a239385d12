"""Byte streams that count what they give, and that report damage in one way."""

from __future__ import annotations

import codecs
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from http.client import HTTPException, IncompleteRead
from typing import IO, Any

import webencodings

from lexicon.errors import InputError, option

CUT_SHORT = "the file is cut short. Copy or download it again"
FAULTS = (EOFError, OSError, HTTPException, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
HEAD_BYTES = 1 << 14
MAX_EXPANSION = 200
FREE_BYTES = 64_000_000


class UnreadableError(InputError):
    """A file's bytes cannot be had. A reader that knows its record raises the `cause` again, with it."""

    cause = ""


def unreadable(name: str, fault: Exception) -> UnreadableError:
    if isinstance(fault, EOFError | IncompleteRead) or "unexpected end of data" in str(fault):
        cause = CUT_SHORT
    elif isinstance(fault, UnicodeError):
        cause = f"the text is not in the given encoding ({fault}). Give {option('encoding')} the right one"
    elif isinstance(fault, OSError) and fault.strerror:
        cause = f"the file cannot be read ({fault.strerror})"
    else:
        cause = f"the file is damaged or cut short ({fault}). Copy or download it again"
    error = UnreadableError(f"{name}: {cause}.")
    error.cause = cause
    return error


class Allowance:
    """How much more a packed file may unpack to. Text shrinks about tenfold; a hostile file, without end."""

    def __init__(self, name: str, packed: int = 0) -> None:
        self._name, self._left = name, FREE_BYTES + MAX_EXPANSION * packed

    def earn(self, packed: int) -> None:
        self._left += MAX_EXPANSION * packed

    def spend(self, unpacked: int) -> None:
        self._left -= unpacked
        if self._left < 0:
            raise InputError(
                f"{self._name}: it unpacks to more than the limit of {FREE_BYTES:,} bytes and {MAX_EXPANSION}"
                " times its size. If you trust it, unpack it first, or save it as CSV."
            )


def zip_archive(name: str, file: IO[bytes]) -> zipfile.ZipFile:
    """An archive whose members, by their stated sizes, are within the allowance."""
    allowance = Allowance(name, file.seek(0, io.SEEK_END))
    try:
        archive = zipfile.ZipFile(file)
    except (NotImplementedError, ValueError) as fault:
        raise zipfile.BadZipFile(fault) from None
    allowance.spend(sum(member.file_size for member in archive.infolist()))
    return archive


class Metered(io.RawIOBase):
    """A file or a download that advances a progress bar. Ending before `promised` bytes is an error."""

    def __init__(
        self, name: str, inner: Any, advance: Callable[[int], object], promised: int | None = None
    ) -> None:
        self._inner, self._advance, self._owed = inner, advance, promised or 0
        self.allowance = Allowance(name)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._inner.seekable())

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._inner.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        count: int = self._inner.readinto(buffer)
        if count == 0 and self._owed > 0:
            raise EOFError
        self._owed -= count
        self._advance(count)
        self.allowance.earn(count)
        return count


class Peeked(io.RawIOBase):
    """A stream whose `head` can be seen before it is read.

    A fault is raised as an UnreadableError, and only after the bytes before it, so that a reader can tell
    which record it hit.
    """

    def __init__(self, name: str, read: Callable[[int], bytes]) -> None:
        self._name, self._read = name, read
        self._fault: UnreadableError | None = None
        self.count = 0
        self.head = b""
        while len(self.head) < HEAD_BYTES and (more := self._next(HEAD_BYTES)):
            self.head += more
        if self._fault and not self.head:
            raise self._fault
        self._held = self.head

    def _next(self, size: int) -> bytes:
        try:
            return b"" if self._fault else self._read(size)
        except UnreadableError as error:
            self._fault = error
        except (*FAULTS, UnicodeError) as fault:
            self._fault = unreadable(self._name, fault)
        return b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._held or self._next(len(buffer))
        if not data and self._fault:
            raise self._fault
        count = min(len(data), len(buffer))
        buffer[:count], self._held = data[:count], data[count:]
        self.count += count
        return count


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark names, unless it is UTF-8."""
    name: str = webencodings.decode(head[:3], webencodings.UTF8)[1].name
    return None if name == "utf-8" else name


def as_utf8(name: str, stream: Peeked, encoding: str | None) -> Peeked:
    """The stream's text in UTF-8, with no byte-order mark. Text said to be UTF-8 is passed unchecked."""
    try:
        text = io.TextIOWrapper(io.BufferedReader(stream), encoding, newline="") if encoding else None
    except LookupError:
        raise InputError(
            f"There is no encoding {encoding!r}. Give {option('encoding')} one such as cp1256."
        ) from None
    if text:
        stream = Peeked(name, lambda size: text.read(size).encode(errors="surrogatepass"))
    if stream.head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
        stream.head = stream.head.removeprefix(codecs.BOM_UTF8)
    return stream
