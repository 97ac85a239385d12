"""Which stored sense each row of a source is, and the order that the senses then have."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from lexicon.records import Entry
from lexicon.store.write.identity import Ids

_MOST_COMPARISONS = 10_000


class Row(NamedTuple):
    """What is kept in memory of a source's sense. `name` is its id, or else one made from its text."""

    digest: bytes
    name: str
    has_id: bool
    is_marked: bool
    """Whether an export gave the name."""


class Wording(NamedTuple):
    words: tuple[str, ...]
    gloss: str
    has_id: bool
    other_names: tuple[str, ...]

    @classmethod
    def of(cls, entry: Entry) -> "Wording":
        words = tuple(headword.word for headword in entry.headwords)
        others = tuple(alias.text for alias in entry.aliases if alias.via in ("synonym", "abbreviation"))
        return cls(words, entry.gloss, entry.id is not None, others)


class Pairing:
    """Call its methods in their order here. Each pairs only what the surer ones before it left."""

    def __init__(self, rows: Sequence[Row], base: Mapping[str, bytes], ours: Mapping[str, bytes]) -> None:
        self._rows, self._base, self._ours = rows, base, ours
        self.ids: list[str | None] = [None] * len(rows)
        self._free = dict.fromkeys([*base, *ours])
        self.superseded: set[str] = set()
        """Senses whose text now stands under another id."""
        self.namesakes: list[str] = []
        """Senses that users added, whose words a new row has too."""

    def left_rows(self) -> list[int]:
        return [at for at, id in enumerate(self.ids) if id is None]

    def left_senses(self) -> list[str]:
        return list(self._free)

    def by_content(self) -> None:
        for at, row in enumerate(self._rows):
            if row.name in self._free and row.digest in (self._base.get(row.name), self._ours.get(row.name)):
                self._pair(at, row.name)
        for digests in (self._base, self._ours):
            twins = defaultdict(list)
            for id in reversed(self._free):
                twins[digests.get(id)].append(id)
            for at in self.left_rows():
                if found := twins.get(self._rows[at].digest):
                    self._pair(at, found.pop())

    def by_id(self) -> None:
        taken = set(self.ids)
        ids = Ids(taken.__contains__)
        for at in self.left_rows():
            if (row := self._rows[at]).has_id or (row.is_marked and row.name in self._free):
                self._pair(at, ids.next(row.name))
        # Where the source keeps `1#2` and drops `1`, that is an edit of `1`, which keeps its links.
        for at, (row, id) in enumerate(zip(self._rows, self.ids, strict=True)):
            is_dropped = row.name in self._free and row.name in self._base and row.name in self._ours
            if is_dropped and row.has_id and not row.is_marked and id and self._ours.get(id) == row.digest:
                self.superseded.add(id)
                self._free[id] = None
                self._pair(at, row.name)

    def by_wording(self, rows: Mapping[int, Wording], senses: Sequence[tuple[str, Wording]]) -> None:
        """A sense may come twice: as the base has it, and as it is now.

        Without ids, a word's new definition is a change to its sense, and so is a definition's new word.
        So are both at once, if the row keeps the old word as another name.
        """
        self._alike(rows, senses, lambda each: (each.words, each.gloss))
        has_ids = any(row.has_id for row in self._rows)
        reworded = [(id, each) for id, each in senses if id in self._base and not (each.has_id and has_ids)]
        self._alike(rows, reworded, lambda each: each.words)
        self._alike(rows, reworded, lambda each: each.gloss)
        self._alike(
            rows,
            reworded,
            lambda each: tuple(map(str.casefold, each.words)),
            lambda row: [(name.casefold(),) for name in row.other_names],
        )
        new = {row.words for at, row in rows.items() if self.ids[at] is None and row.words}
        added = (id for id, each in senses if id in self._free and id not in self._base and each.words in new)
        self.namesakes = list(dict.fromkeys(added))

    def finish(self) -> list[str]:
        """The id of each row. Those that are left are new senses."""
        taken = {*self.ids, *self._base, *self._ours}
        ids = Ids(taken.__contains__)
        return [
            ids.next(row.name) if id is None else id for row, id in zip(self._rows, self.ids, strict=True)
        ]

    def _pair(self, at: int, id: str) -> None:
        self.ids[at] = id
        self._free.pop(id, None)

    def _alike(
        self,
        rows: Mapping[int, Wording],
        senses: Iterable[tuple[str, Wording]],
        key: Callable[[Wording], Hashable],
        row_keys: Callable[[Wording], Iterable[Hashable]] | None = None,
    ) -> None:
        groups: dict[Hashable, tuple[dict[int, Wording], dict[str, Wording]]] = defaultdict(lambda: ({}, {}))
        for id, wording in senses:
            if id in self._free and key(wording):
                groups[key(wording)][1].setdefault(id, wording)
        for at, wording in rows.items():
            for its_key in row_keys(wording) if row_keys else [key(wording)]:
                if self.ids[at] is None and its_key in groups:
                    groups[its_key][0][at] = wording
        for its_rows, its_senses in groups.values():
            for at, id in _likeliest_first(its_rows, its_senses):
                if self.ids[at] is None and id in self._free:
                    self._pair(at, id)


def _likeliest_first(rows: Mapping[int, Wording], senses: Mapping[str, Wording]) -> Iterable[tuple[int, str]]:
    if not 1 < len(rows) * len(senses) <= _MOST_COMPARISONS:
        return zip(rows, senses, strict=False)
    from rapidfuzz.fuzz import token_sort_ratio

    def likeness(pair: tuple[int, str]) -> float:
        row, sense = (" ".join([*each.words, each.gloss[:1000]]) for each in (rows[pair[0]], senses[pair[1]]))
        return token_sort_ratio(row, sense)

    return sorted(((at, id) for at in rows for id in senses), key=likeness, reverse=True)


def interleaved(leading: Sequence[str], other: Iterable[str], kept: Collection[str]) -> list[str]:
    """The kept ids in the leading order. One that it lacks stays ahead of its successor in the other."""
    known, ahead, waiting = set(leading), {}, []
    for id in filter(kept.__contains__, other):
        if id not in known:
            waiting.append(id)
        elif waiting:
            ahead[id], waiting = waiting, []
    return [each for id in leading if id in kept for each in (*ahead.get(id, ()), id)] + waiting
