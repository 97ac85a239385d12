"""What a format holds of a sense. A writer writes only that, and a merge lets the file change only that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from lexicon.formats.exchange.markup import UNWRITABLE, plain
from lexicon.formats.files.spool import Spool
from lexicon.formats.stamps import MARK, partial_mark, xml_id
from lexicon.formats.translations import TRANSLATIONS, code_of
from lexicon.formats.xml.wn_lmf_additions import BY_WORD
from lexicon.records import Alias, Entry, Headword, Metadata, Relation, Skipped


@dataclass(frozen=True, slots=True)
class Capacity:
    """Each function gives what the format's reader will call a thing, or None if it cannot be written."""

    name: str
    pos: Callable[[str | None], str | None]
    via: Callable[[str], str | None]
    kind: Callable[[str], str | None]
    field: Callable[[str, str], str | None]
    """Takes the name and the text of a field of `extra`."""
    said: Callable[[Entry], Mapping[str, Any]]
    """The `extra` of a sense that was read back, without what only the writer put there."""
    has_translations: bool = True
    has_counts: bool = False
    """Whether a word has a frequency, an order and aliases of its own."""


@dataclass(frozen=True, slots=True)
class Fitting:
    """A capacity, for a dictionary in this language that has senses with these ids."""

    capacity: Capacity
    language: str | None
    ids: Container[str]

    def headword(self, headword: Headword) -> Headword | None:
        count = headword.frequency
        if not self.capacity.has_counts:
            return Headword(headword.word) if plain(headword.word) else None
        count = count if count is not None and 0 <= count < 10**18 and count == int(count) else None
        return Headword(headword.word, count, headword.order) if plain(headword.word) else None

    def aliases(self, entry: Entry) -> list[Alias | None]:
        """A format without counts has no place for whose alias it is, and each text once."""
        words = [plain(headword.word) for headword in entry.headwords]
        places = {word: at for at, word in enumerate(dict.fromkeys(filter(None, words)))}
        found: list[Alias | None] = []
        vias: dict[str, str] = {}
        for alias in entry.aliases:
            text, via = plain(alias.text), self.capacity.via(alias.via)
            if not (places and text and via) or (
                text in places and not (self.capacity.has_counts and via == "root")
            ):
                found.append(None)
            elif self.capacity.has_counts:
                found.append(Alias(alias.text, via, places.get(words[alias.headword], 0)))
            else:
                found.append(Alias(alias.text, vias.setdefault(text, via)))
        return found

    def relation(self, relation: Relation) -> Relation | None:
        kind = self.capacity.kind(relation.kind) if relation.target in self.ids else None
        return Relation(kind, relation.target) if kind else None

    def fields(self, extra: Mapping[str, Any]) -> dict[str, str]:
        """For each name in the file, the field of `extra` that is written there."""
        names: dict[str, str] = {}
        for name, value in sorted(extra.items()):
            if isinstance(value, str) and plain(value) and (its := self.capacity.field(name, value)):
                names.setdefault(its, name)
        return names

    def translations(self, extra: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        found = extra.get(TRANSLATIONS) if self.capacity.has_translations else None
        held = {}
        for code, said in found.items() if isinstance(found, dict) else ():
            words = said.get("words") if isinstance(said, dict) else None
            is_language = code.isascii() and code.isalpha() and code_of(code) == code != self.language
            if is_language and isinstance(words, list) and words and all(map(_is_text, words)):
                held[code] = {"words": once(words, plain)}
                held[code] |= {"gloss": said["gloss"]} if _is_text(said.get("gloss")) else {}
        return held

    def shown(self, entry: Entry, left_out: Counter[str]) -> Entry:
        """What is written of a sense. The rest is counted."""
        headwords = once(filter(None, map(self.headword, entry.headwords)), lambda each: plain(each.word))
        aliases = once(filter(None, self.aliases(entry)), alias_key)
        examples = once(filter(plain, entry.examples), plain)
        relations = once(filter(None, map(self.relation, entry.relations)), lambda each: each)
        pos, names = self.capacity.pos(entry.pos), self.fields(entry.extra)
        extra: dict[str, Any] = {its: entry.extra[name] for its, name in names.items()}
        if translations := self.translations(entry.extra):
            extra[TRANSLATIONS] = translations
            left_out["translation, or a part of one"] += sum(
                said != translations.get(code) for code, said in entry.extra[TRANSLATIONS].items()
            )
        left_out["blank or repeated word or example"] += (
            len(entry.headwords) - len(headwords) + len(entry.examples) - len(examples)
        )
        left_out["alias"] += len(entry.aliases) - len(aliases)
        left_out["kind of an alias"] += len(
            {(a.text, a.via) for a in aliases} - {(a.text, a.via) for a in entry.aliases}
        )
        left_out["relation"] += len(entry.relations) - len(relations)
        left_out["part of speech"] += bool(entry.pos) and pos == self.capacity.pos(None)
        for name, reason in (("frequency", "frequency of a word"), ("order", "order of a word's senses")):
            stated, held = (
                sum(getattr(h, name) is not None for h in hs) for hs in (entry.headwords, headwords)
            )
            left_out[reason] += stated - held
        left_out["extra field"] += len(entry.extra) - len(extra)
        texts = [entry.gloss, pos or "", *examples, *(h.word for h in headwords), *(a.text for a in aliases)]
        texts += [entry.extra[name] for name in names.values()]
        texts += [text for said in translations.values() for text in (*said["words"], said.get("gloss", ""))]
        left_out["control character"] += len(UNWRITABLE.findall("".join(texts)))
        return Entry(
            entry.gloss,
            tuple(headwords),
            None,
            pos,
            {},
            tuple(aliases),
            tuple(examples),
            tuple(relations),
            extra,
        )


def without_word_fields(extra: Mapping[str, Any], is_ours: Callable[[str, str, str], bool]) -> dict[str, Any]:
    """`is_ours` takes a word, and the name and the text of one of its fields."""
    if not isinstance(by_word := extra.get(BY_WORD), dict):  # a file may have a text of that name
        return dict(extra)
    kept = {
        word: {name: text for name, text in fields.items() if not is_ours(word, name, str(text))}
        for word, fields in by_word.items()
    }
    return {**extra, BY_WORD: {word: fields for word, fields in kept.items() if fields}}


def alias_key(alias: Alias) -> tuple[str, str, int]:
    return plain(alias.text), alias.via, alias.headword


def once(items: Iterable[Any], key: Callable[[Any], object]) -> list[Any]:
    """The first item of each key."""
    found: dict[object, Any] = {}
    for item in items:
        found.setdefault(key(item), item)
    return list(found.values())


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(plain(value))


class Fitted:
    """The senses as written, with XML names for ids and targets. `words` has each one's first word."""

    def __init__(self, spool: Spool[Entry], metadata: Metadata, capacity: Capacity) -> None:
        self._spool, self._stamp = spool, metadata.stamp
        self._ids: dict[str, None] = {}
        self._fitting = Fitting(capacity, metadata.language, self._ids)
        self._left_out: Counter[str] = Counter()
        self.words: dict[str, str] = {}

    def add(self, entry: Entry) -> None:
        id = entry.stored_id or (f"sense {len(self._ids) + 1}" if entry.id is None else str(entry.id))
        self._ids[id] = None
        self.words[xml_id(id)] = entry.headwords[0].word if entry.headwords else ""
        self._left_out["vector"] += len(entry.vectors)
        self._spool.add(replace(entry, id=id, vectors={}))

    def senses(self) -> Iterator[Entry]:
        for entry in self._spool:
            sense, id = self._fitting.shown(entry, self._left_out), xml_id(str(entry.id))
            relations = tuple(Relation(each.kind, xml_id(each.target)) for each in sense.relations)
            mark = {MARK: partial_mark(self._stamp, self._fitting.capacity.name, id)} if self._stamp else {}
            yield replace(sense, id=id, relations=relations, extra={**sense.extra, **mark})

    def left_out(self) -> Iterator[Skipped]:
        return (Skipped(reason, count) for reason, count in self._left_out.items() if count)


@contextmanager
def fitted(entries: Iterable[Entry], metadata: Metadata, capacity: Capacity) -> Iterator[Fitted]:
    """A relation must lead to a sense of the file, which may come later, so senses wait on disk."""
    with Spool[Entry]() as spool:
        found = Fitted(spool, metadata, capacity)
        for entry in entries:
            found.add(entry)
        yield found
