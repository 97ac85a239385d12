"""The reader of SKOS, and of vocabularies that label and define in RDF Schema. A concept is a sense."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from lexicon.checks import check_spread, refusal
from lexicon.formats.files.sources import Source
from lexicon.formats.translations import TRANSLATIONS, chosen, code_of
from lexicon.formats.xml.fields import joined
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Relation, Skipped

if TYPE_CHECKING:
    from rdflib.term import Node

    from lexicon.formats.terminology.rdf import Properties

_PREFIXES = {
    "http://www.w3.org/2004/02/skos/core#": "",
    "http://www.w3.org/2008/05/skos-xl#": "",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
    "http://www.w3.org/2002/07/owl#": "owl:",
    "http://purl.org/dc/terms/": "dcterms:",
    "http://purl.org/dc/elements/1.1/": "dc:",
    "http://purl.obolibrary.org/obo/": "obo:",
    "http://creativecommons.org/ns#": "cc:",
}
# In each of these, the first that a concept has is taken, and the others stay fields.
_LABELS = ("prefLabel", "rdfs:label", "altLabel")
_DEFINITIONS = (
    *("definition", "obo:IAO_0000115", "rdfs:comment", "dcterms:description", "dc:description", "scopeNote"),
)
_LICENCES = ("dcterms:license", "cc:license", "dcterms:rights", "dc:rights")
_ALIASES = {"altLabel": "synonym", "hiddenLabel": "variant"}
_RELATIONS = {
    "broader": "hypernym",
    "narrower": "hyponym",
    "related": "related",
    "rdfs:subClassOf": "hypernym",
}
_TEXTS = ("literalForm", "rdf:value")
_NO_CONCEPTS = {"ConceptScheme", "Collection", "OrderedCollection", "Label", "owl:Ontology"}


class _Value(NamedTuple):
    """A property's text or IRI. `language` is None for an IRI, and "" for a text that names none."""

    text: str
    language: str | None


_Said = dict[str, list[_Value]]


def read(sources: Iterable[Source]) -> Iterator[Record]:
    statements, source = None, None
    for source in sources:
        if find_spec("rdflib") is None:
            raise refusal(source.name, "SKOS needs rdflib. Install it with: pip install 'lexicon-db[skos]'")
        from lexicon.formats.terminology.rdf import Statements

        statements = Statements() if statements is None else statements
        yield from statements.take(source)
    if source is None or statements is None:
        return
    graph = _Graph(statements.about, source.name)
    counts = Counter(code for node in graph.concepts for code in graph.languages(node))
    language = chosen(counts, source.options, source.name)
    yield Metadata(language or None, graph.license())
    kept = {node: None for node in graph.concepts if not {language, ""}.isdisjoint(graph.languages(node))}
    ids = set(map(graph.id, kept))
    for node in kept:
        id = graph.id(node)
        yield _sense(graph.take(node), id, language, ids, f"{source.name}, {id or 'a blank node':.200}")
    for node in graph.concepts:
        if node not in kept:
            graph.take(node)
            yield Skipped(f"concept without a label in {language}" if language else "concept without a label")
    if others := sum(map(len, graph.left.values())):
        yield Skipped("statement about something that is no concept", others)


@lru_cache(4096)
def _name(iri: str) -> str:
    """SKOS's own names are bare, well-known ones have their usual prefix, and others are whole."""
    space = iri[: max(iri.rfind("/"), iri.rfind("#")) + 1]
    return _PREFIXES[space] + iri[len(space) :] if space in _PREFIXES else iri


class _Graph:
    """`left` has the subjects whose statements nothing has taken."""

    def __init__(self, about: dict[Node, Properties], name: str) -> None:
        from rdflib import BNode, Literal

        from lexicon.formats.terminology.rdf import BASE

        self._about, self.left = about, dict(about)
        self._blank, self._literal, self._base = BNode, Literal, BASE
        texts = ((node, self._objects(node, *_TEXTS)) for node in about)
        self._texts = {node: list(map(self._value, found)) for node, found in texts if found}
        for node, uses in Counter(v for its in about.values() for _, v in its if v in self._texts).items():
            check_spread(uses, len(self._texts[node]), name)
        typed = {node for node in about if "Concept" in self._types(node)}
        # Beside concepts, what has a plain label is a publisher or a property.
        labels = _LABELS[:1] if typed else _LABELS[:2]
        self.concepts = {
            node: None
            for node in about
            if node in typed or (self._objects(node, *labels) and _NO_CONCEPTS.isdisjoint(self._types(node)))
        }

    def _objects(self, node: Node, *names: str) -> list[Node]:
        return [value for predicate, value in self._about.get(node, ()) if _name(str(predicate)) in names]

    def _types(self, node: Node) -> set[str]:
        return {_name(str(value)) for value in self._objects(node, "rdf:type")}

    def id(self, node: Node) -> str | None:
        return None if isinstance(node, self._blank) else str(node).removeprefix(self._base)

    def _value(self, node: Node) -> _Value:
        if isinstance(node, self._literal):
            return _Value(" ".join(node.split()), code_of(node.language))
        return _Value(self.id(node) or "", None)

    def languages(self, concept: Node) -> list[str]:
        labels = self._objects(concept, *_LABELS)
        values = (each for label in labels for each in self._texts.get(label) or [self._value(label)])
        return list(dict.fromkeys(v.language for v in values if v.text and v.language is not None))

    def license(self) -> str | None:
        others = (node for node in self._about if node not in self.concepts)
        found = (each for node in others for name in _LICENCES for each in self._objects(node, name))
        return next(filter(None, (self._value(each).text for each in found)), None)

    def take(self, concept: Node) -> _Said:
        """A label or a note may be a node. Its text is the value, and the rest is under its path."""
        said: _Said = defaultdict(list)
        self.left.pop(concept, None)
        for predicate, node in self._about[concept]:
            name = _name(str(predicate))
            if node not in self._texts and (node in self.concepts or not isinstance(node, self._blank)):
                said[name].append(self._value(node))
                continue
            said[name] += self._texts.get(node, ())
            if id := self.id(node):
                said[f"{name}@id"].append(_Value(id, None))
            # Only its first user gets all that it says, or a shared node could multiply a file.
            for inner, value in () if node in self.concepts else self.left.pop(node, ()):
                if (step := _name(str(inner))) not in _TEXTS:
                    said[f"{name}/{step}"].append(self._value(value))
        return said


def _sense(said: _Said, id: str | None, language: str, ids: set[str | None], place: str) -> Entry:
    def take(name: str, *codes: str) -> list[str]:
        values = said.get(name, [])
        said[name] = [value for value in values if value.language not in codes]
        return list(dict.fromkeys(value.text for value in values if value.text and value.language in codes))

    def first(names: Iterable[str], *codes: str) -> list[str]:
        return next(filter(None, (take(name, *codes) for name in names)), [])

    words, gloss = first(_LABELS, language, ""), "; ".join(first(_DEFINITIONS, language, ""))
    others = [Alias(text, via) for name, via in _ALIASES.items() for text in take(name, language, "")]
    aliases, examples = (
        tuple(each for each in others if each.text not in words),
        take("example", language, ""),
    )
    relations, fields = [], []
    abroad: dict[str, _Said] = defaultdict(lambda: defaultdict(list))
    for name, values in said.items():
        for value in values:
            if value.language not in (None, "", language):
                abroad[str(value.language)][name].append(value)
            elif name in _RELATIONS and value.language is None and value.text in ids:
                relations.append(Relation(_RELATIONS[name], value.text))
            elif (name, _name(value.text)) != ("rdf:type", "Concept"):
                fields.append((name, value.text))
    extra: dict[str, Any] = joined(fields)
    extra |= {TRANSLATIONS: {code: _translation(its) for code, its in abroad.items()}} if abroad else {}
    headwords, links = tuple(map(Headword, words)), tuple(dict.fromkeys(relations))
    return Entry(gloss, headwords, id, None, {}, aliases, tuple(examples), links, extra, place)


def _translation(said: _Said) -> dict[str, Any]:
    words = list(dict.fromkeys(value.text for name in _LABELS for value in said.pop(name, ()) if value.text))
    definitions = next((said.pop(name) for name in _DEFINITIONS if name in said), [])
    parts = {"words": words, "gloss": "; ".join(value.text for value in definitions if value.text)}
    fields = joined([(name, value.text) for name, values in said.items() for value in values])
    return {name: value for name, value in parts.items() if value} | fields
