"""The terms of a Markdown file that lists many: under headings, or at the start of paragraphs and items."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from unicodedata import east_asian_width

from lexicon.formats.glossaries.markdown_blocks import Block, Page
from lexicon.formats.tables.columns import SURE, role_of

FEW_TERMS = 5
_BULLET = re.compile(r" *(?:[-*+]|\d+[.)]) +")
_ANCHOR = re.compile(r"<a [^<>]*+>\s*(?:</a>)?\s*")
_SEPARATOR = r"(?:\s*+[:：–—]|\s++(?:-{1,2}|=)(?=\s))"
_MARKED = r"(?P<term>(?P<mark>\*\*|__|`)[^\n]{1,200}?(?P=mark)(?: ?\([^()\n]{1,100}\))?)"
_MARKED_TERM = re.compile(rf"{_MARKED}(?:{_SEPARATOR}|(?<=:\*\*|:__)|[ \t\\]*+(?:\n|$|<br ?/?>))")
_LINE_OF_TERM = re.compile(rf"{_MARKED}(?:{_SEPARATOR}|(?<=:\*\*|:__))[ \t]*+\S")
_DEFINED_TERM = re.compile(r"(?P<term>[^\n]{1,200}(?:\n(?!: )[^\n]{1,60}){0,4})(?=\n: )")
_PLAIN_TERM = re.compile(rf"(?P<term>\[[^\n\]]{{1,200}}\]\([^\n()]*+\)|[^\n:]{{1,60}}?){_SEPARATOR}\s")
# Prose starts like these too, so they count only where a page has no surer terms.
_LOOSE_TERMS = (
    re.compile(r"(?P<term>(?P<mark>\*\*|__)[^\n*_]{1,100}(?P=mark))[.,]?\s"),
    re.compile(rf"(?P<term>[^\s:.,]++(?: [^\s:.,]++){{0,4}}?){_SEPARATOR} "),
)
_PLAIN_LABEL = re.compile(r"[*_]?+(?P<term>[^\n:*_]{1,30}+)(?::[*_]?|[*_]:) ")
_PLAINLY_LABELLED = [(role, SURE) for role in ("example", "synonym", "abbreviation")]
_ABBREVIATION = re.compile(r"\*\[([^\n\]]{1,200})\]:")
_HTML_TERM = re.compile(r"<dt\b[^<>]*+>((?:(?!<dt\b).)*?)(?:</dt>|(?=<dd\b))", re.IGNORECASE | re.DOTALL)
_HTML_LIST = re.compile(r"</?d[ld]\b[^<>]*+>", re.IGNORECASE)
_CONTENTS = re.compile(r"(table of )?contents", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^\w+\]$")
_NUMBER = re.compile(r"^\d+((\.\d+)*[.)]|(\.\d+)+) +")
GLOSSARY = re.compile(
    r"(?i)glossar|glosario|terminolog|vocabular|\b(terms|words|definitions|dictionary|lexicon)\b|مسرد|معجم|مصطلحات|^\w$"
)


@dataclass
class Term:
    """A word and its definition, as written, and the blocks that they take up."""

    word: str
    line: int
    section: str
    parts: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    has_own_text: bool = False


def terms_of(page: Page) -> list[Term]:
    """Of the ways to read the page, the one that defines the most different words."""
    levels = sorted({block.level for block in page.blocks} - {0})
    ways, listed = [list(_under_headings(page, level)) for level in levels], in_blocks(page)
    ways += [] if any(_only_subdivide(listed, terms) for terms in ways) else [listed]
    if (count := count_defined(terms := max(ways, key=_merit))) > 1:
        return terms
    least = FEW_TERMS if count else 2  # a page about one term may have a note or two
    loosely = [in_blocks(page, pattern) for pattern in _LOOSE_TERMS]
    return max([terms, *(found for found in loosely if len(found) >= least)], key=_merit)


def _only_subdivide(listed: list[Term], terms: list[Term]) -> bool:
    """Whether the lists are parts of a few definitions, while most headings have only prose under them."""
    starts = {term.blocks[0] for term in listed}
    plain = sum(term.has_own_text and starts.isdisjoint(term.blocks) for term in terms)
    return len(terms) >= FEW_TERMS and 2 * plain > len(terms) and len(listed) <= 3 * len(terms)


def _merit(terms: list[Term]) -> tuple[int, int]:
    """Neither a letter of an index is a word, nor a label such as "Example:" that comes again and again."""
    words = (term.word.casefold() for term in terms if any(term.parts))
    counts = Counter(word for word in words if len(word) != 1 or east_asian_width(word) == "W")
    labels = sum(role_of(word)[1] == SURE for word in counts) if counts.total() > len(counts) else 0
    return len(counts) - labels, sum(term.has_own_text for term in terms)


def labelled(part: str) -> tuple[str, str] | None:
    """The label and the text of `**Example:** …`, if the label is a column's name."""
    bullet = _BULLET.match(part)
    text = part[bullet.end() :] if bullet else part
    if (found := _MARKED_TERM.match(text)) and role_of(label := found["term"].strip("*_`: "))[1] == SURE:
        return label, text[found.end() :].strip()
    # Without emphasis, "Root: …" or "Forms: …" may as well be prose.
    if (found := _PLAIN_LABEL.match(text)) and role_of(found["term"]) in _PLAINLY_LABELLED:
        return found["term"], text[found.end() :].strip()
    return None


def count_defined(terms: list[Term]) -> int:
    return len({term.word.casefold() for term in terms if any(term.parts)})


def _sections(page: Page) -> Iterator[tuple[Block, list[Block]]]:
    """Each block, with the headings that it stands under. A page's title and an index letter are none."""
    above: list[Block] = []
    tops = [block for block in page.blocks if block.level == 1]
    for block in page.blocks:
        if block.level:
            above = [heading for heading in above if heading.level < block.level]
        yield block, above
        if block.level and len(block.text) > 1 and not (len(tops) == 1 and block is tops[0]):
            above = [*above, block]


def _under_headings(page: Page, level: int) -> Iterator[Term]:
    terms: list[Term] = []
    term, is_under_letter = None, False
    for block, above in _sections(page):
        if block.level == level or (block.level > level and is_under_letter and not term):
            terms.append(term := Term(block.text, block.line, above[-1].text if above else "", [], [block]))
        elif 0 < block.level < level:
            term, is_under_letter = None, len(block.text) == 1
        elif term:
            term.has_own_text |= len(term.blocks) == 1 and not block.level
            term.blocks.append(block)
            term.parts.append(f"{'#' * block.level} {block.text}" if block.level else block.text)
    is_numbered = sum(bool(_NUMBER.match(term.word)) for term in terms) > max(1, len(terms) / 2)
    # A heading over nothing but a table, or a letter over further headings, is no term.
    for term in terms:
        kinds = {block.kind for block in term.blocks[1:]}
        is_title = len(terms) == 1 and len(term.word) > 1 and GLOSSARY.search(term.word)
        if is_title or _CONTENTS.fullmatch(term.word):
            continue
        if kinds != {"table"} and (term.has_own_text or len(term.word) > 1):
            word = _FOOTNOTE.sub("", term.word) or term.word
            yield replace(term, word=_NUMBER.sub("", word) if is_numbered else word)


def in_blocks(page: Page, loose: re.Pattern[str] | None = None) -> list[Term]:
    """`**term**: text`, `- term: text`, or a term with `: text` on the next line."""
    terms: list[Term] = []
    term = None
    for (block, above), following in zip(_sections(page), [*page.blocks[1:], None], strict=False):
        section, pieces = _pieces(block)
        for piece in pieces:
            text, found = _unbulleted(piece.text) if piece.kind == "item" else piece.text, None
            if piece.kind == "paragraph" and following and following.text.startswith(": "):
                text += "\n: " * ("\n" not in text)
            if piece.kind in ("item", "paragraph") and not text.startswith(": "):
                text = _ANCHOR.sub("", text, count=1) if text.startswith("<a ") else text
                found = _DEFINED_TERM.match(text) or _MARKED_TERM.match(text) or (loose and loose.match(text))
                is_inside = term and term.blocks[0].kind == "paragraph" and piece.kind == "item"
                if not found and piece.kind == "item" and not is_inside:
                    found = _PLAIN_TERM.match(text)
            if found:
                terms.append(
                    term := Term(found["term"], piece.line, section or (above[-1].text if above else ""))
                )
                text = text[found.end() :]
            elif piece.level or (term and term.blocks[0].kind == "item"):
                term = None
            if term:
                term.blocks.append(block)
                term.parts.append(_unmarked(text if found else piece.text, term.parts))
        if block.text[-5:].lower() == "</dl>":
            term = None
    return terms


def passed_over(page: Page, terms: list[Term]) -> Iterator[Block]:
    """What stands among the terms and looks like one: an item of their list, or a heading with only text."""
    used, blocks = {block for term in terms for block in term.blocks}, page.blocks
    if any(term.blocks[0].level for term in terms):
        headings = [at for at, block in enumerate(blocks) if block.level]
        for at, following in pairwise(headings):
            heading = blocks[at]
            is_leaf = following > at + 1 and blocks[following].level <= heading.level
            is_among = terms[0].line < heading.line < terms[-1].line
            if is_leaf and is_among and heading not in used and blocks[at + 1].kind != "table":
                yield heading
    else:
        for _, run in groupby(blocks, key=lambda block: block.kind == "item"):
            items = [block for block in run if block.kind == "item"]
            if 2 * len(unused := [item for item in items if item not in used]) < len(items):
                yield from unused


def _unbulleted(text: str) -> str:
    bullet = _BULLET.match(text)
    first, _, rest = text[bullet.end() if bullet else 0 :].partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def _unmarked(text: str, before: list[str]) -> str:
    """A part of a definition without its `:`. An indented one goes on with the definition, and is no code."""
    return re.sub(r"(?m)^:(?: +|$)", "\n", textwrap.dedent(text) if before else text).strip()


def _pieces(block: Block) -> tuple[str, list[Block]]:
    """A block that holds several terms, as a block for each, and the title that it gives them."""
    if block.kind == "other" and len(parts := _HTML_TERM.split(block.text)) > 1:
        pairs = zip(parts[1::2], (_HTML_LIST.sub("\n", part) for part in parts[2::2]), strict=True)
        texts = [f"{' '.join(word.split())}\n: {' '.join(text.split())}" for word, text in pairs]
        return "", [replace(block, kind="paragraph", text=text) for text in texts]
    if block.kind == "paragraph":
        text = _ABBREVIATION.sub(r"**\1**:", block.text)
        return "", _split(block, text.split("\n"), 0) if _LINE_OF_TERM.match(text) else [block]
    if block.kind == "item":
        title, *lines = _unbulleted(block.text).split("\n")
        items = [_unbulleted(line) for line in lines if _BULLET.match(line) and not line.startswith(" ")]
        is_group = bool(items) and all(_LINE_OF_TERM.match(item) and not labelled(item) for item in items)
        if (
            is_group
            and _BULLET.match(lines[0] or lines[1])
            and not _PLAIN_TERM.match(f"{title.strip('*_:')} ")
        ):
            return title.strip("*_:"), _split(block, lines, 1)
    return "", [block]


def _split(block: Block, lines: list[str], offset: int) -> list[Block]:
    starts = [
        at
        for at, line in enumerate(lines)
        if not line.startswith(" ") and _LINE_OF_TERM.match(_unbulleted(line) if offset else line)
    ]
    return [
        replace(block, text="\n".join(lines[start:end]), line=block.line + offset + start)
        for start, end in pairwise([*starts, len(lines)])
    ]
