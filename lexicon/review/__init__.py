"""What an editor would want to fix. Senses and a way to look words up go in, and findings come out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexicon.checks import one_or_many
from lexicon.errors import InputError
from lexicon.records import Entry
from lexicon.review import duplicates, entries, references, vocabulary
from lexicon.review.subject import Fault, LookUp, Subject


@dataclass(frozen=True, slots=True)
class Finding:
    """Something to fix in the sense with this id. If it is no error, it may be as the editor meant it."""

    kind: str
    id: str | None
    word: str
    message: str
    is_error: bool


class Kind(NamedTuple):
    is_error: bool
    find: Callable[[Subject], Iterable[Fault]]


KINDS = {
    "no-headword": Kind(True, entries.without_headword),
    "no-gloss": Kind(True, entries.without_gloss),
    "doubled-mark": Kind(True, entries.doubled_marks),
    "duplicate": Kind(True, duplicates.repeated),
    "broken-relation": Kind(True, references.broken_relations),
    "broken-reference": Kind(True, references.broken_references),
    "number-headword": Kind(False, entries.numbers),
    "shared-gloss": Kind(False, duplicates.shared),
    "near-duplicate": Kind(False, duplicates.nearly_repeated),
    "uses-own-word": Kind(False, vocabulary.own_words),
    "circle": Kind(False, vocabulary.circles),
    "undefined-word": Kind(False, vocabulary.undefined),
}


def chosen_kinds(given: str | Sequence[str] | None) -> list[str]:
    names = one_or_many(given)[0] if given else list(KINDS)
    for name in names:
        if not isinstance(name, str) or name not in KINDS:
            raise InputError(f"There is no kind {name!r:.40}. Choose from: {', '.join(KINDS)}.")
    return [name for name in KINDS if name in names]


def findings(senses: list[Entry], language: str, look_up: LookUp, kinds: Sequence[str]) -> list[Finding]:
    """By kind, the errors first."""
    subject = Subject(senses, language, look_up)
    return [
        Finding(
            kind,
            None if fault.sense is None else subject.ids[fault.sense],
            subject.word(fault.sense) if fault.word is None and fault.sense is not None else fault.word or "",
            fault.message,
            KINDS[kind].is_error and not fault.is_doubtful,
        )
        for kind in kinds
        for fault in KINDS[kind].find(subject)
    ]
