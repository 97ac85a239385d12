"""Senses with all their parts, as `show` gives them."""

from collections.abc import Sequence
from datetime import datetime

from lexicon.records import Entry, Related, WholeSense
from lexicon.store.connection.executor import Executor, number_array
from lexicon.store.read.catalog import Header
from lexicon.store.read.entries import entries_of
from lexicon.text.pos import part_of_speech


def whole_senses(
    executor: Executor, header: Header, ids: Sequence[str], known: Entry | None = None
) -> list[WholeSense]:
    """Those that exist, in the order given. The entry of a single sense may be `known` already."""
    if not (rows := executor.run("sense_facts", header.number, list(dict.fromkeys(ids)))):
        return []
    numbers = [number for number, *_ in rows]
    entries = {numbers[0]: known} if known else entries_of(executor, numbers)
    is_related = any(entry.relations for entry in entries.values())
    targets = executor.run("target_words", header.number, number_array(numbers)) if is_related else []
    words: dict[str, str] = dict(targets)
    return [
        WholeSense(
            id=id,
            words=[headword.word for headword in entry.headwords],
            pos=part_of_speech(entry.pos),
            gloss=entry.gloss,
            examples=list(entry.examples),
            aliases=list(dict.fromkeys(alias.text for alias in entry.aliases)),
            via={alias.text: alias.via for alias in reversed(entry.aliases)},
            relations=[Related(r.kind, r.target, words.get(r.target)) for r in entry.relations],
            root=root,
            extra=entry.extra,
            changed=changed and datetime.fromisoformat(changed),
        )
        for number, id, root, changed in rows
        for entry in [entries[number]]
    ]
