"""Accounting for a record: a reader takes what it understands, and `rest` gives all that it did not.

Text is taken with `take`, and an attribute with `element.attrib.pop`. Nothing else counts as read, so an
element or attribute that nobody foresaw ends in a sense's `extra`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from xml.etree.ElementTree import Element

_TAKEN = " taken"  # no attribute can have this name
BREAKS = ("lb", "br")
_BLOCKS = ("p", "l", "item")
_UNEDITED = ("sic", "orig", "abbr")
Field = tuple[str, str]


def text_of(element: Element | None, without: Collection[str] = ()) -> str:
    """All the text in an element, on one line, but for that of the elements named."""
    if element is None:
        return ""
    return " ".join(("".join(_texts(element, without)) if len(element) else element.text or "").split())


def take(element: Element, without: Collection[str] = ()) -> str:
    """As `text_of`, and that text is accounted for. Of a `choice`, it is the editor's reading."""
    if len(element):
        choices = (choice for choice in element.iter("choice") if len(choice) > 1)
        without = {*without, *(each.tag for choice in choices for each in choice if each.tag in _UNEDITED)}
    _mark(element, without)
    return text_of(element, without)


def is_taken(element: Element) -> bool:
    return _TAKEN in element.attrib


def own_text(element: Element) -> str:
    """The text that stands between an element's children."""
    return " ".join(" ".join([element.text or "", *(child.tail or "" for child in element)]).split())


def rest(
    record: Element, without: Collection[Element] = (), unnamed: Collection[str] = ()
) -> Iterator[Field]:
    """What was not taken, by paths such as `note`, `form:plural/pron` and `sense@n`.

    The elements `without` are records of their own. The steps `unnamed` are left out of paths.
    """

    def under(parent: Element, path: str, is_told: bool) -> Iterator[Field]:
        for child in parent:
            if child in without:
                continue
            step = f"{child.tag}:{kind}" if (kind := child.get("type")) else child.tag
            name, is_read = path + step, is_told or _TAKEN in child.attrib
            is_prose = not is_read and _has_prose(child)
            inner = list(under(child, path if step in unnamed else f"{name}/", is_told or is_prose))
            inner += _attributes(child, name, "type")
            is_bare = not len(child) and not own_text(child) and child.tag not in BREAKS
            if is_prose or (kind and is_read) or (not inner and (kind or is_bare)):
                yield name, text_of(child)
            yield from inner

    yield from _attributes(record, record.tag)
    if _TAKEN not in record.attrib and _has_prose(record):
        yield record.tag, own_text(record)
    yield from under(record, "", False)


def joined(fields: Sequence[Field]) -> dict[str, str]:
    """The values of each name, once each, as one text."""
    if len(single := dict(fields)) == len(fields):
        return single
    found: dict[str, dict[str, None]] = {}
    for name, value in fields:
        found.setdefault(name, {})[value] = None
    return {name: "; ".join(filter(None, values)) for name, values in found.items()}


def _has_prose(element: Element) -> bool:
    """Punctuation between elements only sets them apart."""
    text = own_text(element)
    return any(map(str.isalnum, text)) if len(element) else bool(text)


def _attributes(element: Element, path: str, *used: str) -> list[Field]:
    return [(f"{path}@{name}", value) for name, value in element.items() if name not in (_TAKEN, *used)]


def _mark(element: Element, without: Collection[str]) -> None:
    element.set(_TAKEN, "")
    for child in element:
        if child.tag not in without:
            _mark(child, without)


def _texts(parent: Element, without: Collection[str]) -> Iterator[str]:
    yield parent.text or ""
    for child in parent:
        if child.tag in _BLOCKS or (child.tag in BREAKS and child.get("break") != "no"):
            yield " "
        if child.tag not in without:
            yield from _texts(child, without)
        yield " " * (child.tag in _BLOCKS) + (child.tail or "")
