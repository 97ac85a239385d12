"""What a sense of Lexicon's own TEI export says beyond that of any other TEI dictionary."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element

from lexicon.formats.stamps import MARK, is_mark
from lexicon.formats.translations import TRANSLATIONS, code_of
from lexicon.formats.xml.fields import take, text_of


def exported(sense: Element) -> dict[str, Any]:
    """Take its mark and its translations, which there stand beside the gloss and are no part of it."""
    note = next((each for each in sense.findall("note") if each.get("type") == MARK), None)
    if note is None or not is_mark(mark := text_of(note)):
        return {}
    sense.remove(note)
    translations: dict[str, dict[str, Any]] = {}
    for cit in sense.findall("cit[@type='translationEquivalent']"):
        said = translations.setdefault(code_of(cit.attrib.pop("lang", "und")), {})
        if words := list(filter(None, map(take, cit.findall("form/orth") + cit.findall("quote")))):
            said.setdefault("words", []).extend(words)
        glosses = [said.get("gloss", ""), *map(take, cit.findall("gloss"))]
        said |= {"gloss": "; ".join(filter(None, glosses))} if any(glosses) else {}
        del cit.attrib["type"]  # whatever else it holds becomes a field
    return {MARK: mark, TRANSLATIONS: translations} if translations else {MARK: mark}
