"""What StarDict and dictd have in common: a .dict of articles, a title and a description."""

import io
import re
from collections.abc import Container, Iterable
from typing import IO

from lexicon.checks import MAX_RECORD_BYTES, TOO_LONG, refusal
from lexicon.formats.files.streams import CUT_SHORT, Allowance
from lexicon.text.languages import names_a_language


class Articles:
    """An unpacked .dict, which an index points into."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._file, self.length = file, file.seek(0, io.SEEK_END)
        self._allowance = Allowance(name, self.length)

    def at(self, offset: int, size: int, place: str) -> bytes:
        if offset + size > self.length:
            raise refusal(place, f"its .dict ends early: {CUT_SHORT}")
        if size > MAX_RECORD_BYTES:
            raise refusal(place, TOO_LONG)
        self._allowance.spend(size)  # articles may overlap
        self._file.seek(offset)
        return self._file.read(size)


def require(name: str, parts: Container[str], needed: Iterable[str]) -> None:
    if missing := [f".{kind}" for kind in needed if kind not in parts]:
        remedy = "Keep the files together, or give their folder, their archive, or the URL of each"
        raise refusal(name, f"the dictionary's {' and '.join(missing)} did not come with it. {remedy}")


def language_in(title: str) -> str | None:
    """The first language of a title such as "English-Persian"."""
    pairs = re.findall(r"\b(?=(\w+)(?: ?- ?| to )(\w+))", title)
    return next((one for one, other in pairs if names_a_language(one) and names_a_language(other)), None)


def license_in(description: Iterable[str]) -> str | None:
    """Those lines of a description that speak of its licence."""
    speaks = re.compile("(?i)licen[cs]e|copyright|©|public domain")
    return "\n".join(filter(speaks.search, description)) or None
