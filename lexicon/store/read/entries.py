"""Reading senses back as their source gave them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np
import orjson

from lexicon.records import Alias, Entry, Floats, Headword, Relation, WordVectors
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Executor, number_array
from lexicon.store.read import corpus, vectors
from lexicon.store.read.catalog import Header, Space

T = TypeVar("T")


def read_entries(executor: Executor, header: Header, spaces: Iterable[Space]) -> Iterator[tuple[int, Entry]]:
    """Each sense's number and entry, in the source's order, with its vectors in `spaces`."""
    for batch in batched(number for (number,) in executor.run("sense_numbers", header.number)):
        entries = entries_of(executor, batch, spaces)
        yield from ((number, entries[number]) for number in batch)


def exported_entries(executor: Executor, header: Header, spaces: Iterable[Space]) -> Iterator[Entry]:
    """Each with its `stored_id`."""
    ids: dict[int, str] = dict(executor.run("other_ids", header.number))
    for number, entry in read_entries(executor, header, spaces):
        yield replace(entry, stored_id=ids[number]) if number in ids else entry


def read_words(executor: Executor, header: Header, space: Space) -> WordVectors:
    """The words with vectors of their own; then headwords, with their senses' mean direction and length."""
    words, matrix = corpus.word_vectors(executor, space)
    if not space.senses:
        return WordVectors(words, matrix)
    senses, own = corpus.read_corpus(executor, header), set(words)
    given = corpus.sense_vectors(executor, space, senses.numbers)
    rows = defaultdict(list)
    for row in np.flatnonzero(given.any(axis=1)).tolist():
        for word in senses.headwords[row]:
            if word not in own:
                rows[word].append(row)
    means = np.empty((len(rows), space.dimensions), np.float32)
    for mean, its_rows in zip(means, rows.values(), strict=True):
        lengths = np.linalg.norm(given[its_rows].astype(np.float64), axis=1, keepdims=True)
        direction = (given[its_rows] / lengths).mean(axis=0)
        mean[:] = direction * lengths.mean() / (np.linalg.norm(direction) or 1)
    return WordVectors([*words, *rows], np.concatenate([matrix, means]))


def count_other_words(executor: Executor, header: Header, space: Space) -> int:
    """How many of a space's words are no headwords."""
    return int(executor.run("count_other_words", space.number, header.number)[0][0])


def entries_of(executor: Executor, batch: list[int], spaces: Iterable[Space] = ()) -> dict[int, Entry]:
    numbers = number_array(batch)

    def parts(query: str, make: Callable[..., T]) -> dict[int, list[T]]:
        found = defaultdict(list)
        for sense, *values in executor.run(query, numbers):
            found[sense].append(make(*values))
        return found

    headwords, aliases = parts("entry_headwords", Headword), parts("entry_aliases", Alias)
    examples, relations = parts("entry_examples", str), parts("entry_relations", Relation)
    embeddings: dict[int, dict[str, Floats]] = defaultdict(dict)
    for space in spaces:
        owners, matrix = vectors.fetch(executor, space, batch)
        if space.words:  # a sense with no vector of its own has its headword's
            rest = np.setdiff1d(batch, owners)
            has_one = (of_words := corpus.sense_vectors(executor, space, rest)).any(axis=1)
            owners, matrix = (
                np.concatenate([owners, rest[has_one]]),
                np.concatenate([matrix, of_words[has_one]]),
            )
        for sense, vector in zip(owners.tolist(), matrix, strict=True):
            embeddings[sense][space.name] = vector
    return {
        number: Entry(
            gloss=gloss,
            headwords=tuple(headwords[number]),
            id=source_id and orjson.loads(source_id),
            pos=pos,
            vectors=embeddings[number],
            aliases=tuple(aliases[number]),
            examples=tuple(examples[number]),
            relations=tuple(relations[number]),
            extra=orjson.loads(extra),
        )
        for number, source_id, pos, gloss, extra in executor.run("entry_senses", numbers)
    }
