"""The reader of Wiktionary as Wiktextract writes it: a record for each word and part of speech."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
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

# The rows of `forms` that describe a table, or hold something else than a form of the word.
_NOT_FORMS = {"table-tags", "inflection-template", "class", "romanization", "transliteration", "auxiliary"}
_NOT_FORMS |= {"classifier", "counter", "multiword-construction", "error-unrecognized-form"}
_LINKAGES = ("synonyms", "antonyms", "hypernyms", "hyponyms", "meronyms", "holonyms", "coordinate_terms")


class _Word(NamedTuple):
    language: str
    word: str
    pos: str | None
    aliases: list[Alias]
    senses: list[dict[str, Any]]
    place: str


def read(sources: Iterable[Source]) -> Iterator[Record]:
    languages: Counter[str] = Counter()
    forms: dict[tuple[str, str], list[tuple[str, str | None]]] = defaultdict(list)
    wanted = None
    # The record of "mice" may come long after that of "mouse", so words wait on disk.
    with Spool[_Word]() as spool:
        for source in sources:
            wanted = source.options.language
            for block in blocks(source):
                for index, record in enumerate(block.records):
                    if not isinstance(record.get("word"), str):
                        yield Skipped("record without a word, such as a redirect")
                        continue
                    try:
                        word, bases, left_out = _parsed(record, block.place(index))
                    except (AttributeError, KeyError, TypeError):
                        raise refusal(
                            block.place(index), "the record is not in Wiktextract's layout"
                        ) from None
                    languages[word.language] += 1
                    for base in bases:
                        forms[word.language, unmarked(base)].append((word.word, word.pos))
                    yield from left_out
                    if word.senses:
                        spool.add(word)
        if languages:
            yield from _records(spool, forms, _chosen(languages, wanted))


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
    words: Iterable[_Word], forms: dict[tuple[str, str], list[tuple[str, str | None]]], language: str
) -> Iterator[Record]:
    yield Metadata(language)
    used: set[tuple[str, str, str | None]] = set()
    senses: Counter[str] = Counter()
    for word in words:
        if word.language != language:
            yield Skipped("word of another language")
            continue
        base, aliases = unmarked(word.word), {alias.text: alias for alias in word.aliases}
        if its_forms := forms.get((language, base), ()):
            senses[base] += len(word.senses)
            check_spread(senses[base], len(its_forms), word.place)
        for form, pos in its_forms:
            if pos == word.pos or pos not in ("noun", "verb", "adj", "adv"):
                aliases.setdefault(form, Alias(form, "inflection"))
                used.add((base, form, pos))
        aliases.pop(word.word, None)
        check_spread(len(word.senses), len(aliases), word.place)
        shared = (Headword(word.word),), tuple(aliases.values())
        for sense in word.senses:
            yield Entry(headwords=shared[0], pos=word.pos, aliases=shared[1], place=word.place, **sense)
    for (its_language, base), found in forms.items():
        if its_language == language:
            unused = [form for form, pos in found if (base, form, pos) not in used]
            yield from [Skipped("form of a word that is not in the file")] * len(unused)


def _parsed(record: dict[str, Any], place: str) -> tuple[_Word, list[str], list[Skipped]]:
    """A word with its own senses, the words that it is a form of, and what is left out."""
    senses, bases, left_out = [], [], []
    for sense in record.get("senses") or [{}]:
        glosses = sense.get("glosses") or [""]
        if sense.get("form_of"):
            bases.append(str(sense["form_of"][0]["word"]))  # any others are mostly pieces of the gloss
        elif gloss := (glosses if isinstance(glosses, str) else glosses[-1]).strip():
            extra = {name: sense[name] for name in ("tags", "topics") if sense.get(name)}
            for name in _LINKAGES:
                if linked := [link["word"] for link in sense.get(name) or () if "word" in link]:
                    extra[name] = linked
            examples = tuple(
                example["text"] for example in sense.get("examples") or () if example.get("text")
            )
            senses.append({"gloss": gloss, "id": sense.get("id"), "examples": examples, "extra": extra})
        else:
            left_out.append(Skipped("sense without a gloss"))
    aliases = [
        Alias(form["form"], "variant" if {"alternative", "canonical"} & set(tags) else "inflection")
        for form in record.get("forms") or ()
        if _NOT_FORMS.isdisjoint(tags := form.get("tags") or ())
        and any(map(str.isalnum, form.get("form", "")))
        and len(form["form"]) <= 200  # anything longer is a table's footnote
    ]
    language, pos = str(record.get("lang_code") or ""), record.get("pos")
    word = _Word(language, record["word"], pos and str(pos), aliases, senses, place)
    return word, list(dict.fromkeys(bases)), left_out
