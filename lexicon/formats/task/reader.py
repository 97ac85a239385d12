"""The reader of KSAA-RD and CODWOE files, and of exports, which have their layout."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from lexicon.checks import check_id, check_text, check_vector, refusal
from lexicon.formats.files.json_blocks import Block, blocks
from lexicon.formats.files.sources import Source, identified
from lexicon.formats.registry import Location, Query, ReadOptions, Task, Vectors
from lexicon.formats.task.layout import spellings, take_gloss, take_id, take_metadata, to_entry
from lexicon.formats.task.mapped import is_mapped
from lexicon.formats.task.spaces import Spaces
from lexicon.records import Floats, Metadata, Record


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        spaces = Spaces()
        for block in blocks(source):
            if block.before == 0 and (metadata := take_metadata(block.records[0])) != Metadata():
                yield metadata
            for index, vectors in enumerate(spaces.take(block)):
                yield to_entry(block.records[index], vectors, block.place(index))


def read_task(location: Location, encoding: str | None) -> Task:
    queries = []
    carried: dict[str, None] = {}
    mapped = False
    spaces = Spaces()
    for block in _blocks(location, encoding):
        mapped = mapped or any(map(is_mapped, block.records[:1]))
        carried.update(dict.fromkeys(spaces.names(block)))
        for index, record in enumerate(block.records):
            names, place = spellings(tuple(record)), block.place(index)
            gloss = take_gloss(record, names, place)
            id = take_id(record, names)
            check_text(gloss, "the gloss", place)
            check_id(id, place)
            queries.append(Query(id, gloss, place))
    return Task(queries, tuple(carried), mapped)


def read_vectors(location: Location, encoding: str | None) -> Vectors:
    ids = []
    rows: dict[str, list[Floats]] = {}
    spaces = Spaces()
    first = ""
    for block in _blocks(location, encoding):
        for index, vectors in enumerate(spaces.take(block)):
            record, place = block.records[index], block.place(index)
            if not first:
                first, rows = place, {space: [] for space in vectors}
            for space in sorted(rows.keys() ^ vectors.keys()):
                lacks, has = (place, first) if space in rows else (first, place)
                raise refusal(lacks, f"there is no vector {space!r}, though {has} has one")
            ids.append(take_id(record, spellings(tuple(record))))
            check_id(ids[-1], place)
            for space, vector in vectors.items():
                check_vector(space, vector, place)
                rows[space].append(vector)
    if not rows:
        raise refusal(str(location), 'no record has a vector, such as "sgns": [0.1, 0.2]')
    return Vectors(ids, {space: np.stack(vectors) for space, vectors in rows.items()})


def _blocks(location: Location, encoding: str | None) -> Iterator[Block]:
    for _, source in identified(location, ReadOptions("json", encoding), skipped=[]):
        yield from blocks(source)
