"""HTML in a sense: its text is what is stored and matched, and the original goes to `extra`.

A browser's parser would swallow the `<T>` of `List<T>`, so each tag is judged before it is taken out.
"""

import html
import re
from dataclasses import replace
from html.entities import html5

from lexicon.records import Entry

AS_WRITTEN = "_as_written"
"""The field by which an export says that a sense's text only looks like HTML."""

_BLOCKS = """article aside blockquote br caption center dd details div dl dt figcaption figure footer h1 h2 h3
    h4 h5 h6 header hr li ol p pre section summary table tr ul"""
_INLINE = """a abbr audio b bdi bdo big body cite code del dfn em font head html i img ins kbd link mark meta
    q rp rt ruby s samp small span strike strong sub sup tbody thead tt u var"""
# What each element's tags leave behind.
_ELEMENTS = dict.fromkeys(_BLOCKS.split(), "\n") | dict.fromkeys(_INLINE.split(), "") | {"td": " ", "th": " "}
_FLAGS = ("compact", "controls", "hidden", "itemscope", "noshade", "nowrap", "open", "reversed")
_MARKUP = re.compile(
    r"<(?P<code>script|style)\b(?:(?!<script|<style).)*?</(?P=code)>"
    r"|<head>(?:(?!<head>).)*?</head>(?=\s*+<body)"
    r"|<(?P<script>su[pb])>(?P<number>[-+\d]++)</(?P=script)>"
    r"|</?(?P<name>[a-z][\w-]*+(?::[a-z][\w-]*+)?)"
    r"""(?P<attributes>(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?)*+)\s*+/?>"""
    r"|<!doctype html[^<>]*+>"
    r"|&(?P<entity>#?\w{1,32};)"
    r"|<!--(?:(?!<!--).)*?-->",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
# So that 10<sup>-8</sup> does not become 10-8.
_SCRIPTS = {
    "sup": str.maketrans("-+0123456789", "⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "sub": str.maketrans("-+0123456789", "₋₊₀₁₂₃₄₅₆₇₈₉"),
}
_END_TAG = re.compile(r"</([\w:-]+)")
_CHARACTER_NUMBER = re.compile(r"#(\d+|x[\da-f]+);", re.IGNORECASE)


def text_of(written: str) -> str:
    """What a reader of some HTML sees, with its line breaks. Any other text is returned as it is."""
    if "<" not in written and "&" not in written:
        return written
    return visible(written) or written


def visible(written: str, is_html: bool = False) -> str:
    """The same, but empty where there is nothing to see. Among HTML, a program's own tags are markup too."""
    closed = set(_END_TAG.findall(written.lower()))

    def is_used(tag: re.Match[str]) -> bool:
        """Otherwise it is only mentioned, as in "the <div> element", "Pair<A>" or "a<b and c>d"."""
        name, attributes = tag["name"].lower(), tag["attributes"]
        if "=" in attributes:
            return True
        opens_text = name in ("p", "li") and written[tag.end() : tag.end() + 1].isalnum()
        is_bare = all(word in _FLAGS for word in attributes.lower().split())
        return is_bare and (name in closed or name in ("br", "hr") or opens_text)

    is_html = is_html or any(
        (tag["name"] or "").lower() in _ELEMENTS and is_used(tag) for tag in _MARKUP.finditer(written)
    )

    def shown(found: re.Match[str]) -> str:
        if entity := found["entity"]:
            return html.unescape(found[0]) if entity in html5 or _CHARACTER_NUMBER.match(entity) else found[0]
        if script := found["script"]:
            return found["number"].translate(_SCRIPTS[script.lower()])
        if not (name := (found["name"] or "").lower()):
            return ""
        if not is_html or not (is_used(found) or found[0].endswith("/>")):
            return found[0]
        # A style sheet sets apart such elements as <pos> and <def>, where one follows another.
        return _ELEMENTS.get(name, " " * (found[0][1] == "/" and written.startswith("<", found.end())))

    return written if (text := _MARKUP.sub(shown, written)) == written else tidied(text)


def tidied(text: str) -> str:
    """Without empty lines, and with one space between words."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def without_html(entry: Entry) -> Entry:
    """A sense with text in place of any HTML. The originals are `gloss_html`, `word_html` and so on."""
    if not _may_have_html(entry):
        return entry
    texts = {
        "gloss": [entry.gloss],
        "word": [headword.word for headword in entry.headwords],
        "example": [*entry.examples],
        "alias": [alias.text for alias in entry.aliases],
    }
    extra = dict(entry.extra)
    for role, written in texts.items():
        if (shown := list(map(text_of, written))) != written:
            name = f"{role}_html"
            while name in extra:
                name += "_"
            extra[name], texts[role] = "\n".join(written), shown
    if len(extra) == len(entry.extra):
        return entry
    return replace(
        entry,
        gloss=texts["gloss"][0],
        headwords=tuple(replace(h, word=w) for h, w in zip(entry.headwords, texts["word"], strict=True)),
        examples=tuple(texts["example"]),
        aliases=tuple(replace(a, text=t) for a, t in zip(entry.aliases, texts["alias"], strict=True)),
        extra=extra,
    )


def _may_have_html(entry: Entry) -> bool:
    """A quick test, which most senses fail. Values of a wrong type are left for `check` to name."""
    texts = [entry.gloss, *entry.examples]
    texts += [headword.word for headword in entry.headwords] + [alias.text for alias in entry.aliases]
    try:
        joined = "".join(texts)
    except TypeError:
        return False
    return "<" in joined or "&" in joined
