"""The reader of TBX termbases: both styles of 2019, and the older `martif`. A concept is a sense."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any
from xml.etree.ElementTree import Element

from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.stamps import MARK, is_mark
from lexicon.formats.translations import TRANSLATIONS, chosen, code_of
from lexicon.formats.xml.elements import Found, elements
from lexicon.formats.xml.fields import Field, joined, rest, take, text_of
from lexicon.formats.xml.wn_lmf_additions import BY_WORD
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Relation, Skipped

RELATIONS = {
    "superordinateConceptGeneric": "hypernym",
    "subordinateConceptGeneric": "hyponym",
    "superordinateConceptPartitive": "holonym",
    "subordinateConceptPartitive": "meronym",
    "broaderConceptGeneric": "hypernym",
    "broaderConceptPartitive": "holonym",
    "antonymConcept": "antonym",
    "relatedConcept": "related",
    "crossReference": "see",
}
_FRAME = dict.fromkeys(["tbx", "martif", "text", "body"], ("lang", "type", "style"))
_NEW_NAMES = {"termEntry": "conceptEntry", "langSet": "langSec", "tig": "termSec", "ntig": "termSec"}
_TYPED = {"descrip", "descripNote", "admin", "adminNote", "termNote", "transac", "transacNote", "ref", "xref"}
_TERM_TYPES = {
    **dict.fromkeys(["abbreviation", "acronym", "initialism", "shortform", "clippedterm"], "abbreviation"),
    "variant": "variant",
}
_STATUSES = ("administrativeStatus", "usageStatus", "normativeAuthorization")
_DEPRECATED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")
_DECLARED = re.compile(rb"<(?:\w+:)?(?:tbx|martif)\b[^>]*?\bxml:lang\s*=\s*[\"']([\w-]+)")


@dataclass
class _Said:
    """What a concept says in one language."""

    terms: list[Element] = field(default_factory=list)
    sections: list[Element] = field(default_factory=list)


@dataclass(frozen=True)
class _Termbase:
    """It `translates` if most concepts have no definition. `concept_of` has the concept of each id."""

    language: str
    declared: str
    translates: bool
    concept_of: dict[str, str]


def read(sources: Iterable[Source]) -> Iterator[Record]:
    counts: Counter[str] = Counter()
    defined: Counter[str] = Counter()
    concept_of: dict[str, str] = {}
    declared, source = "", None
    # The main language is known only at the end, and a reference may point ahead.
    with Spool[Found]() as spool:
        for source in sources:
            if stated := _DECLARED.search(source.head):
                declared = declared or code_of(stated[1].decode())
            for found in elements(source, ("conceptEntry", "termEntry"), _FRAME):
                if isinstance(found, Skipped):
                    yield found
                    continue
                _rename(concept := found.element)
                for code, said in _by_language(concept).items():
                    levels = concept, *said.sections, *said.terms
                    counts[code] += 1
                    defined[code] += any(
                        text_of(e) for each in levels for e in _categories(each, "definition")
                    )
                if id := concept.get("id"):
                    concept_of.update((part.get("id") or id, id) for part in concept.iter())
                spool.add(found)
        if source is None:
            return
        language = chosen(counts, source.options, source.name, declared)
        yield Metadata(language or None)
        translates = 2 * (defined[language] + defined[""]) < counts[language] + counts[""]
        termbase = _Termbase(language, declared, translates, concept_of)
        for concept, place in spool:
            yield _sense(concept, termbase, place)


def _rename(parent: Element) -> None:
    """Every style comes to look like DCT: `<descrip type="definition">` becomes `<definition>`."""
    if parent.tag in _TYPED and parent.get("type"):
        parent.tag = parent.attrib.pop("type")
    parent.tag = _NEW_NAMES.get(parent.tag, parent.tag)
    for child in parent:
        _rename(child)
    if parent.tag.endswith("Grp") and len(parent):
        parent.tag = f"{parent[0].tag}Grp"


def _categories(parent: Element, *names: str) -> Iterator[Element]:
    """An element's own data of some categories. In a group, all but the first describe the first."""
    for child in parent:
        if child.tag in names:
            yield child
        elif child.tag == "termGrp":
            yield from _categories(child, *names)
        elif child.tag.endswith("Grp") and len(child) and child[0].tag in names:
            yield child[0]


def _taken(parents: Iterable[Element], *names: str) -> list[str]:
    texts = (take(each) for parent in parents for each in _categories(parent, *names))
    return list(dict.fromkeys(filter(None, texts)))


def _by_language(concept: Element) -> dict[str, _Said]:
    found: dict[str, _Said] = defaultdict(_Said)
    for section in concept.findall("langSec"):
        said = found[code_of(section.get("lang"))]
        said.sections.append(section)
        said.terms += section.findall("termSec")
    return dict(found)


def _sense(concept: Element, termbase: _Termbase, place: str) -> Entry | Skipped:
    language, languages = termbase.language, _by_language(concept)
    own = languages.pop(language, None) or languages.pop("", _Said())
    marks = [take(each) for each in _categories(concept, "conceptOrigin") if is_mark(text_of(each))]
    if language != termbase.declared:  # read in another language, an export is another dictionary
        marks = []
    words, aliases = _words(own.terms)
    if not words and not marks:
        return Skipped(f"concept without a term in {language}" if language else "concept without a term")
    levels = [*own.sections, *own.terms]
    gloss = "; ".join(_taken(levels, "definition") or _taken([concept], "definition"))
    examples = _taken([concept, *levels], "context", "example")
    pos = _part_of_speech(own.terms)
    relations = dict.fromkeys(_relations([concept, *levels], termbase.concept_of))
    id = concept.attrib.pop("id", None)
    translations = {code or "und": _translation(said, code) for code, said in languages.items()}
    if not gloss and not marks:
        gloss = "; ".join(_taken([concept, *levels], "explanation"))
    if not gloss and not marks and termbase.translates:
        gloss = next((", ".join(each["words"]) for each in translations.values() if "words" in each), "")
    extra = _left(own, language, list(rest(concept, set(concept.findall("langSec")))))
    extra |= {TRANSLATIONS: translations} if translations else {}
    extra |= {MARK: marks[0]} if marks else {}
    sense = Entry(gloss, tuple(map(Headword, words)), id, pos, {}, tuple(aliases), tuple(examples))
    return replace(sense, relations=tuple(relations), extra=extra, place=place)


def _word(term: Element) -> str:
    return next(map(take, _categories(term, "term")), "")


def _standing(term: Element) -> tuple[int, str | None]:
    """A term's rank, and the kind of alias that it is if it is no headword."""
    status = "".join(" ".join(map(text_of, _categories(term, *_STATUSES))).lower().split())
    if status.startswith("preferred"):
        return 0, None
    if status.startswith(_DEPRECATED):
        return 3, "deprecated"
    types = (text_of(each).lower().replace(" ", "") for each in _categories(term, "termType"))
    kind = next(filter(None, map(_TERM_TYPES.get, types)), None)
    return 2 if kind else 1, kind


def _ranked(terms: list[Element]) -> list[tuple[str, str | None]]:
    """Each word once, with its kind. The preferred ones come first, and those not to be used last."""
    kinds: dict[str, str | None] = {}
    for _, kind, term in sorted([(*_standing(term), term) for term in terms], key=itemgetter(0)):
        kinds.setdefault(_word(term), kind)
    return [(word, kind) for word, kind in kinds.items() if word]


def _words(terms: list[Element]) -> tuple[list[str], list[Alias]]:
    ranked = _ranked(terms)
    count = sum(kind is None for _, kind in ranked) or 1
    return [word for word, _ in ranked[:count]], [Alias(word, str(kind)) for word, kind in ranked[count:]]


def _part_of_speech(terms: list[Element]) -> str | None:
    """That of the first term that has one. A term with another keeps it among its fields."""
    stated = [each for term in terms for each in _categories(term, "partOfSpeech") if text_of(each)]
    same = [take(each) for each in stated if text_of(each) == text_of(stated[0])]
    return same[0] if same else None


def _relations(parents: list[Element], concept_of: dict[str, str]) -> Iterator[Relation]:
    """A reference to what the file lacks stays a field."""
    for each in (each for parent in parents for each in _categories(parent, *RELATIONS)):
        if target := concept_of.get(each.get("target", "").removeprefix("#")):
            del each.attrib["target"]
            if not len(each):
                take(each)  # its text only names the target
            yield Relation(RELATIONS[each.tag], target)


def _translation(said: _Said, code: str) -> dict[str, Any]:
    levels = [*said.sections, *said.terms]
    parts = {
        "words": [word for word, _ in _ranked(said.terms)],
        "gloss": "; ".join(_taken(levels, "definition")),
        "examples": _taken(levels, "context", "example"),
    }
    return _left(said, code, []) | {name: value for name, value in parts.items() if value}


def _left(said: _Said, code: str, fields: list[Field]) -> dict[str, Any]:
    """All that was not taken of a language's sections, and under `by_word` of each of its terms."""
    by_word: dict[str, list[Field]] = defaultdict(list)
    for section in said.sections:
        tag, terms = section.attrib.pop("lang", code), section.findall("termSec")
        fields += rest(section, set(terms))
        for term in terms:
            its = by_word[_word(term)]
            its += [("lang", tag)] if tag != code else []
            its += [each for each in rest(term, unnamed=("termGrp",)) if each != ("term", "")]
    notes = {word: joined(its) for word, its in by_word.items() if its}
    return {**joined(fields), **({BY_WORD: notes} if notes else {})}
