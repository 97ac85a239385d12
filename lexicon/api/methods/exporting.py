"""Exporting."""

from __future__ import annotations

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.formats.table import Location, wants_vectors
from lexicon.records import Metadata


class Exporting:
    _handle: Handle

    def export(self, output: Location, space: str | None = None, *, format: str | None = None) -> int:
        """Write the senses, with the vectors that came with them or those of one space, and count them.

        The format `word2vec` writes the words of one space instead, and counts those.
        """
        from lexicon.store.catalog import FROM_SOURCE
        from lexicon.store.entries import read_entries, read_words

        with self._handle.snapshot() as snapshot:
            header = snapshot.header
            if wants_vectors(output, format):
                found = read_words(snapshot.executor, header, header.space(space))
                return formats.write_vectors(output, found)
            spaces = (
                [header.space(space)]
                if space
                else [s for s in header.spaces.values() if s.origin == FROM_SOURCE]
            )
            entries = (entry for _, entry in read_entries(snapshot.executor, header, spaces))
            formats.write(output, entries, Metadata(header.language, header.license), format)
            return header.senses
