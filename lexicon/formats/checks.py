"""What must hold for any entry, wherever it comes from."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from lexicon.errors import InputError

if TYPE_CHECKING:
    from lexicon.records import Entry, Floats, Headword, Lemma

MAX_NAME_BYTES = 1_000
MAX_TEXT_BYTES = 16_000_000
MAX_DIMENSIONS = 16_000
MAX_SPACES = 100
MAX_DEPTH = 100
MAX_SPREAD = 1_000_000
MAX_RECORD_BYTES = 32_000_000
ENCODINGS = "utf-16 for Excel's Unicode Text, cp1256 for Arabic Windows, cp1252 for Western Windows"
NOT_UTF8 = f"the text is not UTF-8. Give --encoding: {ENCODINGS}"
TOO_LONG = f"the record is over the limit of {MAX_RECORD_BYTES:,} bytes"


def refusal(place: str, cause: str) -> InputError:
    """The error for a cause found at a place, which may be unknown."""
    return InputError(f"{place}: {cause}." if place else f"{cause[0].upper()}{cause[1:]}.")


def check(entry: Entry) -> None:
    """Raise an InputError that names the entry's place, unless the entry can be stored as it is."""
    place = entry.place
    check_text(entry.gloss, "the gloss", place)
    check_id(entry.id, place)
    if entry.pos is not None:
        check_text(entry.pos, "the part of speech", place, MAX_NAME_BYTES)
    for headword in entry.headwords:
        check_text(headword.word, "a headword", place, MAX_NAME_BYTES)
        if headword.frequency is not None or headword.order is not None:
            _check_numbers(headword, place)
    for alias in entry.aliases:
        check_text(alias.text, "an alias", place, MAX_NAME_BYTES)
        check_text(alias.via, "the kind of an alias", place, MAX_NAME_BYTES)
        if type(alias.headword) is not int or not 0 <= alias.headword < max(len(entry.headwords), 1):
            cause = f"the alias {alias.text!r} stands for headword {alias.headword!r}, which the sense lacks"
            raise refusal(place, f"{cause}. Headwords are counted from 0")
    for example in entry.examples:
        check_text(example, "an example", place)
    for relation in entry.relations:
        check_text(relation.kind, "the kind of a relation", place, MAX_NAME_BYTES)
        check_text(relation.target, "the target of a relation", place, MAX_NAME_BYTES)
    for space, vector in entry.vectors.items():
        check_vector(space, vector, place)
    for name, value in entry.extra.items():
        check_text(name, "the name of a field", place)
        _check_value(value, f"the field {name!r}", place, MAX_DEPTH)


def check_lemma(lemma: Lemma) -> None:
    check_id(lemma.id, lemma.place)
    check_text(lemma.word, "the word", lemma.place, MAX_NAME_BYTES)
    check_text(lemma.language or "", "the language", lemma.place, MAX_NAME_BYTES)


def check_text(text: object, what: str, place: str, limit: int = MAX_TEXT_BYTES) -> None:
    if type(text) is str and text.isascii() and len(text) <= limit and "\0" not in text:
        return
    if not isinstance(text, str):
        raise refusal(place, f"{what} must be text, not {text!r:.60}")
    if "\0" in text:
        raise refusal(place, f"{what} contains a NUL character, which PostgreSQL cannot store. Remove it")
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        code = f"U+{ord(text[error.start]):04X}"
        if "\udc80" <= text[error.start] <= "\udcff":  # how Python passes on an argument's stray bytes
            raise refusal(place, f"{what} is not UTF-8. Check the terminal's encoding") from None
        raise refusal(place, f"{what} contains a lone surrogate, {code}, which is no character") from None
    if size > limit:
        raise refusal(place, f"{what} has {size:,} bytes, and the limit is {limit:,}. Shorten it")


def check_spread(senses: int, forms: int, place: str) -> None:
    """Each sense of an entry gets all its forms, so a small entry could make a vast dictionary."""
    if senses * forms > MAX_SPREAD:
        cause = f"{senses:,} senses would each get {forms:,} forms"
        raise refusal(place, f"{cause}, which in all is over the limit of {MAX_SPREAD:,}. Split the entry")


def check_id(id: object, place: str) -> None:
    if isinstance(id, str):
        check_text(id, "the id", place, MAX_NAME_BYTES)
    elif id is not None and not (type(id) is int and -(2**63) <= id < 2**64):
        raise refusal(place, f"the id must be text or a whole number of at most 64 bits, not {id!r:.60}")


def check_vector(space: str, vector: Floats, place: str) -> None:
    import numpy as np

    check_text(space, "the name of a space", place, MAX_NAME_BYTES)
    if not space:
        raise refusal(place, "a vector has no name. Name its space")
    if vector.ndim != 1 or not 0 < vector.size <= MAX_DIMENSIONS:
        shape = " by ".join(f"{length:,}" for length in vector.shape) or "no"
        cause = f"the vector {space!r} has {shape} dimensions"
        raise refusal(place, f"{cause}, and must be a list of 1 to {MAX_DIMENSIONS:,} numbers")
    finite = np.isfinite(vector)
    if np.count_nonzero(finite) < vector.size:
        at = int(finite.argmin())
        what = "NaN" if np.isnan(vector[at]) else "Infinity, or a number too large for float32,"
        raise refusal(place, f"the vector {space!r} has {what} at position {at + 1}")


def _check_numbers(headword: Headword, place: str) -> None:
    frequency, order = headword.frequency, headword.order
    if frequency is not None and not (isinstance(frequency, (int, float)) and abs(frequency) < 1e38):
        raise refusal(place, f"the frequency of {headword.word!r} must be a number, not {frequency!r:.60}")
    if order is not None and not (type(order) is int and 0 <= order < 2**31):
        raise refusal(place, f"the order of {headword.word!r} must be a whole number, not {order!r:.60}")


def _check_value(value: object, what: str, place: str, depth: int) -> None:
    if isinstance(value, str):
        check_text(value, what, place)
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise refusal(place, f"{what} holds NaN or Infinity, which JSON lacks. Write null instead")
    elif value is None or isinstance(value, int):
        return
    elif depth == 0:
        raise refusal(place, f"{what} is nested more than {MAX_DEPTH} deep")
    elif isinstance(value, Mapping):
        for name, member in value.items():
            check_text(name, f"a name in {what}", place)
            _check_value(member, what, place, depth - 1)
    elif isinstance(value, list | tuple):
        for member in value:
            _check_value(member, what, place, depth - 1)
    else:
        raise refusal(place, f"{what} holds a {type(value).__name__}, which JSON lacks")
