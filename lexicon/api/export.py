"""Writing a dictionary, or one of its spaces, to a file."""

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.formats.registry import Location, wants_vectors
from lexicon.records import Metadata
from lexicon.store.read.catalog import FROM_SOURCE
from lexicon.store.read.entries import read_entries, read_words


def export(handle: Handle, output: Location, space: str | None, format: str | None) -> int:
    with handle.snapshot() as snapshot:
        header = snapshot.header
        if wants_vectors(output, format):
            return formats.write_vectors(output, read_words(snapshot.executor, header, header.space(space)))
        spaces = (
            [header.space(space)] if space else [s for s in header.spaces.values() if s.origin == FROM_SOURCE]
        )
        entries = (entry for _, entry in read_entries(snapshot.executor, header, spaces))
        formats.write(output, entries, Metadata(header.language, header.license), format)
        return header.senses
