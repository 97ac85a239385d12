"""Markdown: a table of terms, a list of them, or a page for each."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from markdown_it.rules_block.table import escapedSplit

from lexicon.checks import refusal
from lexicon.errors import InputError, tell
from lexicon.formats.files.document import document
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.glossaries.markdown_blocks import Block, Page, row_of
from lexicon.formats.glossaries.markdown_lists import (
    FEW_TERMS,
    GLOSSARY,
    Term,
    count_defined,
    in_blocks,
    labelled,
    passed_over,
    terms_of,
)
from lexicon.formats.glossaries.trees import listed
from lexicon.formats.registry import ReadOptions
from lexicon.formats.tables.columns import SURE, role_of
from lexicon.formats.tables.languages import columns_in_language
from lexicon.formats.tables.rows import ALIAS_ROLES, HEADER_ROWS, Row, filled
from lexicon.formats.tables.sheets import Links, linked_records
from lexicon.records import Alias, Entry, Headword, Record, Skipped
from lexicon.text.spelling import normalized

MAX_MARKDOWN_BYTES = 16_000_000
_OUTSIDE = "heading, paragraph or other block outside the entries"
_MOST_NAMED = 5
_NEXT_NAME = re.compile(r"\n|(?<=\S\*\*|\S__)(?:,| /| or) (?=\*\*|__)")  # as in `**axe**, **hatchet**`
_SUMMARIES = ("short_description", "description", "summary", "excerpt")


def read(sources: Iterable[Source]) -> Iterator[Record]:
    # A heading that many pages share is a part of each page, not a term, so all are seen first.
    headings: Counter[str] = Counter()
    count = 0
    with Spool[tuple[Page, ReadOptions]]() as spool:
        for source in sources:
            page = Page(source.name, document(source, MAX_MARKDOWN_BYTES))
            headings.update({block.text.casefold() for block in page.blocks if block.level})
            spool.add((page, source.options))
            count += 1
        for page, options in spool:
            terms, (tables, unclear) = terms_of(page), _tables(page, options)
            defined = count_defined([term for term in terms if headings[term.word.casefold()] < 2])
            rows = sum(map(_count_rows, tables))
            is_titled = len(terms) == 1 and terms[0].blocks[0].level == 1
            may_be_page = not unclear or page.front_matter or count > 1
            if may_be_page and _is_about_one_term(page, max(defined - is_titled, rows), count > 1):
                yield from _of_page(page, options)
            elif unclear and not rows and defined <= is_titled:
                raise unclear
            else:
                terms = _beside_tables(page) if rows >= max(defined, 1) else terms
                yield from _of_list(page, terms, tables, options)


def _title(page: Page, options: ReadOptions) -> tuple[str | None, Block | None]:
    """The field of the front matter that names the page, and its own first heading."""
    names = [key for key, value in page.front_matter.items() if value and isinstance(value, str)]
    fitting = [key for key in names if key == options.word_column]
    fitting += [key for key in names if role_of(key) == ("word", SURE)]
    fitting += [key for wanted in ("title", "name") for key in names if key.lower() == wanted]
    tops = [block for block in page.blocks if block.level == 1]
    return next(iter(fitting), None), tops[0] if tops == page.blocks[:1] != [] else None


def _is_about_one_term(page: Page, terms: int, has_others: bool) -> bool:
    field, heading = _title(page, ReadOptions())
    title = page.front_matter[field] if field else heading.text if heading else ""
    body = page.blocks[bool(heading) :]
    has_lead = bool(body) and body[0].kind == "paragraph"
    if not terms:
        return bool(field or has_others or (heading and has_lead and not GLOSSARY.search(title)))
    if not title or GLOSSARY.search(title):
        return bool(title) and has_others and has_lead and terms < FEW_TERMS and len(title) > 1
    if has_others:
        return has_lead or (bool(field) and terms < FEW_TERMS)
    stem = normalized(PurePosixPath(page.name).stem)
    is_named_for_it = bool(stem) and normalized(title).startswith(stem)
    return bool(field) and has_lead and is_named_for_it and terms < FEW_TERMS


def _of_page(page: Page, options: ReadOptions) -> Iterator[Record]:
    """The gloss is the text before the first section. The sections and the front matter go to `extra`."""
    fields = {key: value for key, value in page.front_matter.items() if value not in (None, "", [])}
    field, heading = _title(page, options)
    path = PurePosixPath(page.name)
    named = path.parent.name if path.stem == "index" else path.stem
    word = fields.pop(field) if field else page.inline(heading.text) if heading else named
    sections: dict[str, list[str]] = defaultdict(list)
    title = ""
    for block in page.blocks:
        if block is heading:
            if page.inline(block.text) != word:
                fields.setdefault("heading", block.text)
        elif block.level:
            title = page.inline(block.text)
        else:
            sections[title].append(block.text)
    texts = {title: "\n\n".join(parts) for title, parts in sections.items()}
    stated = [key for key, value in fields.items() if isinstance(value, str)]
    defining = [k for k in stated if k == options.gloss_column or role_of(k) == ("gloss", SURE)]
    summaries = [key for wanted in _SUMMARIES for key in stated if key.lower() == wanted]
    choices = [(fields, key) for key in defining]
    choices += [(texts, title) for title in texts if role_of(title) == ("gloss", SURE)]
    choices += [(texts, "")] * ("" in texts) + [(fields, key) for key in summaries]
    choices += [(texts, title) for title in texts]
    written = next((held.pop(key) for held, key in choices if page.text(held[key])), None)
    if written is None:
        yield Skipped("page without a definition")
        return
    entry = _with_front_matter(_entry(page, word, written, options, page.name), fields)
    extra = dict(entry.extra)
    for title, text in texts.items():
        title = title or "text"
        while title in extra:
            title += "_"
        extra[title] = text
    yield replace(entry, extra=extra)


def _with_front_matter(entry: Entry, fields: dict[str, Any]) -> Entry:
    extra: dict[str, Any] = {}
    for key, value in fields.items():
        role, sureness = role_of(key)
        texts = [text.strip() for text in listed(value) if isinstance(text, str)]
        if sureness < SURE or len(texts) < len(listed(value)):
            role = None
        # Hugo's `aliases` are a page's former addresses.
        if role in ALIAS_ROLES and not any(text.startswith(("/", "../")) for text in texts):
            aliases = (Alias(text, role) for text in texts if text)
            entry = replace(entry, aliases=(*entry.aliases, *aliases))
        elif role == "example":
            entry = replace(entry, examples=(*entry.examples, *filter(None, texts)))
        elif role == "id" and len(texts) == 1 and entry.id is None:
            entry = replace(entry, id=texts[0])
        elif role == "pos" and len(texts) == 1 and entry.pos is None:
            entry = replace(entry, pos=texts[0])
        else:
            extra[key] = value
    return replace(entry, extra={**extra, **entry.extra})


def _entry(page: Page, word: str, written: str, options: ReadOptions, place: str) -> Entry:
    gloss = page.text(written)
    extra = {"gloss_markdown": written} if gloss.split() != written.split() else {}
    parts = word.split(options.separator) if options.separator else [word]
    words = dict.fromkeys(filter(None, map(str.strip, parts)))
    return Entry(gloss, tuple(map(Headword, words)), extra=extra, place=place)


def _beside_tables(page: Page) -> list[Term]:
    """The terms that a page of tables lists in sections of their own. A lone one is a note."""
    terms = [term for term in in_blocks(page) if all(block.kind != "table" for block in term.blocks)]
    sizes = Counter(term.section for term in terms)
    return [term for term in terms if term.section and sizes[term.section] > 1]


def _of_list(
    page: Page, terms: list[Term], tables: Sequence[Block], options: ReadOptions
) -> Iterator[Record]:
    """The terms, and the tables that are not part of a definition."""
    used = {block for term in terms for block in term.blocks}
    yield from _of_tables(page, tables, used, options)
    yield from _of_terms(page, terms, options)
    if count := sum(block not in used and block.kind != "table" for block in page.blocks):
        yield Skipped(_OUTSIDE, count)
        _tell_of(list(passed_over(page, terms)), page)
    if page.front_matter:
        yield Skipped("field of the front matter of a list of terms", len(page.front_matter))


def _tell_of(passed: list[Block], page: Page) -> None:
    if passed:
        named = ", ".join(f"{block.text[:40]!r} (line {block.line})" for block in passed[:_MOST_NAMED])
        more = f" and {len(passed) - _MOST_NAMED:,} more" * (len(passed) > _MOST_NAMED)
        note = f"{page.name}: left out, as not written like the terms around them: {named}{more}."
        tell(note)


def _of_terms(page: Page, terms: list[Term], options: ReadOptions) -> Iterator[Record]:
    for term in terms:
        word, *others = (page.inline(line).removesuffix(":") for line in _NEXT_NAME.split(term.word))
        parts, fields = _parted(page, term)
        entry = _entry(page, word, "\n\n".join(parts), options, f"{page.name}, line {term.line}")
        entry = replace(entry, headwords=(*entry.headwords, *map(Headword, filter(None, others))))
        entry = _with_front_matter(entry, fields)
        more = {"section": page.inline(term.section), "word link": "\n".join(page.links(term.word))}
        extra = {**entry.extra, **{key: text for key, text in more.items() if text}}
        yield replace(entry, extra=extra) if entry.gloss else Skipped("word without a definition")


def _parted(page: Page, term: Term) -> tuple[list[str], dict[str, Any]]:
    """The parts of a definition, and the fields that labels such as `**Example:**` set apart from it."""
    parts: list[str] = []
    fields: dict[str, Any] = {}
    for part in filter(None, term.parts):
        label, text = labelled(part) or ("", "")
        role = role_of(label)[0]
        if role == "gloss":
            parts.append(text)
        elif not text or role in ("word", "id") or "\n" in text or "](" in text:
            parts.append(part)
        else:
            shown = page.inline(text)
            texts = re.split(r"[,;] |(?<=\w{3})\.$", shown) if role in ALIAS_ROLES else [shown]
            fields.setdefault(label, []).extend(filter(None, texts))
    return (parts, fields) if any(parts) else (list(filter(None, term.parts)), {})


def _tables(page: Page, options: ReadOptions) -> tuple[list[Block], InputError | None]:
    """The tables whose words and definitions are clear, and what is wrong with the first of the others."""
    tables, unclear = [], None
    for block in page.blocks:
        if block.kind == "table":
            start = replace(block, text="\n".join(block.text.split("\n", HEADER_ROWS)[:HEADER_ROWS]))
            try:
                if rows := [cells for _, cells in filled(_rows(page, start, defaultdict(dict), False))]:
                    columns_in_language(rows, options, f"{page.name}, line {block.line}")
                    tables.append(block)
            except InputError as error:
                unclear = unclear or error
    return tables, unclear


def _of_tables(
    page: Page, tables: Sequence[Block], used: set[Block], options: ReadOptions
) -> Iterator[Record]:
    section, wanted = "", {table.line for table in tables}
    for block in page.blocks:
        if block in used:
            continue
        if block.level:
            section = page.inline(block.text) if len(tables) > 1 and len(block.text) > 1 else ""
        elif block.line in wanted:
            links: Links = defaultdict(dict)
            for record in linked_records(
                filled(_rows(page, block, links, True)), links, options, page.name, "line"
            ):
                if section and isinstance(record, Entry):
                    record = replace(record, extra={"section": section, **record.extra})
                yield record
        elif block.kind == "table":
            yield Skipped("row of a table whose words and definitions are not clear", _count_rows(block))


def _rows(page: Page, table: Block, links: Links, is_strict: bool) -> Iterator[Row]:
    """markdown-it would drop the cells that a row has too many, so the lines are split here."""
    width = 0
    for number, line in enumerate(map(row_of, table.text.split("\n")), table.line):
        if not line:
            continue
        cells = escapedSplit(re.sub(r"^\||(?<!\\)\|$", "", line))
        width = width or len(cells)
        if is_strict and any(map(str.strip, cells[width:])):
            cause = f"the row has {len(cells)} cells, but the header has {width}. Write a | in a cell as \\|"
            raise refusal(f"{page.name}, line {number}", cause)
        for at, cell in enumerate(cells):
            if targets := page.links(cell):
                links[number][at] = "\n".join(targets)
        yield number, [page.inline(cell) for cell in cells]


def _count_rows(table: Block) -> int:
    """Those under the header."""
    return sum(bool(row_of(line)) for line in table.text.split("\n")) - 1
