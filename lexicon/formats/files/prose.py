"""Documents to annotate, one at a time."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexicon.checks import MAX_DOCUMENT, NOT_UTF8, check_document, refusal
from lexicon.errors import InputError
from lexicon.formats.files.sources import texts
from lexicon.formats.registry import ARCHIVES, local_path, shown, suffix

_FORMATS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    ".rst": "rst",
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
}
_OF_OTHERS = ("node_modules", "site-packages")
_MOST_BYTES = 4 * MAX_DOCUMENT


def holds_several(location: str) -> bool:
    return local_path(location).is_dir() or suffix(location) in ARCHIVES


def is_same(first: str, second: str) -> bool:
    return first != "-" and local_path(first).resolve() == local_path(second).resolve()


def documents(
    locations: Sequence[str], encoding: str | None, output: str | None
) -> Iterator[tuple[str, str, str | None]]:
    """The name and the text of each, and the format that its name gives it. Line ends stay as they are.

    Of a folder or an archive, the files are taken that are named as documents, but not the `output`.
    """
    for location in locations:
        is_several, is_empty = holds_several(location), True
        for file in _files(location) if local_path(location).is_dir() else [location]:
            if output and is_same(file, output):
                continue
            is_archive = suffix(file) in ARCHIVES
            for name, stream in texts(file, encoding, _FORMATS if is_several else None):
                named, is_empty = name if is_archive or file == "-" else shown(file), False
                yield named, _decoded(named, stream.read(_MOST_BYTES + 1)), _FORMATS.get(suffix(name))
        if is_empty:
            raise InputError(f"{shown(location)} has no document. Their names end in {', '.join(_FORMATS)}.")


def _files(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(local_path(folder)):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _OF_OTHERS)
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (str(path) for path in paths if suffix(path) in _FORMATS and path.is_file())


def _decoded(name: str, data: bytes) -> str:
    if data.startswith(b"%PDF"):
        raise refusal(name, "this is a PDF. Save it as text, Markdown or HTML")
    try:
        text = data.decode(errors="replace" if len(data) > _MOST_BYTES else "strict")
    except UnicodeDecodeError:
        raise refusal(name, NOT_UTF8) from None
    check_document(text, name)
    return text
