"""StarDict: an .ifo that describes the dictionary, an .idx of its words, a .dict, and perhaps a .syn."""

from __future__ import annotations

import io
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO

from lexicon.checks import MAX_RECORD_BYTES, NOT_UTF8, TOO_LONG, refusal
from lexicon.formats.files.document import document
from lexicon.formats.files.sources import STARDICT_PART, Source, unpacked
from lexicon.formats.files.streams import CUT_SHORT, Allowance
from lexicon.formats.glossaries.stardict_fields import article
from lexicon.formats.glossaries.tabfile import ABOUT
from lexicon.formats.markup import text_of
from lexicon.records import Alias, Headword, Metadata, Record, Skipped
from lexicon.text.languages import names_a_language

_LAYOUT = {"version", "wordcount", "synwordcount", "idxfilesize", "idxoffsetbits", "sametypesequence"}
_NO_IFO = (
    "this is a part of a StarDict or dictd dictionary, and no .ifo came with it. Import the .ifo, or convert"
    " dictd with PyGlossary, as in `pyglossary FILE.index out.txt`"
)


def read(sources: Iterable[Source]) -> Iterator[Record]:
    """The parts come in any order, so they wait on disk. Those beside a file on disk need not be named."""
    ifos: dict[str, tuple[Source, str]] = {}
    parts: dict[str, dict[str, IO[bytes]]] = defaultdict(dict)
    strays: dict[str, Source] = {}
    with ExitStack() as stack:

        def keep(stem: str, kind: str, stream: IO[bytes]) -> None:
            parts[stem][kind.lower()] = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, parts[stem][kind.lower()])

        for source in sources:
            name = str(source.path or source.name)
            if part := STARDICT_PART.fullmatch(name):
                keep(part[1], part[2], source.stream)
                strays[part[1]] = source
            else:
                ifos[re.sub(r"(?i)\.ifo(\.\w+)?$", "", name)] = source, document(source, MAX_RECORD_BYTES)
        for stem, source in strays.items():
            if stem not in ifos and source.path and (path := Path(f"{stem}.ifo")).is_file():
                for stream in unpacked(path):
                    ifos[stem] = source, document(replace(source, stream=stream), MAX_RECORD_BYTES)
            elif stem not in ifos and source.is_member:
                yield Skipped("file of StarDict or dictd that has no .ifo", len(parts[stem]))
            elif stem not in ifos:
                raise refusal(source.name, _NO_IFO)
        for stem, (source, ifo) in ifos.items():
            for path in sorted(source.path.parent.iterdir()) if source.path else ():
                part = STARDICT_PART.fullmatch(str(path))
                if part and part[1] == stem and part[2].lower() not in parts[stem]:
                    for stream in unpacked(path):
                        keep(stem, part[2], stream)
            yield from _dictionary(source, ifo, parts[stem])


def _dictionary(source: Source, ifo: str, parts: dict[str, IO[bytes]]) -> Iterator[Record]:
    name = source.name
    pairs = (line.partition("=") for line in ifo.split("\n") if "=" in line)
    said = {key.strip(): value.strip() for key, _, value in pairs}
    needed = ["idx", "dict"] + ["syn"] * (said.get("synwordcount", "0") not in ("", "0"))
    if missing := [f".{kind}" for kind in needed if kind not in parts]:
        remedy = "Keep the files together, or give their folder, their archive, or the URL of each"
        raise refusal(name, f"the dictionary's {' and '.join(missing)} did not come with it. {remedy}")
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
    articles = parts["dict"]
    length = articles.seek(0, io.SEEK_END)
    allowance = Allowance(name, length)
    for span, its_words in words.items():
        place = f"{name}, the word {next(iter(its_words))[:40]!r}"
        offset, size = int.from_bytes(span[:-4]), int.from_bytes(span[-4:])
        if size > MAX_RECORD_BYTES or offset + size > length:
            raise refusal(place, f"its .dict ends early: {CUT_SHORT}" if offset + size > length else TOO_LONG)
        allowance.spend(size)  # articles may overlap
        articles.seek(offset)
        kinds = said.get("sametypesequence", "")
        entry = yield from article(articles.read(size), kinds, source.options.encoding, place)
        places = {word: at for at, word in enumerate(filter(None, its_words))}
        others = dict.fromkeys(
            Alias(text, "variant", places.get(word, 0)) for text, word in aliases.get(span, ()) if text
        )
        entry = replace(entry, headwords=tuple(map(Headword, places)), aliases=tuple(others))
        yield entry if entry.gloss else Skipped("word without a definition")


def _about(said: dict[str, str]) -> Iterator[Record]:
    """A title such as "English-Persian" names the languages, and the description often has the licence."""
    pairs = re.findall(
        r"\b(?=(\w+)(?: ?- ?| to )(\w+))", f"{said.get('lang', '')} {said.get('bookname', '')}"
    )
    named = (first for first, second in pairs if names_a_language(first) and names_a_language(second))
    lines = text_of(said.get("description", "")).split("\n")
    license = "\n".join(line for line in lines if re.search("(?i)licen[cs]e|copyright|©", line))
    yield Metadata(next(named, None) or said.get("lang", "").partition("-")[0] or None, license or None)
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
