"""The words nearest to a vector, exactly; and the index through which SQL's `nearest` finds them."""

from collections.abc import Mapping
from dataclasses import dataclass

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
_SCANS_WORTH_A_SKETCH = 10


@dataclass
class _Demand:
    scans: int = 0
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
    """A handle that keeps asking reads the space into memory. That spares scans, and changes no answer."""
    demand = handle.cache.get(Slot("sketch", space.name), snapshot.header.revision, _Demand)
    size = space.senses + space.words
    demand.scans += 1
    if demand.scans == _SCANS_WORTH_A_SKETCH and 0 < size * space.dimensions <= _MOST_COMPONENTS:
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
