"""The reader of TEI dictionaries, as FreeDict and TEI Lex-0 write them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from xml.etree.ElementTree import Element

from lexicon.checks import check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.registry import plain_name
from lexicon.formats.xml.elements import Found, elements, text_of
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Skipped

_ENTRIES = ("entry", "entryFree", "superEntry", "re", "hom")
_TRANSLATIONS = ("trans", "translation", "translationEquivalent")
_HEADWORD_FORMS = (None, "lemma", "headword", "simple", "phrase", "compound", "derivative")
_ALIAS_FORMS = {
    **dict.fromkeys(["inflected", "infl", "paradigm"], "inflection"),
    **dict.fromkeys(["abbrev", "abbreviation"], "abbreviation"),
    "variant": "variant",
    "root": "root",
}
_NOT_TEXT = ("gramGrp", "bibl", "note", "pron", "lbl")
_SAMPLE = 500
_LONGEST_STEM, _MOST_MARKS = 200, 10  # so that filling in marks cannot multiply a text without end


def read(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        records = elements(source, ("teiHeader", *_ENTRIES))
        first = list(islice(records, _SAMPLE))
        yield _metadata([found.element for found in first if isinstance(found, Found)], source.name)
        for found in chain(first, records):
            if isinstance(found, Skipped):
                yield found
            elif found.element.tag != "teiHeader":
                tags = Counter(element.tag for element in found.element.iter())
                senses = sum(tags[tag] for tag in ("sense", *_ENTRIES))
                check_spread(senses, max(tags["orth"], tags["form"], tags["usg"] + tags["xr"]), found.place)
                yield from _walk(found.element, Entry("", place=found.place))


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


def _walk(element: Element, outer: Entry) -> Iterator[Record]:
    """The senses at and under an entry or a sense. Each inherits what it does not state itself."""
    sense = _described(element, outer)
    _fill_in(element.iterfind("cit/quote"), _stem(sense))
    inner = [child for child in _children(element) if child.tag in (*_ENTRIES, "sense")]
    if gloss := _gloss(element, has_senses=any(child.tag == "sense" for child in inner)):
        examples = tuple(filter(None, _examples(element)))
        yield replace(sense, gloss=gloss, id=element.get("id"), examples=examples)
    elif not inner:
        yield Skipped("sense without a gloss" if element.tag == "sense" else "entry without senses")
    for child in inner:
        yield from _walk(child, sense)


def _stem(sense: Entry) -> str:
    """What a mark such as ~ stands for."""
    word = sense.headwords[0].word if sense.headwords else ""
    return word if len(word) <= _LONGEST_STEM else ""


def _children(element: Element) -> Iterator[Element]:
    for child in element:
        yield from _children(child) if child.tag == "dictScrap" else [child]


def _described(element: Element, outer: Entry) -> Entry:
    forms = list(_forms(element, "", _stem(outer)))
    words = dict.fromkeys(text for text, via in forms if not via)
    if words and element.tag != "sense":
        roots = tuple(alias for alias in outer.aliases if alias.via == "root")
        outer = Entry("", tuple(map(Headword, words)), aliases=roots, place=outer.place)
    elif words:
        outer = replace(outer, headwords=tuple(map(Headword, words)))
    aliases = (*outer.aliases, *(Alias(text, via) for text, via in forms if via and text not in words))
    extra: dict[str, list[str]] = defaultdict(list)
    for usage in element.findall("usg"):
        extra[usage.get("type", "usage")].append(text_of(usage))
    for reference in element.findall("xr"):
        extra[reference.get("type", "see")] += map(text_of, reference.iter("ref"))
    stated = {name: "; ".join(filter(None, texts)) for name, texts in extra.items() if any(texts)}
    pos = _part_of_speech(element) or outer.pos
    return replace(outer, pos=pos, aliases=tuple(dict.fromkeys(aliases)), extra={**outer.extra, **stated})


def _forms(parent: Element, via: str, stem: str) -> Iterator[tuple[str, str]]:
    """Each spelling, with the kind of alias that it is; none for a headword."""
    if parent.tag != "form":
        yield from ((_spelling(orth, stem), via) for orth in _children(parent) if orth.tag == "orth")
    for form in (child for child in _children(parent) if child.tag == "form"):
        kind = form.get("type")
        if kind not in _HEADWORD_FORMS and kind not in _ALIAS_FORMS:
            continue
        its_via = _ALIAS_FORMS.get(kind or "", via)
        for orth in form.findall("orth") or ([form] if len(form) == 0 else []):
            is_part = orth.get("extent", "full") != "full" or orth.get("type") in (
                "segmented",
                "transliterated",
            )
            if text := orth.get("expand") or ("" if is_part else _spelling(orth, stem)):
                yield text, its_via
        yield from _forms(form, its_via, stem)


def _spelling(element: Element, stem: str) -> str:
    """A text, with the headword in place of the marks that stand for it."""
    _fill_in([element], stem)
    text = text_of(element, _NOT_TEXT)
    return re.sub("^[_~]|~", lambda _: stem, text, count=_MOST_MARKS) if stem else text


def _fill_in(parents: Iterable[Element], stem: str) -> None:
    for mark in (mark for parent in parents for mark in parent.iter()):
        if stem and "oRef" in (mark.tag, mark.get("type")) and text_of(mark) in ("", "_", "~"):
            mark.text = stem


def _part_of_speech(element: Element) -> str | None:
    groups = [element, *element.findall("gramGrp"), *element.iterfind("form/gramGrp")]
    for gram in (child for group in groups for child in group):
        if gram.tag == "pos" or (gram.tag == "gram" and gram.get("type") == "pos"):
            return gram.get("norm") or text_of(gram) or gram.get("value")
    return None


def _gloss(element: Element, has_senses: bool) -> str:
    """The definitions, else the translations, else a bare gloss."""
    children = list(_children(element))
    definitions = [text_of(child, ("bibl", "note")) for child in children if child.tag == "def"]
    translations = [
        text
        for child in children
        if child.tag == "trans" or (child.tag == "cit" and child.get("type") in _TRANSLATIONS)
        for text in _quoted(child)
    ]
    notes = [] if has_senses else [text_of(child) for child in children if child.tag == "gloss"]
    for texts, separator in ((definitions, "; "), (translations, ", "), (notes, "; ")):
        if any(texts):
            return separator.join(dict.fromkeys(filter(None, texts)))
    return ""


def _quoted(citation: Element) -> list[str]:
    parts = [part for path in ("quote", "q", "tr", "form/orth", "def") for part in citation.iterfind(path)]
    return [text_of(part, (*_NOT_TEXT, "cit")) for part in parts or [citation]]


def _examples(element: Element) -> Iterator[str]:
    for child in _children(element):
        if child.tag == "eg" or (child.tag == "cit" and child.get("type") == "example"):
            yield from _quoted(child)
