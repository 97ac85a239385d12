"""The reader of Wiktionary as Wiktextract writes it: a record for each word and part of speech.

Fields are removed from a record as they are understood, and all that remain go to `extra`.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lexicon.checks import check_spread, refusal
from lexicon.errors import InputError, option
from lexicon.formats.files.json_blocks import blocks
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Skipped
from lexicon.text.languages import language_code
from lexicon.text.spelling import unmarked

Json = dict[str, Any]
# The rows of `forms` that describe a table, and those that hold something else than a form of the word.
_TABLE_ROWS = {"table-tags", "inflection-template", "multiword-construction", "error-unrecognized-form"}
_NOT_FORMS = {"class", "romanization", "transliteration", "auxiliary", "classifier", "counter"}
_THESAURUS = ("synonyms", "antonyms", "hypernyms", "hyponyms", "meronyms", "holonyms", "coordinate_terms")
_MARKUP = (
    "categories",
    "links",
    "head_templates",
    "inflection_templates",
    "etymology_templates",
    "info_templates",
)
_NEW_WORDS = {"agent", "diminutive", "augmentative"}
_WORDS = re.compile(r"[\w-]+")
_MORE = re.compile(r"\s*(?:\([^()]*\))?\s*[;:]\W*(\w.*)", re.DOTALL)
_INDEXES = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})|\w+(?:\.\w+)*")


class _Word(NamedTuple):
    language: str
    word: str
    pos: str | None
    aliases: list[Alias]
    senses: list[Json]
    place: str


class _Form(NamedTuple):
    """A word that leads to another. One that `is_stored` has a sense of its own too."""

    text: str
    via: str
    pos: str | None
    is_stored: bool


def read(sources: Iterable[Source]) -> Iterator[Record]:
    languages: Counter[str] = Counter()
    # By language. A redirect has none.
    forms: dict[str | None, dict[str, list[_Form]]] = defaultdict(lambda: defaultdict(list))
    left_out: dict[str | None, Counter[str]] = defaultdict(Counter)
    wanted = None
    # The record of "mice" may come long after that of "mouse", so words wait on disk.
    with Spool[_Word]() as words, Spool[list[tuple[str, str, str | None]]]() as names:
        for source in sources:
            wanted = source.options.language
            for block in blocks(source):
                defined = []
                for index, record in enumerate(block.records):
                    is_word = isinstance(record.get("word"), str)
                    language = str(record.pop("lang_code", None) or "") if is_word else None
                    try:
                        word = _parsed(
                            record, language, block.place(index), forms[language], left_out[language]
                        )
                    except (AttributeError, KeyError, TypeError):
                        raise refusal(
                            block.place(index), "the record is not in Wiktextract's layout"
                        ) from None
                    if word:
                        languages[word.language] += 1
                    if word and word.senses:
                        words.add(word)
                        defined.append((word.language, word.word, word.pos))
                names.add(defined)
        language = _chosen(languages, wanted) if languages else ""
        yield Metadata(language or None)
        for base, redirects in forms[None].items():
            forms[language][base] += redirects
        known = (name[1:] for block in names for name in block if name[0] == language)
        yield from _records((word for word in words if word.language == language), forms[language], known)
        counts = left_out[language] + left_out[None]
        counts["word of another language"] = languages.total() - languages[language]
        yield from (Skipped(*counted) for counted in (+counts).items())


def _chosen(languages: Counter[str], wanted: str | None) -> str:
    if len(languages) == 1:
        return next(iter(languages))
    for code, _ in languages.most_common():
        with suppress(InputError):
            if language_code(code) == wanted:
                return code
    listed = ", ".join(f"{code} ({count:,})" for code, count in languages.most_common(10))
    raise InputError(
        f"The file has words of {len(languages)} languages: {listed}. Choose one with {option('lang')}."
    )


def _records(
    words: Iterable[_Word], forms: dict[str, list[_Form]], known: Iterable[tuple[str, str | None]]
) -> Iterator[Record]:
    """A form goes to its word in the same part of speech, or else in any."""
    parts: dict[str, set[str | None]] = {}
    for text, pos in known if forms else ():
        if (base := unmarked(text)) in forms:
            parts.setdefault(base, set()).add(pos)
    senses: Counter[str] = Counter()
    for word in words:
        base, aliases = unmarked(word.word), {alias.text: alias for alias in word.aliases}
        if its_forms := forms.get(base, ()):
            senses[base] += len(word.senses)
            check_spread(senses[base], len(its_forms), word.place)
        for form in its_forms:
            if form.pos == word.pos or not (form.is_stored or form.pos in parts[base]):
                aliases.setdefault(form.text, Alias(form.text, form.via))
        aliases.pop(word.word, None)
        check_spread(len(word.senses), len(aliases), word.place)
        shared = (Headword(word.word),), tuple(aliases.values())
        for sense in word.senses:
            yield Entry(headwords=shared[0], pos=word.pos, aliases=shared[1], place=word.place, **sense)
    if lost := sum(not form.is_stored for base in forms.keys() - parts for form in forms[base]):
        yield Skipped("form of a word that is not defined in the file", lost)


def _parsed(
    record: Json, language: str | None, place: str, forms: dict[str, list[_Form]], left_out: Counter[str]
) -> _Word | None:
    """A word with its own senses. What it is a form of goes to `forms`."""
    text, pos = record.pop("title" if language is None else "word", None), record.pop("pos", None)
    pos, targets = pos and str(pos), record.pop("redirects", None) or [record.pop("redirect", None)]
    leads = {(target, "variant"): False for target in targets if isinstance(target, str)}
    if not isinstance(text, str) or (language is None and not leads):
        left_out["record without a word"] += 1
        return None
    record.pop("lang", None)  # the name of `lang_code`
    senses = []
    for sense in record.pop("senses", None) or ([] if leads else [{}]):
        glosses = sense.pop("glosses", None) or [""]
        glosses = [glosses] if isinstance(glosses, str) else glosses
        pointers = sense.get("form_of") or sense.get("alt_of")
        is_stored = bool(glosses[-1].strip()) and (not sense.get("form_of") or _has_meaning(sense, glosses))
        if pointers:  # any after the first are mostly pieces of the gloss
            lead = str(pointers[0]["word"]), _via(sense)
            leads[lead] = leads.get(lead, True) and is_stored
        if is_stored:
            senses.append(_sense(sense, glosses, left_out))
        else:
            left_out[
                "gloss that only says which form a word is" if pointers else "sense without a gloss"
            ] += 1
    for (base, via), is_stored in leads.items():
        forms[unmarked(base)].append(_Form(text, via, pos, is_stored))
    aliases = []
    if senses:
        aliases = _aliases(record, left_out)
        _share(_without_markup(record, left_out), senses, place)
    else:
        left_out["field of a word that has no sense of its own"] += len(record)
    return None if language is None else _Word(language, text, pos, aliases, senses, place)


def _via(sense: Json) -> str:
    if {"abbreviation", "initialism", "acronym"}.intersection(sense.get("tags") or ()):
        return "abbreviation"
    return "inflection" if sense.get("form_of") else "variant"


def _has_meaning(sense: Json, glosses: list[str]) -> bool:
    """Whether a `form_of` sense says more than which form it is. Its tags hold the words of grammar."""
    pointer, tags = sense["form_of"][0], set(sense.get("tags") or ())
    before, base, after = unmarked(": ".join(glosses)).rpartition(unmarked(str(pointer["word"])) or " ")
    if not base or re.match("[a-z]", after):
        said = before + base + after
    else:
        said = more[1] if (more := _MORE.match(after)) else ""
    return bool(tags & _NEW_WORDS) or (bool(said) and tags.isdisjoint(_WORDS.findall(said.lower())))


def _sense(sense: Json, glosses: list[str], left_out: Counter[str]) -> Json:
    id, examples = sense.pop("id", None), _texts(sense, "examples", sense.pop("examples", None) or (), "text")
    for name in _THESAURUS:
        if words := _texts(sense, name, sense.pop(name, None) or (), "word"):
            sense[name] = words
    if glosses[:-1]:
        sense["glosses"] = glosses[:-1]
    extra = _without_markup(sense, left_out)
    return {"gloss": glosses[-1].strip(), "id": id, "examples": tuple(examples), "extra": extra}


def _texts(extra: Json, name: str, items: Sequence[Json], key: str) -> list[str]:
    """The text of each item. One that says more is kept whole too."""
    if fuller := [item for item in items if item.keys() - {key, "sense_index"}]:
        extra[f"{name}_in_full"] = [*extra.get(f"{name}_in_full", ()), *fuller]
    return [item[key] for item in items if item.get(key)]


def _without_markup(fields: Json, left_out: Counter[str]) -> Json:
    for name in _MARKUP:
        left_out["field of wiki markup: templates, links or categories"] += bool(fields.pop(name, None))
    return fields


def _aliases(record: Json, left_out: Counter[str]) -> list[Alias]:
    """Rows such as romanisations stay in the record."""
    aliases = []
    for form in record.pop("forms", None) or ():
        text, tags = form.get("form", ""), set(form.get("tags") or ())
        if tags & _NOT_FORMS:
            record.setdefault("forms", []).append(form)
        elif tags & _TABLE_ROWS or len(text) > 200 or not any(map(str.isalnum, text)):
            left_out["heading, footnote or other cell of a table of forms"] += 1
        else:
            aliases.append(Alias(text, "variant" if tags & {"alternative", "canonical"} else "inflection"))
            left_out["grammatical tags of an alias"] += len(form) > 1
    return aliases


def _share(record: Json, senses: list[Json], place: str) -> None:
    """An item goes to the senses that it names. Else a link goes to all, and the rest to the first."""
    extras = [sense["extra"] for sense in senses]
    named = defaultdict(list)
    for number, extra in enumerate(extras, 1):
        index = str(extra.get("sense_index") or number)
        for key in {index, index.rstrip("abcdefghijklmnopqrstuvwxyz")}:
            named[key].append(number - 1)
    whole: Json = {}
    for name, value in record.items():
        if not (value and isinstance(value, list) and all(isinstance(item, dict) for item in value)):
            whole[name] = value
            continue
        given, spread = defaultdict(list), 0
        for item in value:
            owners = {at for index in _indexes(item) for at in named.get(index, ())}
            if not owners and (name not in _THESAURUS or item.get("sense_index")):
                whole.setdefault(name, []).append(item)
                continue
            check_spread(1, spread := spread + len(owners or extras), place)
            for at in owners or range(len(extras)):
                given[at].append(item)
        for at, items in given.items():
            added = _texts(extras[at], name, items, "word") if name in _THESAURUS else items
            old = extras[at].get(name, [])
            extras[at][name] = [*(old if isinstance(old, list) else [old]), *added]
    if whole:
        extras[0]["entry"] = whole | ({"entry": extras[0]["entry"]} if "entry" in extras[0] else {})


def _indexes(item: Json) -> Iterator[str]:
    """Of `1, 3–5, 6a`."""
    for found in _INDEXES.finditer(str(item.get("sense_index") or "")):
        yield from map(str, range(int(found[1]), int(found[2]) + 1)) if found[1] else [found[0]]
