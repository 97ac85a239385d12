"""XML as text, in which users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""No XML can hold these, even as references. Each is written as a space."""
_SPECIAL = re.compile(f'[&<>"\r\n\t]|{UNWRITABLE.pattern}')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
_PLAIN_ID = re.compile("[A-Za-z][A-Za-z0-9._-]*")
_ESCAPED_ID = re.compile("_((?:[A-Za-z0-9-]|_(?:10|[1-9a-f])?[0-9a-f]{1,4}_)*+)")
_LINES = 1_000


def plain(text: str) -> str:
    """A text as a reader gives it back."""
    return " ".join(UNWRITABLE.sub(" ", text).split())


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), text)


def opening(name: str, attributes: dict[str, str | None]) -> str:
    """A start tag without its last bracket."""
    stated = (f' {key}="{escaped(value)}"' for key, value in attributes.items() if value is not None)
    return f"<{name}{''.join(stated)}"


def element(name: str, content: str = "", **attributes: str | None) -> str:
    """An element around what is XML already."""
    start = opening(name, attributes)
    return f"{start}>{content}</{name}>" if content else f"{start}/>"


def leaf(name: str, text: str, **attributes: str | None) -> str:
    return element(name, escaped(text), **attributes)


def indented(depth: int, lines: Iterable[str]) -> str:
    return "".join(f"{'  ' * depth}{line}\n" for line in lines if line)


def chunks(texts: Iterator[str]) -> Iterator[bytes]:
    while some := list(islice(texts, _LINES)):
        yield "".join(some).encode()


def xml_id(id: str) -> str:
    """An XML name: `c1` stays, and `12#2` becomes `_12_23_2`. Names in `_.` are left to writers."""
    if _PLAIN_ID.fullmatch(id):
        return id
    return "_" + re.sub("[^A-Za-z0-9-]", lambda found: f"_{ord(found[0]):x}_", id)


def own_id(name: str) -> str:
    """The id that `xml_id` made this name of, if it did."""
    if not (found := _ESCAPED_ID.fullmatch(name)):
        return name
    id = re.sub("_([0-9a-f]+)_", lambda code: chr(int(code[1], 16)), found[1])
    return id if xml_id(id) == name else name
