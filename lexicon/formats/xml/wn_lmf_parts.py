"""The lexicons, entries and synsets of a WN-LMF file, as it writes them.

A wordnet has a million tags, so no tree is built, and the parts are plain tuples.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from sys import intern

from lexicon.checks import MAX_DEPTH, check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.xml.events import XmlFile, unprefixed
from lexicon.records import Metadata, Record

Said = tuple[str, Sequence[str], Sequence[tuple[str, str]]]
"""A definition, examples, and the kind and target of each relation."""
Sense = tuple[str, str, float | None, Said]
"""Id, synset, frequency and content."""
Word = tuple[str, str, str | None, list[str], list[Sense], str | None]
"""An entry's id, lemma, part of speech, other forms, senses and language."""
Synset = tuple[dict[str, str], Said, str]
"""Attributes, content and place."""

_RECORD_DEPTH = 3  # within the resource and its lexicon
_NOTHING: Said = "", (), ()
_TEXTS = ("Definition", "Example", "Count", "ILIDefinition")
_ENTRIES = ("LexicalEntry", "ExternalLexicalEntry")
_SYNSETS = ("Synset", "ExternalSynset")
_CLOSED = frozenset({"Sense", *_ENTRIES, *_SYNSETS})


@dataclass
class Parts:
    """What one block of a file holds. `additions` are an extension's, to the synsets of its base."""

    records: list[Record] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    synsets: list[Synset] = field(default_factory=list)
    additions: list[Synset] = field(default_factory=list)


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
        self._language: str | None = None
        self._entry, self._place = "", ""
        self._lemma: dict[str, str] = {}
        self._forms: list[str] = []
        self._senses: list[Sense] = []
        # Of the sense or synset that is open:
        self._attributes: dict[str, str] = {}
        self._relations: list[tuple[str, str]] = []
        self._texts: list[tuple[str, list[str], str]] = []
        self._depth = self._text_depth = 0

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.file.too_deep()
        if self._depth <= _RECORD_DEPTH:
            self.file.pending = 0
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "SynsetRelation" or tag == "SenseRelation":
            self._relations.append((intern(attributes.get("relType", "other")), attributes.get("target", "")))
        elif tag == "Sense":
            self._attributes, self._relations, self._texts = attributes, [], []
        elif tag in _TEXTS:
            pieces: list[str] = []
            self._texts.append((tag, pieces, attributes.get("gloss", "")))
            self.file.parser.CharacterDataHandler, self._text_depth = pieces.append, self._depth
        elif tag == "Lemma":
            self._lemma = self._lemma or attributes
        elif tag in _ENTRIES:
            self._entry, self._lemma, self._forms, self._senses = attributes.get("id", ""), {}, [], []
            self.file.pending = 0
        elif tag in _SYNSETS:
            self._attributes, self._relations, self._texts = unprefixed(attributes), [], []
            self._place, self.file.pending = self.file.place(), 0
        elif tag == "Form":
            self._forms.append(attributes.get("writtenForm", "").strip())
        elif tag in ("Lexicon", "LexiconExtension"):
            self._language = attributes.get("language")
            self.found.records.append(Metadata(self._language, unprefixed(attributes).get("license")))
        elif tag in ("br", "lb") and self._text_depth and self._texts:
            self._texts[-1][1].append(" ")

    def _end(self, tag: str) -> None:
        if self._depth == self._text_depth:
            self.file.parser.CharacterDataHandler, self._text_depth = None, 0
        elif tag in _CLOSED or (":" in tag and (tag := tag.rpartition(":")[2]) in _CLOSED):
            self._close(tag)
        self._depth -= 1

    def _close(self, tag: str) -> None:
        if tag == "Sense":
            said, frequency = self._said() if self._texts or self._relations else (_NOTHING, None)
            id, synset = self._attributes.get("id", ""), self._attributes.get("synset", "")
            self._senses.append((id, synset, frequency, said))
        elif tag in _ENTRIES:
            if self._forms:
                check_spread(len(self._senses), len(self._forms), self.file.place())
            word, pos = self._lemma.get("writtenForm", "").strip(), self._lemma.get("partOfSpeech")
            self.found.words.append((self._entry, word, pos, self._forms, self._senses, self._language))
            self._forms, self._senses = [], []
        else:
            found = self.found.synsets if tag == "Synset" else self.found.additions
            found.append((self._attributes, self._said()[0], self._place))

    def _said(self) -> tuple[Said, float | None]:
        """Take the content of the open sense or synset, and the sum of its counts."""
        definitions: dict[str, None] = {}
        examples, fallback, frequency = [], "", None
        for tag, pieces, stated in self._texts:
            if not (text := " ".join("".join(pieces).split()) or stated):
                continue
            if tag == "Definition":
                definitions[text] = None
            elif tag == "Example":
                examples.append(text)
            elif tag == "ILIDefinition":
                fallback = fallback or text
            elif text.isdecimal():
                frequency = (frequency or 0) + float(text)
        said = "; ".join(definitions) or fallback, examples, self._relations
        self._relations, self._texts = [], []
        return said, frequency
