"""An annotated document for people: in a terminal, and as a page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from lexicon.annotate.markup import prose_of
from lexicon.display import cell, text_table
from lexicon.records import Mention

_LONGEST_TIP, _LONGEST_ROW = 400, 160
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BLANK_LINES = re.compile(r"[^\S\n]*+\n\s*\n[^\S\n]*+|(?P<spaces>[^\S\n]++)")
_HEAD = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark;
  --mark: light-dark(#0b5cad, #8cc2ff); --pale: light-dark(#eef4fb, #1d2a3a) }}
body {{ font: 1.05rem/1.7 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto 12rem; padding: 0 1rem }}
h1 {{ font-size: 1.2rem }} h2 {{ font-size: 1rem; margin-top: 2rem }}
.text {{ white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext; position: relative }}
.text a {{ color: inherit; text-decoration: underline dotted var(--mark) 2px; text-underline-offset: .2em }}
.text a:is(:hover, :focus), :target {{ background: var(--pale) }}
.text a:is(:hover, :focus)::after {{
  content: attr(data-sense); position: absolute; z-index: 1; inset-inline: 0; margin-top: 1.8em;
  padding: .5rem .8rem; white-space: normal; unicode-bidi: plaintext; pointer-events: none; font-size: .95rem;
  background: var(--pale); border: 1px solid var(--mark); border-radius: .4rem
}}
dt {{ font-weight: 600 }} dt i {{ font-weight: 400 }} dd {{ margin: 0 0 .8rem; white-space: pre-line }}
</style></head><body>
"""


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    format: str
    mentions: Sequence[Mention]

    def stretches(self) -> Iterator[tuple[str, Mention | None]]:
        """All of the text, cut at its mentions. Of HTML, it is what a browser would show."""
        text, places = self.text, [place for m in self.mentions for place in (m.start, m.end)]
        if self.format == "html":
            prose = prose_of(text, self.format)
            text, places = prose.shown, prose.from_source(np.array(places, np.int64)).tolist()
        for number, (start, end) in enumerate(zip([0, *places], [*places, len(text)], strict=True)):
            stretch = text[start:end]
            if self.format == "html":
                stretch = _BLANK_LINES.sub(lambda found: " " if found["spaces"] else "\n\n", stretch)
                stretch = stretch if number else stretch.lstrip()
            yield stretch, self.mentions[number // 2] if number % 2 else None

    def senses(self) -> dict[tuple[str, str], tuple[int, Mention]]:
        """By id and headword, the number of each sense that is mentioned, and its surest mention."""
        found: dict[tuple[str, str], tuple[int, Mention]] = {}
        for mention in self.mentions:
            number, surest = found.get((mention.id, mention.word), (len(found) + 1, mention))
            found[mention.id, mention.word] = number, mention if mention.score > surest.score else surest
        return found


def as_text(document: Document, is_styled: bool) -> str:
    """The text with a number after each term, and then the senses by their numbers."""
    senses = document.senses()
    form = "\x1b[1;4m{}\x1b[0m\x1b[2m[{}]\x1b[0m" if is_styled else "⟦{}⟧[{}]"
    parts = []
    for stretch, mention in document.stretches():
        shown = _CONTROLS.sub("", stretch)
        parts.append(form.format(shown, senses[mention.id, mention.word][0]) if mention else shown)
    rows = [(n, m.word, m.pos, m.score, _shortened(m.gloss, _LONGEST_ROW)) for n, m in senses.values()]
    table = text_table(["", "word", "pos", "score", "gloss"], rows, is_styled) if rows else ""
    return f"{''.join(parts).rstrip()}\n\n{table}".rstrip()


def as_page(title: str, documents: Iterable[Document]) -> Iterator[str]:
    """One page with no script and no outside file. A term shows its definition, and links to all of it."""
    yield _HEAD.format(title=escape(title))
    for place, document in enumerate(documents, 1):
        senses = document.senses()
        yield f'<article><h1 dir="auto">{escape(document.name)}</h1>\n<div class="text">'
        for stretch, mention in document.stretches():
            if mention:
                tip = escape(f"{mention.word}: {_shortened(mention.gloss, _LONGEST_TIP)}")
                target = f"s{place}-{senses[mention.id, mention.word][0]}"
                yield f'<a href="#{target}" data-sense="{tip}">{escape(stretch)}</a>'
            else:
                yield escape(stretch)
        yield "</div>\n<h2>Terms</h2>\n<dl>\n" if senses else "</div>\n<dl>"
        for number, m in sorted(senses.values(), key=lambda sense: sense[1].word.casefold()):
            yield f'<dt id="s{place}-{number}" dir="auto">{escape(m.word)} <i>{escape(m.pos or "")}</i></dt>'
            yield f'<dd dir="auto">{escape(m.gloss)}</dd>\n'
        yield "</dl></article>\n"
    yield "</body></html>\n"


def _shortened(gloss: str, size: int) -> str:
    return cell(gloss if len(gloss) <= size else gloss[:size].rsplit(" ", 1)[0] + "…")
