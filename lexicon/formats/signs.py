"""Telling formats apart where a pattern cannot."""

import json
import re
from contextlib import suppress

_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_GLOSS_FIELDS = {"gloss", "definition", "meaning", "senses"}
_FIELDS = _GLOSS_FIELDS | set(
    """id word term headword lemma name title pos example examples headwords aliases relations extra vectors
    _metadata lang_code forms sounds translations categories head_templates etymology_templates""".split()
)
_GLOSSARY_FIELDS = {"description", "definitions", "meanings", "def", "desc", "explanation", "translation"}
_MOST_FIELDS = 100


def is_json_map(head: bytes) -> bool:
    """Whether a file is one JSON object whose keys are words, and not a record whose keys are fields."""
    if re.match(rb"\s*\[", head):
        return _is_glossary_list(head.decode(errors="replace"))
    if not re.match(rb'\s*\{\s*"', head) or re.match(rb"\s*\{[^\n]*\}\s*\n\s*\{", head):
        return False
    text, at, decoder = head.decode(errors="replace"), 0, json.JSONDecoder()
    keys: set[str] = set()
    with suppress(ValueError, RecursionError):  # the head may end inside a value
        while key := _KEY.match(text, at):
            keys.add(json.loads(key[1]).strip().lower())
            if re.match(r"\[\s*[-\d]", text[key.end() : key.end() + 50]):  # a vector
                return False
            _, at = decoder.raw_decode(text, key.end())
    rest = "".join(text[at:].split())
    if rest.startswith("}{") or not keys:
        return False
    fields = keys & _FIELDS
    if rest != "}":
        return not fields or (len(keys) > 20 and 10 * len(fields) < len(keys))
    # A map may define "meaning" or "word" too.
    is_record = (
        fields == keys or "gloss" in keys or (len(fields) > 1 and not fields.isdisjoint(_GLOSS_FIELDS))
    )
    return len(keys) > _MOST_FIELDS or not is_record


def is_by_columns(tree: object) -> bool:
    """Whether parsed JSON maps each field of some records to its values, by the same numbers of rows."""
    if not isinstance(tree, dict) or not all(isinstance(column, dict) for column in tree.values()):
        return False
    if not 1 < len(tree) <= _MOST_FIELDS or not {"gloss", "definition"} & {str(key).lower() for key in tree}:
        return False
    first, *others = (column.keys() for column in tree.values())
    return all(map(str.isdecimal, first)) and all(labels == first for labels in others)


def _is_glossary_list(text: str) -> bool:
    """Whether a list starts with a word and its definition, or with a record that no task file has."""
    try:
        first, _ = json.JSONDecoder().raw_decode(text.lstrip()[1:].lstrip())
    except (ValueError, RecursionError):
        return False
    if not isinstance(first, dict):
        return isinstance(first, list) and list(map(type, first)) == [str, str]
    keys = {key.strip().lower() for key in first}
    if len(keys) == 1 and keys.isdisjoint(_FIELDS):
        return all(isinstance(value, str) for value in first.values())
    return keys.isdisjoint(_GLOSS_FIELDS) and not keys.isdisjoint(_GLOSSARY_FIELDS)
