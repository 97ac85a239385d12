"""A dictionary as TEI Lex-0. Neighbouring senses with the same forms and part of speech share an entry."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from lexicon.formats.exchange.capacity import Capacity, fitted
from lexicon.formats.exchange.markup import DECLARATION, chunks, element, indented, leaf, opening, plain
from lexicon.formats.stamps import MARK
from lexicon.formats.translations import TRANSLATIONS
from lexicon.formats.xml.tei import link_kind, links_name
from lexicon.records import Entry, Metadata, Skipped

_FORMS = {"inflection": "inflected", "variant": "variant", "abbreviation": "abbreviation", "root": "root"}
_LINKS = {kind: f"{kind}y" for kind in ("synonym", "antonym", "hypernym", "hyponym", "meronym")}
_TOKEN = re.compile(r"[\w@/:.-]+")  # a `type` has no spaces


def _field(name: str, text: str) -> str | None:
    kind = "_".join(name.removeprefix("note:").split())
    return f"note:{kind}" if _TOKEN.fullmatch(kind) and kind != MARK else None


def _said(row: Entry) -> Mapping[str, Any]:
    own = {"entry@id", "entry@lang", "xr/ref@target", *(links_name(each.kind) for each in row.relations)}
    return {name: value for name, value in row.extra.items() if name not in own}


CAPACITY = Capacity(
    "tei",
    pos=lambda pos: pos if plain(pos or "") else None,
    via=lambda via: via if via in _FORMS else "inflection" if via == "plural" else "variant",
    kind=lambda kind: link_kind(kind) if re.fullmatch(r"[\w-]+", kind) and kind != TRANSLATIONS else None,
    field=_field,
    said=_said,
)


def write(entries: Iterable[Entry], metadata: Metadata, name: str) -> Iterator[bytes | Skipped]:
    language = metadata.language or "und"
    with fitted(entries, metadata, CAPACITY) as found:
        root = opening("TEI", {"xmlns": "http://www.tei-c.org/ns/1.0", "type": "lex-0"})
        yield f"{DECLARATION}{root}>\n{_header(metadata, name, language)}  <text><body>\n".encode()
        groups = groupby(
            found.senses(), lambda sense: (sense.headwords or sense.id, sense.aliases, sense.pos)
        )
        yield from chunks(
            _entry(number, list(senses), language, found.words)
            for number, (_, senses) in enumerate(groups, 1)
        )
        yield b"  </body></text>\n</TEI>\n"
        yield from found.left_out()


def _header(metadata: Metadata, name: str, language: str) -> str:
    title = leaf("title", name)
    terms = leaf("licence", metadata.license) if metadata.license else element("p")
    about = element("titleStmt", title)
    about += element("publicationStmt", element("publisher") + element("availability", terms))
    usage = element("langUsage", element("language", ident=language, role="objectLanguage"))
    parts = indented(2, [element("fileDesc", about), element("profileDesc", usage)])
    return f"  <teiHeader>\n{parts}  </teiHeader>\n"


def _form(text: str, kind: str | None = None) -> str:
    return element("form", leaf("orth", text), type=kind)


def _entry(number: int, senses: list[Entry], language: str, words: Mapping[str, str]) -> str:
    first = senses[0]
    lines = [_form(headword.word, "lemma") for headword in first.headwords]
    lines += [_form(alias.text, _FORMS[alias.via]) for alias in first.aliases]
    lines += [element("gramGrp", leaf("gram", first.pos, type="pos"))] if first.pos else []
    for sense in senses:
        lines += [f'<sense xml:id="{sense.id}">', *(f"  {line}" for line in _sense(sense, words)), "</sense>"]
    start = opening("entry", {"xml:id": f"_.{number}", "xml:lang": language})
    return f"    {start}>\n{indented(3, lines)}    </entry>\n"


def _sense(sense: Entry, words: Mapping[str, str]) -> Iterator[str]:
    if plain(sense.gloss):
        yield leaf("def", sense.gloss)
    for code, said in sense.extra.get(TRANSLATIONS, {}).items():
        for at, word in enumerate(said["words"]):
            gloss = leaf("gloss", said["gloss"]) if not at and "gloss" in said else ""
            yield element("cit", _form(word) + gloss, type="translationEquivalent", **{"xml:lang": code})
    yield from (element("cit", leaf("quote", example), type="example") for example in sense.examples)
    for relation in sense.relations:
        reference = leaf("ref", words[relation.target], type="sense", target=f"#{relation.target}")
        subtype = None if relation.kind in _LINKS else relation.kind
        yield element("xr", reference, type=_LINKS.get(relation.kind, "related"), subtype=subtype)
    for name, text in sense.extra.items():
        if name != TRANSLATIONS:
            yield leaf("note", text, type=name.removeprefix("note:"))
