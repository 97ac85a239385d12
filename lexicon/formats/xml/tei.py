"""The reader of TEI dictionaries, as FreeDict and TEI Lex-0 write them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import Element

from lexicon.checks import check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.registry import plain_name
from lexicon.formats.xml.elements import Found
from lexicon.formats.xml.fields import Field, joined, own_text, rest, take, text_of
from lexicon.formats.xml.includes import documents
from lexicon.formats.xml.tei_exports import exported
from lexicon.formats.xml.tei_forms import NOT_TEXT, children, fill_in, forms
from lexicon.records import Entry, Headword, Metadata, Record, Relation, Skipped

_ENTRIES = ("entry", "entryFree", "superEntry", "re", "hom")
_RECORDS = (*_ENTRIES, "sense")
_FRAME = dict.fromkeys(["TEI", "teiCorpus", "text", "group", "body", "div"], ("lang", "version"))
_UNNAMED = ("form", "gramGrp", "dictScrap")
_TRANSLATIONS = ("trans", "translation", "translationEquivalent")
_PHRASES = ("idiom", "colloc", "collocation", "phrase", "compound", "proverb")
_LINKS = ("synonym", "antonym", "hypernym", "hyponym", "meronym", "holonym")
_LINK = re.compile("(syn|ant|hyper|hypo|mero|holo)(o?nym(s|y)?)?", re.IGNORECASE)  # `syn`, `synonymy`
_SAMPLE = 500
_LONGEST_STEM = 200  # so that filling in marks cannot multiply a text without end


def read(sources: Iterable[Source]) -> Iterator[Record]:
    targets: set[str] = set()
    # A link may point to an entry that comes after it.
    with Spool[list[Entry]]() as spool:
        for name, records in documents(sources, ("teiHeader", *_ENTRIES), _FRAME):
            first = list(islice(records, _SAMPLE))
            yield _metadata([found.element for found in first if isinstance(found, Found)], name)
            for found in chain(first, records):
                if isinstance(found, Skipped):
                    yield found
                elif found.element.tag == "teiHeader":
                    if text_of(found.element, ("availability", "langUsage")):
                        yield Skipped("header, but for its language and licence")
                else:
                    walked = list(_walk(found.element, Entry("", place=found.place)))
                    yield from (each for each in walked if isinstance(each, Skipped))
                    spool.add(senses := [each for each in walked if isinstance(each, Entry)])
                    targets.update(relation.target for sense in senses for relation in sense.relations)
        named: dict[str, Entry] = {}
        for sense in chain.from_iterable(spool if targets else ()):
            for id in targets.intersection(_ids(sense)):
                named.setdefault(id, Entry("", sense.headwords[:1], sense.id))
        for sense in chain.from_iterable(spool):
            yield _linked(sense, named) if sense.relations else sense


def _metadata(first: list[Element], name: str) -> Metadata:
    """The language is that of most entries, else the header's, else that in a FreeDict name."""
    header = next((element for element in first if element.tag == "teiHeader"), Element(""))
    marked = Counter(_language(entry) for entry in first if entry is not header)
    stated = [
        language.get("ident", "")
        for language in header.iter("language")
        if (language.get("role") or language.get("n")) in ("source", "sourceLanguage", "objectLanguage")
    ]
    languages = [*(code for code, _ in marked.most_common(1)), *stated]
    languages += re.findall(r"\b([a-z]{3})-[a-z]{3}\.tei$", plain_name(name))
    terms = header.find(".//availability")
    license = text_of(terms) or next((e.get("target") for e in header.iter("licence")), None)
    return Metadata(next(filter(None, languages), None), license)


def _language(entry: Element) -> str:
    parts = *entry.iterfind("form/orth"), *entry.findall("form"), entry
    return next((code for part in parts if (code := part.get("lang"))), "")


def _walk(element: Element, outer: Entry, shared: tuple[str, ...] = ()) -> Iterator[Entry | Skipped]:
    """The senses at and under an entry or a sense. Each inherits what it does not state itself.

    `shared` are the translations of the sense above, which these senses only define.
    """
    ours = exported(element)
    parts = [_as_entry(child) for child in children(element)]
    inner = [child for child in parts if child.tag in _RECORDS]
    senses = [child for child in inner if child.tag == "sense"]
    sense = _described(element, outer)
    fill_in(element.iterfind("cit/quote"), _stem(sense))
    definitions = [text for child in parts if child.tag == "def" and (text := take(child, ("bibl", "note")))]
    translations = shared or tuple(dict.fromkeys(_quotations(parts, "trans", _TRANSLATIONS)))
    is_defined_below = bool(senses) and not definitions and all(map(_only_defines, senses))
    gloss = "" if is_defined_below else _gloss(definitions, translations)
    if not gloss and not senses and not ours:
        gloss = "; ".join(filter(None, (take(child) for child in parts if child.tag == "gloss")))
        if not gloss and not inner and any(map(str.isalpha, own_text(element))):
            gloss = take(element, {child.tag for child in element} - {"hi", "emph", "ref", "lb"})
        # A thesaurus defines by synonyms alone.
        links = [part for part in parts if part.tag == "xr" and link_kind(part.get("type", "")) == "synonym"]
        synonyms = (text_of(each, NOT_TEXT) for link in links for each in link.iter("ref"))
        gloss = gloss or ", ".join(filter(None, synonyms))
    is_sense = bool(gloss or ours)
    id = element.attrib.pop("id", None) if is_sense else None
    examples = tuple(_quotations(parts, "eg", ("example",))) if is_sense else ()
    sense = _annotated(sense, element, parts, set(inner))
    below = sum(part.tag in _RECORDS for child in inner for part in child.iter())
    size = len(sense.headwords) + len(sense.aliases) + len(sense.relations) + len(str(sense.extra)) // 100
    check_spread(below, size, sense.place)
    if is_sense:
        both = {"translations": list(translations)} if definitions and translations else {}
        yield replace(sense, gloss=gloss, id=id, examples=examples, extra={**sense.extra, **both, **ours})
    found: list[Entry | Skipped] = []
    for child in inner:
        found += _walk(child, sense, translations if is_defined_below and child.tag == "sense" else ())
    # What an element says is kept only by the senses that inherit from it.
    if not is_sense and not senses and (not inner or (sense != outer and not _is_inherited(sense, found))):
        yield Skipped("sense without a gloss" if element.tag == "sense" else "entry without senses")
    yield from found


def _is_inherited(sense: Entry, found: list[Entry | Skipped]) -> bool:
    return any(isinstance(each, Entry) and each.headwords == sense.headwords for each in found)


def _as_entry(element: Element) -> Element:
    """A phrase that is quoted with its meaning is an entry of its own."""
    is_phrase = element.tag == "cit" and element.get("type") in _PHRASES
    if is_phrase and any(part.tag == "def" or part.get("type") in _TRANSLATIONS for part in element):
        element.tag = "re"
        for quote in element.findall("quote"):
            quote.tag = "quote" if quote.get("type") else "orth"
    return element


def _only_defines(sense: Element) -> bool:
    return all(child.tag in ("def", "usg") for child in sense) and bool(text_of(sense.find("def")))


def _gloss(definitions: list[str], translations: tuple[str, ...]) -> str:
    defined, translated = "; ".join(dict.fromkeys(definitions)), ", ".join(translations)
    return f"{translated} ({defined})" if defined and translated else defined or translated


def _quotations(parts: list[Element], tag: str, types: tuple[str, ...]) -> Iterator[str]:
    """The texts of the citations of a type, which either the citation or its quotation states."""
    for part in (part for part in parts if part.tag in (tag, "cit")):
        quotes = [each for path in ("quote", "q", "tr", "form/orth") for each in part.findall(path)]
        if part.tag == tag or part.get("type") in types:
            quotes = quotes or part.findall("def") or [part]
            if len(part) <= len(quotes) and part.keys() == ["type"]:
                del part.attrib["type"]  # else it tells what the rest belongs to
        else:
            quotes = [quote for quote in quotes if quote.get("type") in types]
        for quote in quotes:
            if quote.get("type") in types:
                del quote.attrib["type"]
            if text := take(quote, (*NOT_TEXT, "cit")):
                yield text


def _stem(sense: Entry) -> str:
    """What a mark such as ~ stands for."""
    word = sense.headwords[0].word if sense.headwords else ""
    return word if len(word) <= _LONGEST_STEM else ""


def _described(element: Element, outer: Entry) -> Entry:
    """The words and the part of speech. An entry with a word of its own inherits only the root."""
    words, aliases = forms(element, _stem(outer), bool(outer.headwords))
    pos = _part_of_speech(element)
    replaced: dict[str, Any] = {}
    if words and [headword.word for headword in outer.headwords] not in ([], words):
        replaced["under"] = [headword.word for headword in outer.headwords]
    if words and element.tag != "sense" and "under" in replaced:
        roots = tuple(alias for alias in outer.aliases if alias.via == "root")
        outer = Entry("", aliases=roots, place=outer.place)
    if pos and outer.pos not in (None, pos):
        replaced["entry/pos"] = outer.pos
    return replace(
        outer,
        headwords=tuple(map(Headword, words)) or outer.headwords,
        pos=pos or outer.pos,
        aliases=tuple(dict.fromkeys((*outer.aliases, *aliases))),
        extra={**outer.extra, **replaced},
    )


def _part_of_speech(element: Element) -> str | None:
    groups = [element, *element.findall("gramGrp"), *element.iterfind("form/gramGrp")]
    for gram in (child for group in groups for child in group):
        if gram.tag == "pos" or (gram.tag == "gram" and gram.get("type") == "pos"):
            gram.attrib.pop("type", None)
            return gram.attrib.pop("norm", None) or take(gram) or gram.attrib.pop("value", None)
    return None


def _annotated(sense: Entry, element: Element, parts: list[Element], inner: set[Element]) -> Entry:
    """With its labels and links, and all that is left of the element."""
    fields: list[Field] = []
    links: dict[str, list[str]] = {}
    relations = list(sense.relations)
    for part in parts:
        if part.tag == "usg" and text_of(part):
            fields.append((part.attrib.pop("type", "usage"), take(part)))
        elif part.tag == "xr":
            kind = part.attrib.pop("type", "see")
            kind = link_kind(part.attrib.pop("subtype", kind) if kind == "related" else kind)
            references = [each for each in part.iter() if each.tag in ("ref", "ptr")]
            for reference in references or [part]:
                if reference.get("type") in ("entry", "sense"):
                    del reference.attrib["type"]
                links.setdefault(links_name(kind), []).append(take(reference, NOT_TEXT))
                targets = reference.get("target", "").split()
                relations += [Relation(kind, target[1:]) for target in targets if target.startswith("#")]
    extra = dict(sense.extra)
    for name, words in links.items():
        _add(extra, name, list(filter(None, words)))
    for name, text in joined([*fields, *rest(element, inner, _UNNAMED)]).items():
        _add(extra, name, text)
    return replace(sense, relations=tuple(relations), extra=extra)


def link_kind(stated: str) -> str:
    found = _LINK.fullmatch(stated)
    return next(kind for kind in _LINKS if kind.startswith(found[1].lower())) if found else stated


def links_name(kind: str) -> str:
    return f"{kind}s" if kind in _LINKS else kind


def _add(extra: dict[str, Any], name: str, value: str | list[str]) -> None:
    """A sense's own value joins the inherited one."""
    old = extra.get(name, value)
    if isinstance(old, str) and isinstance(value, str):
        extra[name] = "; ".join(dict.fromkeys(filter(None, (old, value))))
    elif value or old:
        texts = (text for each in (old, value) for text in ([each] if isinstance(each, str) else each))
        extra[name] = list(dict.fromkeys(texts))


def _ids(sense: Entry) -> list[str]:
    """Its own, and those of the elements around it."""
    outer = (sense.extra.get(f"{tag}@id", "") for tag in _RECORDS)
    return [str(sense.id), *(id for ids in outer for id in ids.split("; "))]


def _linked(sense: Entry, named: dict[str, Entry]) -> Entry:
    """A pointer gives the word that it leads to, and is a relation if that word's sense has an id."""
    extra, relations = dict(sense.extra), []
    for relation in sense.relations:
        if target := named.get(relation.target):
            _add(extra, links_name(relation.kind), [headword.word for headword in target.headwords])
            if target.id is not None:
                relations.append(Relation(relation.kind, str(target.id)))
    return replace(sense, relations=tuple(dict.fromkeys(relations)), extra=extra)
