"""A word's article: its senses with their examples and related words, and its aliases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from lexicon.records import Match, Sense
from lexicon.search.filters import identity
from lexicon.store.read import thesaurus
from lexicon.store.read.query import Snapshot
from lexicon.store.read.thesaurus import Definition, Form, Kind, Notes
from lexicon.text.aliases import INDIRECT
from lexicon.text.spelling import root_key


@dataclass(frozen=True, slots=True)
class FullSense:
    """A sense, with its examples, its related words and the source's own columns.

    `related_ids` has the sense in which a related word is meant, where the source says which.
    """

    id: str
    word: str
    pos: str | None
    gloss: str
    via: str
    examples: list[str]
    related: dict[Kind, list[str]]
    related_ids: dict[Kind, list[str | None]]
    extra: dict[str, Any]
    changed: datetime | None


@dataclass(frozen=True, slots=True)
class Root:
    """A root of the word, with its other headwords. One that is `derived` is not the source's."""

    root: str
    derived: bool
    words: list[str]


@dataclass(frozen=True, slots=True)
class Article:
    """All that a dictionary says of a word."""

    senses: list[FullSense]
    aliases: list[Form]
    roots: list[Root]


def article(snapshot: Snapshot, word: str) -> Article:
    senses = snapshot.lookup(word)
    notes = thesaurus.notes(snapshot, [sense.id for sense in senses])
    forms = thesaurus.forms(snapshot, senses)
    return Article([_full(sense, notes[sense.id]) for sense in senses], forms, _roots(snapshot, forms, word))


def _roots(snapshot: Snapshot, forms: Sequence[Form], word: str) -> list[Root]:
    first: dict[str, Form] = {}
    for form in sorted((form for form in forms if form.via == "root"), key=lambda form: form.guessed):
        first.setdefault(root_key(form.alias), form)
    return [
        Root(
            form.alias, form.guessed, _distinct((sense.word for sense in snapshot.of_root(form.alias)), word)
        )
        for form in first.values()
    ]


def _full(sense: Sense, notes: Notes) -> FullSense:
    words, ids = {}, {}
    for kind, related in notes.related.items():
        words[kind] = _distinct((other.word for other in related), sense.word)
        first_ids = dict(reversed(related))
        ids[kind] = [first_ids[word] for word in words[kind]]
    return FullSense(
        sense.id,
        sense.word,
        sense.pos,
        sense.gloss,
        sense.via,
        notes.examples,
        words,
        ids,
        notes.extra,
        notes.changed,
    )


def related_words(snapshot: Snapshot, word: str, kind: Kind) -> list[str]:
    """In the order of the word's senses. `saw` is not taken for a form of `see`, since it is a headword."""
    senses = snapshot.lookup(word)
    senses = (
        [sense for sense in senses if identity(sense.word) == identity(word)]
        or [sense for sense in senses if sense.via == "spelling"]
        or [sense for sense in senses if sense.via not in INDIRECT]
    )
    ids = [sense.id for sense in senses]
    if kind == "synonyms":
        ids += thesaurus.naming_synonym(snapshot, word)
    notes = thesaurus.notes(snapshot, ids)
    own = [sense.word for sense in senses if sense.via not in ("synonym", "abbreviation")]
    return _distinct((other.word for id in ids for other in notes[id].related[kind]), word, *own)


def with_synonyms(snapshot: Snapshot, matches: Sequence[Match]) -> list[str]:
    """The matches' words, each followed by the synonyms that the source lists for its sense."""
    listed = thesaurus.listed_synonyms(snapshot, [match.id for match in matches])
    return _distinct(word for match in matches for word in (match.word, *listed[match.id]))


def definitions(snapshot: Snapshot, words: Sequence[str]) -> list[list[Definition]]:
    """The senses of each headword or synonym, the commonest first."""
    found = thesaurus.definitions(snapshot, words)
    others = [word for word in words if identity(word) not in found]
    for word, senses in zip(others, snapshot.lookups(others) if others else (), strict=True):
        found[identity(word)] = [Definition(word, s.pos, s.gloss) for s in senses if s.via == "synonym"]
    # The senses of "polish" come before those of "Polish".
    return [sorted(found[identity(word)], key=lambda sense: sense.word != word) for word in words]


def _distinct(words: Iterable[str], *without: str) -> list[str]:
    first: dict[str, str] = dict.fromkeys(map(identity, without), "")
    for word in words:
        first.setdefault(identity(word), word)
    return list(filter(None, first.values()))
