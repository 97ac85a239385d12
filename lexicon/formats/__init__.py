"""Reading and writing files. Every reader yields the records of `lexicon.records`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath
from typing import TYPE_CHECKING

from lexicon.checks import check, check_lemma, check_text
from lexicon.formats.registry import FORMATS, Location, Query, ReadOptions, Task, Vectors, format_to_write

if TYPE_CHECKING:
    from lexicon.records import Entry, Floats, Metadata, Record, WordVectors

__all__ = [
    "FORMATS",
    "Query",
    "ReadOptions",
    "Task",
    "Vectors",
    "check",
    "read",
    "read_dicts",
    "read_task",
    "read_vectors",
    "write",
    "write_submission",
    "write_vectors",
]


def read(sources: Sequence[Location], options: ReadOptions = ReadOptions()) -> Generator[Record]:  # noqa: B008
    """Stream the records of files, folders, archives and URLs. All their text is fit to store."""
    from lexicon.formats.files.sources import identified
    from lexicon.records import Skipped

    skipped: Counter[str] = Counter()
    found = (file for location in sources for file in identified(location, options, skipped))
    for format, files in groupby(found, key=itemgetter(0)):
        yield from _checked(format.load("read")(source for _, source in files))
    yield from (Skipped(reason, count) for reason, count in skipped.items())


def read_dicts(items: object, options: ReadOptions, name: str) -> Generator[Record]:
    """Stream the records of dicts, or of a data frame, as those of a table with their keys for its header."""
    from lexicon.formats.tables import dicts

    return _checked(dicts.read(dicts.items_of(items), options, name))


def _checked(records: Iterable[Record]) -> Generator[Record]:
    from lexicon.formats.stamps import unmarked
    from lexicon.records import Entry, Lemma, Metadata

    for record in unmarked(records):
        if isinstance(record, Entry):
            check(record)
        elif isinstance(record, Lemma):
            check_lemma(record)
        elif isinstance(record, Metadata):
            check_text(f"{record.language} {record.license}", "the file's language or licence", "")
        yield record


def read_task(source: Location, encoding: str | None = None) -> Task:
    """The glosses of a task file and the names of its spaces. Only a bad id or gloss is an error."""
    from lexicon.formats.task import reader

    return reader.read_task(source, encoding)


def read_vectors(source: Location, encoding: str | None = None) -> Vectors:
    """The ids and vectors of a submission or a task file. Every record must have every space."""
    from lexicon.formats.task import reader

    return reader.read_vectors(source, encoding)


def write(
    path: Location,
    entries: Iterable[Entry],
    metadata: Metadata,
    format: str | None = None,
    name: str = "dictionary",
) -> dict[str, int]:
    """Stream entries to a file, which appears whole or not at all, and count what its format cannot hold."""
    from lexicon.formats.files.output import save
    from lexicon.formats.stamps import marked

    chosen = format_to_write(path, format)
    if metadata.stamp and not chosen.capacity:
        entries, metadata = marked(entries, metadata.stamp), replace(metadata, stamp=None)
    writer = chosen.load("write")
    parts = writer(entries, metadata, name) if chosen.capacity else writer(entries, metadata)
    skipped: Counter[str] = Counter()

    def chunks() -> Generator[bytes]:
        for part in parts:
            if isinstance(part, bytes):
                yield part
            else:
                skipped[part.reason] += part.count

    save(path, chunks())
    return dict(+skipped)


def write_vectors(path: Location, found: WordVectors, unmarked: bool = False) -> int:
    """Write word2vec's file, binary under a name in `.bin`, and return how many words it has."""
    from lexicon.formats.files.output import save
    from lexicon.formats.registry import suffix
    from lexicon.formats.word_vectors import keys_of, without_marks, write

    found = without_marks(found) if unmarked else found
    keys = keys_of(found.words)
    save(path, write(keys, found.vectors, binary=suffix(path) == ".bin"))
    return len(keys)


def write_submission(path: Location, ids: Sequence[str | int | None], vectors: Mapping[str, Floats]) -> None:
    """Write a record for each id, with its row of each space's (n, d) matrix."""
    from lexicon.formats.files.output import save
    from lexicon.formats.registry import check_submission_name, suffix
    from lexicon.formats.task.writer import submission

    check_submission_name(path)
    member = None
    if (file := PurePath(path)).suffix.lower() == ".zip":  # as the tasks' competition sites take it
        member = file.stem if suffix(file.stem) in (".json", ".jsonl") else f"{file.stem}.json"
    save(path, submission(ids, vectors, lines=suffix(member or path) in FORMATS["jsonl"].suffixes), member)
