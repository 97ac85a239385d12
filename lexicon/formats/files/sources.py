"""From a path or a URL to the files in it, unpacked, each with its format."""

from __future__ import annotations

import io
import os
import re
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import quote, unquote, urlsplit

from lexicon.checks import ENCODINGS
from lexicon.errors import InputError, option
from lexicon.formats.files.streams import (
    FAULTS,
    Allowance,
    Metered,
    Peeked,
    UnreadableError,
    as_utf8,
    unreadable,
    zip_archive,
)
from lexicon.formats.registry import (
    FORMATS,
    Format,
    Location,
    ReadOptions,
    guessed,
    named,
    recognised,
    suffix,
)
from lexicon.progress import track

MAX_NESTING = 4
TIMEOUT_SECONDS = 60
_COMPRESSION = {rb"\x1f\x8b": "gzip", rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2", rb"\xfd7zXZ\x00": "lzma"}


@dataclass(frozen=True, slots=True)
class Source:
    """One file, open until the next is asked for. `stream` is in UTF-8 if the options name an encoding."""

    name: str
    stream: io.BufferedReader
    head: bytes
    options: ReadOptions


@dataclass(frozen=True, slots=True)
class _File:
    name: str
    stream: Peeked
    is_member: bool


def identified(
    location: Location, options: ReadOptions, skipped: list[str]
) -> Iterator[tuple[Format, Source]]:
    """Each file of a location, with its format. Members in no known format are named in `skipped`."""
    wanted = named(options.format) if options.format else None
    found = False
    for file in _files(os.fspath(location)):
        name = file.name
        stream = _decoded(file, options.encoding)
        seen = recognised(name, stream.head) if stream else None
        if stream is None or (file.is_member and not (stream.head and seen)):
            skipped.append(name)
            continue
        if not stream.head:
            raise InputError(f"{name}: the file is empty.")
        format = wanted or seen or guessed(name, stream.head)
        if format is None:
            raise InputError(
                f"{name}: the format is not recognised. Give {option('format')} one of:"
                f" {', '.join(FORMATS)}; "
                f"or, if the text is not UTF-8, give {option('encoding')}: {ENCODINGS}."
            )
        found = True
        yield format, Source(name, io.BufferedReader(stream), stream.head, options)
    if not found:
        held = f"It holds {', '.join(skipped[:5])}{', …' * (len(skipped) > 5)}" if skipped else "It is empty"
        raise InputError(f"{location}: no file in it is in a known format ({', '.join(FORMATS)}). {held}.")


def _decoded(file: _File, encoding: str | None) -> Peeked | None:
    """None for what lies beside the dictionary in a folder and is no text: a picture, or a Word file."""
    may_skip = file.is_member and not recognised(file.name, b"")
    if _is_document(file.stream.head):
        return None if may_skip else file.stream
    try:
        return as_utf8(file.name, file.stream, encoding)
    except UnreadableError:
        if may_skip:
            return None
        raise


def texts(location: Location, encoding: str | None) -> Iterator[tuple[str, io.BufferedReader]]:
    """The name and the UTF-8 bytes of each file of a location, whatever it holds."""
    for file in _files(os.fspath(location)):
        if _is_document(file.stream.head):
            raise InputError(f"{file.name}: this is a workbook or a document. Save it as plain text or CSV.")
        yield file.name, io.BufferedReader(as_utf8(file.name, file.stream, encoding))


def _is_document(head: bytes) -> bool:
    return FORMATS["xlsx"].evidence("", head)[0]


def _files(location: str) -> Iterator[_File]:
    if location.lower().startswith(("http://", "https://")):
        yield from _download(location)
        return
    if not location or "\0" in location:
        raise InputError(f"{location!r} is not a file name.")
    try:
        if location == "-":
            yield from _opened("standard input", sys.stdin.buffer, lambda count: None)
        else:
            yield from _local(Path(os.path.expanduser(location)))  # noqa: PTH111 (Path's raises on "~x")
    except FileNotFoundError as error:
        raise InputError(f"{error.filename}: there is no such file or folder.") from None
    except OSError as error:
        raise unreadable(error.filename or location, error) from None


def _local(root: Path) -> Iterator[_File]:
    is_folder = root.is_dir()
    paths = list(_walk(root, set())) if is_folder else [root]
    with track(root.name, sum(path.stat().st_size for path in paths) or None, "B") as advance:
        for path in paths:
            with path.open("rb", buffering=0) as file:
                name = path.relative_to(root.parent).as_posix()
                yield from _opened(name, file, advance, is_member=is_folder)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from _walk(path, seen)


def _is_litter(name: str) -> bool:
    """Whether a member is hidden, or is a copy that macOS or Excel left under a file's name."""
    return any(re.match(r"\.[^.]|__MACOSX$|~\$", part) for part in PurePosixPath(name).parts)


def _download(url: str) -> Iterator[_File]:
    from urllib.request import Request, urlopen

    try:
        name = unquote(PurePosixPath(urlsplit(url).path).name) or urlsplit(url).netloc
        request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "lexicon"})
        response = urlopen(request, timeout=TIMEOUT_SECONDS)
    except (*FAULTS, ValueError) as error:
        # The query is left out, as a signed link keeps its secret there.
        cause = f"the download failed ({error}). Check the address and the network"
        raise InputError(f"{url.partition('?')[0]}: {cause}.") from None
    with response, track(name, response.length, "B") as advance:
        yield from _opened(name, response, advance, response.length)


def _opened(
    name: str, file: Any, advance: Callable[[int], object], size: int | None = None, is_member: bool = False
) -> Iterator[_File]:
    metered = Metered(name, file, advance, size)
    return _unpacked(name, io.BufferedReader(metered), is_member, 0, metered.allowance)


def _unpacked(name: str, file: Any, is_member: bool, depth: int, allowance: Allowance) -> Iterator[_File]:
    if depth > MAX_NESTING:
        raise InputError(f"{name}: archives are nested more than {MAX_NESTING} deep. Unpack them first.")

    def read(size: int) -> bytes:
        data: bytes = file.read1(size)
        allowance.spend(len(data))
        return data

    stream = Peeked(name, read)
    head = stream.head
    codec = next((module for magic, module in _COMPRESSION.items() if re.match(magic, head)), None)
    is_document = (
        _is_document(head) or suffix(name) in FORMATS["xlsx"].suffixes
    )  # a workbook is a zip file inside
    try:
        if codec:
            with import_module(codec).open(io.BufferedReader(stream)) as inner:
                yield from _unpacked(name, inner, is_member, depth + 1, allowance)
        elif head.startswith((b"PK\3\4", b"PK\5\6")) and not is_document:
            yield from _zip_members(
                name, stream, file if depth == 0 and file.seekable() else None, depth, allowance
            )
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            yield from _tar_members(name, stream, depth, allowance)
        else:
            yield _File(name, stream, is_member)
    except FAULTS as fault:
        raise unreadable(name, fault) from None


def _zip_members(
    name: str, stream: Peeked, file: IO[bytes] | None, depth: int, allowance: Allowance
) -> Iterator[_File]:
    with ExitStack() as stack:
        if file is None:  # a zip file's table of contents is at its end
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, file)
        archive = stack.enter_context(zip_archive(name, file))
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            if info.filename.endswith("/") or _is_litter(info.filename):
                continue
            try:
                member = archive.open(info)
            except (RuntimeError, ValueError) as error:
                cause = "it needs a password" if info.flag_bits & 1 else error
                raise InputError(f"{name}/{info.filename}: {cause}. Unpack the archive first.") from None
            with member:
                yield from _unpacked(f"{name}/{info.filename}", member, True, depth + 1, allowance)


def _tar_members(name: str, stream: Peeked, depth: int, allowance: Allowance) -> Iterator[_File]:
    buffered = io.BufferedReader(stream)
    with tarfile.open(fileobj=buffered, mode="r|") as archive:
        for info in archive:
            if info.isfile() and not _is_litter(info.name):
                member = archive.extractfile(info)
                yield from _unpacked(f"{name}/{PurePosixPath(info.name)}", member, True, depth + 1, allowance)
        # tarfile takes a missing header for the end, and stops before the checksum of the compression.
        while buffered.read(1 << 20):
            pass
        if stream.count < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError
