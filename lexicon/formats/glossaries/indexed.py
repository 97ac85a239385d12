"""Gathers the files of each StarDict or dictd dictionary: a .dict of articles, and what points into it."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO

from lexicon.checks import MAX_RECORD_BYTES, refusal
from lexicon.formats.files.document import document
from lexicon.formats.files.sources import INDEXED_PART, Source, distinct, unpacked
from lexicon.formats.glossaries import dictd, stardict
from lexicon.records import Record, Skipped

_ALONE = (
    "this is a part of a StarDict or dictd dictionary, and no .ifo or .index came with it. Keep the files"
    " together, and import the .ifo or the .index"
)


def read(sources: Iterable[Source]) -> Iterator[Record]:
    """The parts come in any order, so they wait on disk. Those beside a file on disk need not be named."""
    named: dict[str, Source] = {}
    ifos: dict[str, str] = {}
    parts: dict[str, dict[str, IO[bytes]]] = defaultdict(dict)
    with ExitStack() as stack:

        def keep(stem: str, kind: str, stream: IO[bytes]) -> None:
            parts[stem][kind.lower()] = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, parts[stem][kind.lower()])

        for source in distinct(sources, _name):
            name = _name(source)
            if part := INDEXED_PART.fullmatch(name):
                keep(part[1], part[2], source.stream)
                named.setdefault(part[1], source)
            else:
                stem = re.sub(r"(?i)\.ifo(\.\w+)?$", "", name)
                named[stem], ifos[stem] = source, document(source, MAX_RECORD_BYTES)
        for stem, source in named.items():
            if stem not in ifos and source.path and (path := Path(f"{stem}.ifo")).is_file():
                for stream in unpacked(path):
                    ifos[stem] = document(replace(source, stream=stream), MAX_RECORD_BYTES)
            for path in sorted(source.path.parent.iterdir()) if source.path else ():
                part = INDEXED_PART.fullmatch(str(path))
                if part and part[1] == stem and part[2].lower() not in parts[stem]:
                    for stream in unpacked(path):
                        keep(stem, part[2], stream)
            if stem in ifos:
                yield from stardict.dictionary(source, ifos[stem], parts[stem])
            elif "index" in parts[stem] and ("dict" in parts[stem] or not source.is_member):
                yield from dictd.dictionary(source, parts[stem])
            elif source.is_member:
                yield Skipped("file of StarDict or dictd that came without the others", len(parts[stem]))
            else:
                raise refusal(source.name, _ALONE)


def _name(source: Source) -> str:
    return str(source.path or source.name)
