"""The reader of ISO 24613 LMF, in which elements are described by `<feat att="…" val="…"/>`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from lexicon.checks import check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.xml.elements import elements
from lexicon.formats.xml.fields import joined, own_text, rest, take, text_of
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Relation, Skipped

_FRAME = {"LexicalResource": ("dtdVersion",), "GlobalInformation": (), "Lexicon": ()}
_TEXTS = ("text", "writtenform", "definition", "gloss", "sentence", "example", "value")
_INFLECTIONS = ("writtenform", "plural", "past")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    targets: dict[str, str] = {}
    synsets: dict[str | None, tuple[str, dict[str, str]]] = {}
    unused: set[str | None] = set()
    # A sense may take its definition from a synset, or point to a sense, that comes after it.
    with Spool[Entry]() as spool:
        for source in sources:
            for found in elements(source, ("LexicalEntry", "Synset", "feat"), _FRAME):
                if isinstance(found, Skipped):
                    yield found
                    continue
                is_feature = found.element.tag == "feat"
                element = _plain(found.element)
                id = "" if is_feature else _feature(element, "id")
                if is_feature:
                    yield _metadata(element.tag, text_of(element))
                elif element.tag == "Synset":
                    if id in synsets:
                        yield Skipped("synset with the id of a later one")
                    gloss = _definition(element)
                    synsets[id] = gloss, joined([(f"Synset/{name}", text) for name, text in rest(element)])
                    unused.add(id)
                elif senses := list(_senses(element, id, found.place)):
                    for sense in senses:
                        spool.add(sense)
                        if sense.id is not None:
                            targets[str(sense.id)] = str(sense.id)
                            targets.setdefault(id, str(sense.id))
                else:
                    yield Skipped("entry without senses")
        for sense in spool:
            named = sense.extra.get("synset") or None
            definition, extra = synsets.get(named, ("", {}))
            if not (gloss := sense.gloss or definition):
                yield Skipped("sense without a gloss")
                continue
            unused.discard(named)
            extra = extra | ({"Synset/Definition": definition} if definition not in gloss else {})
            relations = tuple(
                Relation(r.kind, targets[r.target]) for r in sense.relations if r.target in targets
            )
            if dangling := len(sense.relations) - len(relations):
                yield Skipped("relation to a sense that is not in the file", dangling)
            yield replace(sense, gloss=gloss, relations=relations, extra={**extra, **sense.extra})
    if unused:
        yield Skipped("synset that no sense names", len(unused))


def _metadata(name: str, value: str) -> Record:
    if name == "language":
        return Metadata(value)
    return Metadata(license=value) if name in ("license", "licence") else Skipped("feature of the whole file")


def _plain(element: Element) -> Element:
    """Features and attributes alike become children, named in lower case, with their values as text."""
    for child in element:
        _plain(child)
    if element.tag == "feat":
        element.tag = element.attrib.pop("att", "").strip().lower() or "feat"
        element.text = element.attrib.pop("val", "") + (element.text or "")
        return element
    for at, (name, value) in enumerate(element.items()):
        element.insert(at, feature := Element(name.lower()))
        feature.text = value
    element.attrib.clear()
    return element


def _feature(element: Element, *names: str) -> str:
    """Take the first of these features that an element has."""
    for name in names:
        if text := "; ".join(filter(None, (take(child) for child in element if child.tag == name))):
            return text
    return ""


def _forms(element: Element, names: Iterable[str] = ("writtenform",)) -> list[str]:
    """The spellings of a form and of its representations."""
    return list(dict.fromkeys(filter(None, (take(part) for part in element.iter() if part.tag in names))))


def _texts(parent: Element, *tags: str) -> Iterator[str]:
    """What each child of these names says, itself or through its first representation."""
    for child in (child for child in parent if child.tag in tags):
        text = next(filter(None, (_feature(part, *_TEXTS) for part in child.iter())), "")
        if text := text or (own_text(child) and take(child, [part.tag for part in child if part.text])):
            yield text


def _definition(sense: Element) -> str:
    return (
        "; ".join(_texts(sense, "Definition"))
        or _feature(sense, "definition", "gloss")
        or ", ".join(_texts(sense, "Equivalent"))
    )


def _relations(sense: Element) -> Iterator[Relation]:
    for relation in sense.findall("SenseRelation"):
        if targets := _feature(relation, "targets").split():
            kind = _feature(relation, "type", "label") or "other"
            yield from (Relation(kind, target) for target in targets)


def _senses(entry: Element, entry_id: str, place: str) -> Iterator[Entry]:
    lemma = entry.find("Lemma")
    lemma = Element("Lemma") if lemma is None else lemma
    forms = [text for form in entry.findall("WordForm") for text in _forms(form, _INFLECTIONS)]
    words = _forms(lemma) or _feature(entry, "writtenform").split("; ")[:1]
    words = list(filter(None, words)) or forms[:1]
    aliases = [Alias(word, "variant") for word in words[1:]]
    aliases += [Alias(text, "inflection") for text in dict.fromkeys(forms) if text not in words]
    if root := _feature(entry, "root") or _feature(lemma, "root"):
        aliases.append(Alias(root, "root"))
    pos = _feature(entry, "partofspeech") or _feature(lemma, "partofspeech") or None
    senses = list(entry.iter("Sense"))
    apart = set(senses)
    shared = [*rest(entry, apart, ("Lemma",)), *([("LexicalEntry@id", entry_id)] if entry_id else [])]
    check_spread(len(senses), len(aliases) + len(shared), place)
    for sense in senses:
        gloss, id, its_pos = _definition(sense), _feature(sense, "id"), _feature(sense, "partofspeech")
        examples = [*_texts(sense, "SenseExample", "Context", "Example"), _feature(sense, "example")]
        relations = tuple(_relations(sense))
        extra = joined([*shared, *rest(sense, apart)])
        headwords, shown = tuple(map(Headword, words[:1])), tuple(filter(None, examples))
        yield Entry(
            gloss, headwords, id or None, its_pos or pos, {}, tuple(aliases), shown, relations, extra, place
        )
