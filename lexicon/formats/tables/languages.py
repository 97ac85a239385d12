"""A table in several languages: which columns are whose, and which language gives the headwords."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from lexicon.checks import refusal
from lexicon.errors import InputError, option
from lexicon.formats.registry import ReadOptions
from lexicon.formats.tables.columns import DETAILS, SURE, Columns, find_columns, name_key, role_of
from lexicon.text.languages import language_code, names_a_language

EXPORTED = re.compile(r"(word|gloss):([a-z]{2,3})")
"""The name that an export gives a column of translations."""

_OWN_NAMES = {
    "ar": "(بال)?عربية?",
    "en": "(بال)?ان[جكغ]ليزية?|anglais|englisch|ingles",
    "fr": "(بال)?فرنسية?|francais",
    "de": "deutsch",
    "es": "espanol",
    "it": "italiano",
    "pt": "portugues",
}
_ROLES = ("word", "gloss")

_Places = dict[str, dict[str, int]]
"""For "word" and "gloss", the place of each language's column."""


def columns_in_language(
    rows: Sequence[Sequence[str]], options: ReadOptions, name: str, is_headed: bool = False
) -> Columns:
    """The columns of a table, with those of the languages that were not chosen as its translations."""
    header, tagged = _multilingual_header(rows, options.language)
    words, glosses = tagged["word"], tagged["gloss"]
    if not words or options.word_column is not None or DETAILS in header:
        return _with_exported(find_columns(rows, options, name, is_headed))
    plain = {role_of(title) for at, title in enumerate(header) if not _tag(title)}
    # Beside a plain Term, a column of the chosen language is the headword's only if it has definitions too.
    wanted = options.language or ""
    if wanted in words and (wanted in glosses or ("word", SURE) not in plain):
        options = replace(options, word_column=words[wanted] + 1)
        gloss = glosses.get(wanted)
        if gloss is None and not glosses and len(words) == 2 and "gloss" not in dict(plain):
            [gloss] = (at for code, at in words.items() if code != wanted)
        if gloss is not None and options.gloss_column is None:
            options = replace(options, gloss_column=gloss + 1)
        start = rows.index(header)
        columns = find_columns(rows[start:], options, name, True)
        columns = replace(columns, start=start + 1)
    else:
        try:
            columns = find_columns(rows, options, name, is_headed)
        except InputError as error:
            if wanted:
                raise (error if wanted in words else _choice(name, words, wanted)) from None
            languages = f"The table has words in {', '.join(words)}, and {option('lang')} chooses among them"
            raise InputError(f"{error.message} {languages}.") from None
    chosen = next((code for code, at in words.items() if [at] == columns.places["word"]), None)
    if chosen is None:
        return columns
    if wanted and wanted not in words:
        raise _choice(name, words, wanted)
    taken = {at for places in columns.places.values() for at in places}
    others = [(code, role, at) for role in _ROLES for code, at in tagged[role].items() if at not in taken]
    return replace(columns, language=chosen, translations=others)


def _with_exported(columns: Columns) -> Columns:
    taken = {at for places in columns.places.values() for at in places}
    found = ((EXPORTED.fullmatch(title), at) for at, title in enumerate(columns.names) if at not in taken)
    return replace(columns, translations=[(match[2], match[1], at) for match, at in found if match])


def _multilingual_header(rows: Sequence[Sequence[str]], wanted: str | None) -> tuple[Sequence[str], _Places]:
    """The row that names the words of two languages, or both columns of the wanted one, below any titles."""
    widest = 0
    for row in rows:
        if (width := sum(map(bool, row))) > max(widest, 1):
            widest = width
            tagged: _Places = {role: {} for role in _ROLES}
            for at, title in enumerate(row):
                if tag := _tag(title):
                    tagged[tag[1]].setdefault(tag[0], at)
            if len(tagged["word"]) > 1 or all(wanted in tagged[role] for role in _ROLES):
                return row, tagged
    return (), {role: {} for role in _ROLES}


def _tag(title: str) -> tuple[str, str] | None:
    """The language and the role of a column such as `French`, `term_fr` or `Definition (French)`."""
    parts = name_key(title).split()
    for at, part in enumerate(parts):
        if code := _language(part):
            rest = " ".join(parts[:at] + parts[at + 1 :]).removesuffix(" in")
            role = role_of(rest)[0] if rest not in ("", "translation", "equivalent") else "word"
            return (code, role) if role in _ROLES else None
    return None


def _language(word: str) -> str | None:
    # Too many codes of three letters are words, such as "cat" and "fin".
    if len(word) != 3 and word != "id" and names_a_language(word):
        return language_code(word)
    return next((code for code, names in _OWN_NAMES.items() if re.fullmatch(names, word)), None)


def _choice(name: str, words: dict[str, int], wanted: str) -> InputError:
    return refusal(
        name,
        f"the table has words in {', '.join(words)}, but not in {wanted}. Choose one of them with"
        f" {option('lang')}, or the columns with {option('word_column')} and {option('gloss_column')}",
    )
