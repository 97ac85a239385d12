"""A word's article: its senses with their examples and related words, and its aliases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import orjson

from lexicon.records import Match, Sense
from lexicon.search.filters import identity
from lexicon.store.connection.executor import key_array
from lexicon.store.read.query import Snapshot
from lexicon.text.spelling import normalized, normalized_all

Kind = Literal["synonyms", "antonyms", "hypernyms", "hyponyms"]
# What a relation's target is to its sense, and the reverse: many sources state only one direction.
_RELATIONS: dict[str, tuple[Kind, Kind]] = {
    "synonym": ("synonyms", "synonyms"),
    "eq_synonym": ("synonyms", "synonyms"),
    "antonym": ("antonyms", "antonyms"),
    "hypernym": ("hypernyms", "hyponyms"),
    "instance_hypernym": ("hypernyms", "hyponyms"),
    "hyponym": ("hyponyms", "hypernyms"),
    "instance_hyponym": ("hyponyms", "hypernyms"),
}


@dataclass(frozen=True, slots=True)
class FullSense(Sense):
    """A sense, with its examples and the words that are related to it."""

    examples: list[str]
    related: dict[Kind, list[str]]


@dataclass(frozen=True, slots=True)
class Form:
    """An alias of a headword."""

    alias: str
    word: str
    via: str


@dataclass(frozen=True, slots=True)
class Article:
    """All that a dictionary says of a word."""

    senses: list[FullSense]
    aliases: list[Form]


def article(snapshot: Snapshot, word: str) -> Article:
    senses = snapshot.lookup(word)
    ids, words = [sense.id for sense in senses], [sense.word for sense in senses]
    notes = _notes(snapshot, ids)
    full = []
    for sense in senses:
        examples, found = notes[sense.id]
        related = {kind: _distinct(found[kind], sense.word) for kind in get_args(Kind)}
        full.append(FullSense(sense.id, sense.word, sense.pos, sense.gloss, sense.via, examples, related))
    forms = snapshot.executor.run("aliases_of_senses", snapshot.header.number, ids, words)
    return Article(full, [Form(*row) for row in forms])


def related_words(snapshot: Snapshot, word: str, kind: Kind) -> list[str]:
    """In the order of the word's senses. `saw` is not taken for a form of `see`, since it is a headword."""
    senses = snapshot.lookup(word)
    senses = (
        [sense for sense in senses if identity(sense.word) == identity(word)]
        or [sense for sense in senses if sense.via == "spelling"]
        or [sense for sense in senses if sense.via not in ("head", "root")]
    )
    ids = [sense.id for sense in senses]
    if kind == "synonyms":
        naming = snapshot.executor.run("senses_naming_synonym", snapshot.header.number, normalized(word))
        ids += [id for (id,) in naming]
    notes = _notes(snapshot, ids)
    own = [sense.word for sense in senses if sense.via not in ("synonym", "abbreviation")]
    return _distinct((other for id in ids for other in notes[id][1][kind]), word, *own)


def with_synonyms(snapshot: Snapshot, matches: Sequence[Match]) -> list[str]:
    """The matches' words, each followed by the synonyms that the source lists for its sense."""
    listed = defaultdict(list)
    ids = [match.id for match in matches]
    for id, synonym in snapshot.executor.run("listed_synonyms", snapshot.header.number, ids):
        listed[id].append(synonym)
    return _distinct(word for match in matches for word in (match.word, *listed[match.id]))


def definitions(snapshot: Snapshot, words: Sequence[str]) -> list[list[tuple[str | None, str]]]:
    """The part of speech and gloss of each sense of each headword or synonym, the commonest sense first."""
    found = defaultdict(list)
    keys = key_array(set(normalized_all(words)))
    for word, pos, gloss in snapshot.executor.run("definitions_of_words", snapshot.header.number, keys):
        found[identity(word)].append((word, pos, gloss))
    others = [word for word in words if identity(word) not in found]
    for word, senses in zip(others, snapshot.lookups(others) if others else (), strict=True):
        found[identity(word)] = [(word, sense.pos, sense.gloss) for sense in senses if sense.via == "synonym"]
    # The senses of "polish" come before those of "Polish".
    return [[sense[1:] for sense in sorted(found[identity(w)], key=lambda s: s[0] != w)] for w in words]


def sample_glosses(snapshot: Snapshot, n: int) -> list[str]:
    return [gloss for (gloss,) in snapshot.executor.run("inviting_glosses", snapshot.header.number, n)]


def _notes(snapshot: Snapshot, ids: list[str]) -> dict[str, tuple[list[str], dict[Kind, list[str]]]]:
    """The examples and related words of senses, by id."""
    run, number = snapshot.executor.run, snapshot.header.number
    notes = {}
    for id, examples, synonyms, extra in run("sense_notes", number, ids):
        fields = orjson.loads(extra)  # Wiktionary's relations lead to words, not senses, so they are here
        related = {kind: _texts(fields.get(kind)) for kind in get_args(Kind)}
        related["synonyms"][:0] = synonyms
        notes[id] = examples, related
    for id, kind, is_inverse, word in run("related_words", number, list(notes), list(_RELATIONS)):
        notes[id][1][_RELATIONS[kind][is_inverse]].append(word)
    return notes


def _texts(field: object) -> list[str]:
    return [item for item in field if isinstance(item, str)] if isinstance(field, list) else []


def _distinct(words: Iterable[str], *without: str) -> list[str]:
    first: dict[str, str] = dict.fromkeys(map(identity, without), "")
    for word in words:
        first.setdefault(identity(word), word)
    return list(filter(None, first.values()))
