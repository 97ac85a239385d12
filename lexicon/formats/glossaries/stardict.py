"""StarDict: an .ifo that describes the dictionary, an .idx of its words, a .dict, and perhaps a .syn."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from lexicon.checks import NOT_UTF8, refusal
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import CUT_SHORT
from lexicon.formats.glossaries.articles import Articles, language_in, license_in, require
from lexicon.formats.glossaries.stardict_fields import article
from lexicon.formats.glossaries.tabfile import ABOUT
from lexicon.formats.markup import text_of
from lexicon.records import Alias, Headword, Metadata, Record, Skipped

_LAYOUT = {"version", "wordcount", "synwordcount", "idxfilesize", "idxoffsetbits", "sametypesequence"}


def dictionary(source: Source, ifo: str, parts: dict[str, IO[bytes]]) -> Iterator[Record]:
    name = source.name
    pairs = (line.partition("=") for line in ifo.split("\n") if "=" in line)
    said = {key.strip(): value.strip() for key, _, value in pairs}
    needed = ["idx", "dict"] + ["syn"] * (said.get("synwordcount", "0") not in ("", "0"))
    require(name, parts, needed)
    yield from _about(said)
    offset_size = 8 if said.get("idxoffsetbits") == "64" else 4
    index = _index(parts["idx"], offset_size + 4, said.get("wordcount", ""), f"{name}, its .idx")
    # Several words may point at one article.
    words: dict[bytes, dict[str, None]] = defaultdict(dict)
    for word, span in index:
        words[span][word] = None
    aliases: dict[bytes, list[tuple[str, str]]] = defaultdict(list)
    if "syn" in parts:
        for alias, number in _index(parts["syn"], 4, said.get("synwordcount", ""), f"{name}, its .syn"):
            if (at := int.from_bytes(number)) < len(index):
                aliases[index[at][1]].append((alias, index[at][0]))
            else:
                yield Skipped("synonym that points at no word")
    articles = Articles(name, parts["dict"])
    for span, its_words in words.items():
        place = f"{name}, the word {next(iter(its_words))[:40]!r}"
        content = articles.at(int.from_bytes(span[:-4]), int.from_bytes(span[-4:]), place)
        entry = yield from article(content, said.get("sametypesequence", ""), source.options.encoding, place)
        places = {word: at for at, word in enumerate(filter(None, its_words))}
        others = dict.fromkeys(
            Alias(text, "variant", places.get(word, 0)) for text, word in aliases.get(span, ()) if text
        )
        entry = replace(entry, headwords=tuple(map(Headword, places)), aliases=tuple(others))
        yield entry if entry.gloss else Skipped("word without a definition")


def _about(said: dict[str, str]) -> Iterator[Record]:
    title, description = f"{said.get('lang', '')} {said.get('bookname', '')}", said.get("description", "")
    language = language_in(title) or said.get("lang", "").partition("-")[0]
    yield Metadata(language or None, license_in(text_of(description).split("\n")))
    if count := sum(bool(value) for key, value in said.items() if key not in _LAYOUT):
        yield Skipped(ABOUT, count)


def _index(file: IO[bytes], size: int, promised: str, name: str) -> list[tuple[str, bytes]]:
    """Each word of an .idx or a .syn, with the `size` bytes that follow it."""
    file.seek(0)
    content, at, found = file.read(), 0, []
    while at < len(content):
        end = content.find(b"\0", at)
        if end < 0 or end + 1 + size > len(content):
            raise refusal(name, CUT_SHORT)
        try:
            found.append((content[at:end].decode().strip(), content[end + 1 : end + 1 + size]))
        except UnicodeDecodeError:
            cause = NOT_UTF8.partition(".")[0]
            raise refusal(f"{name}, word {len(found) + 1}", f"{cause}, or the file is damaged") from None
        at = end + 1 + size
    if re.fullmatch("[0-9]{1,18}", promised) and len(found) < int(promised):
        raise refusal(name, f"there are {len(found):,} words of {int(promised):,}: {CUT_SHORT}")
    return found
