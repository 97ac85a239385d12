"""The marks that git leaves in a file whose merge nobody has finished."""

import re
from collections.abc import Iterator

from lexicon.checks import refusal
from lexicon.errors import InputError

OPENING = "<<<<<<< "
_OPENING = re.compile(f"^{OPENING}", re.MULTILINE)


def marked_lines(text: str) -> Iterator[int]:
    """The numbers, from 1, of the lines that open a conflict."""
    line, place = 1, 0
    for mark in _OPENING.finditer(text) if OPENING in text else ():
        line, place = line + text.count("\n", place, mark.start()), mark.start()
        yield line


def unmerged(name: str, line: int) -> InputError:
    return refusal(f"{name}, line {line}", "a merge conflict starts here. Resolve it, and remove its marks")


def refuse_unmerged(text: str, name: str) -> None:
    if line := next(marked_lines(text), None):
        raise unmerged(name, line)
