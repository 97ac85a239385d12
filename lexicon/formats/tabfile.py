"""The tab files that PyGlossary writes: `##` lines about the dictionary, then `word|word<tab>definition`."""

import re
from collections.abc import Iterable, Iterator

from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import Source
from lexicon.formats.markup import text_of, without_html
from lexicon.records import Entry, Headword, Metadata, Record, Skipped

_WORD = re.compile(r"(?:\\.|[^|])+")
_ESCAPE = re.compile(r"\\([nt|\\])")
_ESCAPED = {"n": "\n", "t": "\t", "|": "|", "\\": "\\"}


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        for number, line in lines(source.name, source.stream):
            written, _, rest = line.partition("\t")
            key, text = written.strip(), _unescaped(rest)
            if key == "##sourceLang":
                yield Metadata(language=text)
            elif key in ("##copyright", "##license"):
                yield Metadata(license=text_of(text))
            elif re.match(r"##\w", key):
                yield Skipped("line about the dictionary, such as its name")
            elif text:
                words = dict.fromkeys(filter(None, map(_unescaped, _WORD.findall(key))))
                place = f"{source.name}, line {number}"
                yield without_html(Entry(text, tuple(map(Headword, words)), place=place))
            elif key:
                yield Skipped("line without a definition")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED[found[1]], text).strip()
