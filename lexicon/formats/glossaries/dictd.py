"""dictd: an .index of words, each with the place of its article in a .dict."""

from __future__ import annotations

import io
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from lexicon.checks import NOT_UTF8, refusal
from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import Peeked, as_utf8
from lexicon.formats.glossaries.articles import Articles, language_in, license_in, require
from lexicon.formats.glossaries.dictd_text import article
from lexicon.formats.glossaries.tabfile import ABOUT
from lexicon.records import Metadata, Record, Skipped

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,11})\t([A-Za-z0-9+/]{1,11})(?:\t(.*))?")
_ABOUT = re.compile(r"00-?database-?(.*)")
_ARTICLES_PER_STRAY = 1_000
"""Where more articles than one in so many have a byte that is no text, the encoding is wrong."""


def dictionary(source: Source, parts: dict[str, IO[bytes]]) -> Iterator[Record]:
    name, encoding = source.name, source.options.encoding
    require(name, parts, ["dict"])
    index = _index(parts["index"], f"{name}, its .index", encoding)
    articles = Articles(name, parts["dict"])
    about = {
        span: key[1] for span, words in index.items() for word in words if (key := _ABOUT.fullmatch(word))
    }
    # The language must be known before the first senses are stored.
    yield _metadata({key: articles.at(*span, name) for span, key in about.items()}, encoding)
    end = strays = 0
    for (offset, size), words in sorted(index.items()):
        place = f"{name}, the word {words[0][:40]!r}"
        content = articles.at(offset, size, place)
        yield from _unindexed(articles, end, offset, place)
        end = max(end, offset + size)
        try:
            text = content.decode(encoding or "utf-8")
        except UnicodeError:
            if (strays := strays + 1) > len(index) // _ARTICLES_PER_STRAY:
                raise refusal(place, NOT_UTF8) from None
            text = content.decode(encoding or "utf-8", "replace")
            yield Skipped("stray byte that is no character", text.count("\ufffd"))
        if (offset, size) in about:
            yield Skipped(ABOUT)
        elif (entry := article(text, words, place)).gloss:
            yield entry
        else:
            yield Skipped("word without a definition")
    yield from _unindexed(articles, end, articles.length, name)


def _metadata(about: dict[str, bytes], encoding: str | None) -> Metadata:
    title, info = (about.get(key, b"").decode(encoding or "utf-8", "replace") for key in ("short", "info"))
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", info))
    return Metadata(language_in(title), license_in(paragraphs))


def _index(file: IO[bytes], name: str, encoding: str | None) -> dict[tuple[int, int], list[str]]:
    """The words that point at each offset and size. A fourth column has a word as it is written."""
    file.seek(0)
    found = defaultdict(list)
    for number, line in lines(name, io.BufferedReader(as_utf8(name, Peeked(name, file.read), encoding))):
        if cells := _LINE.fullmatch(line):
            found[_number(cells[2]), _number(cells[3])].append((cells[4] or cells[1]).strip())
        elif line.strip():
            cause = "this is not a word, an offset and a size, so the file is damaged or is not dictd's"
            raise refusal(f"{name}, line {number}", cause)
    return found


def _number(digits: str) -> int:
    value = 0
    for digit in digits:
        value = value * 64 + _DIGITS.index(digit)
    return value


def _unindexed(articles: Articles, start: int, end: int, place: str) -> Iterator[Skipped]:
    if start < end and articles.at(start, min(end - start, 4096), place).strip():
        yield Skipped("stretch of the .dict that no word points at")
