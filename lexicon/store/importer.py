"""Importing a stream of records into a dictionary, in the caller's transaction."""

import dataclasses
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from lexicon.errors import InputError
from lexicon.records import Entry, ImportSummary, Metadata, Record, Skipped
from lexicon.store import catalog
from lexicon.store.changes import BATCH, Changes, Placed
from lexicon.store.executor import Writer, number_array
from lexicon.store.identity import Ids, digest
from lexicon.text import RULES_VERSION
from lexicon.text.detection import detect_language
from lexicon.text.languages import language_code

Mode = Literal["new", "append", "replace"]
_BATCH_BYTES = 16 << 20


def import_records(
    writer: Writer, records: Iterable[Record], name: str, mode: Mode, language: str | None, source: str
) -> ImportSummary:
    marker = str(uuid.uuid4())
    is_new = writer.run("claim_dictionary", name, RULES_VERSION, marker) == [(marker,)]
    if mode == "new" and not is_new:
        raise InputError(
            f"A dictionary named {name!r} exists. Use --replace or --append, or choose another --name."
        )
    stream = _Stream(records)
    batches = stream.batches()
    first = next(batches, [])
    if not first:
        raise InputError(f"{source} holds no senses, so nothing was imported.")

    before = catalog.header(writer, name)
    keeps = mode == "append" and not is_new
    language = language or (before.language if keeps else _language(stream.metadata, first, before, source))
    changes = Changes(writer, dataclasses.replace(before, language=language))
    if not is_new and (language != before.language or before.rules != RULES_VERSION):
        changes.rebuild_keys()
    merge = _Merge(changes, replaces=not keeps)
    for batch in chain([first], batches):
        merge.take(batch)
    merge.finish()
    changes.finish()

    license = stream.metadata.license or (before.license if keeps else None)
    if keeps and before.source:
        source = before.source if source in before.source.split(", ") else f"{before.source}, {source}"
    writer.run("describe_dictionary", before.number, language, source, license)
    writer.run("sample_statistics")
    writer.run("analyze")
    after, skipped = catalog.header(writer, name).info(), dict(stream.skipped)
    return ImportSummary(name, language, after.senses, after.spaces, changes.aliases, skipped, **merge.counts)


def _language(metadata: Metadata, entries: list[Entry], before: catalog.Header, source: str) -> str:
    if metadata.language:
        return language_code(metadata.language)
    if found := detect_language([entry.gloss for entry in entries]) or before.language:
        return found
    raise InputError(f"The language of {source} is not clear. Give it with --lang, as in --lang en.")


class _Stream:
    """Sorts a reader's records: entries go on in batches, and the rest is noted."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = records
        self.metadata = Metadata()
        self.skipped: Counter[str] = Counter()

    def batches(self) -> Iterator[list[Entry]]:
        batch: list[Entry] = []
        size = 0
        for record in self._records:
            if isinstance(record, Entry):
                batch.append(record)
                size += len(record.gloss) + 4 * sum(map(len, record.vectors.values()))
                if len(batch) == BATCH or size > _BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
            elif isinstance(record, Skipped):
                self.skipped[record.reason] += 1
            elif isinstance(record, Metadata):
                known = self.metadata
                self.metadata = Metadata(known.language or record.language, known.license or record.license)
        if batch:
            yield batch


class _Merge:
    """Compares entries with what is stored, and writes only the difference."""

    def __init__(self, changes: Changes, replaces: bool) -> None:
        self._changes, self._replaces = changes, replaces
        rows = changes.writer.run("sense_digests", changes.header.number)
        self._stored = {id: (number, position, digest) for id, number, position, digest in rows}
        self._identical = set() if replaces else {row[3] for row in rows}
        self._ids = Ids(lambda id: not replaces and id in self._stored)
        self._spaces: set[str] = set()
        self._position = 0
        self.counts = dict.fromkeys(["added", "changed", "removed", "unchanged"], 0)

    def take(self, entries: list[Entry]) -> None:
        changes = self._changes
        positions = changes.new_positions(len(entries))
        if self._replaces:
            self._adopt_spaces(entries)
            positions = range(self._position, self._position + len(entries))
            self._position += len(entries)
        added, changed, moved = [], [], {}
        for entry, position in zip(entries, positions, strict=True):
            if (content := digest(entry)) in self._identical:
                continue
            id = self._ids.next(entry)
            if (stored := self._stored.pop(id, None)) is None:
                added.append((id, position, content, entry))
            elif stored[2] != content:
                changed.append(Placed(stored[0], id, position, content, entry))
            elif stored[1] != position:
                moved[stored[0]] = position
        if moved:
            changes.writer.run("move_senses", number_array(moved), number_array(moved.values()))
        changes.delete([sense.number for sense in changed], returning=True)
        numbers = changes.new_numbers(len(added))
        changes.insert(changed + [Placed(number, *rest) for number, rest in zip(numbers, added, strict=True)])
        self.counts["added"] += len(added)
        self.counts["changed"] += len(changed)
        self.counts["unchanged"] += len(entries) - len(added) - len(changed)

    def finish(self) -> None:
        if self._replaces:
            for name, old in list(self._changes.spaces.items()):
                if old.space.origin == catalog.FROM_SOURCE and name not in self._spaces:
                    self._changes.delete_space(name)
            self._changes.delete([number for number, _, _ in self._stored.values()])
            self.counts["removed"] = len(self._stored)

    def _adopt_spaces(self, entries: list[Entry]) -> None:
        """The new source decides the dimension of a space that came with the old one."""
        for entry in entries:
            for name in entry.vectors.keys() - self._spaces:
                self._spaces.add(name)
                old = self._changes.spaces.get(name)
                if (
                    old
                    and old.space.origin == catalog.FROM_SOURCE
                    and old.space.dimensions != len(entry.vectors[name])
                ):
                    self._changes.delete_space(name)


def add_entry(changes: Changes, entry: Entry) -> str:
    """Add one sense, and return its id."""
    id = Ids(lambda id: changes.number_of(id) is not None).next(entry)
    changes.insert([Placed(changes.new_numbers(1)[0], id, changes.new_positions(1)[0], digest(entry), entry)])
    return id
