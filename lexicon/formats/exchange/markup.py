"""XML as text, in which users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""No XML can hold these, even as references. Each is written as a space."""
_SPECIAL = re.compile(f'[&<>"\r\n\t{UNWRITABLE.pattern[1:]}')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
_LINES = 1_000


def plain(text: str) -> str:
    """A text as a reader gives it back."""
    return " ".join((text if text.isprintable() else UNWRITABLE.sub(" ", text)).split())


def escaped(text: str) -> str:
    return _SPECIAL.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0], " ")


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
