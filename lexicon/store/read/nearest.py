"""The words nearest to a vector, and the pgvector index that finds them in a large space."""

import math
from collections.abc import Callable, Mapping

import numpy as np
import orjson

from lexicon.arrays import unit
from lexicon.records import Floats, Indices, Match
from lexicon.search.filters import Filter, identity
from lexicon.search.patterns.syntax import SYMBOL
from lexicon.store.connection.executor import Executor, Row, number_array
from lexicon.store.models import to_json
from lexicon.store.read import vectors
from lexicon.store.read.catalog import Space
from lexicon.store.read.query import Snapshot

LARGE = 50_000
"""Vectors from which a space is indexed. Fewer are scanned in about 25 ms."""
_DEPTH = 200  # as in `_nearest`
_RECALL = 0.985
_TRIALS = 24
_DEEPEST_SHORTLIST = 1_000  # past it, a filter is narrow enough to be applied first

Shortlist = Callable[[Floats, int], Indices]
"""Gives names among which are those of some number of the vectors nearest to a vector."""


def nearest_words(
    snapshot: Snapshot,
    space: Space,
    vector: Floats,
    n: int,
    allowed: Filter,
    only_headwords: bool,
    unstored: Mapping[int, float] | None,
    shortlist: Shortlist | None,
) -> list[Match]:
    """At least `n` words, if there are as many, each once and with its cosine; the nearest first.

    `unstored` has the cosines of senses whose vectors the space lacks.
    """
    run, query = snapshot.executor.run, _text(vector)
    filters = snapshot.header.number, allowed.pos, allowed.sieves, not only_headwords, SYMBOL.pattern

    def among_shortlist(depth: int) -> list[Row]:
        assert shortlist
        names = shortlist(vector, depth)
        senses, words = (number_array(part.tolist()) for part in (names[names >= 0], ~names[names < 0]))
        return run("nearest_among", space.number, query, depth, senses, words)

    if shortlist:
        found = among_shortlist(depth := (4 if allowed else 1) * n + 4)
    else:
        depth = max(2 * n, _DEPTH if allowed else min(4 * n, _DEPTH))
        found = run("probe_space", space.number, query, depth, 0)
    while True:
        cosines = {name: 1 - distance for name, distance in found}
        least = min(cosines.values()) if len(found) == depth else -math.inf
        cosines |= {name: cosine for name, cosine in (unstored or {}).items() if cosine >= least}
        rows = run("named_words", space.number, number_array(cosines), *filters)
        words: dict[str, Match] = {}
        for name, _, word, id, pos, gloss in sorted(rows, key=lambda row: (-cosines[row[0]], *row[:2])):
            if allowed.allows(word, pos):
                words.setdefault(identity(word), Match(word, id, pos, gloss, cosines[name]))
        if len(words) >= n or len(found) < depth:
            return list(words.values())
        depth *= 4
        if shortlist and depth <= _DEEPEST_SHORTLIST:
            found = among_shortlist(depth)
        else:
            found = run("nearest_allowed", space.number, query, depth, *filters)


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
