"""The reader of WN-LMF, the XML of the Global WordNet Association. A synset is a sense."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from lexicon.checks import MAX_NAME_BYTES, check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.stamps import MARK, is_mark
from lexicon.formats.xml.fields import Field, joined
from lexicon.formats.xml.wn_lmf_additions import BY_WORD, IDS, Additions
from lexicon.formats.xml.wn_lmf_parts import Lexicon, Part, Parts, parts
from lexicon.records import Addition, Alias, Entry, Headword, Lemma, Record, Relation, Skipped, Upcoming

_OWN = ("id", "partOfSpeech", "members")
_DEFINITION = re.compile("ILIDefinition|Definition:.*")  # for a synset that has none in its own language
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_UPCOMING = 4_000  # words that are announced at a time


class _Said(NamedTuple):
    definitions: Sequence[str] = ()
    examples: Sequence[str] = ()
    relations: Sequence[tuple[str, str]] = ()
    fields: Sequence[Field] = ()


class _Member(NamedTuple):
    """What an entry says about one of its synsets."""

    entry: str
    sense: str
    headword: Headword
    pos: str | None
    forms: tuple[tuple[str, str], ...]
    said: _Said
    lexicon: Lexicon


_NOTHING = _Said()
_Synset = tuple[dict[str, str], tuple[Any, ...], bool, str]
"""Attributes, content, whether its lexicon depends on another, and place. Plain tuples pickle fastest."""


def read(sources: Iterable[Source]) -> Iterator[Record]:
    with Spool[list[_Synset]]() as spool:
        wordnet = _Wordnet(spool)
        for source in sources:
            for found in parts(source):
                yield from wordnet.take(found)
        yield from wordnet.records()


class _Wordnet:
    """Words come before their synsets, and a relation may point ahead, so synsets wait on disk."""

    def __init__(self, spool: Spool[list[_Synset]]) -> None:
        self._spool = spool
        self._members: dict[str, list[_Member]] = defaultdict(list)
        self._synset_of: dict[str, str] = {}
        self._synsets: dict[str, int] = {}
        self._additions: list[Addition] = []
        self._upcoming: list[tuple[str, str | None]] = []
        self._has_dependents = self._counts_from_zero = False

    def take(self, found: Parts) -> Iterator[Record]:
        yield from found.records
        yield from filter(None, map(self._take_entry, found.entries))
        if len(self._upcoming) >= _UPCOMING:
            yield Upcoming(self._upcoming)
            self._upcoming = []
        own: list[_Synset] = []
        for synset in found.synsets:
            id, said = synset.attributes.get("id", ""), _said(synset)
            if synset.tag == "Synset":
                own.append((synset.attributes, tuple(said), synset.lexicon.is_dependent, synset.place))
                self._has_dependents |= synset.lexicon.is_dependent
                self._synsets[id] = self._synsets.get(id, 0) + 1
            else:
                synset.fields += [field for field in synset.attributes.items() if field[0] != "id"]
                self._add(id, _said(synset), synset.lexicon)
        self._spool.add(own)

    def _take_entry(self, entry: Part) -> Skipped | None:
        id, word = entry.attributes.get("id", ""), entry.attributes.get("writtenForm", "").strip()
        forms = entry.forms and tuple(
            (text, via)
            for text, via in dict.fromkeys(entry.forms)
            if text and (text != word or via == "root")
        )
        is_own, pos = entry.tag == "LexicalEntry", entry.attributes.get("partOfSpeech")
        if not is_own:
            self._additions += [Addition(id, "form", via, text) for text, via in forms]
            self._add(id, _said(entry), entry.lexicon)
        elif not entry.senses or not (word or forms):
            return Skipped("entry without a word" if entry.senses else "entry without senses")
        elif not word:
            word, forms = forms[0][0], forms[1:]
        if is_own and len(word) <= MAX_NAME_BYTES:  # a longer one is refused with its sense
            self._upcoming.append((word, pos))
        for sense, order in zip(entry.senses, self._orders(entry), strict=True):
            its_id, synset = sense.attributes.get("id", ""), sense.attributes.get("synset", "")
            if sense.tag == "Sense":
                self._synset_of[its_id] = synset
            if is_own and sense.tag == "Sense":
                sense.fields[:0] = entry.fields
                headword = Headword(word, sense.count, order)
                member = _Member(id, its_id, headword, pos, forms, _said(sense), entry.lexicon)
                self._members[synset].append(member)
                continue
            if sense.tag == "Sense":
                self._additions.append(Addition(synset, "word", f"{id} {its_id}", word, order))
            self._add(its_id, _said(sense), entry.lexicon, sense.count)
        return None

    def _orders(self, entry: Part) -> Sequence[int]:
        """A sense's `n`, which some wordnets count from 0; else its place, negative in another's entry."""
        stated = [sense.attributes.get("n", "") for sense in entry.senses]
        if any(stated):
            numbers = [int(n) for n in stated if n.isdecimal() and len(n) < 9]
            if len(set(numbers)) == len(stated):
                self._counts_from_zero |= 0 in numbers
                return [n + 1 for n in numbers] if self._counts_from_zero else numbers
            for sense, n in zip(entry.senses, stated, strict=True):
                sense.fields += [("Sense@n", n)] if n else []
        count = len(entry.senses)
        return range(1, count + 1) if entry.tag == "LexicalEntry" else range(-1, -count - 1, -1)

    def _add(self, id: str, said: _Said, lexicon: Lexicon, count: int | None = None) -> None:
        added = [
            *(Addition(id, "definition", lexicon.language or "und", text) for text in said.definitions),
            *(Addition(id, "example", "", text) for text in said.examples),
            *(Addition(id, "relation", kind, target) for kind, target in said.relations),
            *(Addition(id, "field", name, text) for name, text in said.fields),
        ]
        self._additions += added + ([] if count is None else [Addition(id, "count", lexicon.id, "", count)])

    def records(self) -> Iterator[Record]:
        for id, members in self._members.items():
            for member in members if id not in self._synsets else ():
                yield from self._lemmas(id, member)
        if self._has_dependents:
            for synset in chain.from_iterable(self._spool):
                self._additions += self._joined(*synset)[1] if synset[2] else ()
        additions = Additions(self._additions)
        extended = (
            {entry.id for entry, _ in self._entries() if additions.learn(entry)} if self._additions else ()
        )
        dangling = 0
        for entry, count in self._entries():
            dangling += count
            yield additions.apply(entry) if entry.id in extended else entry
        if dangling:
            yield Skipped("relation to a synset that is not in the file", dangling)
        yield from additions.left()

    def _entries(self) -> Iterator[tuple[Entry, int]]:
        """Each synset, and how many of its relations lead nowhere."""
        for attributes, said, is_dependent, place in chain.from_iterable(self._spool):
            entry, needs = self._joined(attributes, said, is_dependent, place)
            yield entry, 0 if is_dependent else len(needs)

    def _lemmas(self, synset: str, member: _Member) -> Iterator[Lemma]:
        """An extension's word, for a synset of the wordnet that it extends."""
        headword, language = member.headword, member.lexicon.language
        yield Lemma(synset, headword.word, None, language)
        yield from (Lemma(synset, text, via, language) for text, via in member.forms)
        self._additions.append(Addition(synset, "word", f"{member.entry} {member.sense}", headword.word))
        count = None if headword.frequency is None else int(headword.frequency)
        self._add(member.sense, member.said, member.lexicon, count)

    def _joined(
        self, attributes: dict[str, str], said: tuple[Any, ...], is_dependent: bool, place: str
    ) -> tuple[Entry, list[Addition]]:
        """A synset with its words, and what it needs of another wordnet."""
        id, pos = attributes.get("id"), attributes.get("partOfSpeech")
        members, listed = self._members.get(id or "", ()), attributes.get("members")
        check_spread(self._synsets[id or ""], len(members), place)  # synsets that share an id share words
        if listed and len(members) > 1:
            rank = {member: at for at, member in enumerate(listed.split())}
            last = len(rank)
            members = sorted(members, key=lambda m: min(rank.get(m.entry, last), rank.get(m.sense, last)))
        definitions, examples, pointers, fields = map(list, said)
        gloss, ids = "; ".join(definitions), dict[str, str]()
        by_word: dict[str, dict[str, str]] = {}
        headwords: list[Headword] = []
        aliases: list[Alias] = []
        for member in members:
            word, its = member.headword.word, member.said
            if member.forms:
                aliases += [Alias(text, via, len(headwords)) for text, via in member.forms]
            headwords.append(member.headword)
            ids[word] = f"{ids.get(word, '')} {member.entry} {member.sense}".strip()
            pos = pos or member.pos
            if its is not _NOTHING:
                gloss = gloss or "; ".join(its.definitions)
                if its.fields or its.definitions:
                    others = [("Definition", text) for text in its.definitions if text not in gloss]
                    if notes := [*by_word.get(word, {}).items(), *its.fields, *others]:
                        by_word[word] = joined(notes)
                examples += its.examples
                pointers += its.relations
        extra: dict[str, Any] = {
            name: value for name, value in attributes.items() if value and name not in _OWN
        }
        if "identifier" in extra and is_mark(extra["identifier"]):
            extra[MARK] = extra.pop("identifier")
        if fields:
            extra = joined([*extra.items(), *fields])
            gloss = gloss or next((text for name, text in fields if _DEFINITION.fullmatch(name)), "")
        if ids:
            extra[IDS] = ids
        if by_word:
            extra[BY_WORD] = by_word
        synset_of, synsets = self._synset_of.get, self._synsets
        targets = {(kind, synset_of(target, target)): None for kind, target in pointers}
        relations = tuple([Relation(kind, target) for kind, target in targets if target in synsets])
        needs = []
        if len(relations) < len(targets):
            needs = [
                Addition(id or "", "relation", *pointer) for pointer in targets if pointer[1] not in synsets
            ]
        if is_dependent and not gloss and extra.get("ili", "in") != "in":  # "in" proposes a new concept
            needs.append(Addition(id or "", "ili", "", extra["ili"]))
        pos, shown = _PARTS_OF_SPEECH.get(pos or "", pos), tuple(dict.fromkeys(examples))
        return Entry(
            gloss, tuple(headwords), id, pos, {}, tuple(aliases), shown, relations, extra, place
        ), needs


def _said(part: Part) -> _Said:
    if part.definitions or part.examples or part.relations or part.fields:
        return _Said(part.definitions, part.examples or (), part.relations or (), part.fields or ())
    return _NOTHING
