"""The tab files that PyGlossary writes: `##` lines about the dictionary, then `word|word<tab>definition`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import Source
from lexicon.formats.markup import text_of, without_html
from lexicon.records import Entry, Headword, Metadata, Record, Skipped

ABOUT = "line about the dictionary, such as its name"
_WORD = re.compile(r"(?:\\.|[^|])+")
_QUOTED = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*+)"(?![^\t])')
_NEEDS_QUOTES = re.compile(r'""|[,;]|^"##')
_SAMPLE_LINES = 2_000
_ESCAPE = re.compile(r"\\([nt|\\])")
_ESCAPED = {"n": "\n", "t": "\t", "|": "|", "\\": "\\"}


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        for number, line in _unquoted(lines(source.name, source.stream)):
            written, _, rest = line.partition("\t")
            key, text = written.strip(), _unescaped(rest)
            if about := about_the_dictionary(key, text):
                yield about
            elif text:
                words = dict.fromkeys(filter(None, map(_unescaped, _WORD.findall(key))))
                place = f"{source.name}, line {number}"
                yield without_html(Entry(text, tuple(map(Headword, words)), place=place))
            elif key:
                yield Skipped("line without a definition")


def _unquoted(numbered: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Quotes are text, unless a spreadsheet saved the file: it encloses every cell that has one."""
    sample = list(islice(numbered, _SAMPLE_LINES))
    cells = [cell for _, line in sample for cell in line.split("\t") if '"' in cell]
    is_resaved = all(map(_QUOTED.fullmatch, cells)) and any(map(_NEEDS_QUOTES.search, cells))
    for number, line in chain(sample, numbered):
        yield number, _QUOTED.sub(lambda cell: cell[1].replace('""', '"'), line) if is_resaved else line


def about_the_dictionary(key: str, text: str) -> Metadata | Skipped | None:
    """What a key such as `##name` says; None for a word."""
    if key == "##sourceLang":
        return Metadata(language=text)
    if key in ("##copyright", "##license"):
        return Metadata(license=text_of(text))
    return Skipped(ABOUT) if re.match(r"##\w", key) else None


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED[found[1]], text).strip()
