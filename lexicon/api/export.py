"""Writing a dictionary, or one of its spaces, to a file."""

from collections.abc import Mapping
from typing import Self

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.cores import in_bulk
from lexicon.errors import InputError, option, tell
from lexicon.formats.registry import Location, wants_vectors
from lexicon.records import Metadata
from lexicon.store.read.catalog import FROM_SOURCE, Space
from lexicon.store.read.entries import count_other_words, exported_entries, read_words
from lexicon.store.read.history import stamp
from lexicon.store.read.query import Snapshot


class Written(int):
    """How many senses, or words, were written. `skipped` counts, by reason, what the format cannot hold."""

    skipped: Mapping[str, int]

    def __new__(cls, count: int, skipped: Mapping[str, int] | None = None) -> Self:
        written = super().__new__(cls, count)
        written.skipped = skipped or {}
        return written


def export(
    handle: Handle, output: Location, space: str | None, format: str | None, unmarked: bool
) -> Written:
    if unmarked and not wants_vectors(output, format):
        raise InputError(f"{option('unmarked')} is for word vectors. Give {option('format', 'word2vec')}.")
    with handle.snapshot() as snapshot, in_bulk():
        header = snapshot.header
        if wants_vectors(output, format):
            words = read_words(snapshot.executor, header, header.space(space))
            return Written(formats.write_vectors(output, words, unmarked))
        spaces = (
            [header.space(space)] if space else [s for s in header.spaces.values() if s.origin == FROM_SOURCE]
        )
        if space and spaces[0].words:
            _check_words(snapshot, spaces[0])
        metadata = Metadata(header.language, header.license, stamp=stamp(snapshot.executor, header))
        entries = exported_entries(snapshot.executor, header, spaces)
        return Written(header.senses, formats.write(output, entries, metadata, format, header.name))


def _check_words(snapshot: Snapshot, space: Space) -> None:
    """A sense is written with its headword's vector, which leaves out the vectors of other words."""
    others = count_other_words(snapshot.executor, snapshot.header, space)
    remedy = f"To write the space's words, give {option('format', 'word2vec')}."
    if others == space.words and not space.senses:
        raise InputError(f"No headword has a vector in the space {space.name!r}. {remedy}")
    if others:
        message = f"{others:,} words of the space {space.name!r} are no headwords, and are left out. {remedy}"
        tell(message, stacklevel=4)
