"""What an edit names, and the sense that it leaves."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from lexicon.checks import check_text, one_or_many
from lexicon.errors import InputError, NotFoundError, option
from lexicon.records import Alias, Entry, Headword, Related, Relation

T = TypeVar("T")
Texts = str | Sequence[str]
OneRelation = str | tuple[str, str] | Relation | Related
Relations = OneRelation | Sequence[OneRelation]
"""A relation is a kind and a target's id: a pair, or the text `KIND=ID`."""

_OF_THE_SENSE = ("synonym", "abbreviation")  # the other aliases are forms of one headword


@dataclass(frozen=True)
class Edit:
    word: Texts | None = None
    gloss: str | None = None
    pos: str | None = None
    add_word: Texts = ()
    remove_word: Texts = ()
    add_example: Texts = ()
    remove_example: Texts = ()
    add_alias: Texts = ()
    remove_alias: Texts = ()
    via: str | None = None
    add_relation: Relations = ()
    remove_relation: Relations = ()
    set: Mapping[str, Any] | None = None
    unset: Texts = ()

    def applied(self, entry: Entry) -> Entry:
        """To add what is there changes nothing. To remove what is not there is an error."""
        entry = _with_words(entry, *self._words([headword.word for headword in entry.headwords]))
        via = "synonym" if self.via is None else texts(self.via, "the kind of an alias")[0]
        aliases = _changed(
            entry.aliases,
            [Alias(text, via) for text in texts(self.add_alias, "an alias")],
            texts(self.remove_alias, "an alias", as_typed=True),
            "alias",
            lambda alias: alias.text,
        )
        examples = _changed(
            entry.examples,
            texts(self.add_example, "an example"),
            texts(self.remove_example, "an example", as_typed=True),
            "example",
        )
        removed = map(_relation_text, relations(self.remove_relation))
        related = _changed(entry.relations, relations(self.add_relation), removed, "relation", _relation_text)
        if not isinstance(self.set, Mapping | None):
            raise InputError(f"Give {option('set')} each field with its name, as in {{'Owner': 'Ann'}}.")
        if "" in (self.set or ()):
            raise InputError("The name of a field cannot be empty.")
        kept = _changed(entry.extra, (), texts(self.unset, "a field's name", as_typed=True), "extra field")
        return replace(
            entry,
            gloss=entry.gloss if self.gloss is None else self.gloss,
            pos=entry.pos if self.pos is None else None if self.pos == "" else self.pos,
            aliases=aliases,
            examples=examples,
            relations=related,
            extra={**{name: entry.extra[name] for name in kept}, **(self.set or {})},
        )

    def _words(self, old: list[str]) -> tuple[Sequence[str], dict[str, str]]:
        """The new headwords; and for one that takes the place of another, that other."""
        words = old if self.word is None else texts(self.word, "a headword")
        if isinstance(self.word, str):
            words += [word for word in (old if words[0] in old else old[1:]) if word != words[0]]
        renamed = dict(
            zip([w for w in words if w not in old], [w for w in old if w not in words], strict=False)
        )
        added, removed = texts(self.add_word, "a headword"), texts(self.remove_word, "a headword", True)
        return _changed(words, added, removed, "headword"), renamed


def texts(given: object, what: str, as_typed: bool = False) -> list[str]:
    items = one_or_many(given)[0] if given is not None else []
    for item in items:
        check_text(item, what, "")
        if not (as_typed or item.strip()):
            raise InputError(f"{what.capitalize()} cannot be empty.")
    return list(dict.fromkeys(items if as_typed else map(str.strip, items)))


def relations(given: Relations | None) -> list[Relation]:
    is_pair = (
        isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], str) and "=" not in given[0]
    )
    found = []
    for item in [given] if is_pair else [] if given is None else one_or_many(given)[0]:
        parts = item.split("=", 1) if isinstance(item, str) else item
        parts = (parts.kind, parts.target) if isinstance(parts, Relation | Related) else parts
        if not isinstance(parts, tuple | list) or len(parts) != 2:
            raise InputError(f"A relation is a kind and an id, as in hypernym=en.5, not {item!r:.60}.")
        [kind], [target] = texts([parts[0]], "the kind of a relation"), texts(str(parts[1]), "an id")
        found.append(Relation(kind, target))
    return found


def _relation_text(relation: Relation) -> str:
    return f"{relation.kind}={relation.target}"


def _changed(
    items: Iterable[T], added: Iterable[T], removed: Iterable[str], what: str, name: Callable[[T], str] = str
) -> tuple[T, ...]:
    """The one item that is added takes the place of the one that is removed."""
    old, gone = list(items), list(removed)
    for text in gone:
        if text not in (names := dict.fromkeys(map(name, old))):
            listed = ", ".join(f"{each[:80]!r}" for each in list(names)[:30]) or "none"
            raise NotFoundError(f"The sense has no {what} {text[:200]!r}. It has: {listed}.")
    kept = [item for item in old if name(item) not in gone]
    new = [item for item in dict.fromkeys(added) if item not in kept]
    at = list(map(name, old)).index(gone[0]) if len(gone) == len(new) == 1 else len(kept)
    return (*kept[:at], *new, *kept[at:])


def _with_words(entry: Entry, words: Sequence[str], renamed: Mapping[str, str]) -> Entry:
    """A word in another's place takes over its aliases and frequency. One that goes takes its forms along."""
    old = [headword.word for headword in entry.headwords]
    if list(words) == old:
        return entry
    sources = [renamed.get(word, word) for word in words]
    places = {at: sources.index(word) for at, word in enumerate(old) if word in sources}
    headwords = tuple(
        replace(entry.headwords[old.index(source)], word=word) if source in old else Headword(word)
        for word, source in zip(words, sources, strict=True)
    )
    aliases = tuple(
        replace(alias, headword=places.get(alias.headword, 0))
        for alias in entry.aliases
        if alias.headword in places or alias.via in _OF_THE_SENSE or not old
    )
    return replace(entry, headwords=headwords, aliases=aliases)
