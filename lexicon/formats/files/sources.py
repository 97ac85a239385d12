"""From a path or a URL to the files in it, unpacked, each with its format."""

from __future__ import annotations

import io
import re
import shutil
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import unquote, urlsplit

from lexicon.checks import ENCODINGS, check_location, refusal
from lexicon.errors import InputError, option
from lexicon.formats import unread
from lexicon.formats.files.spool import Spool
from lexicon.formats.files.streams import (
    FAULTS,
    Allowance,
    Metered,
    Peeked,
    UnreadableError,
    as_utf8,
    marked_encoding,
    unreadable,
    zip_archive,
)
from lexicon.formats.registry import (
    FORMATS,
    Format,
    Location,
    ReadOptions,
    guessed,
    local_path,
    named,
    recognised,
    shown,
    suffix,
)
from lexicon.progress import track

MAX_NESTING = 4
MAX_DOCUMENT_BYTES = 128_000_000
INDEXED_PART = re.compile(r"(.*)\.(idx|index|dict|syn)(\.gz|\.dz)?", re.IGNORECASE | re.DOTALL)
_WORKBOOKS = [format for format in FORMATS.values() if format.is_binary]
_IN_SEVERAL_FILES = [FORMATS[name] for name in ("tei", "stardict", "wordnet")]
_MAY_BE_A_TERM = re.compile(r"[a-z][a-z_]*\.(md|markdown)")
_ABOUT_THE_FOLDER = re.compile(
    r"(_.*|read_?me|licen[cs]e|change_?log|contributing|code_of_conduct)(\.[a-z]{2})?\.(md|markdown|ya?ml)"
    r"|(?-i:CHANGES|SECURITY|SUMMARY|AUTHORS)\.md",
    re.IGNORECASE,
)
_COMPRESSION = {rb"\x1f\x8b": "gzip", rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2", rb"\xfd7zXZ\x00": "lzma"}


@dataclass(frozen=True, slots=True)
class Source:
    """One file, open until the next is asked for. `stream` is in UTF-8 if the options name an encoding."""

    name: str
    stream: io.BufferedReader
    head: bytes
    options: ReadOptions
    path: Path | None = None
    """Where the file is, if the user named it on disk."""
    is_member: bool = False
    """Whether it was found in a folder or an archive."""


@dataclass(frozen=True, slots=True)
class _File:
    name: str
    stream: Peeked
    is_member: bool
    path: Path | None = None


@dataclass(frozen=True, slots=True)
class _Passed:
    """Something in a folder or an archive that is not read. `cause` refuses it, if nothing else is there."""

    name: str
    reason: str
    cause: str = ""


_Found = Iterator[_File | _Passed]


def identified(
    location: Location, options: ReadOptions, skipped: Counter[str]
) -> Iterator[tuple[Format, Source]]:
    """Each file of a location, with its format. Every other member is counted in `skipped`.

    Files that may need one another come together: once one has come, those of other formats wait on disk.
    """
    running = None
    waiting: dict[Format, list[tuple[Source, Path]]] = {}
    with ExitStack() as stack:
        folder = None
        for number, (format, source) in enumerate(_in_order(location, options, skipped)):
            if running in (None, format):
                running = format if format in _IN_SEVERAL_FILES else None
                yield format, source
                continue
            folder = folder or stack.enter_context(tempfile.TemporaryDirectory())
            with (copy := Path(folder, str(number))).open("wb") as file:
                shutil.copyfileobj(source.stream, file)
            waiting.setdefault(format, []).append((source, copy))
        for format, copies in waiting.items():
            for source, copy in copies:
                with copy.open("rb") as stream:
                    yield format, replace(source, stream=stream)


def _in_order(
    location: Location, options: ReadOptions, skipped: Counter[str]
) -> Iterator[tuple[Format, Source]]:
    wanted = named(options.format) if options.format else None
    passed, found = [], False
    with ExitStack() as stack:
        waiting: dict[Format, Spool[tuple[str, ReadOptions, bytes]]] = {}
        sizes: Counter[Format] = Counter()
        for file in _files(check_location(location)):
            outcome = _identify(file, wanted, options) if isinstance(file, _File) else file
            if isinstance(outcome, _Passed):
                skipped[outcome.reason] += 1
                passed.append(outcome)
                continue
            format, source = outcome
            if format.has_other_uses and source.is_member:
                if format not in waiting:
                    waiting[format] = stack.enter_context(Spool())
                content = source.stream.read(MAX_DOCUMENT_BYTES + 1)
                waiting[format].add((source.name, source.options, content))
                sizes[format] += len(content)
            else:
                found = True
                yield outcome
        # These are the dictionary only where nothing else is, and then only those of one format.
        for format, _ in sizes.most_common():
            for name, its_options, content in waiting[format]:
                if found:
                    skipped[f"{suffix(name)} file beside a dictionary in another format"] += 1
                else:
                    peeked = Peeked(name, io.BytesIO(content).read)
                    yield (
                        format,
                        Source(name, io.BufferedReader(peeked), peeked.head, its_options, None, True),
                    )
            found = True
    if found:
        return
    if known := [file for file in passed if file.cause]:
        file = min(known, key=lambda file: "readme" in file.name.lower())
        raise refusal(file.name, file.cause)
    names = ", ".join(file.name for file in passed[:5]) + ", …" * (len(passed) > 5)
    held = f"It holds {names}" if passed else "It is empty"
    raise refusal(shown(location), f"no file in it is in a known format ({', '.join(FORMATS)}). {held}")


def _identify(file: _File, wanted: Format | None, options: ReadOptions) -> tuple[Format, Source] | _Passed:
    name, stream = file.name, file.stream
    unknown = _Passed(name, "file in no known format")
    if _is_indexed_part(file, wanted):
        source = Source(name, io.BufferedReader(stream), stream.head, options, file.path, file.is_member)
        return FORMATS["stardict"], source
    # A glossary may define "license" too, on a page that has front matter like the others.
    is_page = stream.head.startswith((b"---", b"+++")) and _MAY_BE_A_TERM.match(PurePosixPath(name).name)
    if file.is_member and _ABOUT_THE_FOLDER.fullmatch(PurePosixPath(name).name) and not is_page:
        return _Passed(name, "file about its folder, such as a README")
    # Beside a dictionary may lie what is no text: a picture, or a Word file.
    may_pass = file.is_member and not recognised(name, b"")
    other, is_document = unread.by_content(stream.head), _is_document(stream.head)
    if not other and not is_document:
        options = replace(options, encoding=options.encoding or marked_encoding(stream.head))
        try:
            stream = as_utf8(name, stream, options.encoding)
        except UnreadableError:
            if may_pass:
                return unknown
            raise
        other = unread.by_content(stream.head)
    seen = recognised(name, stream.head)
    if seen in _WORKBOOKS and not is_document and re.match(rb"[^\0<\n]*[\t,;][^\0]*$", stream.head):
        seen = FORMATS["tsv"]  # what many programs export "to Excel"
    if seen is FORMATS["map"] and wanted is FORMATS["json"]:
        wanted = seen
    if other := other or (None if seen or wanted else unread.by_suffix(suffix(name))):
        if file.is_member:
            return _Passed(name, f"file that is not read: {other.name}", unread.cause(other))
        raise refusal(name, unread.cause(other))
    if file.is_member and not stream.head:
        return _Passed(name, "empty file")
    if may_pass and (is_document or not seen):
        return unknown
    if not stream.head:
        raise refusal(name, "the file is empty")
    if (format := wanted or seen or guessed(name, stream.head)) is None:
        raise InputError(
            f"{name}: the format is not recognised. Give {option('format')} one of: {', '.join(FORMATS)};"
            f" or, if the text is not UTF-8, give {option('encoding')}: {ENCODINGS}."
        )
    if options.sheet not in (None, ()) and format not in _WORKBOOKS and not file.is_member:
        raise refusal(name, f"this is not a workbook. Leave out {option('sheet')}")
    return format, Source(name, io.BufferedReader(stream), stream.head, options, file.path, file.is_member)


def _is_indexed_part(file: _File, wanted: Format | None) -> bool:
    """Such a file holds any bytes, which may look like another format. It is known by its name alone."""
    if not INDEXED_PART.fullmatch(file.name):
        return False
    if wanted:
        return wanted is FORMATS["stardict"]
    part = INDEXED_PART.fullmatch(str(file.path))
    has_others = part and any(Path(f"{part[1]}.{kind}").exists() for kind in ("ifo", "index"))
    return bool(file.is_member or has_others or not recognised(file.name, file.stream.head))


def distinct(sources: Iterable[Source], name_of: Callable[[Source], str]) -> Iterator[Source]:
    """For a reader that joins files by their names. Two folders, archives or URLs may give the same one."""
    seen = set()
    for source in sources:
        if (name := name_of(source)) in seen:
            raise refusal(source.name, "two of the files have this name. Import one dictionary at a time")
        seen.add(name)
        yield source


def unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """The bytes of a file that another one refers to."""
    return (io.BufferedReader(file.stream) for file in _files(str(path)) if isinstance(file, _File))


def texts(
    location: Location, encoding: str | None, suffixes: Container[str] | None = None
) -> Iterator[tuple[str, io.BufferedReader]]:
    """The name and the UTF-8 bytes of each file of a location, or of those with one of some endings."""
    for file in _files(check_location(location)):
        if isinstance(file, _Passed) or (suffixes is not None and suffix(file.name) not in suffixes):
            continue
        if _is_document(head := file.stream.head):
            raise InputError(f"{file.name}: this is a workbook or a document. Save it as plain text or CSV.")
        yield file.name, io.BufferedReader(as_utf8(file.name, file.stream, encoding or marked_encoding(head)))


def _is_document(head: bytes) -> bool:
    return any(format.evidence("", head)[0] for format in _WORKBOOKS)


def _files(location: str) -> _Found:
    if location.lower().startswith(("http://", "https://")):
        yield from _download(location)
        return
    if not location or "\0" in location:
        raise InputError(f"{location!r} is not a file name.")
    try:
        if location == "-":
            yield from _opened("standard input", sys.stdin.buffer, lambda count: None)
        else:
            yield from _local(local_path(location))
    except FileNotFoundError as error:
        raise InputError(
            f"{shown(location) if '://' in location else error.filename}: there is no such file or folder."
        ) from None
    except OSError as error:
        raise unreadable(error.filename or location, error) from None


def _local(root: Path) -> _Found:
    is_folder = root.is_dir()
    paths = list(_walk(root, set())) if is_folder else [root]
    with track(
        root.name, sum(path.stat().st_size for path in paths if path.is_file()) or None, "B"
    ) as advance:
        for path in paths:
            name = path.relative_to(root.parent).as_posix()
            if is_folder and (reason := _why_passed(path.name, path.is_file())):
                yield _Passed(name, reason)
                continue
            with path.open("rb", buffering=0) as file:
                for found in _opened(name, file, advance, is_member=is_folder):
                    yield (
                        found if isinstance(found, _Passed) or found.is_member else replace(found, path=path)
                    )


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not _why_passed(path.name) and path.resolve() not in seen:
            yield from _walk(path, seen)
        else:
            yield path


def _why_passed(name: str, is_file: bool = True) -> str | None:
    """The copies that macOS and Excel leave under a file's name count as hidden."""
    if any(re.match(r"\.[^.]|__MACOSX$|~\$", part) for part in PurePosixPath(name).parts):
        return "hidden file or folder"
    return None if is_file else "link or special file"


def _download(url: str) -> _Found:
    from lexicon.formats.files.download import opened

    with opened(url) as response:
        name = unquote(PurePosixPath(urlsplit(url).path).name) or urlsplit(url).hostname or ""
        with track(name, response.length, "B") as advance:
            yield from _opened(name, response, advance, response.length)


def _opened(
    name: str, file: Any, advance: Callable[[int], object], size: int | None = None, is_member: bool = False
) -> _Found:
    metered = Metered(name, file, advance, size)
    return _unpacked(name, io.BufferedReader(metered), is_member, 0, metered.allowance)


def _unpacked(name: str, file: Any, is_member: bool, depth: int, allowance: Allowance) -> _Found:
    if depth > MAX_NESTING:
        raise InputError(f"{name}: archives are nested more than {MAX_NESTING} deep. Unpack them first.")

    def read(size: int) -> bytes:
        data: bytes = file.read1(size)
        allowance.spend(len(data))
        return data

    stream = Peeked(name, read)
    head = stream.head
    codec = next((module for magic, module in _COMPRESSION.items() if re.match(magic, head)), None)
    is_document = any(any(format.evidence(name, head)) for format in _WORKBOOKS)  # a zip file inside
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
) -> _Found:
    with ExitStack() as stack:
        if file is None:  # a zip file's table of contents is at its end
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, file)
        archive = stack.enter_context(zip_archive(name, file))
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            if info.filename.endswith("/"):
                continue
            if reason := _why_passed(info.filename):
                yield _Passed(f"{name}/{info.filename}", reason)
                continue
            try:
                member = archive.open(info)
            except (RuntimeError, ValueError) as error:
                cause = "it needs a password" if info.flag_bits & 1 else error
                raise InputError(f"{name}/{info.filename}: {cause}. Unpack the archive first.") from None
            with member:
                yield from _unpacked(f"{name}/{info.filename}", member, True, depth + 1, allowance)


def _tar_members(name: str, stream: Peeked, depth: int, allowance: Allowance) -> _Found:
    buffered = io.BufferedReader(stream)
    with tarfile.open(fileobj=buffered, mode="r|") as archive:
        for info in archive:
            if info.isdir():
                continue
            inner = f"{name}/{PurePosixPath(info.name)}"
            if reason := _why_passed(info.name, info.isfile()):
                yield _Passed(inner, reason)
            else:
                yield from _unpacked(inner, archive.extractfile(info), True, depth + 1, allowance)
        # tarfile takes a missing header for the end, and stops before the checksum of the compression.
        while buffered.read(1 << 20):
            pass
        if stream.count < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError
