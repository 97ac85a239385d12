"""Reading senses back as their source gave them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import orjson

from lexicon.records import Alias, Entry, Floats, Headword, Relation
from lexicon.store import vectors
from lexicon.store.catalog import Header, Space
from lexicon.store.executor import Executor, number_array

_BATCH = 2_000
T = TypeVar("T")


def read_entries(executor: Executor, header: Header, spaces: Iterable[Space]) -> Iterator[tuple[int, Entry]]:
    """Each sense's number and entry, in the source's order, with its vectors in `spaces`."""
    numbers = [number for (number,) in executor.run("sense_numbers", header.number)]
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        entries = _read(executor, batch, spaces)
        yield from ((number, entries[number]) for number in batch)


def _read(executor: Executor, batch: list[int], spaces: Iterable[Space]) -> dict[int, Entry]:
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
