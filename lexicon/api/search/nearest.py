"""The words nearest to a vector, exactly; and the index through which SQL's `nearest` finds them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.progress import track
from lexicon.store.read import nearest
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot

if TYPE_CHECKING:
    from lexicon.store.read.held import Held

_MOST_COMPONENTS = 1_000_000_000
_SCANS_WORTH_A_COPY = 10


@dataclass
class Demand:
    scans: int = 0
    held: Held | None = None


DEMANDS: Slot[dict[str, Demand]] = Slot("spaces")


def neighbours(handle: Handle, snapshot: Snapshot, space: Space) -> nearest.Neighbours:
    """A handle that keeps asking takes a copy of the space. That spares scans, and changes no answer."""
    demand = handle.cache.get(DEMANDS, snapshot.header.revision, lambda: defaultdict(Demand))[space.name]
    size = space.senses + space.words
    if not demand.held and 0 < size * space.dimensions <= _MOST_COMPONENTS:
        demand.scans += 1
        if demand.scans == _SCANS_WORTH_A_COPY:
            from lexicon.store.read.held import Held

            demand.held = Held(snapshot, space)
    return nearest.Neighbours(snapshot, space, demand.held)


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
