"""JSON and YAML that map each word to its definition, to several, or to a record; and lists of records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from lexicon.checks import MAX_DEPTH, MAX_RECORD_BYTES, check_spread, refusal
from lexicon.formats import unread
from lexicon.formats.files.document import document
from lexicon.formats.files.sources import MAX_DOCUMENT_BYTES, Source
from lexicon.formats.glossaries.tabfile import about_the_dictionary
from lexicon.formats.glossaries.trees import from_json, from_yaml, listed
from lexicon.formats.markup import without_html
from lexicon.formats.registry import ReadOptions
from lexicon.formats.signs import is_by_columns
from lexicon.formats.tables import dicts
from lexicon.formats.tables.columns import role_of
from lexicon.records import Entry, Headword, Metadata, Record, Skipped
from lexicon.text.languages import names_a_language
from lexicon.text.pos import USUAL_PARTS

_SENSES = ("senses", "meanings", "definitions")
_ENTRIES = ("glossary", "terms", "words", "entries", "dictionary", "definitions")
_WRAPPERS = (*_ENTRIES, "data", "items", "results")
_ABOUT = ("metadata", "meta", "info")
_PARTS = (*USUAL_PARTS, "pronoun", "preposition", "conjunction", "interjection")
_BESIDE = "field beside the entries, such as a title"
_MOST_FIELDS = 12


def read_json(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        tree = from_json(document(source, MAX_DOCUMENT_BYTES), source.name)
        if is_by_columns(tree):
            raise refusal(source.name, unread.cause(unread.BY_COLUMNS))
        yield from _records(_of_file(tree, source), source)


def read_yaml(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        trees = [tree for tree in from_yaml(document(source, MAX_RECORD_BYTES), source.name) if tree]
        for tree in [trees] if all(_is_record(tree, source.options) for tree in trees) else trees:
            yield from _records(_of_file(tree, source), source)


def _of_file(tree: Any, source: Source) -> Any:
    """A folder may have a file for each term, named after it. A file for each letter is a map."""
    options, stem = source.options, PurePosixPath(source.name).stem
    gloss = _field(tree, "gloss", options)
    if not source.is_member or not gloss or len(tree) > _MOST_FIELDS or _wrapped(tree, options):
        return tree
    if _is_record(tree, options):
        return [tree]
    is_named = len(stem) > 1 and stem.lower() not in _WRAPPERS and not isinstance(tree[gloss], dict)
    return {stem: [tree]} if is_named else tree


def _records(tree: Any, source: Source) -> Iterator[Record]:
    options, name = source.options, source.name
    while isinstance(tree, dict) and (inner := _wrapped(tree, options)) is not None:
        yield from _beside(tree, inner)
        tree = tree[inner]
    if isinstance(tree, dict) and _is_grouped(tree, options):
        for section, group in tree.items():
            for record in _of_pairs(list(group.items()), options, name):
                if isinstance(record, Entry) and len(section) > 1:
                    record = replace(record, extra={"section": section, **record.extra})
                yield record
    elif isinstance(tree, dict):
        yield from _of_pairs(list(tree.items()), options, name)
    elif not isinstance(tree, list):
        raise refusal(name, "this is plain text. Write each entry as `word: definition`")
    elif all(isinstance(item, dict) and len(item) == 1 for item in tree):
        yield from _of_pairs([pair for item in tree for pair in item.items()], options, name)
    elif all(isinstance(item, list) and len(item) == 2 and isinstance(item[0], str) for item in tree):
        yield from _of_pairs(list(map(tuple, tree)), options, name)
    else:
        yield from dicts.read((row for item in tree for row in _flattened(item, name)), options, name)


def _wrapped(tree: dict[str, Any], options: ReadOptions) -> str | None:
    """The key under which the entries stand, as in {"title": …, "terms": […]}."""
    nested = [key for key, value in tree.items() if value and isinstance(value, list | dict)]
    nested = [key for key in nested if key.lower() not in _ABOUT] or nested
    if len(tree) > _MOST_FIELDS or not nested:
        return None
    key = max(nested, key=lambda key: len(tree[key]))
    if any(
        _field(each, "gloss", options) for other in nested for each in listed(tree[other]) if other != key
    ):
        return None
    if isinstance(value := tree[key], list):
        records = sum(_is_record(item, options) for item in value)  # some may lack a definition
        return key if 2 * records >= len(value) else None
    # Among many words may be "definition".
    is_entry = len(value) <= _MOST_FIELDS and _field(value, "gloss", options)
    return key if key.lower() in _WRAPPERS and not is_entry else None


def _is_grouped(tree: dict[str, Any], options: ReadOptions) -> bool:
    """Whether the keys are letters or subjects. Records share their fields, but groups differ."""
    groups = list(tree.values())
    if len(groups) < 2 or not all(isinstance(group, dict) for group in groups):
        return False
    keys = [key for group in groups for key in group if key.lower() not in _PARTS]
    records = sum(bool(_field(group, "gloss", options)) for group in groups)
    return len(set(keys)) > max(0.8 * sum(map(len, groups)), len(groups)) and 2 * records <= len(groups)


def _beside(tree: dict[str, Any], inner: str) -> Iterator[Record]:
    for key, value in tree.items():
        if isinstance(value, str) and key.lower() in ("license", "licence"):
            yield Metadata(license=value)
        elif isinstance(value, str) and key.lower() in ("language", "lang"):
            yield Metadata(language=value)
        elif key != inner:
            yield Skipped(_BESIDE)


def _of_pairs(pairs: list[tuple[str, Any]], options: ReadOptions, name: str) -> Iterator[Record]:
    entries = []
    for key, value in pairs:
        if about := about_the_dictionary(key, str(value)):
            yield about
            options = replace(options, separator=options.separator or "|")  # as PyGlossary joins headwords
        elif key or value:
            entries += [(key, each) for each in listed(value) or [None]]
    if not any(isinstance(value, dict) for _, value in entries):
        yield from (_entry(key, value, options.separator, name) for key, value in entries)
        return
    rows = [(key, row) for key, value in entries for row in _flattened(value, name)]
    fields = {field: "" for _, row in rows if isinstance(row, dict) for field in row}
    word, gloss = _field(fields, "word", options), _field(fields, "gloss", options) or "gloss"

    def record(key: str, value: Any) -> dict[str, Any]:
        row: dict[str, Any] = value if isinstance(value, dict) else {gloss: value}
        if word and row.get(word):
            return row if row[word] == key else {"key": key} | row
        return {word or "word": key} | row | {word or "word": key}

    yield from dicts.read((record(key, row) for key, row in rows), options, name)


def _entry(key: str, value: Any, separator: str | None, name: str) -> Record:
    place = f"{name}, the word {key[:40]!r}"
    if isinstance(value, list):
        raise refusal(place, "a list holds a list. Give a definition, or a list of definitions")
    if not (gloss := "" if value is None else str(value).strip()):
        return Skipped("word without a definition")
    words = dict.fromkeys(filter(None, map(str.strip, key.split(separator) if separator else [key])))
    return without_html(Entry(gloss, tuple(map(Headword, words)), place=place))


def _flattened(item: Any, name: str, depth: int = 0) -> list[Any]:
    """A record for each of the senses that a record lists, with the fields that they share."""
    if not isinstance(item, dict) or depth > MAX_DEPTH:
        return [item]
    item = dict(pair for key, value in item.items() for pair in _by_language(key, value))
    senses, shared = _senses(item)
    if not senses:
        return [item]
    rows = [row for sense in senses for row in _flattened(sense, name, depth + 1)]
    check_spread(len(rows), len(item), name)

    def outer(field: str, row: dict[str, Any]) -> str:
        """A field of the whole record gives way to the sense's own, and its id is not that of several."""
        is_other = row.get(field, shared[field]) != shared[field]
        return f"record {field}" if is_other or (len(rows) > 1 and role_of(field)[0] == "id") else field

    return [{outer(field, row): each for field, each in shared.items()} | row for row in rows]


def _by_language(key: str, value: Any) -> list[tuple[str, Any]]:
    """`fr: {term: hache}` is the column `term_fr`."""
    if isinstance(value, dict) and _field(value, "word", ReadOptions()) and names_a_language(key):
        return [(f"{field}_{key}", each) for field, each in value.items()]
    return [(key, value)]


def _senses(item: dict[str, Any]) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The senses that a record lists, by such a name or by their parts of speech, and its other fields."""
    plain = ReadOptions()
    for key, value in item.items():
        if not value or key.lower() not in (*_SENSES, *_ENTRIES):
            continue
        shared = {field: each for field, each in item.items() if field != key}
        are_records = all(isinstance(sense, dict) for sense in listed(value))
        if (
            key.lower() not in _SENSES
            and are_records
            and any(_is_record(each, plain) for each in listed(value))
        ):
            return listed(value), {f"section {field}": each for field, each in shared.items()}
        if key.lower() in _SENSES and (are_records or not _field(shared, "gloss", plain)):
            return list(map(_sense, listed(value))), shared
    parts = [] if _field(item, "gloss", plain) else [key for key in item if key.lower() in _PARTS]
    senses = [{"pos": key} | _sense(each) for key in parts for each in listed(item[key]) if each]
    return senses, {field: each for field, each in item.items() if field not in parts}


def _sense(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        return {"definition": value}
    is_text = not _field(value, "gloss", ReadOptions())
    return {"definition" if is_text and key == "text" else key: each for key, each in value.items()}


def _field(item: Any, role: str, options: ReadOptions) -> str | None:
    """The field of a record that most surely holds its word, or its gloss."""
    if not isinstance(item, dict):
        return None
    if (given := getattr(options, f"{role}_column")) is not None and str(given) in item:
        return str(given)
    fitting = [key for key in item if role_of(key)[0] == role or (role == "gloss" and key.lower() in _SENSES)]
    return max(fitting, key=lambda key: role_of(key)[1], default=None)


def _is_record(item: Any, options: ReadOptions) -> bool:
    is_small = isinstance(item, dict) and len(item) <= 2 * _MOST_FIELDS
    return bool(is_small and _field(item, "word", options) and _field(item, "gloss", options))
