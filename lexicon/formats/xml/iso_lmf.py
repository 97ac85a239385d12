"""The reader of ISO 24613 LMF, in which elements are described by `<feat att="…" val="…"/>`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from lexicon.checks import check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.xml.elements import elements, text_of
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Relation, Skipped

_TEXTS = ("text", "writtenform", "definition", "gloss", "sentence", "example", "value")
_INFLECTIONS = ("writtenform", "plural", "past")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    targets: dict[str, str] = {}
    definitions: dict[str, str] = {}
    # A sense may take its definition from a synset, or point to a sense, that comes after it.
    with Spool[Entry]() as spool:
        for source in sources:
            for found in elements(source, ("LexicalEntry", "Synset", "feat")):
                if isinstance(found, Skipped):
                    yield found
                elif (element := found.element).tag == "feat":
                    said = dict([_feature(element)])
                    yield Metadata(said.get("language"), said.get("license") or said.get("licence"))
                elif element.tag == "Synset":
                    definitions[element.get("id", "")] = _definition(element)
                elif senses := list(_senses(element, found.place)):
                    for sense in senses:
                        spool.add(sense)
                        if sense.id is not None:
                            targets[str(sense.id)] = str(sense.id)
                            targets.setdefault(element.get("id", ""), str(sense.id))
                else:
                    yield Skipped("entry without senses")
        for sense in spool:
            if not (gloss := sense.gloss or definitions.get(sense.extra.get("synset", ""))):
                yield Skipped("sense without a gloss")
                continue
            relations = tuple(
                Relation(r.kind, targets[r.target]) for r in sense.relations if r.target in targets
            )
            yield from [Skipped("relation to a sense that is not in the file")] * (
                len(sense.relations) - len(relations)
            )
            yield replace(sense, gloss=gloss, relations=relations)


def _feature(feat: Element) -> tuple[str, str]:
    return feat.get("att", "").strip().lower(), " ".join(feat.get("val", "").split())


def _features(element: Element) -> dict[str, str]:
    """An element's features and attributes, by their names in lower case."""
    found: dict[str, dict[str, None]] = {name.lower(): {value: None} for name, value in element.items()}
    for name, value in map(_feature, element.findall("feat")):
        if name and value:
            found.setdefault(name, {})[value] = None
    return {name: "; ".join(values) for name, values in found.items()}


def _forms(element: Element, names: Iterable[str] = ("writtenform",)) -> list[str]:
    """The spellings of a form and of its representations."""
    stated = [(name.lower(), value.strip()) for part in element.iter() for name, value in part.items()]
    pairs = [*map(_feature, element.iter("feat")), *stated]
    return list(dict.fromkeys(value for name, value in pairs if name in names and value))


def _texts(parent: Element, *tags: str) -> list[str]:
    """What each child of these names says, itself or through its first representation."""
    found = []
    for child in (child for child in parent if child.tag in tags):
        features = (_features(part) for part in child.iter() if part.tag != "feat")
        found.append(
            next((each[name] for each in features for name in _TEXTS if name in each), text_of(child))
        )
    return [text for text in found if text]


def _definition(sense: Element) -> str:
    features = _features(sense)
    return (
        "; ".join(_texts(sense, "Definition"))
        or features.get("definition")
        or features.get("gloss")
        or ", ".join(_texts(sense, "Equivalent"))
    )


def _senses(entry: Element, place: str) -> Iterator[Entry]:
    lemma = entry.find("Lemma")
    lemma = Element("Lemma") if lemma is None else lemma
    words, shared = _forms(lemma), _features(lemma) | _features(entry)
    aliases = [Alias(word, "variant") for word in words[1:]]
    known = set(words)
    for form in entry.findall("WordForm"):
        aliases += [Alias(text, "inflection") for text in _forms(form, _INFLECTIONS) if text not in known]
    if "root" in shared:
        aliases.append(Alias(shared["root"], "root"))
    shared.pop("id", None)
    shared.pop("writtenform", None)
    senses = list(entry.iter("Sense"))
    check_spread(len(senses), len(aliases) + len(shared), place)
    for sense in senses:
        extra, gloss = shared | _features(sense), _definition(sense)
        id, pos = extra.pop("id", None), extra.pop("partofspeech", None)
        examples = [*_texts(sense, "SenseExample", "Context", "Example"), extra.pop("example", "")]
        relations = []
        for features in map(_features, sense.findall("SenseRelation")):
            kind = features.get("type") or features.get("label") or "other"
            relations += [Relation(kind, target) for target in features.get("targets", "").split()]
        yield Entry(
            gloss,
            tuple(map(Headword, words[:1])),
            id,
            pos,
            aliases=tuple(dict.fromkeys(aliases)),
            examples=tuple(filter(None, examples)),
            relations=tuple(relations),
            extra={name: value for name, value in extra.items() if value != gloss},
            place=place,
        )
