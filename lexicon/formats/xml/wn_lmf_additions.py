"""What a wordnet adds to another, or takes from it. The other may be in the same import, or stored.

| kind       | id                     | name                    | text              | number    |
|------------|------------------------|-------------------------|-------------------|-----------|
| word       | synset                 | ids of entry and sense  | the word, if new  | its order |
| form       | entry                  | the kind of alias       | the form          |           |
| count      | sense                  | the lexicon that counts |                   | the count |
| definition | synset or sense        | its language            | the definition    |           |
| example    | synset or sense        |                         | the example       |           |
| relation   | synset or sense        | its kind                | a synset or sense |           |
| field      | synset, entry or sense | its name                | its value         |           |
| ili        | synset without a gloss |                         | its ILI           |           |

A negative order counts on from the entry's last sense. Adding the same thing again changes nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from lexicon.records import Addition, Alias, Entry, Headword, Relation

IDS = "ids"
"""The field of `extra` that has, for each headword, the ids of its entry and its sense, in one text."""
BY_WORD = "by_word"
"""The field that has, for each headword, what else its entry and its sense say."""


def reason(addition: Addition) -> str:
    """Why one was left out."""
    if addition.kind == "ili":
        return "definition that is in a required wordnet, which the dictionary lacks"
    return f"{addition.kind} that needs a synset, entry or sense that the dictionary lacks"


class Additions:
    """Show it every synset with `learn`, then `apply` it to those that it said yes to."""

    def __init__(self, additions: Iterable[Addition]) -> None:
        self._waiting = dict.fromkeys(additions)
        self._by_id: dict[str, list[Addition]] = defaultdict(list)
        self._wanted: set[str] = set()
        self._synsets: dict[str, str] = {}
        self._words: dict[str, tuple[str, list[Alias]]] = {}
        self._last_order: dict[str, int] = defaultdict(int)
        self._definitions: dict[str, tuple[str, str]] = {}
        for addition in self._waiting:
            self._by_id[addition.id].append(addition)
            if addition.kind in ("relation", "ili", "word"):
                self._wanted.add(
                    addition.name.partition(" ")[0] if addition.kind == "word" else addition.text
                )

    def left(self) -> list[Addition]:
        return list(self._waiting)

    def learn(self, entry: Entry) -> bool:
        """Note what others need of a synset, and tell whether anything is added to it."""
        synset, parts = str(entry.id), list(_parts(entry))
        for id, place in parts:
            if id in self._wanted:
                self._synsets[id] = synset
                if place is not None:
                    aliases = [alias for alias in entry.aliases if alias.headword == place]
                    self._words[id] = entry.headwords[place].word, aliases
                    self._last_order[id] = max(self._last_order[id], entry.headwords[place].order or 0)
        for addition in self._by_id.get(synset, ()):
            if addition.kind == "word":
                self._synsets[addition.name.partition(" ")[2]] = synset
        if entry.gloss and isinstance(ili := entry.extra.get("ili"), str) and ili in self._wanted:
            self._definitions.setdefault(ili, (synset, entry.gloss))
        return any(id in self._by_id for id, _ in parts)

    def apply(self, entry: Entry) -> Entry:
        for addition in self._by_id.get(str(entry.id), ()):
            if addition.kind == "word" and (changed := self._with_word(entry, addition)):
                entry = changed
                self._waiting.pop(addition, None)
        for id, place in list(_parts(entry)):
            for addition in self._by_id.get(id, ()):
                if changed := self._with(entry, addition, place):
                    entry = changed
                    self._waiting.pop(addition, None)
        return entry

    def _with_word(self, entry: Entry, addition: Addition) -> Entry | None:
        id, order = addition.name.partition(" ")[0], addition.number
        word, aliases = self._words.get(id, (addition.text, []))
        if order and order < 0:
            order = self._last_order[id] - order
        if not word:
            return None
        if all(word != headword.word for headword in entry.headwords):
            aliases = [replace(alias, headword=len(entry.headwords)) for alias in aliases]
            headwords = *entry.headwords, Headword(word, None, order)
            entry = replace(entry, headwords=headwords, aliases=(*entry.aliases, *aliases))
        ids = _mapping(entry.extra, IDS)
        ids[word] = " ".join(dict.fromkeys(f"{ids.get(word, '')} {addition.name}".split()))
        return replace(entry, extra={**entry.extra, IDS: ids})

    def _with(self, entry: Entry, addition: Addition, place: int | None) -> Entry | None:
        """None where the addition needs something that is not there."""
        kind, name, text = addition.kind, addition.name, addition.text
        if kind == "definition" and entry.gloss in ("", text):
            return replace(entry, gloss=text)
        if kind in ("definition", "field"):
            name = f"Definition:{name}" if kind == "definition" else name
            if place is None:
                return replace(entry, extra=_noted(entry.extra, name, text))
            by_word, word = _mapping(entry.extra, BY_WORD), entry.headwords[place].word
            by_word[word] = _noted(_mapping(by_word, word), name, text)
            return replace(entry, extra={**entry.extra, BY_WORD: by_word})
        if kind == "example":
            return replace(entry, examples=tuple(dict.fromkeys((*entry.examples, text))))
        if kind == "relation" and text in self._synsets:
            return _related(entry, name, self._synsets[text])
        if kind == "ili" and (entry.gloss or text in self._definitions):
            synset, gloss = self._definitions.get(text, ("", ""))
            return entry if entry.gloss else _related(replace(entry, gloss=gloss), "ili", synset)
        if kind == "form" and place is not None:
            return replace(entry, aliases=tuple(dict.fromkeys((*entry.aliases, Alias(text, name, place)))))
        if kind == "count" and place is not None:
            counts, key = _mapping(entry.extra, "added_counts"), f"{name} {addition.id}"
            headwords, gain = list(entry.headwords), (addition.number or 0) - counts.get(key, 0)
            headwords[place] = replace(headwords[place], frequency=(headwords[place].frequency or 0) + gain)
            extra = {**entry.extra, "added_counts": counts | {key: addition.number}}
            return replace(entry, headwords=tuple(headwords), extra=extra)
        return None


def _related(entry: Entry, kind: str, target: str) -> Entry:
    return replace(entry, relations=tuple(dict.fromkeys((*entry.relations, Relation(kind, target)))))


def _noted(fields: Mapping[str, Any], name: str, text: str) -> dict[str, Any]:
    old = str(fields.get(name, ""))
    return {**fields, name: old if f"; {text}; " in f"; {old}; " else "; ".join(filter(None, (old, text)))}


def _mapping(fields: Mapping[str, Any], name: str) -> dict[str, Any]:
    return dict(value) if isinstance(value := fields.get(name), dict) else {}


def _parts(entry: Entry) -> Iterator[tuple[str, int | None]]:
    """The id of a synset, and those of its entries and senses with the place of their headword."""
    yield str(entry.id), None
    ids = _mapping(entry.extra, IDS)
    for place, headword in enumerate(entry.headwords):
        yield from ((id, place) for id in str(ids.get(headword.word, "")).split())
