"""What a handle keeps in memory, for as long as it is of use."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from lexicon.cores import Locks
from lexicon.store.mapped import damaged

T = TypeVar("T")


@dataclass(frozen=True)
class Slot(Generic[T]):
    """The place of one value. A newer version of it takes the place of the older."""

    kind: str
    name: Hashable = None


class _Kept(NamedTuple):
    value: Any
    version: Hashable
    source: str


class Cache:
    """Each value has a source, a dictionary's revision or a stored model's token, and goes when that does."""

    def __init__(self) -> None:
        self._kept: dict[Slot[Any], _Kept] = {}
        self.locks = Locks()
        self._damaged = damaged()

    def __bool__(self) -> bool:
        return bool(self._kept)

    def get(self, slot: Slot[T], source: str, make: Callable[[], T], version: Hashable = None) -> T:
        """What is kept, or else what `make` gives. Only those who want the same slot wait for it."""
        kept = self._kept.get(slot)
        if kept is None or (kept.source, kept.version) != (source, version):
            with self.locks[slot]:
                kept = self._kept.get(slot)
                if kept is None or (kept.source, kept.version) != (source, version):
                    kept = self._kept[slot] = _Kept(make(), version, source)
        value: T = kept.value
        return value

    def peek(self, slot: Slot[T], source: str | None = None) -> T | None:
        """Whichever version is kept, from that source or from any."""
        kept = self._kept.get(slot)
        return kept.value if kept and source in (None, kept.source) else None

    def put(self, slot: Slot[T], source: str, value: T) -> T:
        self._kept[slot] = _Kept(value, None, source)
        return value

    def drop_damaged(self) -> None:
        """Any value may rest on a mapped file."""
        if self._kept and (count := damaged()) != self._damaged:
            self._kept, self._damaged = {}, count

    def keep_only(self, sources: Collection[str]) -> None:
        for slot, kept in self._kept.copy().items():
            if kept.source not in sources:
                self._kept.pop(slot, None)
