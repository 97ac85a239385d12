"""What the fields of a task record mean."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from lexicon.checks import refusal
from lexicon.formats.markup import AS_WRITTEN
from lexicon.records import Alias, Entry, Floats, Headword, Metadata, Relation

T = TypeVar("T")

TEXT_FIELDS = frozenset({"id", "word", "pos", "gloss", "example", "examples", "enid"})
_NESTED = frozenset({"headwords", "aliases", "example", "examples", "relations", "extra"})
FIELDS = TEXT_FIELDS | _NESTED | {"vectors", "_metadata", AS_WRITTEN}
# Where a record has no word, the first of these that holds text is its word.
WORD_FIELDS = ("term", "headword", "lemma", "words", "terms", "name", "title", "entry", "phrase")
_MOST_FIELDS = 100

# ISO 639-1, but for "id" and "no": in front of a number they stand for "identifier" and "number".
_LANGUAGES = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee
    el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia ie ig ii ik io is
    it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr
    ms mt my na nb nd ne ng nl nn nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si
    sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo
    xh yi yo za zh zu
"""
_PREFIXED_ID = re.compile(r"([a-z]{2})\.(?:[a-z]{3,}\.)*\d+")


def folded(name: str) -> str:
    return name.strip().lower()


@lru_cache(maxsize=256)
def spellings(names: tuple[str, ...]) -> dict[str, str]:
    """How a record with these names spells each of FIELDS that it has. The plain spelling wins."""
    found = {folded(name): name for name in reversed(names) if folded(name) in FIELDS}
    return found | {name: name for name in names if name in FIELDS}


def says_no_link(value: object) -> bool:
    """Whether an `enId` means that there is no English sense."""
    return value in (None, "", "[]", [])


def implied_language(record: dict[str, Any]) -> str | None:
    """The language of the id's prefix, unless the record is mapped: then the gloss is in the other one."""
    id = record.get(spellings(tuple(record)).get("id", "id"))
    match = _PREFIXED_ID.fullmatch(id.strip().lower()) if isinstance(id, str) else None
    if match is None or match[1] not in _LANGUAGES.split():
        return None
    return None if {f"{match[1]}gloss", f"{match[1]}word"} & set(map(folded, record)) else match[1]


def take_metadata(record: dict[str, Any]) -> Metadata:
    """What the first record says about its file."""
    stated = _shaped(Metadata, [record.get("_metadata")], language=str | None, license=str | None)
    if stated is None:
        return Metadata(implied_language(record))
    del record["_metadata"]
    return stated[0]


def take_mark(record: dict[str, Any]) -> str | None:
    """What an export put on the record; see `formats.stamps`."""
    if type(metadata := record.get("_metadata")) is not dict or type(metadata.get("export")) is not str:
        return None
    mark: str = metadata.pop("export")
    if not metadata:
        del record["_metadata"]
    return mark


def take_id(record: dict[str, Any], names: dict[str, str]) -> Any:
    id = record.pop(names.get("id", "id"), None)
    # A data frame with a gap in a column of whole numbers writes them all as 12.0.
    return int(id) if type(id) is float and id.is_integer() and abs(id) < 2**53 else id


def take_gloss(record: dict[str, Any], names: dict[str, str], place: str, spaces: Iterable[str] = ()) -> Any:
    name = names.get("gloss") or next((n for n in record if folded(n) in ("definition", "meaning")), None)
    if name is None:
        fields = ", ".join(map(repr, [*record, *spaces]))
        has = f"Its fields are {fields:.400}" if fields else "It has no fields"
        raise refusal(place, f"the record has no field 'gloss'. {has}")
    gloss = _text(record.pop(name))
    return "" if gloss is None else gloss


def to_entry(record: dict[str, Any], vectors: dict[str, Floats], place: str) -> Entry:
    """Make an entry of a record, which becomes its `extra`. Wrong types are left for `check` to name."""
    names = spellings(tuple(record))
    gloss = take_gloss(record, names, place, vectors)
    id = take_id(record, names)
    pos = _text(record.pop(names.get("pos", "pos"), None))
    word = record.pop(names.get("word", "word"), None)
    if word in (None, "", []) and "headwords" not in names:
        others = {folded(name): name for name, value in record.items() if _holds_words(value)}
        word = record.pop(next((others[name] for name in WORD_FIELDS if name in others), "word"), None)
    headwords: tuple[Headword, ...]
    if type(word) is list:
        headwords = tuple([Headword(_text(each)) for each in word if each is not None and each != ""])
    else:
        headwords = () if word is None or word == "" else (Headword(_text(word)),)
    if "enid" in names and not says_no_link(link := record.pop(names["enid"])):
        record["enId"] = link
    entry = Entry(gloss, headwords, id, pos, vectors, (), (), (), record, place)
    return entry if not record or _NESTED.isdisjoint(names) else _with_nested(entry, record, names)


def _with_nested(entry: Entry, record: dict[str, Any], names: dict[str, str]) -> Entry:
    def take(field: str, parse: Callable[[Any], tuple[T, ...] | None]) -> tuple[T, ...]:
        """A field of the expected shape. One of another shape is the source's own, and stays."""
        parsed = parse(record[names[field]]) if field in names else None
        if parsed is not None:
            del record[names[field]]
        return parsed or ()

    listed = take("headwords", _headwords)
    repeated = {headword.word for headword in listed}
    headwords = (*(headword for headword in entry.headwords if headword.word not in repeated), *listed)
    aliases = take("aliases", lambda value: _shaped(Alias, value, text=str, via=str, headword=int))
    examples = take("example", _examples) + take("examples", _examples)
    relations = take("relations", lambda value: _shaped(Relation, value, kind=str, target=str))
    for nested in take("extra", lambda value: _nested(value, record)):
        record.update(nested)
    gloss, id, pos, vectors = entry.gloss, entry.id, entry.pos, entry.vectors
    return Entry(gloss, headwords, id, pos, vectors, aliases, examples, relations, record, entry.place)


def _holds_words(value: Any) -> bool:
    return bool(value) and all(
        type(_text(item)) is str for item in (value if type(value) is list else [value])
    )


def _holds_text(value: Any) -> bool:
    return type(value[0] if type(value) is list and value else value) in (str, dict)


def is_word_map(record: dict[str, Any]) -> bool:
    """Whether a file's only record has words for its field names. A large one has "word" and "gloss" too."""
    is_sense = not {*FIELDS, "term", "headword", "lemma"}.isdisjoint(map(folded, record))
    return sum(map(_holds_text, record.values())) > (_MOST_FIELDS if is_sense else 1)


def _text(value: Any) -> Any:
    """A number where text belongs, such as the headword 1984, is text that lost its quotes."""
    if type(value) is str:
        return value
    return str(value) if type(value) is int or (type(value) is float and math.isfinite(value)) else value


def _headwords(value: Any) -> tuple[Headword, ...] | None:
    return _shaped(Headword, value, word=str, frequency=int | float | None, order=int | None)


def _examples(value: Any) -> tuple[str, ...] | None:
    if value is None or type(value) is str:
        return (value,) if value else ()
    return tuple(value) if type(value) is list and all(type(item) is str for item in value) else None


def _nested(value: Any, record: dict[str, Any]) -> tuple[dict[str, Any]] | None:
    return (value,) if type(value) is dict and value.keys() & record.keys() <= {"extra"} else None


def _shaped(kind: Callable[..., T], items: Any, /, **types: Any) -> tuple[T, ...] | None:
    """A list of objects as values of a dataclass, or None if their fields are not those of the class."""
    if type(items) is not list:
        return None
    try:
        fit = all(isinstance(value, types[name]) for item in items for name, value in item.items())
        return tuple(kind(**item) for item in items) if fit else None
    except (AttributeError, KeyError, TypeError):
        return None
