"""The records of an XML file as trees, one at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder

from lexicon.checks import MAX_DEPTH
from lexicon.formats.files.sources import Source
from lexicon.formats.xml.events import XmlFile, unprefixed
from lexicon.records import Skipped


class Found(NamedTuple):
    element: Element
    place: str


def elements(source: Source, names: Collection[str]) -> Iterator[Found | Skipped]:
    """The outermost elements with these names. Names of elements and attributes lose their prefixes."""
    trees = _Trees(source, names)
    for skipped in trees.file.blocks():
        yield from skipped
        yield from trees.ready
        trees.ready.clear()


def text_of(element: Element | None, without: Collection[str] = ()) -> str:
    """All the text in an element, on one line, but for that of the elements named."""
    if element is None:
        return ""
    return " ".join(("".join(_texts(element, without)) if len(element) else element.text or "").split())


def _texts(parent: Element, without: Collection[str]) -> Iterator[str]:
    yield parent.text or ""
    for child in parent:
        if child.tag in ("lb", "br") and child.get("break") != "no":
            yield " "
        if child.tag not in without:
            yield from _texts(child, without)
        yield child.tail or ""


class _Trees:
    def __init__(self, source: Source, names: Collection[str]) -> None:
        self.file, self._names = XmlFile(source, self._start, self._end), names
        self.ready: list[Found] = []
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = 0
        self._place = ""

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.file.too_deep()
        tag = tag.rpartition(":")[2]
        if self._builder is None:
            self.file.pending = 0
            if tag not in self._names:
                return
            self._builder, self._record_depth, self._place = TreeBuilder(), self._depth, self.file.place()
            self.file.parser.CharacterDataHandler = self._builder.data
        self._builder.start(tag, unprefixed(attributes))

    def _end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                self.ready.append(Found(element, self._place))
                self._builder = self.file.parser.CharacterDataHandler = None
        self._depth -= 1
