"""A sense as named fields: what history stores, what a merge compares and what a difference shows.

The names are `id`, `words`, `pos`, `gloss`, `examples`, `aliases`, `relations`, `extra.NAME` and
`vectors.SPACE`. An empty field is absent, and a sense that does not exist has no field at all. Stored
history is in this form, so a change to it needs a migration.
"""

import base64
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import orjson

from lexicon.records import Alias, Entry, Floats, Headword, Relation

Fields = dict[str, Any]
Patch = dict[str, list[Any]]
"""For each field that differs, a list of its value, which is empty if the field is absent."""

EXTRA, VECTORS = "extra.", "vectors."
NO_SENSE: Patch = {"gloss": []}
_ABSENT = object()
_LISTS = ("examples", "aliases", "relations")


def fields(entry: Entry | None) -> Fields:
    if entry is None:
        return {}
    words = [headword.word for headword in entry.headwords]
    parts = {
        "id": entry.id,
        "words": [[h.word, h.frequency, h.order] for h in entry.headwords],
        "pos": entry.pos,
        "gloss": entry.gloss,
        "examples": list(entry.examples),
        "aliases": [[alias.text, alias.via, _owner(alias.headword, words)] for alias in entry.aliases],
        "relations": [[relation.kind, relation.target] for relation in entry.relations],
    }
    found = {name: value for name, value in parts.items() if value is not None and value != []}
    for name, value in entry.extra.items():
        found[EXTRA + name] = value if isinstance(value, str) else orjson.loads(orjson.dumps(value))
    for space, vector in entry.vectors.items():
        found[VECTORS + space] = base64.b64encode(vector.astype("<f4").tobytes()).decode()
    return found


def entry_of(found: Fields, place: str = "") -> Entry | None:
    if "gloss" not in found:
        return None
    words = [word for word, *_ in found.get("words", ())]
    return Entry(
        found["gloss"],
        tuple(Headword(*headword) for headword in found.get("words", ())),
        found.get("id"),
        found.get("pos"),
        {space: _vector(text) for space, text in _under(VECTORS, found).items()},
        tuple(Alias(text, via, _place(owner, words)) for text, via, owner in found.get("aliases", ())),
        tuple(found.get("examples", ())),
        tuple(Relation(*relation) for relation in found.get("relations", ())),
        _under(EXTRA, found),
        place,
    )


def differing(one: Fields, other: Fields) -> list[str]:
    return [name for name in one | other if one.get(name, _ABSENT) != other.get(name, _ABSENT)]


def patch(start: Entry | None, end: Entry | None) -> Patch:
    """What makes the one of the other."""
    if start is end or end is None:
        return {} if start is end else NO_SENSE
    after = fields(end)
    return {name: [after[name]] if name in after else [] for name in differing(fields(start), after)}


def patched(entry: Entry | None, changed: Patch) -> Entry | None:
    if not changed or changed == NO_SENSE:
        return None if changed else entry
    kept = {name: value for name, value in fields(entry).items() if name not in changed}
    return entry_of(kept | {name: value[0] for name, value in changed.items() if value})


def merged(base: Entry | None, ours: Entry | None, theirs: Entry | None) -> tuple[Entry | None, list[str]]:
    """Ours, with what they changed since the base; and the fields that both changed, which stay ours.

    To remove a sense clashes with any change to it.
    """
    then, here, there = fields(base), fields(ours), fields(theirs)
    if there in (then, here):
        return ours, []
    if here == then:
        return theirs, []
    if ours is None or theirs is None:
        return ours, differing(then, here or there)
    edited, disputed = set(differing(then, here)), set(differing(here, there))
    changed = differing(then, there)
    taken = {name: [there[name]] if name in there else [] for name in changed if name not in edited}
    return patched(ours, taken), [name for name in changed if name in edited and name in disputed]


def joined_lists(base: Entry | None, ours: Entry | None, theirs: Entry | None, names: Iterable[str]) -> Patch:
    """Of the fields that both changed, the lists, with each side's additions and removals.

    Where both replaced one item, they may have reworded it differently, so that list is left out.
    """
    joined: Patch = {}
    for name in names if ours and theirs else ():
        if name in _LISTS:
            then, here, there = (fields(each).get(name, []) for each in (base, ours, theirs))
            own = [item for item in here if item not in then and item not in there]
            is_replaced = any(item not in here and item not in there for item in then)
            if not (is_replaced and own and any(item not in then and item not in here for item in there)):
                items = [item for item in there if item in here or item not in then] + own
                joined[name] = [items] if items else []
    return joined


def shown(name: str, found: Fields, beside: Fields) -> Any:
    """A field's value as people read it. Words and aliases are bare, unless that would hide a difference."""
    if (value := found.get(name)) is None:
        return None
    if name.startswith(VECTORS):
        return _vector(value)
    if name == "relations":
        return [{"kind": kind, "target": target} for kind, target in value]
    if name not in ("words", "aliases"):
        return value
    if (texts := [item[0] for item in value]) != [item[0] for item in beside.get(name, ())]:
        return texts
    keys = ("word", "frequency", "order") if name == "words" else ("text", "via", "word")
    return [{key: part for key, part in zip(keys, item, strict=True) if part is not None} for item in value]


def _owner(place: int, words: list[str]) -> str | int | None:
    """An alias names its headword, so that it survives a change to the others. None is the first."""
    if not place:
        return None
    return words[place] if words.index(words[place]) == place else place


def _place(owner: str | int | None, words: list[str]) -> int:
    if isinstance(owner, int):
        return owner if owner < len(words) else 0
    return words.index(owner) if owner is not None and owner in words else 0


def _under(prefix: str, found: Mapping[str, Any]) -> dict[str, Any]:
    return {name.removeprefix(prefix): value for name, value in found.items() if name.startswith(prefix)}


def _vector(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text), "<f4").astype(np.float32)
