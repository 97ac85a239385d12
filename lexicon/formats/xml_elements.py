"""The records of an XML file, one at a time. Neither a DTD nor an external entity is ever opened."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lexicon.formats.checks import MAX_DEPTH, MAX_RECORD_BYTES, NOT_UTF8, TOO_LONG, refusal
from lexicon.formats.sources import Source
from lexicon.formats.streams import CUT_SHORT
from lexicon.records import Skipped

_BLOCK_BYTES = 1 << 18


class Found(NamedTuple):
    element: Element
    place: str


def elements(
    source: Source, whole: Collection[str], opening: Collection[str] = ()
) -> Iterator[Found | Skipped]:
    """The outermost elements that are named in `whole`, and those in `opening` without their content.

    Names of elements and attributes lose their prefixes: `xml:lang` is `lang`.
    """
    return iter(_Parser(source, whole, opening))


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


class _Parser:
    def __init__(self, source: Source, whole: Collection[str], opening: Collection[str]) -> None:
        self._source, self._whole, self._opening = source, whole, opening
        self._parser = parser = expat.ParserCreate("utf-8" if source.options.encoding else None)
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = self._skip_entity
        self._ready: list[Found | Skipped] = []
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = self._pending = 0
        self._record_place = ""

    def __iter__(self) -> Iterator[Found | Skipped]:
        block = self._source.stream.read(_BLOCK_BYTES).lstrip()
        while True:
            self._pending += len(block)
            try:
                self._parser.Parse(block, not block)
            except expat.ExpatError as error:
                raise refusal(self._place(), self._cause(error, block)) from None
            except (LookupError, ValueError) as error:
                if type(error) not in (LookupError, ValueError):
                    raise
                raise refusal(self._source.name, NOT_UTF8) from None  # an encoding that expat lacks
            if self._pending > MAX_RECORD_BYTES:
                raise refusal(self._record_place or self._place(), TOO_LONG)
            yield from self._ready
            self._ready.clear()
            if not block:
                return
            # Older expats scan an unfinished token again with each block.
            block = self._source.stream.read(max(_BLOCK_BYTES, min(self._pending, 4 * _BLOCK_BYTES)))

    def _place(self) -> str:
        return f"{self._source.name}, line {self._parser.CurrentLineNumber}"

    def _cause(self, error: expat.ExpatError, block: bytes) -> str:
        if not block:
            return CUT_SHORT
        if "encoding" in str(error) or "\ufffd" in block.decode(errors="replace")[3:-3]:
            return NOT_UTF8
        return f"this is not valid XML ({expat.ErrorString(error.code)}, at column {error.offset + 1})"

    def _skip_entity(self, *names: object) -> int:
        self._ready.append(Skipped("entity defined outside the file"))
        return 1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise refusal(self._place(), f"elements are nested more than {MAX_DEPTH} deep")
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if ":" in "".join(attributes):
            attributes = {name.rpartition(":")[2]: value for name, value in attributes.items()}
        if self._builder is None:
            self._pending = 0
            if tag in self._opening:
                self._ready.append(Found(Element(tag, attributes), self._place()))
            if tag not in self._whole:
                return
            self._builder, self._record_depth, self._record_place = TreeBuilder(), self._depth, self._place()
            self._parser.CharacterDataHandler = self._builder.data
        self._builder.start(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag.rpartition(":")[2] if ":" in tag else tag)
            if self._depth == self._record_depth:
                self._ready.append(Found(element, self._record_place))
                self._builder = self._parser.CharacterDataHandler = None
                self._record_place = ""
        self._depth -= 1
