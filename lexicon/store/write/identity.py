"""What tells senses apart: their ids, and digests of their content."""

import hashlib
from collections.abc import Callable

import orjson

from lexicon.records import Entry


def digest(entry: Entry) -> bytes:
    """Equal for two entries exactly when they say the same."""
    # orjson writes tuples several times faster than dataclasses with slots.
    headwords = [
        (h.word, None if h.frequency is None else float(h.frequency), h.order) for h in entry.headwords
    ]
    aliases = [(alias.text, alias.via, alias.headword) for alias in entry.aliases]
    relations = [(relation.kind, relation.target) for relation in entry.relations]
    text = entry.id, entry.pos, entry.gloss, headwords, aliases, entry.examples, relations
    spaces = sorted(entry.vectors)
    hashed = hashlib.sha256(orjson.dumps([text, dict(entry.extra), spaces], option=orjson.OPT_SORT_KEYS))
    for space in spaces:
        hashed.update(entry.vectors[space].tobytes())
    return hashed.digest()[:16]


def name_of(entry: Entry) -> str:
    """The id that an export gave a sense, else the source's own, else one from its headwords and gloss."""
    if entry.id is not None:
        return (
            entry.stored_id
            if entry.stored_id and entry.stored_id.startswith(f"{entry.id}#")
            else str(entry.id)
        )
    text = "\0".join([*(headword.word for headword in entry.headwords), entry.gloss])
    return entry.stored_id or hashlib.sha256(text.encode()).hexdigest()[:12]


class Ids:
    """Gives out ids. A name that is taken gets #2, #3…"""

    def __init__(self, is_stored: Callable[[str], bool]) -> None:
        self._is_stored = is_stored
        self._repeats: dict[str, int] = {}

    def next(self, name: str) -> str:
        id = base = name
        while id in self._repeats or self._is_stored(id):
            self._repeats[base] = self._repeats.get(base, 1) + 1
            id = f"{base}#{self._repeats[base]}"
        self._repeats[id] = 1
        return id
