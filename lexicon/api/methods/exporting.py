"""Exporting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.formats.table import Location
from lexicon.records import Metadata

if TYPE_CHECKING:
    pass


class Exporting:
    _handle: Handle

    def export(self, output: Location, space: str | None = None, *, format: str | None = None) -> int:
        """Write the senses, with the vectors of one space or of all, and return how many there are."""
        from lexicon.store.entries import read_entries

        with self._handle.snapshot() as snapshot:
            header = snapshot.header
            spaces = [header.space(space)] if space else list(header.spaces.values())
            entries = (entry for _, entry in read_entries(snapshot.executor, header, spaces))
            formats.write(output, entries, Metadata(header.language, header.license), format)
            return header.senses
