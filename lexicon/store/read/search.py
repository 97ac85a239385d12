"""What a search index reads of a dictionary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from lexicon.records import Indices, Match
from lexicon.search.building.rows import Senses
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Executor, Row, number_array
from lexicon.store.read.query import Snapshot
from lexicon.text.languages import language

LONGEST_GLOSS = 4_000
_BATCH = 20_000


def digests(snapshot: Snapshot) -> tuple[Indices, Indices]:
    """The number of each sense, and a value that changes whenever the sense does."""
    [(packed,)] = snapshot.executor.run("searchable_digests", snapshot.header.number)
    numbers, values = np.frombuffer(packed, ">i8").reshape(-1, 2).T.astype(np.int64)
    return numbers, values


def changed_since(snapshot: Snapshot, mark: str) -> tuple[Indices | None, str]:
    """The numbers of the senses that have changed since a mark, if history can tell; and the present mark."""
    number, _, token = mark.partition(" ")
    found = snapshot.executor.run("senses_changed_since", snapshot.header.number, int(number or 0), token)
    numbers, present = found[0] if found else (None, "")
    return None if numbers is None else np.array(numbers, np.int64), present


def read_texts(
    executor: Executor, numbers: Sequence[int]
) -> tuple[list[Row], dict[int, list[Row]], dict[int, list[str]]]:
    """The number, digest, part of speech and gloss of some senses; by number, their headwords and aliases."""
    wanted = number_array(numbers)
    headwords: dict[int, list[Row]] = defaultdict(list)
    for row in executor.run("searchable_headwords", wanted):
        headwords[row[0]].append(row)
    aliases: dict[int, list[str]] = dict(executor.run("searchable_aliases", wanted))
    return executor.run("searchable_senses", wanted, LONGEST_GLOSS), headwords, aliases


def named_glosses(snapshot: Snapshot, numbers: Sequence[int]) -> dict[int, tuple[bytes, list[str], str]]:
    """By number: a sense's digest, its headwords and then its aliases, and its gloss."""
    senses, headwords, aliases = read_texts(snapshot.executor, numbers)
    return {
        number: (digest, [row[1] for row in headwords[number]] + aliases.get(number, []), gloss)
        for number, digest, _, gloss in senses
    }


def headwords(snapshot: Snapshot, numbers: Indices) -> list[str]:
    """The distinct headwords of some senses, as they are spelled."""
    batches = (number_array(batch) for batch in batched(numbers.tolist(), _BATCH))
    rows = (row for batch in batches for row in snapshot.executor.run("searchable_headwords", batch))
    return list(dict.fromkeys(row[1] for row in rows))


def read_senses(snapshot: Snapshot, numbers: Indices, advance: Callable[[int], object]) -> Senses:
    """Those of some senses that have a headword."""
    run = snapshot.executor.run
    by_sense: list[list[Any]] = [[] for _ in range(8)]
    by_pair: list[list[Any]] = [[] for _ in range(4)]
    for batch in batched(np.sort(numbers).tolist(), _BATCH):
        rows, headwords, aliases = read_texts(snapshot.executor, batch)
        examples: dict[int, str] = dict(run("searchable_examples", number_array(batch), LONGEST_GLOSS))
        related: dict[int, dict[int, None]] = defaultdict(dict)
        for sense, target in run("searchable_relations", number_array(batch), snapshot.header.number):
            if target is not None:
                related[sense][target] = None
        rows = [
            (n, *rest, aliases.get(n, ()), examples.get(n, ""), tuple(related[n]), len(headwords[n]))
            for n, *rest in rows
            if n in headwords
        ]
        _extend(by_sense, rows)
        _extend(by_pair, [pair[1:] for row in rows for pair in headwords[row[0]]])
        advance(len(batch))
    kept, packed, *columns = by_sense
    digests = np.frombuffer(b"".join(packed), ">i8").astype(np.int64)
    return Senses(np.array(kept, np.int64), digests, *columns, *by_pair)


def _extend(columns: list[list[Any]], rows: Sequence[Row]) -> None:
    for column, values in zip(columns, zip(*rows, strict=True), strict=False):
        column += values


def lemmas(snapshot: Snapshot, gloss_language: str, keys: Sequence[str]) -> dict[str, str]:
    """For each key that is no stop word, that of the headword that it is a form of, or else its own."""
    if gloss_language != snapshot.header.language:
        return {key: key for key in keys if key not in language(gloss_language).stop_words}
    found: dict[str, str] = {}
    inflected = {}
    for batch in batched(keys, _BATCH):
        reading = snapshot.read(batch)
        best, places = reading.found.best(), reading.places
        hits, starts = best.hits[["sense", "headword"]].tolist(), best.starts.tolist()
        for row in np.flatnonzero(places.sizes == 1).tolist():
            if not reading.is_stop[word := int(places.items[places.starts[row]])]:
                found[batch[row]] = batch[row]
                if starts[word] < starts[word + 1]:
                    inflected[batch[row]] = hits[starts[word] : starts[word + 1]]
    if inflected:
        senses = number_array({sense for places in inflected.values() for sense, _ in places})
        key_at = {row[:2]: row[2] for row in snapshot.executor.run("headword_keys", senses)}
        for key, headwords in inflected.items():
            found[key] = min((key_at[headword] for headword in headwords), key=lambda key: (len(key), key))
    return found


def parts_of_speech(snapshot: Snapshot) -> list[str]:
    return [tag for (tag,) in snapshot.executor.run("parts_of_speech", snapshot.header.number)]


def matches(executor: Executor, lists: Sequence[Mapping[tuple[int, int], float]]) -> list[list[Match]]:
    """Lists of scored headwords, each given as its sense's number and its place, with their senses."""
    numbers = number_array({sense for scores in lists for sense, _ in scores})
    rows = {row[:2]: (row[3], row[2], row[4], row[5]) for row in executor.run("senses", numbers)}
    return [[Match(*rows[headword], score) for headword, score in scores.items()] for scores in lists]
