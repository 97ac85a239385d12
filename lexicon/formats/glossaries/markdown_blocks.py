"""A Markdown file as its front matter and its blocks, and the text that a reader of them sees."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

from markdown_it import MarkdownIt

from lexicon.checks import refusal
from lexicon.errors import tell
from lexicon.formats.files.unmerged import marked_lines, unmerged
from lexicon.formats.glossaries.trees import from_yaml
from lexicon.formats.markup import visible

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.add_render_rule("softbreak", lambda *_: " ")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??\1[ \t]*(\n|$)", re.DOTALL)
# The tags of Hugo and Jekyll. One that links a term shows its `text`.
_SHORTCODE = re.compile(r"\{\{[<%][^{}]*+\}\}|\{%[^{}]*+\}|\{#[\w-]++\}|\{:[^{}]*+\}")
_SHOWN = re.compile(r'\btext="([^"]*)"|\bterm_id="([^"]*)"(?!.*\btext=)')
# Code, which stays; a wiki's [[page|text]]; and a link that only leads back up the page.
_NAVIGATION = re.compile(
    r"(```(?s:.*?)```|`[^`\n]*+`)|\[\[(?:[^][|\n]*+\|)?([^\W\d][^][\n]*+)\]\]"
    r"|(?im:^[*_]*+\[[^\w\n]*+(?:back |return |go )?(?:to )?(?:the )?top\W{0,3}\]\(#[^()\n]*+\)[*_]*+$)"
)
_IMPORT = re.compile(r"""^import [^\n]{1,300} from ['"][^\n]*""", re.MULTILINE)  # MDX's, which shows nothing
_MARKED = re.compile(r"[*_`\[<&\\~{\n]")
_NO_ROW = re.compile(r"(?=.*?[-=—–])[-=—–+:|\s]++|(?:```|~~~)\w*|<!--.*-->")
_LIST_EDGE = re.compile(r"(?=<dl\b)|(?<=</dl>)", re.IGNORECASE)
_BLOCKS = {
    "heading_open": "heading",
    "table_open": "table",
    "list_item_open": "item",
    "paragraph_open": "paragraph",
}


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, a table, an item of a list, a paragraph, or else "other". `text` is as written."""

    kind: str
    text: str
    line: int
    level: int = 0


class Page:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.front_matter = name, {}
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if (found := _FRONT_MATTER.match(text)) and (fields := _fields(found, name)) is not None:
            self.front_matter, text = fields, "\n" * found[0].count("\n") + text[found.end() :]
        if name.lower().endswith(".mdx"):
            text = _IMPORT.sub("", text)
        self._references: dict[str, Any] = {}
        self.blocks = list(_with_whole_tables(self._blocks(text)))

    def _blocks(self, text: str) -> Iterator[Block]:
        lines = text.split("\n")
        tokens: list[Any] = []
        _PARSER.block.parse(text, _PARSER, self._references, tokens)
        _check_code(self.name, text, [token for token in tokens if token.type == "fence" and not token.level])
        for at, token in enumerate(tokens):
            is_item = token.type == "list_item_open" and token.level == 1
            if not token.map or not (is_item or token.level == 0) or token.type.endswith("list_open"):
                continue
            kind, (start, end) = _BLOCKS.get(token.type, "other"), token.map
            if kind == "heading":
                yield Block(kind, tokens[at + 1].content, start + 1, int(token.tag[1]))
            elif token.type == "html_block":
                yield from _around_lists("\n".join(lines[start:end]), start + 1)
            elif token.type != "hr":
                yield Block(kind, "\n".join(lines[start:end]).rstrip(), start + 1)

    def text(self, written: str) -> str:
        """What some blocks show."""
        return visible(_PARSER.render(_without_shortcodes(written), self._references))

    def inline(self, written: str) -> str:
        """What a heading or a cell shows."""
        if not _MARKED.search(written):
            return written.strip()
        return visible(_PARSER.renderInline(_without_shortcodes(written), self._references)).strip()

    def links(self, written: str) -> list[str]:
        """Where the links and pictures of a heading or a cell lead."""
        tokens = _PARSER.parseInline(written, self._references)[0].children if "[" in written else ()
        return [str(link) for t in tokens or () if (link := t.attrs.get("href") or t.attrs.get("src"))]


def _check_code(name: str, text: str, fences: list[Any]) -> None:
    """Only code may show a merge conflict. Code that is left open takes in the terms after it."""
    code = {line + 1 for fence in fences for line in range(*fence.map)}
    if line := next((line for line in marked_lines(text) if line not in code), None):
        raise unmerged(name, line)
    for fence in fences:
        start, end = fence.map
        has_end = len(fence.content.removesuffix("\n").split("\n")) < end - start - 1 or not fence.content
        if not has_end or re.search(rf"(?m)^{fence.markup}\w", fence.content):
            cause = f"this {fence.markup} is not closed, so all up to line {end} is code"
            tell(f"{name}, line {start + 1}: {cause}.")


def _around_lists(html: str, line: int) -> Iterator[Block]:
    """A list of definitions is a block of its own, even where no empty line parts it from other HTML."""
    for part in (parts := _LIST_EDGE.split(html)):
        if len(parts) == 1 or visible(part, is_html=True).strip():
            yield Block("other", part.rstrip(), line)
        line += part.count("\n")


def row_of(line: str) -> str:
    """A line of a table without its margin. It is empty for a rule, a fence or a comment."""
    return "" if _NO_ROW.fullmatch(line := line.lstrip("> \t\xa0").rstrip()) else line


def _with_whole_tables(blocks: Iterable[Block]) -> Iterator[Block]:
    """Lines between bars are a table even if its rule is wrong, it is quoted, or empty lines part them."""
    run: list[Block] = []
    for block in chain(blocks, [Block("heading", "", 0)]):
        rows = [row for line in block.text.split("\n") if (row := row_of(line))]
        is_rows = block.kind in ("paragraph", "other") and all(row.startswith("|") for row in rows)
        if run and not (is_rows and run[0].kind == "table"):
            gaps = (b.line - a.line - a.text.count("\n") for a, b in pairwise(run))
            rest = ("\n" * gap + each.text for gap, each in zip(gaps, run[1:], strict=True))
            yield replace(run[0], text=run[0].text + "".join(rest))
            run = []
        run.append(replace(block, kind="table") if is_rows and rows and rows[0].count("|") > 2 else block)


def _without_shortcodes(written: str) -> str:
    def shown(code: re.Match[str]) -> str:
        return (found[1] or found[2] or "") if (found := _SHOWN.search(code[0][:500])) else ""

    return _NAVIGATION.sub(lambda link: link[1] or link[2] or "", _SHORTCODE.sub(shown, written))


def _fields(found: re.Match[str], name: str) -> dict[str, Any] | None:
    """None where two rules only happen to enclose some text."""
    if found[1] == "---":
        if found[2] and not re.match(r"(\s*#.*\n)*+\s*[\w\"'-][^\n:]*:", found[2]):
            return None
        fields: object = next(iter(from_yaml("\n" + (found[2] or ""), name)), {})
        return fields if isinstance(fields, dict) else None
    try:
        return dict(json.loads(json.dumps(tomllib.loads(found[2] or ""), default=str)))
    except (ValueError, RecursionError) as error:
        raise refusal(name, f"the front matter is not valid TOML ({error})") from None
