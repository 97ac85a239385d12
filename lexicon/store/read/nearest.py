"""The words nearest to a vector, and the pgvector index that finds them in a large space."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
import orjson

from lexicon.arrays import ROUNDING, unit
from lexicon.records import Floats, Indices, Match
from lexicon.search.filters import Filter, identity
from lexicon.store.connection.executor import Executor, Row
from lexicon.store.models import to_json
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot

if TYPE_CHECKING:
    from lexicon.store.read.held import Held

LARGE = 50_000
"""Vectors from which a space is indexed. Fewer are scanned in about 25 ms."""
_DEPTH = 200  # as in `_nearest`
_RECALL = 0.985
_TRIALS = 24
_DEEPEST_SHORTLIST = 1_000  # past it, a filter is narrow enough to be applied first


@dataclass(frozen=True)
class Neighbours:
    """A space at one revision, with the handle's copy of it if there is one."""

    snapshot: Snapshot
    space: Space
    held: Held | None

    def directions(self, names: Sequence[int] | Indices) -> Floats:
        """The unit vector of each of some names."""
        asked, executor = np.asarray(names, np.int64), self.snapshot.executor
        return (
            self.held.directions(executor, asked)
            if self.held
            else vectors.directions(executor, self.space, asked)
        )

    def words(
        self,
        vector: Floats,
        n: int,
        allowed: Filter,
        only_headwords: bool,
        unstored: Mapping[int, float] | None = None,
    ) -> list[Match]:
        """At least `n` words, if there are as many, each once and with its cosine; the nearest first.

        `unstored` has the cosines of senses whose vectors the space lacks.
        """
        header, executor = self.snapshot.header, self.snapshot.executor
        direction = unit(vector[None].astype(np.float32))[0]
        filters = vectors.word_filters(header, allowed, only_headwords)
        for cosines, least in self._deepening(direction, n, allowed, filters):
            if unstored:
                cosines |= {name: cosine for name, cosine in unstored.items() if cosine >= least}
            if self.held and self.held.has_words and not allowed and not unstored:
                rows = [row for row in self.held.words(cosines) if row[3] is not None or not only_headwords]
            else:
                rows = vectors.words(executor, self.space, cosines, filters)
            words: dict[str, Match] = {}
            for name, _, word, id, pos, gloss in sorted(rows, key=lambda row: (-cosines[row[0]], *row[:2])):
                if (key := identity(word)) not in words and allowed.allows(word, pos):
                    words[key] = Match(word, id, pos, gloss, cosines[name], header.name)
            if len(words) >= n:
                break
        return list(words.values())

    def _deepening(
        self, direction: Floats, n: int, allowed: Filter, filters: Row
    ) -> Iterator[tuple[dict[int, float], float]]:
        """Ever more of the nearest vectors, by name with their cosines; and the least cosine covered."""
        executor, number = self.snapshot.executor, self.space.number
        if self.held:
            depth = (4 if allowed else 1) * n + 4
        else:
            depth = max(2 * n, _DEPTH if allowed else min(4 * n, _DEPTH))
        for turn in count():
            held = None if turn and depth > _DEEPEST_SHORTLIST else self.held
            names = held.shortlist(executor, direction, depth) if held else None
            if names is not None:
                cosines = self._cosines(names, direction)
                least = sorted(cosines.values())[-depth] if len(cosines) >= depth else -math.inf
            else:
                query, last = ("nearest_allowed", filters) if turn else ("probe_space", (0,))
                found = executor.run(query, number, _text(direction), depth, *last)
                cosines = self._cosines([name for name, _ in found], direction)
                # The server's rounding may have left out a vector that is as near as its last.
                least = min(cosines.values()) + ROUNDING if len(found) == depth else -math.inf
            yield {name: cosine for name, cosine in cosines.items() if cosine >= least}, least
            if least == -math.inf:
                return
            depth *= 4

    def _cosines(self, names: Sequence[int] | Indices, direction: Floats) -> dict[int, float]:
        """Every answer's score comes from here, and a vector's is the same to the bit in any company."""
        products = (self.directions(names) * direction.astype(np.float64)).sum(axis=1)
        return dict(zip(np.asarray(names).tolist(), products.clip(-1, 1).tolist(), strict=True))


def build_indexes(writer: Executor, space: Space) -> bool:
    """Build the indexes that a large space lacks, and say if there were any. No row changes."""
    sizes = {"sense": space.senses, "word": space.words}
    large = (kind for kind in sizes if sizes[kind] >= LARGE)
    made = [writer.run("index_space", space.number, kind, _lists(sizes[kind]))[0][0] for kind in large]
    return any(made)


def index_space(writer: Executor, space: Space) -> bool:
    """Index a space if it is large, measure how many lists a search must probe, and say if there was work.

    The dictionary must be locked. The probes are measured again once a fifth of the vectors have changed.
    """
    if not build_indexes(writer, space) and not _has_drifted(space):
        return False
    probes = _probes_needed(writer, space, _lists(max(space.senses, space.words)))
    writer.run("amend_space", space.number, to_json({"index": {"probes": probes, "changes": space.changes}}))
    return True


def _lists(size: int) -> int:
    """A third of the usual number: each slows the build, and a high recall probes many of them anyway."""
    return math.isqrt(size) // 3 + 1


def _has_drifted(space: Space) -> bool:
    measured = space.settings.get("index")
    if measured is None or max(space.senses, space.words) < LARGE:
        return False
    return bool(space.changes - measured["changes"] > (space.senses + space.words) / 5)


def _probes_needed(executor: Executor, space: Space, lists: int) -> int:
    """The trial queries lie between stored vectors, as predictions do. They are harder than stored ones."""
    rows = executor.run("sample_vectors", space.number, 3 * _TRIALS)
    sample = unit(vectors.unpack([packed for (packed,) in rows], space.dimensions))
    queries = sample.reshape(3, -1, space.dimensions).mean(axis=0)
    # By distance, since equal vectors may stand in for each other.
    trials = list(zip(map(_text, queries), _deepest(executor, space, queries) + 1e-6, strict=True))

    def is_enough(probes: int) -> bool:
        missed = 0
        for query, limit in trials:
            found = executor.run("probe_space", space.number, query, _DEPTH, probes)
            missed += sum(distance > limit for _, distance in found)
            if missed > (1 - _RECALL) * _DEPTH * len(trials):
                return False
        return True

    probes = math.isqrt(lists)
    while probes < lists and not is_enough(probes):
        probes = math.ceil(1.4 * probes)
    return min(probes, lists)


def _deepest(executor: Executor, space: Space, queries: Floats) -> Floats:
    """The distance of each query's `_DEPTH`th neighbour, from one pass over the space."""
    directions, cosines = unit(queries), np.empty((len(queries), 0), np.float32)
    for _, matrix in vectors.in_parts(executor, space):
        cosines = np.sort(np.hstack([cosines, directions @ unit(matrix).T]))[:, -_DEPTH:]
    return 1 - cosines[:, 0]


def _text(vector: Floats) -> str:
    return orjson.dumps(np.ascontiguousarray(vector, np.float32), option=orjson.OPT_SERIALIZE_NUMPY).decode()
