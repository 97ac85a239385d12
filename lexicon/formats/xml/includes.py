"""XInclude. Only files of the same folder or archive are read, and each of them once."""

from __future__ import annotations

import io
import posixpath
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lexicon.checks import MAX_DEPTH, MAX_RECORD_BYTES, TOO_LONG, refusal
from lexicon.formats.files.sources import Source, texts
from lexicon.formats.xml.elements import Found, Frame, elements
from lexicon.records import Skipped

MAX_INCLUDES = 10  # within one another
Records = Iterator[Found | Skipped]


def documents(
    sources: Iterable[Source], names: Collection[str], frame: Frame
) -> Iterator[tuple[str, Records]]:
    """The name and the records of each file that no other has included."""
    with tempfile.TemporaryDirectory() as folder:
        files = _Files(frame)
        members: list[tuple[Source, Path]] = []
        for source in sources:
            if source.path:
                if files.is_new(path := source.path.resolve()):
                    yield source.name, files.records(source, path.parent, names)
                continue
            # An archive may hold a part before the file that includes it, so members are set aside.
            copy = files.members[posixpath.normpath(source.name)] = Path(folder, str(len(members)))
            with copy.open("wb") as file:
                shutil.copyfileobj(source.stream, file)
            members.append((source, copy))
        for source, copy in sorted(members, key=lambda member: _rank(member[0])):
            if files.is_new(copy):
                with copy.open("rb") as stream:
                    yield source.name, files.records(replace(source, stream=stream), None, names)


def _rank(source: Source) -> tuple[bool, bool, int]:
    """Whole documents come before their likely parts, so that those are read in their places."""
    return b"Header" not in source.head, b"XInclude" not in source.head, source.name.count("/")


class _Files:
    def __init__(self, frame: Frame) -> None:
        self.members: dict[str, Path] = {}
        self._frame, self._nesting = frame, 0
        self._read: set[Path] = set()

    def is_new(self, path: Path) -> bool:
        is_new = path not in self._read
        self._read.add(path)
        return is_new

    def records(self, source: Source, folder: Path | None, names: Collection[str] | None) -> Records:
        """`folder` is that of the file that the user named, which no include may leave."""
        for found in elements(source, names and (*names, "include"), self._frame):
            if isinstance(found, Skipped):
                yield found
            elif found.element.tag == "include":
                yield from self._included(found, source, folder, names)
            else:
                if found.element.find(".//include") is not None:
                    yield from self._fill_in(found, source, folder)
                yield found

    def _fill_in(self, record: Found, source: Source, folder: Path | None) -> Iterator[Skipped]:
        for parent in list(record.element.iter()):
            for at, child in enumerate(parent):
                if child.tag == "include":
                    for found in self._included(Found(child, record.place), source, folder, None):
                        if isinstance(found, Skipped):
                            yield found
                        else:
                            parent[at], found.element.tail = found.element, child.tail
        level = [record.element]
        for _ in range(MAX_DEPTH):
            level = [child for element in level for child in element]
        if level:
            raise refusal(record.place, f"elements are nested more than {MAX_DEPTH} deep")

    def _included(
        self, include: Found, source: Source, folder: Path | None, names: Collection[str] | None
    ) -> Records:
        href = unquote(include.element.get("href", "")).replace("\0", "")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(source.name), href))
        path = _within(folder, source.path, href) if folder else self.members.get(name)
        if include.element.get("xpointer") or include.element.get("parse", "xml") != "xml":
            yield Skipped("XInclude of plain text, or of a piece of a file")
        elif path is None:
            yield Skipped("XInclude of a file that is not in the same folder or archive")
        elif not self.is_new(path):
            yield Skipped("XInclude of a file that was read already")
        elif self._nesting == MAX_INCLUDES:
            raise refusal(include.place, f"files include one another more than {MAX_INCLUDES} deep")
        elif names is None and path.stat().st_size > MAX_RECORD_BYTES:
            raise refusal(include.place, TOO_LONG)
        else:
            self._nesting += 1
            for stream in _opened(path, source.options.encoding, is_copy=folder is None):
                yield from self.records(replace(source, name=name, stream=stream, path=path), folder, names)
            self._nesting -= 1


def _within(folder: Path, file: Path | None, href: str) -> Path | None:
    """Links are followed first, so that none leads out of the folder."""
    try:
        path = ((file or folder).resolve().parent / href).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None
    except (OSError, RuntimeError):  # a name that is too long, or a loop of links
        return None


def _opened(path: Path, encoding: str | None, is_copy: bool) -> Iterator[io.BufferedReader]:
    if is_copy:  # unpacked and decoded already
        with path.open("rb") as stream:
            yield stream
    else:
        yield from (stream for _, stream in texts(path, encoding))
