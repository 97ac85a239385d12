"""What a dictionary says of its words beside their glosses: examples, related words, forms and counts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args

import orjson

from lexicon.records import Match, Sense
from lexicon.search.filters import Filter, identity
from lexicon.search.patterns.syntax import SYMBOL
from lexicon.store.connection.executor import key_array
from lexicon.store.read.query import Snapshot
from lexicon.text.language import WHOLE
from lexicon.text.spelling import normalized, normalized_all

Kind = Literal["synonyms", "antonyms", "hypernyms", "hyponyms", "meronyms", "holonyms"]
KINDS: tuple[Kind, ...] = get_args(Kind)
_OPPOSITE_ENDS: list[tuple[Kind, str, Kind, str]] = [
    ("synonyms", "synonym", "synonyms", "eq_synonym"),
    ("antonyms", "antonym", "antonyms", "antonym"),
    ("hypernyms", "hypernym instance_hypernym", "hyponyms", "hyponym instance_hyponym"),
    (
        "meronyms",
        "meronym mero_part mero_member mero_substance mero_portion mero_location",
        "holonyms",
        "holonym holo_part holo_member holo_substance holo_portion holo_location",
    ),
]
# What a relation's target is to its sense, and the reverse: many sources state only one direction.
_RELATIONS = {
    name: kinds
    for kind, names, inverse, inverse_names in _OPPOSITE_ENDS
    for kinds, listed in (((kind, inverse), names), ((inverse, kind), inverse_names))
    for name in listed.split()
}


class Related(NamedTuple):
    """A word, with the sense in which it is meant if the source says which."""

    word: str
    id: str | None


@dataclass(frozen=True, slots=True)
class Notes:
    """Of one sense. `extra` has the source's own columns."""

    examples: list[str]
    related: dict[Kind, list[Related]]
    extra: dict[str, Any]
    changed: datetime | None


@dataclass(frozen=True, slots=True)
class Form:
    """An alias of a headword. One that is `guessed` only serves matching, and may be no real word."""

    alias: str
    word: str
    via: str
    guessed: bool


class Definition(NamedTuple):
    word: str
    pos: str | None
    gloss: str


def notes(snapshot: Snapshot, ids: Sequence[str]) -> dict[str, Notes]:
    run, number = snapshot.executor.run, snapshot.header.number
    found = {}
    for id, examples, synonyms, packed, changed in run("sense_notes", number, list(ids)):
        extra = orjson.loads(packed)  # Wiktionary's relations lead to words, not senses, so they are here
        related = {kind: [Related(word, None) for word in _take_words(extra, kind)] for kind in KINDS}
        related["synonyms"][:0] = [Related(word, id) for word in synonyms]
        found[id] = Notes(examples, related, extra, changed and datetime.fromisoformat(changed))
    for id, kind, is_inverse, word, other in run("related_words", number, list(found), list(_RELATIONS)):
        found[id].related[_RELATIONS[kind][is_inverse]].append(Related(word, other))
    return found


def _take_words(extra: dict[str, Any], name: str) -> list[str]:
    is_list = isinstance(extra.get(name), list)
    return [item for item in extra.pop(name) if isinstance(item, str)] if is_list else []


def columns(snapshot: Snapshot, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The source's own columns of some senses, by id."""
    rows = snapshot.executor.run("sense_columns", snapshot.header.number, list(ids))
    return {id: orjson.loads(extra) for id, extra in rows}


def forms(snapshot: Snapshot, senses: Sequence[Sense]) -> list[Form]:
    ids, words = [sense.id for sense in senses], [sense.word for sense in senses]
    return [
        Form(*row)
        for row in snapshot.executor.run("aliases_of_senses", snapshot.header.number, ids, words, WHOLE)
    ]


def naming_synonym(snapshot: Snapshot, word: str) -> list[str]:
    """The ids of the senses for which the source gives a word as a synonym."""
    rows = snapshot.executor.run("senses_naming_synonym", snapshot.header.number, normalized(word))
    return [id for (id,) in rows]


def listed_synonyms(snapshot: Snapshot, ids: Sequence[str | None]) -> dict[str | None, list[str]]:
    found = defaultdict(list)
    for id, synonym in snapshot.executor.run("listed_synonyms", snapshot.header.number, list(ids)):
        found[id].append(synonym)
    return found


def definitions(snapshot: Snapshot, words: Sequence[str]) -> dict[str, list[Definition]]:
    """By the identity of each headword, the commonest sense first."""
    found, keys = defaultdict(list), key_array(set(normalized_all(words)))
    for row in map(
        Definition._make, snapshot.executor.run("definitions_of_words", snapshot.header.number, keys)
    ):
        found[identity(row.word)].append(row)
    return found


def headwords(snapshot: Snapshot, wanted: Filter) -> list[Match]:
    """All that pass a filter, the commonest first, each with its first sense. It needs no index."""
    rows = snapshot.executor.run(
        "sieved_headwords", snapshot.header.number, wanted.pos, wanted.sieves, SYMBOL.pattern
    )
    first: dict[str, Match] = {}
    for row, fits in zip(rows, wanted.fits([word for word, *_ in rows]), strict=True):
        if fits:
            first.setdefault(identity(row[0]), Match(*row))
    return list(first.values())


def parts_of_speech(snapshot: Snapshot) -> list[str]:
    """The commonest first."""
    return [tag for (tag,) in snapshot.executor.run("common_parts_of_speech", snapshot.header.number)]


def counted_uses(snapshot: Snapshot) -> float:
    """The sum of the source's frequencies."""
    return float(snapshot.executor.run("counted_uses", snapshot.header.number)[0][0])


def frequencies(snapshot: Snapshot, words: Sequence[str]) -> list[float]:
    """The source's, over all senses of each word."""
    keys, sums = key_array(set(normalized_all(words))), defaultdict[str, float](float)
    for _, form, frequency, _ in snapshot.executor.run("words_of_keys", snapshot.header.number, keys):
        sums[identity(form)] += frequency
    return [sums[identity(word)] for word in words]


def texts_with(snapshot: Snapshot, word: str, n: int) -> list[str]:
    """Some headwords, examples and glosses that have a word's letters in them."""
    return [text for (text,) in snapshot.executor.run("texts_with_word", snapshot.header.number, word, n)]


def sample_glosses(snapshot: Snapshot, n: int) -> list[str]:
    return [gloss for (gloss,) in snapshot.executor.run("inviting_glosses", snapshot.header.number, n)]
