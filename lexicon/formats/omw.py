"""The reader of the Open Multilingual Wordnet's tab files: words for the synsets of WordNet 3.0."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lexicon.checks import refusal
from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import Source
from lexicon.records import Lemma, Metadata, Record, Skipped

_SYNSET = re.compile(r"\d{8}-[nvasr]")
_ALIASES = {"": None, "root": "root", "brokenplural": "inflection"}
_NOT_LEMMAS = dict.fromkeys(["def", "exe"], "definition or example in a file of lemmas")
_NO_WORD = ("", "GAP!", "PSEUDOGAP!")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        language = None
        for number, line in lines(source.name, source.stream):
            fields, place = [field.strip() for field in line.split("\t")], f"{source.name}, line {number}"
            if fields[0].startswith("#"):
                if len(fields) >= 4 and language is None:
                    language = fields[1]
                    yield Metadata(license=fields[3] and f"{fields[0].lstrip('# ')}: {fields[3]}")
                else:
                    yield Skipped("comment")
            elif any(fields):
                if len(fields) < 3 or not _SYNSET.fullmatch(fields[0]):
                    raise refusal(place, "a line must hold a synset, a type and a word, with tabs between")
                prefix, is_lemma, kind = fields[1].partition("lemma")
                if not is_lemma:
                    yield Skipped(_NOT_LEMMAS.get(fields[1].rpartition(":")[2], "line of an unknown type"))
                elif (word := fields[2].replace("_", " ")) in _NO_WORD:
                    yield Skipped("lemma without a word")
                else:
                    via, id = _ALIASES.get(kind.lstrip(":"), "variant"), fields[0].replace("-s", "-a")
                    yield Lemma(id, word, via, prefix.rstrip(":") or language, place)
                    if more := sum(map(bool, fields[3:])):
                        yield Skipped("column after a lemma", more)
