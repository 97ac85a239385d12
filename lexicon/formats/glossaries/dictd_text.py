"""An article of dictd. It is plain text, laid out for a terminal, and only custom says what is what."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

from lexicon.checks import MAX_NAME_BYTES
from lexicon.records import Alias, Entry, Headword
from lexicon.text.pos import USUAL_PARTS, part_of_speech

_Found = dict[str, list[str]]

_NOT_IN_A_KEY = re.compile(r"[\W_]+")
_POS = r"(?:v\. ?[ti]|p\. ?(?:pr|[pa])|pp|n|v[tib]?|a|adj|adv|prep|pron?|conj|interj|excl|abbrev|pref|suff)\."
_END_OF_WORD = re.compile(rf"(?=[,:]\s| [/\\<(\[]|[ ,]{_POS}|  |\t)")
_BETWEEN_WORDS, _ALTERNATIVE = re.compile(",? or |, "), re.compile(r"(?<!\S)(\S+) \(or ([^()]+)\)")
# What may stand between the headword and the definition. Each group is named for its field.
_LABEL = re.compile(
    r"[\s,]*+(?:(?P<pronunciation>/(?!\s)[^/\n]*+/(?![^\s,;)])|\\[^\\]++\\(?: \([^()]*+\))?)\)?"
    rf"|(?!p\. ?pr?\.\s+of\s)(?P<pos>{_POS})(?:(?!\w)|(?=pl\.))(?:(?: ?&| or| and)(?= ?{_POS}))?"
    r"|(?P<notes>\[(?:[^][]|\[[^][]*+\])*+\])(?=\.?\s))"
    r"|,? *+(?P<grammar><[^<>\n]*+>|(?<=n\.)pl\.|;(?:\s++\w++\.)++\s++(?:[^[\n]|(?<! )\[)*+)"
    r"|(?:,\s++| \()(?P<words>[^\s\\/,][^\\/,()\n]{0,99}?)(?=\s+\\\S| /[^/\n]*+/\))"
)
# Lines that are no part of the definition: the last kind is a source or a date.
_APART = re.compile(
    r'(?P<examples>"[^"]++"  +- .+)|see: (?P<see>\{.*)|(?:Synonyms?|Syn): (?P<synonyms>\{.*\})'
    r"|(?P<notes>\[[^][]*+\]|\[\d[^][]*+\] \S++|\(\d{4}-\d\d-\d\d\))"
)
_REFERENCE = re.compile(r"\{(?:\n *+)?+(?! )(?=[^{}]{0,200}?[^\W\d])([^{};=]{1,200}?)(?:\n *)?\}")
_NEW_LINE = re.compile(r"\d{1,2}\. |Note: ")
_WIDTHS = range(60, 200)
"""A line that the next word would have made this long was broken only to fit."""


def article(text: str, indexed: list[str], place: str) -> Entry:
    """The index has words in small letters and without signs, so the article's own spelling is taken."""
    text = text.replace("\r\n", "\n").lstrip("\n")
    words, text = _headwords(text, set(map(_key, indexed)))
    words = words or list(filter(None, indexed))
    found: _Found = defaultdict(list)
    gloss = _definition(_after_labels(text, found), found)
    if not gloss:  # it was all labels
        found, gloss = {}, _one_line(text.lstrip(",:"))
    words += found.pop("words", ())
    written = set(map(_key, words))
    others = dict.fromkeys(word for word in indexed if word and _key(word) not in written)
    tags = [*found.get("pos", ()), *re.findall(r"\w+", " ".join(found.get("grammar", ())))]
    usual = (tag for tag in tags if part_of_speech(tag) in USUAL_PARTS)
    pos = next(iter(found.get("pos", usual)), None)
    if len(all_pos := found.pop("pos", [])) > 1:
        found["grammar"] += all_pos
    examples = tuple(found.pop("examples", ()))
    return Entry(
        gloss,
        tuple(map(Headword, dict.fromkeys(words))),
        pos=pos,
        aliases=tuple(Alias(word, "variant") for word in others),
        examples=examples,
        extra={name: "\n".join(dict.fromkeys(texts)) for name, texts in found.items()},
        place=place,
    )


def _key(word: str) -> str:
    return _NOT_IN_A_KEY.sub("", unicodedata.normalize("NFC", word).lower())


def _headwords(text: str, keys: set[str]) -> tuple[list[str], str]:
    """The indexed words that have the first lines to themselves, or those that open; and the rest."""
    words: list[str] = []
    at, length = 0, len(text.rstrip())
    while (line := text[at : at + MAX_NAME_BYTES].partition("\n")[0])[:1].strip():
        if _key(line) not in keys:
            if not words and (opening := _opening(line, keys)):
                return opening[0], text[opening[1] :]
            break
        if words and at + len(line) >= length:  # a translation that is spelled like its word
            break
        words.append(line.strip())
        at += len(line) + 1
    return words, "\n" + text[at:]


def _opening(line: str, keys: set[str]) -> tuple[list[str], int] | None:
    """The most indexed words that open a line, as `A, B`, `A or B` or `A (or B) C`; and their end."""
    found: list[tuple[list[str], int]] = []
    for end in filter(None, (end.start() for end in _END_OF_WORD.finditer(line))):
        head = line[:end].strip()
        if _key(head) in keys:
            found.append(([head], end))
        elif len(keys) > 1:
            for words in _BETWEEN_WORDS.split(head), [_ALTERNATIVE.sub(one, head) for one in (r"\1", r"\2")]:
                if len(keys.intersection(map(_key, words))) == len(words):
                    found.append((words, end))
        if found and len(found[-1][0]) == len(keys):
            break
    return max(found, key=lambda each: len(each[0]), default=None)


def _after_labels(text: str, found: _Found) -> str:
    at = 0
    while label := _LABEL.match(text, at):
        found[str(label.lastgroup)].append(_one_line(label[str(label.lastgroup)]).lstrip("; "))
        at = label.end() + text.startswith((". ", ".\n"), label.end())
    rest = text[at:].lstrip(",:")
    # The first line keeps its length, which tells whether it was broken to fit.
    return " " * (at - text.rfind("\n", 0, at)) + rest


def _definition(text: str, found: _Found) -> str:
    """The paragraphs, each on one line."""
    kept, width = [], 0
    for line in text.split("\n"):
        words = line.split()
        if apart := _APART.fullmatch(line.strip()):
            field = str(apart.lastgroup)
            found[field].append(_one_line(apart[field]))
        elif words:
            was_broken = width + 1 + len(words[0]) in _WIDTHS and width and not _NEW_LINE.match(line.lstrip())
            kept.append(("\n " if was_broken else "\n") + " ".join(words))
        width = 0 if apart else len(line.rstrip())
    return _without_braces("".join(kept)).replace("\n ", " ").strip()


def _one_line(text: str) -> str:
    return " ".join(_without_braces(text).split())


def _without_braces(text: str) -> str:
    """Braces mark a reference to another word. Those of a program's code stay."""
    return _REFERENCE.sub(r"\1", text) if "{" in text else text
