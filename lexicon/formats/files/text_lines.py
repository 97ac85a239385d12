"""The lines of plain text files, wherever they are and however they are packed."""

from collections.abc import Iterator

from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import texts
from lexicon.formats.registry import Location


def text_lines(location: Location, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """Each line of each file at a location, after the name of its file."""
    for name, stream in texts(location, encoding):
        yield from ((name, line) for _, line in lines(name, stream))
