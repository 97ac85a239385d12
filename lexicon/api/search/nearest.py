"""The words nearest to a vector: by pgvector at first, and from memory for a handle that keeps asking."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.progress import track
from lexicon.records import Floats, Match
from lexicon.search.filters import Filter
from lexicon.store.read import nearest, vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot

_MOST_COMPONENTS = 500_000_000


@dataclass
class _Demand:
    calls: Iterator[int] = field(default_factory=lambda: count(1))
    shortlist: nearest.Shortlist | None = None


def nearest_words(
    handle: Handle,
    snapshot: Snapshot,
    space: Space,
    vector: Floats,
    n: int,
    allowed: Filter,
    only_headwords: bool,
    unstored: Mapping[int, float] | None = None,
) -> list[Match]:
    """See `store.nearest.nearest_words`."""
    shortlist = _shortlist(handle, snapshot, space)
    return nearest.nearest_words(snapshot, space, vector, n, allowed, only_headwords, unstored, shortlist)


def _shortlist(handle: Handle, snapshot: Snapshot, space: Space) -> nearest.Shortlist | None:
    """A space is read into memory once the calls at one revision have cost about as much as that does."""
    demand = handle.cache.get(Slot("sketch", space.name), snapshot.header.revision, _Demand)
    size = space.senses + space.words
    is_due = next(demand.calls) == 5 + 100_000 // (size + 1_000)
    if is_due and 0 < size * space.dimensions <= _MOST_COMPONENTS:
        from lexicon.search.sketch import Sketch

        mean = (np.array(space.total) / size).astype(np.float32)
        demand.shortlist = Sketch(vectors.in_parts(snapshot.executor, space), size, mean).shortlist
    return demand.shortlist


def index_spaces(handle: Handle) -> list[str]:
    """Give each large space its pgvector index, drop those of spaces that are gone, and name the new ones."""
    from lexicon.store.write.changes import Changes

    with handle.database.writing() as writer:
        writer.run("unindex_spaces")
    with handle.snapshot() as snapshot:
        if all(max(space.senses, space.words) < nearest.LARGE for space in snapshot.header.spaces.values()):
            return []
    with handle.database.writing() as writer, track("Indexing vectors"):
        spaces = Changes.to(writer, handle.name).header.spaces.values()
        return [space.name for space in spaces if nearest.index_space(writer, space)]
