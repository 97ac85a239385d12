"""Every check of an argument or an entry, and the limits that they hold it to."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from lexicon.errors import InputError, option

if TYPE_CHECKING:
    from lexicon.records import Entry, Floats, Headword, Lemma

MAX_NAME_BYTES = 1_000
MAX_TEXT_BYTES = 16_000_000
MAX_DIMENSIONS = 16_000
MAX_SPACES = 100
MAX_DEPTH = 100
MAX_SPREAD = 1_000_000
MAX_RECORD_BYTES = 32_000_000
MAX_RESULTS = 100_000
MAX_WORD_BYTES = 10_000
MAX_TITLE_BYTES = 200
MAX_MESSAGE_BYTES = 10_000
MAX_GLOSS_WORDS = 2_000
MAX_GLOSS_BYTES = 200_000
MAX_DESCRIPTION = 10_000
MAX_DOCUMENT = 10_000_000
DOCUMENT_FORMATS = ("text", "markdown", "html", "rst")
ANNOTATION_METHODS = ("context", "first", "maxids")
MAX_PATTERN = 200
ENCODINGS = "cp1256 for Arabic Windows, cp1252 for Western Windows"
NOT_UTF8 = f"the text is not UTF-8. Give {option('encoding')}: {ENCODINGS}"
TOO_LONG = f"the record is over the limit of {MAX_RECORD_BYTES:,} bytes"


def refusal(place: str, cause: str) -> InputError:
    """The error for a cause found at a place, which may be unknown."""
    return InputError(f"{place}: {cause}." if place else f"{cause[0].upper()}{cause[1:]}.")


def one_or_many(given: object) -> tuple[list[Any], bool]:
    """The items, still to be checked, and whether one was given bare."""
    if not isinstance(given, str | bytes) and isinstance(given, Iterable):
        return list(given), False
    return [given], True


def one_or_many_texts(given: object) -> tuple[list[Any], bool]:
    """Going through a mapping or a data frame would give its names, and not its texts."""
    if isinstance(given, Mapping) or hasattr(given, "itertuples"):
        kind = type(given).__name__
        raise InputError(f"Give a text or a list of texts, not a {kind}: one column, or its values.")
    return one_or_many(given)


def check_location(given: object) -> str:
    """Of a file, a folder or a URL."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Give the name of a file, not a value of the type {type(given).__name__}.")
    return os.fspath(given)


def check_name(name: str | None, kind: str) -> str | None:
    """Of a dictionary or a space."""
    if name is not None:
        check_text(name, f"the name of a {kind}", "", MAX_TITLE_BYTES)
        if not name.strip():
            raise InputError(f"The name of a {kind} cannot be empty.")
    return name


def check_dictionaries(given: object) -> list[str]:
    """One name or several, each once."""
    names, _ = one_or_many(given)
    if not names:
        raise InputError("There is no dictionary to search. Name at least one.")
    for name in names:
        check_text(name, "the name of a dictionary", "", MAX_TITLE_BYTES)
    return list(dict.fromkeys(names))


def check_word(word: object) -> None:
    check_text(word, "the word", "", MAX_WORD_BYTES)


def check_count(n: object) -> int:
    if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= int(n) <= MAX_RESULTS:
        raise InputError(f"The number of results must be from 1 to {MAX_RESULTS:,}, not {n!r:.40}.")
    return int(n)


def check_change(change: object) -> int:
    """The number of a change, which may be given as `log` returned it."""
    number = getattr(change, "change", change)
    if isinstance(number, bool) or not isinstance(number, Integral) or not 0 <= int(number) < 2**31:
        raise InputError(f"A change is given by its number, which `log` shows, not by {number!r:.40}.")
    return int(number)


def sense_id(sense: object) -> str:
    """The id of a sense, which may be given as a call returned it."""
    id = getattr(sense, "id", sense)
    id = str(id) if isinstance(id, Integral) else id
    check_text(id, "the id", "", 2 * MAX_NAME_BYTES)
    return str(id)


def check_score(score: object) -> None:
    if score is not None and (
        isinstance(score, bool) or not isinstance(score, Real) or not 0 <= float(score) <= 1
    ):
        raise InputError(f"{option('min_score')} must be a number from 0 to 1, not {score!r:.40}.")


def check_gloss(gloss: str, place: str) -> None:
    """Of a gloss whose vector is to be predicted."""
    check_text(gloss, "the gloss", place)
    if len(gloss) > 2 * MAX_GLOSS_WORDS:
        from lexicon.text.tokens import tokenize

        if (words := len(tokenize(gloss[:MAX_GLOSS_BYTES]))) > MAX_GLOSS_WORDS:
            cause = f"the gloss has over {MAX_GLOSS_WORDS:,} words, which is the limit"
            raise refusal(place, f"{cause}. Shorten it")
        check_text(gloss, f"the gloss, in {words:,} words,", place, MAX_GLOSS_BYTES)


def check_description(text: str, place: str) -> None:
    _check_length(text, "the description", place, MAX_DESCRIPTION)


def check_document(text: str, place: str) -> None:
    if isinstance(text, str) and len(text) > MAX_DOCUMENT:
        raise refusal(
            place, f"the text is over the limit of {MAX_DOCUMENT:,} characters. Annotate it in parts"
        )
    check_text(text, "the text", place, 4 * MAX_DOCUMENT)


def check_annotation(format: object, method: object, min_score: object, space: object) -> None:
    for name, value, known in ("format", format, DOCUMENT_FORMATS), ("method", method, ANNOTATION_METHODS):
        if value is not None and value not in known:
            raise InputError(
                f"There is no {name} {value!r:.40}. Give {option(name)} one of: {', '.join(known)}."
            )
    if min_score is not None and not (isinstance(min_score, Real) and 0 <= float(min_score) <= 1):
        raise InputError(f"Give {option('min_score')} a number from 0 to 1, not {min_score!r:.40}.")
    if space is not None and method != "maxids":
        raise InputError(
            f"Only maxids uses {option('space')}. Leave it out, or give {option('method', 'maxids')}."
        )


def check_spans(spans: object, text: str) -> list[tuple[int, int, str, str | None]]:
    """Each span with all four of its parts. Its word is its text, unless it names another."""
    checked = []
    for number, span in enumerate(one_or_many(spans)[0], 1):
        parts, place = one_or_many(span)[0], f"Span {number}"
        if not 2 <= len(parts) <= 4 or not all(isinstance(part, Integral) for part in parts[:2]):
            raise refusal(place, f"a span is (start, end, word, pos), not {span!r:.60}")
        (start, end), (word, pos) = parts[:2], [*parts[2:], None, None][:2]
        if not 0 <= start < end <= len(text):
            raise refusal(place, f"{start} to {end} is no stretch of a text of {len(text):,} characters")
        check_text(word := text[start:end] if word is None else word, "the word", place, MAX_WORD_BYTES)
        check_text("" if pos is None else pos, "the part of speech", place, MAX_NAME_BYTES)
        checked.append((int(start), int(end), word.replace("_", " "), pos))
    return checked


def check_filter(pos: str | None, pattern: str | None) -> None:
    if pos is not None:
        check_text(pos, "the part of speech", "", MAX_NAME_BYTES)
    if pattern is not None:
        _check_length(pattern, "the pattern", "", MAX_PATTERN)


def check_pos(pos: str, tags: Collection[str], dictionary: str) -> None:
    """Refuse a part of speech that the dictionary does not use."""
    if pos.lower() not in map(str.lower, tags):
        listed = ", ".join(list(tags)[:30]) or "none"
        raise InputError(
            f"The dictionary {dictionary!r} has no part of speech {pos[:40]!r}. It has: {listed}."
        )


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


def _check_length(text: str, what: str, place: str, limit: int) -> None:
    check_text(text, what, place)
    if len(text) > limit:
        raise refusal(place, f"{what} is over the limit of {limit:,} characters. Shorten it")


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
    elif isinstance(value, (dict, Mapping)):  # the first is the quicker test
        for name, member in value.items():
            check_text(name, f"a name in {what}", place)
            _check_value(member, what, place, depth - 1)
    elif isinstance(value, list | tuple):
        for member in value:
            _check_value(member, what, place, depth - 1)
    else:
        raise refusal(place, f"{what} holds a {type(value).__name__}, which JSON lacks")
