"""The lines of a text file, in flat memory."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from lexicon.formats.checks import MAX_RECORD_BYTES, NOT_UTF8, TOO_LONG, refusal


def lines(name: str, stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and without its end."""
    # Bad bytes are let through, to be refused with the line that holds them.
    text = io.TextIOWrapper(stream, "utf-8", "surrogateescape")
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_RECORD_BYTES + 1), ""), 1):
            try:
                size = len(line.encode())
            except UnicodeEncodeError:
                raise refusal(f"{name}, line {number}", NOT_UTF8) from None
            if size > MAX_RECORD_BYTES:
                raise refusal(f"{name}, line {number}", TOO_LONG)
            if number == 1 and "\0" in line[:2]:
                raise refusal(name, NOT_UTF8)
            yield number, line.removesuffix("\n")
    finally:
        if not stream.closed:
            text.detach()
