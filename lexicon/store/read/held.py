"""A local copy of a space, for a handle that keeps asking for neighbours. It changes no answer.

Any has a sketch. That of a smaller space has its vectors too, and that of a still smaller one their words.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import orjson

from lexicon.arrays import starts_of
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, hashes
from lexicon.search.filters import Filter
from lexicon.search.sketch import Sketch, sketched
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Executor, Row
from lexicon.store.mapped import mapped
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot
from lexicon.text.spelling import normalized_all

_FORMAT = 2
_MOST_COMPONENTS, _MOST_NAMED = 100_000_000, 100_000
_MOST_FETCHED = 0.05  # of a space's vectors: the server scans them all as quickly as it sends these


class Held:
    def __init__(self, snapshot: Snapshot, space: Space) -> None:
        header, self._space = snapshot.header, space
        version = f"{_FORMAT} {header.revision}"
        arrays = mapped(header.name, f"space {space.name}", version, partial(_arrays, snapshot, space))
        self._arrays, self._names, self._vectors = arrays, arrays["names"], arrays.get("vectors")
        self._sketch, self._spellings = Sketch(arrays, len(self._names)), Finder.stored(arrays, "spellings")
        self.has_words = "words" in arrays

    def spelled(self, word: str) -> int | None:
        """In a space of words alone, the name of the vector that is stored and shown as some word."""
        [place] = self._spellings(hashes([word])).tolist()
        return None if place < 0 else int(self._arrays["spelled"][place])

    def directions(self, executor: Executor, names: Indices) -> Floats:
        matrix, rows = self._directions(executor, self._names.searchsorted(names))
        return matrix[rows]

    def shortlist(self, executor: Executor, direction: Floats, n: int) -> Indices | None:
        """Names that include those of the `n` nearest vectors, unless the server would find them sooner."""
        most = int(len(self._names) * (_MOST_FETCHED if self._vectors is None else 1))
        rows = self._sketch.shortlist(direction, n, partial(self._directions, executor), most)
        return None if rows is None else self._names[rows]

    def words(self, names: Iterable[int]) -> list[Row]:
        """What `vectors.words` gives without a filter."""
        rows, starts = self._names.searchsorted(list(names)).tolist(), self._arrays["starts"].data
        texts = self._arrays["words"].data
        return [word for row in rows for word in orjson.loads(texts[starts[row] : starts[row + 1]])]

    def _directions(self, executor: Executor, rows: Indices) -> tuple[Floats, Indices]:
        if self._vectors is not None:
            return self._vectors, rows
        return vectors.directions(executor, self._space, self._names[rows]), np.arange(len(rows))


def _arrays(snapshot: Snapshot, space: Space) -> Arrays:
    names = np.array(vectors.all_names(snapshot.executor, space), np.int64)
    arrays = {"names": names, "spellings": names[:0]}
    if len(names) * space.dimensions <= _MOST_COMPONENTS:
        arrays["vectors"] = np.empty((len(names), space.dimensions), np.float32)

    def parts() -> Iterator[Floats]:
        for rows in batched(range(len(names))):
            part = vectors.directions(snapshot.executor, space, names[rows])
            if "vectors" in arrays:
                arrays["vectors"][rows] = part
            yield part

    mean = (np.array(space.total) / len(names)).astype(np.float32)
    sketch = sketched(parts(), len(names), mean)
    return {**arrays, **sketch, **(_words(snapshot, space, names) if len(names) <= _MOST_NAMED else {})}


def _words(snapshot: Snapshot, space: Space, names: Indices) -> Arrays:
    by_name = defaultdict(list)
    unfiltered = vectors.word_filters(snapshot.header, Filter(), only_headwords=False)
    for batch in batched(names.tolist()):
        for row in vectors.words(snapshot.executor, space, batch, unfiltered):
            by_name[row[0]].append(row)
    texts = [orjson.dumps(by_name[name]) for name in names.tolist()]
    stored = [] if space.senses else snapshot.executor.run("space_words", space.number)
    keys = normalized_all([word for _, word in stored])
    spelled = {
        word: ~position
        for (position, word), key in zip(stored, keys, strict=True)
        if key and (rows := by_name.get(~position)) and rows[0][2] == word
    }
    return {
        "words": np.frombuffer(b"".join(texts), np.uint8),
        "starts": starts_of(map(len, texts)),
        **Finder(hashes(spelled)).arrays("spellings"),
        "spelled": np.array(list(spelled.values()), np.int64),
    }
