"""The reader of WN-LMF, the XML of the Global WordNet Association. A synset is a sense."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lexicon.formats.sources import Source
from lexicon.formats.spool import Spool
from lexicon.formats.xml_elements import elements, text_of
from lexicon.records import Alias, Entry, Headword, Lemma, Metadata, Record, Relation, Skipped

_LEXICONS = ("Lexicon", "LexiconExtension")
_RECORDS = ("LexicalEntry", "ExternalLexicalEntry", "Synset", "ExternalSynset")
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


class _Member(NamedTuple):
    """What a lexical entry says about one of its synsets."""

    ids: tuple[str, str]
    headword: Headword
    pos: str | None
    forms: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    relations: tuple[Relation, ...]
    language: str | None


def read(sources: Iterable[Source]) -> Iterator[Record]:
    with Spool[Entry]() as spool:
        wordnet = _Wordnet(spool)
        for source in sources:
            for found in elements(source, _RECORDS, _LEXICONS):
                yield from [found] if isinstance(found, Skipped) else wordnet.take(*found)
        yield from wordnet.records()


class _Wordnet:
    """Words come before their synsets, and a relation may point ahead, so synsets wait on disk."""

    def __init__(self, spool: Spool[Entry]) -> None:
        self._spool = spool
        self._members: dict[str, list[_Member]] = defaultdict(list)
        self._synset_of: dict[str, str] = {}
        self._synsets: set[str] = set()
        self._lemmas: dict[str, tuple[str, str | None]] = {}
        self._extensions: dict[str, list[Entry]] = defaultdict(list)
        self._language: str | None = None

    def take(self, element: Element, place: str) -> Iterator[Record]:
        id = element.get("id", "")
        if element.tag in _LEXICONS:
            self._language = element.get("language")
            yield Metadata(self._language, element.get("license"))
        elif element.tag == "Synset":
            self._synsets.add(id)
            self._spool.add(_synset(element, place))
        elif element.tag == "ExternalSynset":
            self._extensions[id].append(_synset(element, place))
        else:
            yield from self._take_entry(element, id)

    def _take_entry(self, element: Element, id: str) -> Iterator[Skipped]:
        if (lemma := element.find("Lemma")) is not None and (word := lemma.get("writtenForm", "").strip()):
            self._lemmas[id] = word, lemma.get("partOfSpeech")
        if id not in self._lemmas:
            yield Skipped("entry whose word is not in the file")
            return
        word, pos = self._lemmas[id]
        written = (form.get("writtenForm", "").strip() for form in element.iterfind("Form"))
        forms = tuple(form for form in dict.fromkeys(written) if form and form != word)
        if not (senses := element.findall("Sense")):
            yield Skipped("entry without senses")
        for order, sense in enumerate(senses, 1):
            counts = [int(n) for count in sense.iterfind("Count") if (n := text_of(count)).isdecimal()]
            synset = self._synset_of[sense.get("id", "")] = sense.get("synset", "")
            headword = Headword(word, float(sum(counts)) if counts else None, order)
            said = _definition(sense), _examples(sense), _relations(sense, "SenseRelation")
            ids = id, sense.get("id", "")
            self._members[synset].append(_Member(ids, headword, pos, forms, *said, self._language))

    def records(self) -> Iterator[Record]:
        for synset in self._spool:
            yield from self._joined(synset)
        for id, members in self._members.items():
            for member in members if id not in self._synsets else ():
                # An extension's word, for a synset of the wordnet that it extends.
                yield Lemma(id, member.headword.word, None, member.language)
                yield from (Lemma(id, form, "inflection", member.language) for form in member.forms)
        for id, additions in self._extensions.items():
            if id not in self._synsets and any(e.gloss or e.examples or e.relations for e in additions):
                yield Skipped("addition to a synset that is not in the file")

    def _joined(self, synset: Entry) -> Iterator[Record]:
        id, extra = str(synset.id), dict(synset.extra)
        rank = {member: place for place, member in enumerate(extra.pop("members", "").split())}
        members = sorted(
            self._members.get(id, ()), key=lambda member: min(rank.get(i, len(rank)) for i in member.ids)
        )
        parts: list[Entry | _Member] = [synset, *self._extensions.get(id, ()), *members]
        relations = []
        for relation in dict.fromkeys(relation for part in parts for relation in part.relations):
            if (target := self._synset_of.get(relation.target, relation.target)) in self._synsets:
                relations.append(Relation(relation.kind, target))
            else:
                yield Skipped("relation to a synset that is not in the file")
        pos = synset.pos or next((member.pos for member in members), None)
        yield replace(
            synset,
            gloss=synset.gloss or next((member.definition for member in members if member.definition), ""),
            headwords=tuple(member.headword for member in members),
            pos=_PARTS_OF_SPEECH.get(pos or "", pos),
            aliases=tuple(Alias(f, "inflection", at) for at, m in enumerate(members) for f in m.forms),
            examples=tuple(dict.fromkeys(example for part in parts for example in part.examples)),
            relations=tuple(dict.fromkeys(relations)),
            extra=extra,
        )


def _synset(element: Element, place: str) -> Entry:
    extra = {name: value for name, value in element.items() if value and name not in ("id", "partOfSpeech")}
    return Entry(
        _definition(element),
        id=element.get("id"),
        pos=element.get("partOfSpeech"),
        examples=_examples(element),
        relations=_relations(element, "SynsetRelation"),
        extra=extra,
        place=place,
    )


def _definition(element: Element) -> str:
    texts = (text_of(found) or found.get("gloss", "") for found in element.iterfind("Definition"))
    return "; ".join(dict.fromkeys(filter(None, texts))) or text_of(element.find("ILIDefinition"))


def _examples(element: Element) -> tuple[str, ...]:
    return tuple(filter(None, map(text_of, element.iterfind("Example"))))


def _relations(element: Element, tag: str) -> tuple[Relation, ...]:
    return tuple(Relation(r.get("relType", "other"), r.get("target", "")) for r in element.iter(tag))
