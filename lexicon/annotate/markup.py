"""The prose of a document without its markup, and where each of its characters came from."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexicon.arrays import starts_of
from lexicon.checks import MAX_DEPTH
from lexicon.records import Indices

GAP = "\ufffc"
"""Stands in the prose for each character of code or of an address. No word or phrase crosses it."""
_BREAK = "\n\n"
_CODE = {"code", "kbd", "pre", "samp", "tt", "var"}
_INLINE = set(
    """a abbr b bdi bdo big cite data del dfn em font i ins label mark q s small span strike strong time
    u wbr""".split()
)
_LEFT_BY = {"br": "\n", "img": " ", "sub": "\u200b", "sup": "\u200b"} | dict.fromkeys(_INLINE | _CODE, "")
# Whatever is opened and never closed runs to the end, as in a browser. So no pattern reads a text twice.
_HTML = r"""
    (?P<unseen><!--.*?(?:-->|\Z)
        |<(?P<raw>script|style|textarea|template)(?=[\s>]).*?(?:</(?P=raw)\s*>|\Z)
        |<[!?][^<>]*+>)
    |<(?P<closes>/?)(?P<tag>[a-z][a-z0-9:-]*+)(?=[\s/>])ATTRIBUTES
    |(?P<entity>&(?:\#[0-9]{1,7}|\#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,31});)
"""
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+>?"""
_MARKDOWN_ATTRIBUTES = r"""(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+>"""  # where `a <b` may be prose
_MARKDOWN = r"""
    \\(?P<escaped>[!-/:-@\[-`{-~])
    |(?P<ticks>`++)
    |(?P<target>\]\((?:[^()]|\([^()]*+\))*+\)|\]\[[^\[\]]*+\]|\[\^[^\[\]]*+\]:?|\{\{[^{}]*+\}\}|\{\#[\w-]++\}
        |\{%[^{}]*+\}|^import\ [^\n]{1,300}\ from\ ['"][^\n]*+)
    |(?P<mark>\*++|~~|!?\[|\]|(?<!\w)_++|(?<!_)_++(?!\w)|^[ \t]*+>[> \t]*+)
"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.DOTALL | re.MULTILINE
_IN_HTML = re.compile(_HTML.replace("ATTRIBUTES", _ATTRIBUTES), _FLAGS)
_IN_MARKDOWN = re.compile(f"{_MARKDOWN}|{_HTML}".replace("ATTRIBUTES", _MARKDOWN_ATTRIBUTES), _FLAGS)
# Code, with the indented lines under it; the markup of directives, labels and comments; and roles.
_IN_RST = re.compile(
    r"""^(?P<margin>[ \t]*+)
        (?:\.\.\ (?:(?:code|code-block|sourcecode|doctest|math|raw|toctree)::|(?![^\n]*::|\[))[^\n]*+
            |(?!\.\.\ )(?P<lead>[^\n]*[^\n:])?::[ \t\r]*+$)
        (?:\n(?:(?P=margin)[ \t][^\n]*+|[ \t\r]*+$))*+
    |^[ \t]*+(?:\.\.\ [\w:-]+::|>>>\ [^\n]*+)
    |``(?:[^`]|`(?!`)){1,1000}+``
    |(?<![\w:-]):(?!(?:term|abbr|dfn):)[\w:-]++`[^`]{1,1000}+`
    |(?<![\w:-]):[\w-]++:(?=`)|<[^<>`]++>(?=`)
    """,
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)[ \t]*\r?\n(?=[\w\"'#-]).*?\n\1[ \t]*(?=[\r\n]|\Z)", re.DOTALL
)
_LINE_END = re.compile(r"\r\n?|\n")
_TICKS = re.compile("`+")
_ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]++(?:://|@(?=[\w-]++\.\w))|www\.)[^\s<>\"]++")
_OPENS_HTML = re.compile(
    r"\ufeff?\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE
)
_HAS_MARKDOWN = re.compile(r"^(?:```|~~~|#{1,6} )|`[^`\n]++`(?!`)|\]\([^()\s]++\)", re.MULTILINE)
_END_TAG = re.compile(r"</(?:p|div|span|a|b|i|em|strong|code|pre|li|td|h[1-6]|script|style)>", re.IGNORECASE)


class _Piece(NamedTuple):
    """A stretch of the source, and what a reader sees for it."""

    start: int
    end: int
    shown: str
    is_code: bool = False


@dataclass(frozen=True)
class Prose:
    """A document as it is read, in pieces. One that is as long as its source maps to it letter by letter."""

    shown: str
    text: str
    """The same, with `GAP` for what is not to be annotated."""
    starts: Indices
    """Of each piece in `text`, and then the end."""
    source_starts: Indices
    source_ends: Indices

    def in_source(self, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
        first, last = (np.searchsorted(self.starts, at, "right") - 1 for at in (starts, ends - 1))
        return (
            np.minimum(self.source_starts[first] + starts - self.starts[first], self.source_ends[first] - 1),
            np.maximum(self.source_ends[last] - (self.starts[last + 1] - ends), self.source_starts[last] + 1),
        )

    def from_source(self, places: Indices) -> Indices:
        pieces = np.maximum(np.searchsorted(self.source_starts, places, "right") - 1, 0)
        found = self.starts[pieces] + places - self.source_starts[pieces]
        return np.clip(found, self.starts[pieces], self.starts[pieces + 1])


def format_of(source: str) -> str:
    """For a text that has no file name to tell. Markdown may hold HTML, so it is asked for first."""
    if _OPENS_HTML.match(source):
        return "html"
    if _HAS_MARKDOWN.search(source):
        return "markdown"
    return "html" if _END_TAG.search(source) else "text"


def prose_of(source: str, format: str) -> Prose:
    if format == "markdown":
        found = _markdown(source)
    elif format == "html":
        found = _inline(source, 0, len(source), _IN_HTML)
    elif format == "rst":
        found = _rst(source, 0, len(source))
    else:
        found = iter([_Piece(0, len(source), source)])
    pieces = [piece for piece in found if piece.shown] or [_Piece(0, 0, "")]
    text = "".join([GAP * len(piece.shown) if piece.is_code else piece.shown for piece in pieces])
    if "://" in text or "@" in text or "www." in text:
        text = _ADDRESS.sub(lambda address: GAP * len(address[0]), text)
    starts, ends, shown, _ = zip(*pieces, strict=True)
    return Prose("".join(shown), text, starts_of(map(len, shown)), np.array(starts), np.array(ends))


def _markdown(source: str) -> Iterator[_Piece]:
    """The parser knows on which lines each block is, but not where anything is within one."""
    from markdown_it import MarkdownIt

    first = matter.end() if (matter := _FRONT_MATTER.match(source)) else int(source.startswith("\ufeff"))
    lines = [first, *(end.end() for end in _LINE_END.finditer(source, first)), len(source)]
    for block in MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).disable("inline").parse(source[first:]):
        if block.map and block.type in ("inline", "html_block"):
            start, end = (lines[line] for line in block.map)
            yield from _inline(source, start, end, _IN_MARKDOWN if block.type == "inline" else _IN_HTML)
            yield _Piece(end, end, _BREAK)


def _rst(source: str, place: int, end: int) -> Iterator[_Piece]:
    for found in _IN_RST.finditer(source, place, end):
        yield _Piece(place, found.start(), source[place : found.start()])
        place = found.start()
        if found["lead"]:  # the sentence that announces code with `::`
            yield from _rst(source, place, place := found.end("lead") + 1)
        yield _Piece(place, found.end(), source[place : found.end()], is_code=True)
        place = found.end()
    yield _Piece(place, end, source[place:end])


def _inline(source: str, place: int, end: int, markup: re.Pattern[str]) -> Iterator[_Piece]:
    open_code: dict[str, int] = {}
    is_html = markup is _IN_HTML
    closers = {} if is_html else _code_spans(source, place, end)

    def written(start: int, stop: int) -> _Piece:
        text, is_code = source[start:stop], any(open_code.values())
        if is_html and not is_code:  # where a line's end is a space
            text = text.replace("\n", " ").replace("\r", " ")
        return _Piece(start, stop, text, is_code)

    while found := markup.search(source, place, end):
        yield written(place, found.start())
        place, shown, is_code = found.end(), "", any(open_code.values())
        if found.lastgroup == "tag":
            if (tag := found["tag"].lower()) in _CODE:
                open_code[tag] = max(open_code.get(tag, 0) + (-1 if found["closes"] else 1), 0)
            shown, is_code = _BREAK if tag == "pre" else _LEFT_BY.get(tag, _BREAK), False
        elif found.lastgroup == "entity":
            shown = html.unescape(found[0])
        elif found.lastgroup == "escaped":
            shown = found["escaped"]
        elif found.lastgroup == "ticks":
            place = closers.get(found.start(), place)
            shown, is_code = source[found.start() : place], True
        yield _Piece(found.start(), place, shown, is_code)
    yield written(place, end)


def _code_spans(source: str, start: int, end: int) -> dict[int, int]:
    """For each run of backticks, the end of the next that is as long."""
    runs = defaultdict(list)
    for run in _TICKS.finditer(source, start, end):
        runs[len(run[0])].append(run.start())
    return {opening: closing + size for size, places in runs.items() for opening, closing in pairwise(places)}
