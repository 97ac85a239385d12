"""The statements of Turtle and RDF/XML files, in the order of the file. Nothing is ever fetched."""

from __future__ import annotations

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self
from xml.sax import SAXException

from rdflib import Graph
from rdflib.exceptions import Error
from rdflib.term import Node

from lexicon.checks import MAX_DEPTH, refusal
from lexicon.formats.files.document import document
from lexicon.formats.files.sources import Source
from lexicon.formats.xml.events import XmlFile
from lexicon.records import Skipped

MAX_RDF_BYTES = 512_000_000
MAX_EXPANSION = 20
_ANY_EXPANSION = 1_000_000
BASE = "file:///"
"""What relative IRIs are resolved against, so that ids do not depend on where the file is."""
_XML = re.compile(rb"\s*<([?!]|[\w.:-]+\s)")
# rdflib logs a traceback for each date or IRI that it finds odd. They are kept as they are written.
logging.getLogger("rdflib").addHandler(logging.NullHandler())

Properties = dict[tuple[Node, Node], None]
"""Each predicate and object of one subject, once."""


class Statements(Graph):
    """Takes what rdflib's parsers find, without the indexes of a graph, which would triple the memory."""

    def __init__(self) -> None:
        super().__init__(bind_namespaces="none")
        self.about: dict[Node, Properties] = {}

    def add(self, triple: Any) -> Self:
        subject, predicate, value = triple
        self.about.setdefault(subject, {})[predicate, value] = None
        return self

    def take(self, source: Source) -> Iterator[Skipped]:
        content: str | bytes
        if is_xml := bool(_XML.match(source.head)):
            content = source.stream.read(MAX_RDF_BYTES + 1).lstrip()
            if len(content) > MAX_RDF_BYTES:
                raise refusal(source.name, f"the file is over the limit of {MAX_RDF_BYTES:,} bytes. Split it")
            yield from _checked(source, content)
            if source.options.encoding:  # it is in UTF-8 by now, whatever it declares
                content = re.sub(rb"\A<\?xml[^>]*>", b"", content)
        else:
            content = document(source, MAX_RDF_BYTES)
        try:
            stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
            self.parse(stream, format="xml" if is_xml else "turtle", publicID=BASE)
        except RecursionError:
            raise refusal(source.name, "its brackets are nested too deep") from None
        except MemoryError:
            raise
        except Exception as error:  # the Turtle parser raises anything, even a bare Exception
            place = f"{source.name}, line {error.lines + 1}" if hasattr(error, "lines") else source.name
            cause = str(error if isinstance(error, Error | SAXException) else getattr(error, "_why", ""))
            kind = "RDF/XML" if is_xml else "Turtle"
            raise refusal(place, f"this is not valid {kind}{cause and f' ({cause:.200})'}") from None


def _checked(source: Source, content: bytes) -> Iterator[Skipped]:
    """RDF/XML often abbreviates with entities, so they are allowed while the text stays in proportion."""
    depth, left = 0, _ANY_EXPANSION + MAX_EXPANSION * len(content)

    def spend(text: str) -> None:
        nonlocal left
        if (left := left - len(text)) < 0:
            raise refusal(file.place(), f"its entities make it over {MAX_EXPANSION} times as long")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth, file.pending = depth + 1, 0
        if depth > MAX_DEPTH:
            raise file.too_deep()
        spend("".join([tag, *attributes, *attributes.values()]))

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1

    file = XmlFile(replace(source, stream=io.BufferedReader(io.BytesIO(content))), start, end)
    file.parser.CharacterDataHandler = spend
    for skipped in file.blocks():
        yield from skipped
