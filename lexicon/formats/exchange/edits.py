"""Taking the edits that were made in an export, without taking what it could not hold for deleted."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from lexicon.errors import InputError
from lexicon.formats.exchange.capacity import Fitting, alias_key, once
from lexicon.formats.exchange.markup import plain
from lexicon.formats.registry import FORMATS
from lexicon.formats.stamps import PartialStamp
from lexicon.formats.translations import TRANSLATIONS
from lexicon.records import Alias, Entry, Headword, Stamp

T = TypeVar("T")
Completion = Callable[[Entry, Entry], Entry]
"""Takes the sense that was exported and the row that came back, and gives the sense as it was edited."""


def completion_of(stamps: Iterable[Stamp], language: str, ids: Container[str]) -> Completion | None:
    """For an export with these stamps, unless it holds everything."""
    formats = sorted({stamp.format for stamp in stamps if isinstance(stamp, PartialStamp)})
    if len(formats) > 1:
        raise InputError(f"The files are exports in {' and '.join(formats)}. Import one format at a time.")
    return partial(_edited, Fitting(FORMATS[formats[0]].load("capacity"), language, ids)) if formats else None


def _edited(fitting: Fitting, base: Entry, row: Entry) -> Entry:
    """`base`, with each difference between what was written of it and `row`."""
    headwords, places = _headwords(base.headwords, row.headwords, fitting)
    relations = [(each, fitting.relation(each)) for each in base.relations]
    return replace(
        base,
        gloss=_text(base.gloss, row.gloss),
        pos=base.pos if plain(fitting.capacity.pos(base.pos) or "") == plain(row.pos or "") else row.pos,
        headwords=headwords,
        aliases=_aliases(base, row, headwords, places, fitting),
        examples=tuple(_listed(base.examples, row.examples, plain)),
        relations=(*_kept(relations, set(row.relations)), *_new(relations, row.relations, lambda each: each)),
        extra=_extra(base.extra, dict(fitting.capacity.said(row)), fitting),
        vectors=row.vectors,
        place=row.place,
    )


def _text(old: str, new: str) -> str:
    return old if plain(old) == plain(new) else new


def _listed(old: Sequence[T], new: Sequence[T], key: Callable[[T], str]) -> list[T]:
    """The file's items in its order, as they were where they are the same. A blank one was never written."""
    if list(dict.fromkeys(filter(None, map(key, old)))) == list(map(key, new)):
        return list(old)
    known = {key(item): item for item in reversed(old)}
    return [*(known.get(key(item), item) for item in new), *(item for item in old if not key(item))]


def _kept(pairs: Sequence[tuple[T, Hashable]], found: set[Any]) -> list[T]:
    """Of items and what was written of each, those that were not written or are still there."""
    return [item for item, written in pairs if written is None or written in found]


def _new(pairs: Sequence[tuple[T, Hashable]], found: Sequence[T], key: Callable[[T], Hashable]) -> list[T]:
    written = {written for _, written in pairs}
    return [item for item in found if key(item) not in written]


def _word(headword: Headword) -> str:
    return plain(headword.word)


def _headwords(
    old: Sequence[Headword], new: Sequence[Headword], fitting: Fitting
) -> tuple[tuple[Headword, ...], dict[str, int]]:
    """The headwords, and each old word's place among them. A new word where one went respells it."""
    before, now = once(filter(_word, old), _word), {_word(each): each for each in reversed(new)}
    known = {_word(each): each for each in before}
    respelled = {
        _word(theirs): ours
        for ours, theirs in zip(before, new, strict=False)
        if _word(ours) not in now and _word(theirs) not in known
    }
    headwords, places = [], dict[str, int]()
    for at, headword in enumerate(_listed(old, new, _word)):
        if ours := respelled.get(word := _word(headword)):
            headword = replace(ours, word=headword.word)
            places.setdefault(_word(ours), at)
        written = fitting.headword(ours or known.get(word, headword))
        if written and written.frequency != now[word].frequency:
            headword = replace(headword, frequency=now[word].frequency)
        places.setdefault(word, at)
        headwords.append(headword)
    return tuple(headwords), places


def _aliases(
    base: Entry, row: Entry, headwords: Sequence[Headword], places: Mapping[str, int], fitting: Fitting
) -> tuple[Alias, ...]:
    if not base.aliases and not row.aliases:
        return ()

    def moved(alias: Alias, words: Sequence[Headword]) -> Alias:
        return replace(alias, headword=places.get(_word(words[alias.headword]), 0) if words else 0)

    def key(alias: Alias, words: Sequence[Headword]) -> Hashable:
        return alias_key(moved(alias, words) if fitting.capacity.has_counts else replace(alias, headword=0))

    shown = once(filter(_word, base.headwords), _word)
    is_same = list(map(_word, headwords)) == list(map(_word, base.headwords))
    pairs = [
        (alias if is_same else moved(alias, base.headwords), written and key(written, shown))
        for alias, written in zip(base.aliases, fitting.aliases(base), strict=True)
    ]
    new = _new(pairs, row.aliases, lambda alias: key(alias, row.headwords))
    kept = _kept(pairs, {key(alias, row.headwords) for alias in row.aliases})
    return (*kept, *(moved(alias, row.headwords) for alias in new))


def _extra(old: Mapping[str, Any], new: dict[str, Any], fitting: Fitting) -> dict[str, Any]:
    extra = dict(old)
    for written, name in fitting.fields(old).items():
        if written in new:
            extra[name] = _text(old[name], str(new.pop(written)))
        else:
            del extra[name]
    if written_abroad := fitting.translations(old):
        abroad = new.pop(TRANSLATIONS, {})
        extra[TRANSLATIONS] = _translations(old[TRANSLATIONS], written_abroad, abroad)
        if not extra[TRANSLATIONS]:
            del extra[TRANSLATIONS]
    return _added(extra, new)


def _translations(old: Mapping[str, Any], written: Mapping[str, Any], new: Any) -> dict[str, Any]:
    found, new = dict(old), dict(new) if isinstance(new, dict) else {}
    for code, parts in written.items():
        said, theirs = dict(old[code]), dict(new.pop(code, {}))
        for name in parts:
            if name not in theirs:
                del said[name]
            elif name == "words":
                said[name] = _listed(said[name], theirs.pop(name), plain)
            else:
                said[name] = _text(said[name], theirs.pop(name))
        found[code] = _added(said, theirs)
        if not found[code]:
            del found[code]
    return _added(found, new)


def _added(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """What a file adds never replaces what its editor did not see: it gets a name of its own, with a `_`."""
    found = dict(old)
    for name, value in new.items():
        if isinstance(found.get(name), dict) and isinstance(value, dict):
            found[name] = _added(found[name], value)
            continue
        while found.setdefault(name, value) != value:
            name += "_"
    return found
