"""The lines of a text file, in flat memory."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from lexicon.formats.checks import MAX_RECORD_BYTES, NOT_UTF8, refusal


def lines(name: str, stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and without its end."""
    for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_BYTES + 1), b""), 1):
        if len(line) > MAX_RECORD_BYTES:
            raise refusal(f"{name}, line {number}", f"it is over the limit of {MAX_RECORD_BYTES:,} bytes")
        try:
            yield number, line.decode().rstrip("\r\n")
        except UnicodeDecodeError:
            raise refusal(f"{name}, line {number}", NOT_UTF8) from None
