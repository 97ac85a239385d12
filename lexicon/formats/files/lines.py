"""The lines of a text file, in flat memory."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import IO

from lexicon.checks import MAX_RECORD_BYTES, NOT_UTF8, TOO_LONG, refusal

_BLOCK_CHARACTERS = 1 << 16


def lines(name: str, stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and without its end."""
    return enumerate(chain.from_iterable(_blocks(name, stream)), 1)


def _blocks(name: str, stream: IO[bytes]) -> Iterator[list[str]]:
    # Bad bytes are let through, to be refused with the line that holds them.
    text = io.TextIOWrapper(stream, "utf-8", "surrogateescape")
    count = 0
    try:
        while block := text.read(_BLOCK_CHARACTERS):
            block = (block + text.readline(MAX_RECORD_BYTES + 1)).removesuffix("\n")
            try:
                encoded = block.encode()
            except UnicodeEncodeError as error:
                count += block.count("\n", 0, error.start)
                raise refusal(f"{name}, line {count + 1}", NOT_UTF8) from None
            if count == 0 and "\0" in block[:2]:
                raise refusal(name, NOT_UTF8)
            count += len(found := block.split("\n"))
            if len(encoded) - encoded.rfind(b"\n") - 1 > MAX_RECORD_BYTES:
                raise refusal(f"{name}, line {count}", TOO_LONG)
            yield found
    finally:
        if not stream.closed:
            text.detach()
