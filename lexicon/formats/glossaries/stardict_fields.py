"""An article of StarDict. A letter gives each field's type: small for text, capital for bytes."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Generator, Iterator

from lexicon.checks import NOT_UTF8, refusal
from lexicon.formats.markup import text_of, tidied, visible
from lexicon.records import Entry, Skipped

_BESIDE_THE_GLOSS = {"t": "pronunciation", "y": "reading", "r": "resources"}
_MARKUP = {"h": "html", "g": "pango", "x": "xdxf", "k": "kingsoft", "n": "wordnet", "w": "wiki"}
_BYTES = {"W": "sound", "P": "picture"}
_DAMAGED = "the article's fields do not fit their types, so the dictionary is damaged. Download it again"
# The elements that are not the definition, and the field that each goes to. The headword is known already.
_APART = {
    "x": {"k": "", "tr": "pronunciation", "ex": "examples", "rref": "resources"},
    "n": {"type": "pos", "word": "synonyms"},
    "k": {"单词原型": "", "国际音标": "pronunciation", "单词词性": "pos", "例句原型": "examples"},
}
_TAG = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>|</?([^\s<>/]++)[^<>]*+>", re.DOTALL)
_BLOCKS = {"br", "def", "deftext", "blockquote", "解释项"}
_WIKI = re.compile(
    r"\[\[(?:[^][|]*+\|)?([^][]*+)\]\]|\{\{[^{}]*+\}\}|'{2,5}|^[#*:;=]++ *|(?<!=)=++$", re.MULTILINE
)


def article(content: bytes, kinds: str, encoding: str | None, place: str) -> Generator[Skipped, None, Entry]:
    """A sense without its words. `kinds` is the .ifo's `sametypesequence`."""
    found: dict[str, list[str]] = defaultdict(list)
    for kind, field in _fields(content, kinds, place):
        if kind.isupper():
            yield Skipped(f"{_BYTES.get(kind, 'binary field')} in an article")
            continue
        try:
            written = field.decode(encoding if kind == "l" and encoding else "utf-8").strip()
        except (UnicodeError, LookupError):
            raise refusal(place, NOT_UTF8) from None
        text = _text(kind, written, found)
        found[_BESIDE_THE_GLOSS.get(kind, "gloss")].append(text)
        if text != written:
            found[f"gloss_{_MARKUP.get(kind, 'html')}"].append(written)
    examples = tuple(filter(None, found.pop("examples", ())))
    synonyms = {"synonyms": found.pop("synonyms")} if "synonyms" in found else {}
    texts = {name: text for name, parts in found.items() if (text := "\n".join(filter(None, parts)))}
    gloss, pos = texts.pop("gloss", ""), texts.pop("pos", "").replace("\n", ", ")
    if not gloss and examples:
        gloss, examples = "\n".join(examples), ()
    return Entry(gloss, pos=pos or None, examples=examples, extra={**texts, **synonyms}, place=place)


def _fields(content: bytes, kinds: str, place: str) -> Iterator[tuple[str, bytes]]:
    """Where the .ifo gives the types, an article lacks them, and its last field has no end mark or size."""
    at = count = 0
    while at < len(content):
        kind, at = (kinds[count], at) if kinds else (chr(content[at]), at + 1)
        count += 1
        if count == len(kinds):
            yield kind, content[at:] if kind.isupper() else content[at:].rstrip(b"\0")
            return
        if kind.isupper():
            start, end = at + 4, at + 4 + int.from_bytes(content[at : at + 4])
            at = end
        else:
            start, end = at, found if (found := content.find(b"\0", at)) >= 0 else len(content)
            at = end + 1
        if end > len(content) or not (kind.isascii() and kind.isalpha()):
            raise refusal(place, _DAMAGED)
        yield kind, content[start:end]


def _text(kind: str, written: str, found: dict[str, list[str]]) -> str:
    if kind == "h":
        return visible(written, is_html=True)
    if kind == "w":
        return text_of(tidied(_WIKI.sub(lambda markup: markup[1] or "", written)))
    if kind in _MARKUP:
        return _of_xml(written, _APART.get(kind, {}), found)
    return text_of(written) if kind in "ml" else written


def _of_xml(written: str, apart: dict[str, str], found: dict[str, list[str]]) -> str:
    """Articles are seldom well-formed, so only their tags are looked at."""
    main: list[str] = []
    current, open_tag, at = main, "", 0
    for tag in _TAG.finditer(written):
        current += [html.unescape(written[at : tag.start()]), tag[1] or ""]
        name, at, is_end = tag[2], tag.end(), tag[0].startswith("</")
        if name == open_tag and is_end:
            if apart[name]:
                found[apart[name]].append(tidied("".join(current)))
            current, open_tag = main, ""
        elif name in apart and not open_tag and not is_end and not tag[0].endswith("/>"):
            current, open_tag = [], name
        elif name in _BLOCKS:
            current.append("\n")
    return tidied("".join([*main, *(current if open_tag else ()), html.unescape(written[at:])]))
