"""The reader of WN-LMF, the XML of the Global WordNet Association. A synset is a sense."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from xml.etree.ElementTree import Element

from lexicon.formats.checks import check_spread
from lexicon.formats.sources import Source
from lexicon.formats.spool import Spool
from lexicon.formats.xml_elements import elements, text_of
from lexicon.records import Alias, Entry, Headword, Lemma, Metadata, Record, Relation, Skipped

_LEXICONS = ("Lexicon", "LexiconExtension")
_RECORDS = ("LexicalEntry", "ExternalLexicalEntry", "Synset", "ExternalSynset")
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


# Plain tuples: there is one for each sense and synset, and they are quick to make and to set aside.
_Said = tuple[str, Sequence[str], Sequence[tuple[str, str]]]
"""A definition, examples, and the kind and target of each relation."""
_Synset = tuple[dict[str, str], _Said, str]
"""Attributes, content and place."""
_Member = tuple[str, str, Headword, str | None, tuple[str, ...], _Said, str | None]
"""What an entry says about one of its synsets: its id, the sense's, word, pos, forms, content, language."""

_NOTHING: _Said = "", (), ()


def read(sources: Iterable[Source]) -> Iterator[Record]:
    with Spool[_Synset]() as spool:
        wordnet = _Wordnet(spool)
        for source in sources:
            for found in elements(source, _RECORDS, _LEXICONS):
                if record := found if isinstance(found, Skipped) else wordnet.take(*found):
                    yield record
        yield from wordnet.records()


class _Wordnet:
    """Words come before their synsets, and a relation may point ahead, so synsets wait on disk."""

    def __init__(self, spool: Spool[_Synset]) -> None:
        self._spool = spool
        self._members: dict[str, list[_Member]] = defaultdict(list)
        self._synset_of: dict[str, str] = {}
        self._synsets: dict[str, int] = {}
        self._lemmas: dict[str, tuple[str, str | None]] = {}
        self._extensions: dict[str, list[_Said]] = defaultdict(list)
        self._language: str | None = None

    def take(self, element: Element, place: str) -> Record | None:
        id, tag = element.get("id", ""), element.tag
        if tag == "Synset":
            self._synsets[id] = self._synsets.get(id, 0) + 1
            self._spool.add((element.attrib, _said(element), place))
        elif tag == "ExternalSynset":
            self._extensions[id].append(_said(element))
        elif tag in _LEXICONS:
            self._language = element.get("language")
            return Metadata(self._language, element.get("license"))
        else:
            return self._take_entry(element, id, place)
        return None

    def _take_entry(self, element: Element, id: str, place: str) -> Skipped | None:
        if (lemma := element.find("Lemma")) is not None and (word := lemma.get("writtenForm", "").strip()):
            self._lemmas[id] = word, lemma.get("partOfSpeech")
        if id not in self._lemmas:
            return Skipped("entry whose word is not in the file")
        word, pos = self._lemmas[id]
        forms: tuple[str, ...] = ()
        if written := element.findall("Form"):
            spellings = dict.fromkeys(form.get("writtenForm", "").strip() for form in written)
            forms = tuple(form for form in spellings if form and form != word)
        senses = element.findall("Sense")
        check_spread(len(senses), len(forms), place)
        for order, sense in enumerate(senses, 1):
            said, frequency = _NOTHING, None
            if len(sense):
                said = _said(sense)
                if counts := [float(n) for n in map(text_of, sense.findall("Count")) if n.isdecimal()]:
                    frequency = sum(counts)
            sense_id = sense.get("id", "")
            synset = self._synset_of[sense_id] = sense.get("synset", "")
            headword = Headword(word, frequency, order)
            self._members[synset].append((id, sense_id, headword, pos, forms, said, self._language))
        return None if senses else Skipped("entry without senses")

    def records(self) -> Iterator[Record]:
        for synset in self._spool:
            entry, dangling = self._joined(*synset)
            if dangling:
                yield from [Skipped("relation to a synset that is not in the file")] * dangling
            yield entry
        for id, members in self._members.items():
            for _, _, headword, _, forms, _, language in members if id not in self._synsets else ():
                # An extension's word, for a synset of the wordnet that it extends.
                yield Lemma(id, headword.word, None, language)
                yield from (Lemma(id, form, "inflection", language) for form in forms)
        for id, additions in self._extensions.items():
            if id not in self._synsets and any(map(any, additions)):
                yield Skipped("addition to a synset that is not in the file")

    def _joined(self, attributes: dict[str, str], said: _Said, place: str) -> tuple[Entry, int]:
        """A synset with its words, and how many of its relations lead nowhere."""
        id, pos = attributes.pop("id", None), attributes.pop("partOfSpeech", None)
        members, listed = self._members.get(id or "", ()), attributes.pop("members", "")
        check_spread(self._synsets[id or ""], len(members), place)  # synsets that share an id share words
        if listed and len(members) > 1:
            rank = {member: at for at, member in enumerate(listed.split())}
            members = sorted(members, key=lambda m: min(rank.get(m[0], len(rank)), rank.get(m[1], len(rank))))
        gloss, examples, pointers = said[0], [*said[1]], [*said[2]]
        for _, more_examples, more_pointers in self._extensions.get(id or "", ()):
            examples += more_examples
            pointers += more_pointers
        headwords: list[Headword] = []
        aliases: list[Alias] = []
        for _, _, headword, its_pos, forms, (definition, more_examples, more_pointers), _ in members:
            if forms:
                aliases += [Alias(form, "inflection", len(headwords)) for form in forms]
            headwords.append(headword)
            gloss, pos = gloss or definition, pos or its_pos
            examples += more_examples
            pointers += more_pointers
        synset_of, synsets = self._synset_of.get, self._synsets
        targets = {(kind, synset_of(target, target)): None for kind, target in pointers}
        relations = tuple([Relation(kind, target) for kind, target in targets if target in synsets])
        extra = {name: value for name, value in attributes.items() if value}
        pos = _PARTS_OF_SPEECH.get(pos or "", pos)
        shown = tuple(dict.fromkeys(examples))
        entry = Entry(gloss, tuple(headwords), id, pos, {}, tuple(aliases), shown, relations, extra, place)
        return entry, len(targets) - len(relations)


def _said(element: Element) -> _Said:
    definitions: dict[str, None] = {}
    examples, relations = [], []
    for child in element:
        if (tag := child.tag) in ("SynsetRelation", "SenseRelation"):
            relations.append((intern(child.get("relType", "other")), child.get("target", "")))
        elif tag == "Example":
            if text := text_of(child):
                examples.append(text)
        elif tag == "Definition":
            if text := text_of(child) or child.get("gloss", ""):
                definitions[text] = None
        elif tag == "SynsetRelations":  # the wrapper of the format's forerunner, KYOTO-LMF
            relations += _said(child)[2]
    return "; ".join(definitions) or text_of(element.find("ILIDefinition")), examples, relations
