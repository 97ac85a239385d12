"""The terms of a Markdown file that lists many: under headings, or at the start of paragraphs and items."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexicon.formats.glossaries.markdown_blocks import Block, Page

_BULLET = re.compile(r" *(?:[-*+]|\d+[.)]) +")
_ANCHOR = re.compile(r"<a [^<>]*+>\s*(?:</a>)?\s*")
_SEPARATOR = r"(?:\s*+[:：–—]|\s++-{1,2}(?=\s))"
_MARKED_TERM = re.compile(
    r"(?P<term>(?P<mark>\*\*|__|`)[^\n]{1,200}?(?P=mark)(?: ?\([^()\n]{1,100}\))?)"
    rf"(?:{_SEPARATOR}|(?<=:\*\*|:__)|[ \t\\]*+(?:\n|$|<br ?/?>))"
)
_DEFINED_TERM = re.compile(r"(?P<term>[^\n]{1,200})(?=\n: )")
_PLAIN_TERM = re.compile(rf"(?P<term>[^\n:]{{1,60}}?){_SEPARATOR}\s")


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
    ways = [*(list(_under_headings(page, level)) for level in levels), list(_in_blocks(page))]
    return max(ways, key=lambda terms: (count_defined(terms), sum(term.has_own_text for term in terms)))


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
    term = None
    for block, above in _sections(page):
        if block.level == level:
            terms.append(term := Term(block.text, block.line, above[-1].text if above else "", [], [block]))
        elif 0 < block.level < level:
            term = None
        elif term:
            term.has_own_text |= len(term.blocks) == 1 and not block.level
            term.blocks.append(block)
            term.parts.append(f"{'#' * block.level} {block.text}" if block.level else block.text)
    # A heading over nothing but a table, or a letter over further headings, is no term.
    for term in terms:
        kinds = {block.kind for block in term.blocks[1:]}
        if kinds != {"table"} and (term.has_own_text or len(term.word) > 1):
            yield term


def _in_blocks(page: Page) -> Iterator[Term]:
    """`**term**: text`, `- term: text`, or a term with `: text` on the next line."""
    terms: list[Term] = []
    term = None
    for (block, above), following in zip(_sections(page), [*page.blocks[1:], None], strict=False):
        text, found = block.text, None
        if block.kind == "item" and (bullet := _BULLET.match(text)):
            first, _, rest = text[bullet.end() :].partition("\n")
            text = f"{first}\n{textwrap.dedent(rest)}".strip()
        if block.kind == "paragraph" and following and following.text.startswith(": "):
            text += "\n: "
        if block.kind in ("item", "paragraph") and not text.startswith(": "):
            text = _ANCHOR.sub("", text, count=1) if text.startswith("<a ") else text
            found = _DEFINED_TERM.match(text) or _MARKED_TERM.match(text)
            is_inside = term and term.blocks[0].kind == "paragraph" and block.kind == "item"
            if not found and block.kind == "item" and not is_inside and "://" not in text[:70]:
                found = _PLAIN_TERM.match(text)
        if found:
            terms.append(term := Term(found["term"], block.line, above[-1].text if above else ""))
            text = text[found.end() :]
        elif block.level or (term and term.blocks[0].kind == "item"):
            term = None
        if term:
            term.blocks.append(block)
            term.parts.append(re.sub(r"(?m)^:(?: +|$)", "\n", text if found else block.text).strip())
    return iter(terms)
