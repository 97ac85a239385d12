"""The reader of KSAA-RD and CODWOE files, and of exports, which have their layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from lexicon.checks import check_id, check_text, check_vector, refusal
from lexicon.errors import option
from lexicon.formats import unread
from lexicon.formats.files.json_blocks import Block, blocks
from lexicon.formats.files.sources import Source, identified
from lexicon.formats.markup import AS_WRITTEN, text_of, without_html
from lexicon.formats.registry import Location, Query, ReadOptions, Task, Vectors, shown
from lexicon.formats.signs import is_by_columns
from lexicon.formats.stamps import MARK
from lexicon.formats.task.layout import (
    is_word_map,
    spellings,
    take_gloss,
    take_id,
    take_mark,
    take_metadata,
    to_entry,
)
from lexicon.formats.task.mapped import is_mapped
from lexicon.formats.task.spaces import Spaces
from lexicon.records import Floats, Metadata, Record


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        spaces = Spaces()
        for block in _of_records(source):
            is_lone = block.before == 0 and len(block.records) == 1 and source.head.lstrip()[:1] == b"{"
            if is_lone and is_word_map(block.records[0]):
                raise refusal(
                    source.name,
                    f"this looks like a map from words to definitions. Give {option('format', 'map')}",
                )
            marks = list(map(take_mark, block.records))
            for index, record in enumerate(block.records):
                is_telling = block.before == index == 0 or (marks[index] and "_metadata" in record)
                if is_telling and (metadata := take_metadata(record)) != Metadata():
                    yield metadata
            for index, vectors in enumerate(spaces.take(block)):
                is_as_written = block.records[index].pop(AS_WRITTEN, False)
                if marks[index]:
                    block.records[index][MARK] = marks[index]
                entry = to_entry(block.records[index], vectors, block.place(index))
                yield entry if is_as_written else without_html(entry)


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
            queries.append(Query(id, gloss if record.get(AS_WRITTEN) else text_of(gloss), place))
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
        raise refusal(shown(location), 'no record has a vector, such as "sgns": [0.1, 0.2]')
    return Vectors(ids, {space: np.stack(vectors) for space, vectors in rows.items()})


def _blocks(location: Location, encoding: str | None) -> Iterator[Block]:
    for _, source in identified(location, ReadOptions("json", encoding), Counter()):
        yield from _of_records(source)


def _of_records(source: Source) -> Iterator[Block]:
    for block in blocks(source):
        if block.before == 0 and is_by_columns(block.records[0]):
            raise refusal(source.name, unread.cause(unread.BY_COLUMNS))
        yield block
