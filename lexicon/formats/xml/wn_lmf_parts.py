"""The lexicons, entries and synsets of a WN-LMF file, as it writes them.

A wordnet has a million tags, so no tree is built. Whatever a record holds beyond `_READ` becomes one of its
`fields`, named as `fields.rest` would name it, and whatever stands outside the records is counted.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from sys import intern

from lexicon.checks import MAX_DEPTH, check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.xml.events import XmlFile, unprefixed
from lexicon.formats.xml.fields import BREAKS, Field
from lexicon.records import Metadata, Record

_UNREAD: dict[str, str] = {}  # in place of the attributes of an element that is kept as a field
_RELATION, _ID = frozenset({"relType", "target"}), frozenset({"id"})
_ENTRIES, _SYNSETS = ("LexicalEntry", "ExternalLexicalEntry"), ("Synset", "ExternalSynset")
_IN_SENSE = ("Sense", "ExternalSense")
# For each element, the attributes that are read, and the elements in which it is understood.
_READ = {
    "Sense": (frozenset({"id", "synset", "n"}), _ENTRIES),
    "ExternalSense": (_ID, _ENTRIES),
    "Lemma": (frozenset({"writtenForm", "partOfSpeech"}), _ENTRIES),
    "ExternalLemma": (frozenset(), _ENTRIES),
    "Form": (frozenset({"writtenForm"}), _ENTRIES),
    "SenseRelation": (_RELATION, _IN_SENSE),
    "SynsetRelation": (_RELATION, _SYNSETS),
    "Definition": (frozenset({"language", "gloss"}), (*_IN_SENSE, *_SYNSETS)),
    "Example": (frozenset(), (*_IN_SENSE, *_SYNSETS)),
    "Count": (frozenset(), _IN_SENSE),
}
_UNKNOWN = frozenset[str](), ()
_FRAME = {
    "LexicalResource": (),
    "Lexicon": ("language", "license"),
    "LexiconExtension": ("language", "license"),
    "Extends": ("id", "ref", "version"),
    "Requires": ("id", "ref", "version"),
}


@dataclass(frozen=True, slots=True)
class Lexicon:
    """`is_dependent` if it extends or requires another."""

    id: str = ""
    language: str | None = None
    is_dependent: bool = False


@dataclass(slots=True)
class Part:
    """An entry, sense or synset. `forms` are an entry's, each with the kind of alias that it is."""

    tag: str
    attributes: dict[str, str]
    lexicon: Lexicon
    place: str = ""
    definitions: tuple[str, ...] = ()
    count: int | None = None
    examples: list[str] = field(default_factory=list)
    relations: list[tuple[str, str]] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    forms: tuple[tuple[str, str], ...] = ()
    senses: tuple[Part, ...] = ()


@dataclass
class Parts:
    """What one block of a file holds."""

    records: list[Record] = field(default_factory=list)
    entries: list[Part] = field(default_factory=list)
    synsets: list[Part] = field(default_factory=list)


def parts(source: Source) -> Iterator[Parts]:
    reader = _Reader(source)
    for skipped in reader.file.blocks():
        found, reader.found = reader.found, Parts()
        found.records += skipped
        yield found


class _Reader:
    def __init__(self, source: Source) -> None:
        self.file = XmlFile(source, self._start, self._end)
        self.found = Parts()
        self._lexicon = Lexicon()
        self._open: list[tuple[str, dict[str, str]]] = [("", {})]
        self._record: Part | None = None
        self._part = Part("", {}, self._lexicon)  # the record, or its sense that is open
        self._forms: list[tuple[str, str]] = []
        self._senses: list[Part] = []
        # Text between a record's elements, and the text of the element at `_text_depth`.
        self._loose: list[str] = []
        self._text: list[str] = []
        self._record_depth = self._text_depth = 0
        self.file.parser.CharacterDataHandler = self._loose.append

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        opened = self._open
        parent = opened[-1][0]
        opened.append((tag, attributes))
        if len(opened) > MAX_DEPTH + 1:
            raise self.file.too_deep()
        if self._record is None:
            self._start_outside(tag, attributes, parent)
            return
        read, parents = _READ.get(tag, _UNKNOWN)
        if self._text_depth:
            self._keep(attributes, ())
            if tag in BREAKS:
                self._text.append(" ")
            else:
                self._part.fields.append((self._path(), ""))
        elif parent not in parents or (tag == "Lemma" and "writtenForm" in self._record.attributes):
            if attributes:
                self._keep(attributes, ())
            self._open[-1] = tag, _UNREAD
            self._start_text()
        else:
            if tag == "SynsetRelation" or tag == "SenseRelation":
                kind = attributes.get("relType", "other")
                if kind == "other" and tag == "SynsetRelation":
                    kind = attributes.pop("dc:type", "") or kind
                self._part.relations.append((intern(kind), attributes.get("target", "")))
            elif tag in _IN_SENSE:
                self._senses.append(sense := Part(tag, attributes, self._lexicon))
                self._part = sense
            elif tag == "Lemma":
                self._record.attributes = attributes | self._record.attributes
            elif tag == "Form":
                self._forms.append((attributes.get("writtenForm", "").strip(), "inflection"))
            elif tag != "ExternalLemma":
                self._start_text()
            if not read.issuperset(attributes):
                self._keep(attributes, read)

    def _start_outside(self, tag: str, attributes: dict[str, str], parent: str) -> None:
        self.file.pending = 0
        self._skip_loose(parent)
        if tag in _ENTRIES or tag in _SYNSETS:
            self._record = self._part = Part(tag, attributes, self._lexicon)
            self._record_depth = len(self._open)
            if tag in _SYNSETS:
                self._part.attributes, self._part.place = unprefixed(attributes), self.file.place()
            elif not _ID.issuperset(attributes):
                self._keep(attributes, _ID)
                self._part.attributes = {"id": attributes.get("id", "")}
        elif tag in _FRAME:
            self.file.skip_attributes(tag, attributes, _FRAME[tag])
            if tag in ("Extends", "Requires"):
                self._lexicon = Lexicon(self._lexicon.id, self._lexicon.language, True)
            elif tag != "LexicalResource":
                self._lexicon = Lexicon(
                    attributes.get("id", ""), attributes.get("language"), tag != "Lexicon"
                )
                self.found.records.append(
                    Metadata(self._lexicon.language, unprefixed(attributes).get("license"))
                )
        elif parent in _FRAME or not parent:
            self.file.skip_element(tag)

    def _skip_loose(self, parent: str) -> None:
        if parent in _FRAME and not (text := "".join(self._loose)).isspace():
            self.file.skip_text(text)
        self._loose.clear()

    def _start_text(self) -> None:
        self._text, self._text_depth = [], len(self._open)
        self.file.parser.CharacterDataHandler = self._text.append

    def _path(self) -> str:
        return "/".join([tag for tag, _ in self._open[self._record_depth :]]) or self._open[-1][0]

    def _keep(self, attributes: dict[str, str], read: Collection[str]) -> None:
        path = self._path()
        for name, value in unprefixed(attributes).items():
            if name not in read:
                self._part.fields.append((intern(f"{path}@{name}"), value))

    def _end(self, _: str) -> None:
        depth = len(self._open)
        if depth == self._text_depth:
            self._end_text(*self._open[-1])
        elif self._record is None:
            self._skip_loose(self._open[-1][0])
        elif depth == self._record_depth:
            self._end_record(self._record)
        elif depth == self._record_depth + 1:
            self._part = self._record
        self._open.pop()

    def _end_text(self, tag: str, attributes: dict[str, str]) -> None:
        self.file.parser.CharacterDataHandler, self._text_depth = self._loose.append, 0
        part, text = self._part, " ".join("".join(self._text).split())
        if attributes is _UNREAD:
            if tag == "Tag" and self._open[-2][0] == "Form" and text.lower() == "root":
                self._forms[-1] = self._forms[-1][0], "root"
            part.fields.append((intern(self._path()), text))
        elif tag == "Definition":
            text, language = text or attributes.get("gloss", ""), attributes.get("language")
            if language and _primary(language) != _primary(self._lexicon.language or language):
                part.fields.append((f"Definition:{language}", text))
            elif text and text not in part.definitions:
                part.definitions += (text,)
        elif tag == "Example":
            part.examples += [text] if text else []
        elif text.isdecimal() and len(text) < 19:
            part.count = (part.count or 0) + int(text)
        else:
            part.fields.append((tag, text))

    def _end_record(self, record: Part) -> None:
        if loose := "".join(self._loose).strip():
            record.fields.append((record.tag, " ".join(loose.split())))
        self._loose.clear()
        self._record = None
        if record.tag in _SYNSETS:
            self.found.synsets.append(record)
            return
        if self._forms or record.fields:
            check_spread(len(self._senses), len(self._forms) + len(record.fields), self.file.place())
        record.forms, record.senses, self._forms, self._senses = (
            tuple(self._forms),
            tuple(self._senses),
            [],
            [],
        )
        self.found.entries.append(record)


def _primary(language: str) -> str:
    return language.lower().partition("-")[0]
