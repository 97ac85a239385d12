"""A dictionary as TBX, in the edition of 2008, which is the one that most translation tools import."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lexicon.formats.exchange.capacity import Capacity, fitted, without_word_fields
from lexicon.formats.exchange.markup import DECLARATION, chunks, element, indented, leaf, opening, plain
from lexicon.formats.stamps import MARK
from lexicon.formats.terminology.tbx import RELATIONS
from lexicon.formats.translations import TRANSLATIONS
from lexicon.records import Entry, Metadata, Skipped

_CATEGORIES = {kind: category for category, kind in reversed(RELATIONS.items())}
_FIELDS = {
    **dict.fromkeys(["subjectfield", "subject field", "subject", "domain"], "subjectField"),
    **dict.fromkeys(["note", "notes", "comment", "comments"], "note"),
    "source": "source",
}
_ALIASES = {
    "abbreviation": ("termType", "abbreviation"),
    "variant": ("termType", "variant"),
    "deprecated": ("administrativeStatus", "deprecatedTerm-admn-sts"),
}


def _via(via: str) -> str | None:
    """A root or an inflected form is no term, and a translator would be offered it as one."""
    return via if via in _ALIASES else None if via in ("root", "inflection", "plural") else "variant"


def _said(row: Entry) -> Mapping[str, Any]:
    written = {(alias.text, *_ALIASES[alias.via]) for alias in row.aliases if alias.via in _ALIASES}
    extra = without_word_fields(row.extra, lambda *field: field in written)
    return {name: value for name, value in extra.items() if value}


CAPACITY = Capacity(
    "tbx",
    pos=lambda pos: pos if plain(pos or "") else None,
    via=_via,
    kind=lambda kind: kind if kind in _CATEGORIES else None,
    field=lambda name, _: _FIELDS.get(name.lower()),
    said=_said,
)


def write(entries: Iterable[Entry], metadata: Metadata, name: str) -> Iterator[bytes | Skipped]:
    language = metadata.language or "und"
    about = element("titleStmt", leaf("title", name))
    about += element("publicationStmt", leaf("p", metadata.license)) if metadata.license else ""
    about += element("sourceDesc", leaf("p", "Exported from Lexicon"))
    with fitted(entries, metadata, CAPACITY) as found:
        root = opening("martif", {"type": "TBX", "xml:lang": language})
        header = element("martifHeader", element("fileDesc", about))
        yield f"{DECLARATION}{root}>\n  {header}\n  <text><body>\n".encode()
        yield from chunks(_concept(sense, language, found.words) for sense in found.senses())
        yield b"  </body></text>\n</martif>\n"
        yield from found.left_out()


def _concept(sense: Entry, language: str, words: Mapping[str, str]) -> str:
    extra = sense.extra
    lines = [
        leaf("admin", extra[MARK], type="conceptOrigin") if MARK in extra else "",
        leaf("descrip", extra["subjectField"], type="subjectField") if "subjectField" in extra else "",
        leaf("admin", extra["source"], type="source") if "source" in extra else "",
        leaf("note", extra["note"]) if "note" in extra else "",
    ]
    for relation in sense.relations:
        tag = "ref" if relation.kind == "see" else "descrip"
        lines.append(
            leaf(tag, words[relation.target], type=_CATEGORIES[relation.kind], target=relation.target)
        )
    pos = leaf("termNote", sense.pos, type="partOfSpeech") if sense.pos else ""
    terms = [leaf("term", headword.word) + pos for headword in sense.headwords] or [element("term") + pos]
    terms[0] += "".join(leaf("descrip", example, type="context") for example in sense.examples)
    for alias in sense.aliases:
        category, value = _ALIASES[alias.via]
        terms.append(leaf("term", alias.text) + leaf("termNote", value, type=category))
    lines += _section(language, sense.gloss, terms)
    for code, said in extra.get(TRANSLATIONS, {}).items():
        lines += _section(code, said.get("gloss", ""), [leaf("term", word) for word in said["words"]])
    return f'    <termEntry id="{sense.id}">\n{indented(3, lines)}    </termEntry>\n'


def _section(language: str, definition: str, terms: Iterable[str]) -> Iterator[str]:
    yield opening("langSet", {"xml:lang": language}) + ">"
    if plain(definition):
        yield "  " + leaf("descrip", definition, type="definition")
    yield from (f"  <tig>{term}</tig>" for term in terms)
    yield "</langSet>"
