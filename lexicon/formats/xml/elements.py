"""The records of an XML file as trees, one at a time. All that stands outside them is counted."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder

from lexicon.checks import MAX_DEPTH
from lexicon.formats.files.sources import Source
from lexicon.formats.xml.events import XmlFile, unprefixed
from lexicon.records import Skipped

Frame = Mapping[str, Collection[str]]
"""The elements that only hold records, each with its attributes that say nothing of the words."""


class Found(NamedTuple):
    element: Element
    place: str


def elements(source: Source, names: Collection[str] | None, frame: Frame) -> Iterator[Found | Skipped]:
    """The outermost elements with these names, or the root. Elements and attributes lose their prefixes."""
    trees = _Trees(source, names, frame)
    for skipped in trees.file.blocks():
        yield from skipped
        yield from trees.ready
        trees.ready.clear()


class _Trees:
    def __init__(self, source: Source, names: Collection[str] | None, frame: Frame) -> None:
        self.file, self._names, self._frame = XmlFile(source, self._start, self._end), names, frame
        self.file.parser.CharacterDataHandler = self._outer_text
        self.ready: list[Found] = []
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = self._skipped_depth = 0
        self._place = ""

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.file.too_deep()
        tag = tag.rpartition(":")[2]
        if self._builder is None:
            self.file.pending = 0
            if self._names is not None and tag not in self._names:
                self._outer_element(tag, attributes)
                return
            self._builder, self._record_depth, self._place = TreeBuilder(), self._depth, self.file.place()
            self.file.parser.CharacterDataHandler = self._builder.data
        self._builder.start(tag, unprefixed(attributes))

    def _end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                self.ready.append(Found(element, self._place))
                self._builder, self.file.parser.CharacterDataHandler = None, self._outer_text
        elif self._depth == self._skipped_depth:
            self._skipped_depth = 0
        self._depth -= 1

    def _outer_element(self, tag: str, attributes: dict[str, str]) -> None:
        if self._skipped_depth:
            return
        if tag in self._frame:
            self.file.skip_attributes(tag, attributes, self._frame[tag])
        else:
            self.file.skip_element(tag)
            self._skipped_depth = self._depth

    def _outer_text(self, text: str) -> None:
        if not self._skipped_depth:
            self.file.skip_text(text)
