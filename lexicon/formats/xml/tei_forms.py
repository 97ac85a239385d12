"""The headwords and aliases of a TEI entry or sense."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from lexicon.formats.xml.fields import own_text, take, text_of
from lexicon.records import Alias

NOT_TEXT = ("gramGrp", "bibl", "note", "pron", "lbl", "usg")
_HEADWORD, _UNKNOWN, _PART = "", "unknown", "part"
_NO_ALIAS = (_UNKNOWN, _PART)
_KINDS = {
    **dict.fromkeys(["lemma", "headword", "simple", "phrase", "compound", "derivative"], _HEADWORD),
    **dict.fromkeys(["inflected", "infl", "paradigm"], "inflection"),
    **dict.fromkeys(["abbrev", "abbreviation"], "abbreviation"),
    **dict.fromkeys(["segmented", "transliterated"], _PART),
    "variant": "variant",
    "root": "root",
}
_MOST_MARKS = 10  # so that filling in marks cannot multiply a text without end


def children(element: Element) -> Iterator[Element]:
    for child in element:
        yield from children(child) if child.tag == "dictScrap" else [child]


def forms(element: Element, stem: str, has_word: bool) -> tuple[list[str], list[Alias]]:
    """Without a plain headword, the best of the other forms serves. `stem` is what a mark stands for."""
    found = [(orth, kind) for orth, kind in _spellings(element, _HEADWORD) if _has_text(orth)]
    choices = [_HEADWORD]
    choices += [_UNKNOWN, _PART] if element.tag != "sense" or not has_word else []
    choices += [] if has_word else ["variant", "abbreviation", "inflection", "root"]
    kinds = {kind for _, kind in found}
    best = next((kind for kind in choices if kind in kinds), _HEADWORD)
    spelled = [(_spelling(orth, stem), kind) for orth, kind in found if kind == best or kind not in _NO_ALIAS]
    words = dict.fromkeys(text for text, kind in spelled if text and kind == best)
    return list(words), [Alias(text, kind) for text, kind in spelled if text and text not in words]


def fill_in(parents: Iterable[Element], stem: str) -> None:
    """Put the headword in the elements that stand for it."""
    for mark in (mark for parent in parents for mark in parent.iter()):
        if stem and "oRef" in (mark.tag, mark.get("type")) and text_of(mark) in ("", "_", "~"):
            mark.text = stem


def _has_text(orth: Element) -> bool:
    return bool(len(orth) or orth.get("expand") or text_of(orth))


def _spellings(parent: Element, outer: str) -> Iterator[tuple[Element, str]]:
    for child in children(parent):
        if child.tag == "orth":
            is_part = child.get("extent", "full") != "full" and not child.get("expand")
            kind = _KINDS.get(child.get("type", "").lower()) or outer
            yield child, _PART if is_part else kind
        elif child.tag == "form":
            stated = child.get("type", "").lower()
            kind = (_KINDS.get(stated, _UNKNOWN) if stated else "") or outer
            if _KINDS.get(stated) == _HEADWORD or (stated in _KINDS and len(child) < 2):
                del child.attrib["type"]  # else it tells whose grammar or pronunciation is left
            if child.find("orth") is None and any(map(str.isalnum, own_text(child))):
                yield child, kind
            yield from _spellings(child, kind)


def _spelling(orth: Element, stem: str) -> str:
    fill_in([orth], stem)
    text = take(orth, (*NOT_TEXT, "form"))
    if stem:
        text = re.sub("^[_~]|~", lambda _: stem, text, count=_MOST_MARKS)
    return orth.attrib.pop("expand", "") or text
