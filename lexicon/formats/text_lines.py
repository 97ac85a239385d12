"""The lines of plain text files, wherever they are and however they are packed."""

import io
import os
from collections.abc import Iterator

from lexicon.formats.lines import lines
from lexicon.formats.sources import _files
from lexicon.formats.streams import as_utf8
from lexicon.formats.table import Location


def text_lines(location: Location, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """Each line of each file at a location, after the name of its file."""
    for file in _files(os.fspath(location)):
        stream = io.BufferedReader(as_utf8(file.name, file.stream, encoding))
        yield from ((file.name, line) for _, line in lines(file.name, stream))
