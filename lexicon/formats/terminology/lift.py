"""The reader of LIFT, in which FieldWorks and WeSay keep the lexicon of a language."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from lexicon.checks import check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.translations import TRANSLATIONS, chosen, code_of
from lexicon.formats.xml.elements import Found, elements
from lexicon.formats.xml.fields import is_taken, joined, rest, take, text_of
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Relation, Skipped

_FRAME = {"lift": ("version", "producer")}
_SENSES = ("sense", "subsense")
_RELATIONS = {"synonyms": "synonym", "antonyms": "antonym", "generic": "hypernym", "specific": "hyponym"}


def read(sources: Iterable[Source]) -> Iterator[Record]:
    of_words: Counter[str] = Counter()
    of_glosses: Counter[str] = Counter()
    source = None
    # The main languages are known only at the end, and a relation may point ahead.
    with Spool[Found]() as spool, Spool[Entry]() as senses:
        for source in sources:
            for found in elements(source, ("entry",), _FRAME):
                if isinstance(found, Skipped):
                    yield found
                elif found.element.get("dateDeleted"):
                    yield Skipped("deleted entry")
                else:
                    of_words.update(map(_code, _spellings(found.element)))
                    for sense in _senses_in(found.element):
                        of_glosses.update(list(dict.fromkeys(map(_code, _meanings(sense)))))
                    spool.add(found)
        if source is None:
            return
        # Fieldworkers often tag their language as zxx or qaa, and users then name it.
        wanted = code_of(source.options.language)
        options = source.options if wanted in of_words else replace(source.options, language=None)
        language = chosen(of_words, options, source.name)
        order = sorted(of_glosses, key=lambda code: (code != wanted, -of_glosses[code]))
        ranks = {code: at for at, code in enumerate(order)}
        yield Metadata(language or None)
        named: dict[str, Entry] = {}
        for entry, place in spool:
            for each in _entry(entry, language, ranks, place):
                if isinstance(each, Skipped):
                    yield each
                    continue
                senses.add(each)
                for id in (each.id, each.extra.get("entry@id"), each.extra.get("entry@guid")):
                    named.setdefault(str(id or ""), Entry("", each.headwords[:1], each.id))
        named.pop("", None)
        yield from (_linked(sense, named) for sense in senses)


def _code(form: Element) -> str:
    return code_of(form.get("lang"))


def _forms(parent: Element, *paths: str) -> list[Element]:
    return [form for path in paths for form in parent.findall(path) if _text(form)]


def _text(form: Element) -> str:
    return text_of(form, ("annotation",))


def _take(form: Element) -> str:
    if form.get("lang") == _code(form):
        del form.attrib["lang"]
    return take(form, ("annotation",))


def _spellings(entry: Element) -> list[Element]:
    """A citation form is the headword that a dictionary prints, where the lexical unit is a bare stem."""
    return _forms(entry, "citation/form", "lexical-unit/form")


def _meanings(sense: Element) -> list[Element]:
    return _forms(sense, "definition/form", "gloss")


def _senses_in(entry: Element) -> list[Element]:
    return [part for part in entry.iter() if part.tag in _SENSES]


def _is_sound(form: Element) -> bool:
    return not {"fonipa", "audio"}.isdisjoint(form.get("lang", "").lower().split("-"))


def _entry(entry: Element, language: str, ranks: dict[str, int], place: str) -> Iterator[Entry | Skipped]:
    own = [form for form in _spellings(entry) if _code(form) in (language, "")]
    own = [form for form in own if not _is_sound(form)] or own[:1]
    if not own or not (senses := _senses_in(entry)):
        yield Skipped("entry without senses" if own else f"entry without a word in {language or 'it'}")
        return
    variants = [form for form in _forms(entry, "variant/form") if not _is_sound(form)]
    word, *others = dict.fromkeys(map(_take, own + variants))
    aliases = tuple(Alias(text, "variant") for text in others)
    abroad = [(_code(form), _take(form)) for form in _spellings(entry) if _code(form) not in (language, "")]
    relations = _relations(entry)
    _name_fields(entry)
    apart = set(senses)
    shared = list(rest(entry, apart, ("form",)))
    check_spread(len(senses), len(aliases) + len(shared) + len(relations) + len(abroad), place)
    inherited: dict[Element, str | None] = {}
    for sense in senses:
        grammar = sense.find("grammatical-info[@value]")
        pos = inherited.get(sense) if grammar is None else grammar.attrib.pop("value") or None
        if grammar is not None and not grammar.attrib and not len(grammar) and not text_of(grammar):
            sense.remove(grammar)
        inherited.update(dict.fromkeys(sense, pos))
        gloss, translations = _glossed(sense, ranks)
        for code, text in abroad:
            translations[code].setdefault("words", []).append(text)
        examples = [_take(form) for form in _forms(sense, "example/form") if _code(form) in (language, "")]
        id, links = sense.attrib.pop("id", None), (*_relations(sense), *relations)
        extra: dict[str, Any] = joined([*shared, *rest(sense, apart, ("form",))])
        extra |= {TRANSLATIONS: dict(translations)} if translations else {}
        yield Entry(gloss, (Headword(word),), id, pos, {}, aliases, tuple(examples), links, extra, place)


def _glossed(sense: Element, ranks: dict[str, int]) -> tuple[str, dict[str, dict[str, Any]]]:
    """The definition in the best language that the sense has, else its glosses; and all the others."""
    said: dict[str, dict[str, Any]] = defaultdict(dict)
    for form in _meanings(sense):
        its = said[_code(form) or "und"]
        if form.tag == "gloss":
            its.setdefault("words", []).append(_take(form))
        else:
            its["gloss"] = "; ".join(filter(None, (its.get("gloss"), _take(form))))
    if not said:
        return "", said
    best = min(said, key=lambda code: ranks.get(code, 0))
    gloss = said[best].pop("gloss", None) or ", ".join(said[best].pop("words"))
    if not said[best]:
        del said[best]
    return gloss, said


def _relations(parent: Element) -> list[Relation]:
    found = []
    for relation in parent.findall("relation[@ref]"):
        kind = relation.get("type", "").strip().lower() or "see"
        found.append(Relation(_RELATIONS.get(kind, kind), relation.attrib.pop("ref")))
        if set(relation.keys()) <= {"type"} and not len(relation) and not text_of(relation):
            parent.remove(relation)
    return found


def _name_fields(entry: Element) -> None:
    """A trait is named by its name, and a text by its language, so that their values stay apart."""
    for part in entry.iter():
        if part.tag == "trait" and {"name", "value"} <= set(part.keys()) and not text_of(part):
            part.tag, part.text = f"trait:{part.attrib.pop('name')}", part.attrib.pop("value")
    for parent in entry.iter():
        is_read = parent.tag in ("definition", "example")
        for form in () if is_read else parent.findall("form[@lang]"):
            if (text := form.find("text")) is not None and not is_taken(form):
                text.tag = form.attrib.pop("lang") or text.tag


def _linked(sense: Entry, named: dict[str, Entry]) -> Entry:
    """A pointer to an entry leads to its first sense. One that finds no sense with an id stays as text."""
    relations, fields = [], []
    for relation in sense.relations:
        target = named.get(relation.target)
        if target and target.id is not None:
            relations.append(Relation(relation.kind, str(target.id)))
        else:
            fields.append(
                (f"relation:{relation.kind}@ref", target.headwords[0].word if target else relation.target)
            )
    return replace(sense, relations=tuple(dict.fromkeys(relations)), extra={**sense.extra, **joined(fields)})
