"""Faults that show in one sense alone."""

import unicodedata
from collections.abc import Iterator

import regex

from lexicon.review.subject import Fault, Subject, quoted

_PLACEHOLDER = regex.compile(r"(?i)[\s\p{P}]*+(?:(?:tbd|tba|todo|n/a|fixme)[\s\p{P}]*+)?")
_NUMBER = regex.compile(r"[-+#]?\d[\d.,٫٬ ]*")
# One mark twice on a letter, or two Arabic vowels, of which a letter has only one.
_VOWEL = "[\u064b-\u0650\u0652]"
_DOUBLED = regex.compile(rf"(\p{{Mn}})\p{{Mn}}{{0,8}}?(\1)|({_VOWEL})\u0651?({_VOWEL})")


def without_headword(subject: Subject) -> Iterator[Fault]:
    for place, sense in enumerate(subject.senses):
        if not any(map(str.strip, subject.words[place])):
            yield Fault(place, f"The sense {quoted(sense.gloss)} has no headword, so no lookup finds it.")


def lacks_gloss(gloss: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(gloss))


def without_gloss(subject: Subject) -> Iterator[Fault]:
    for place, sense in enumerate(subject.senses):
        if lacks_gloss(sense.gloss):
            yield Fault(
                place, f"The gloss is {f'only {quoted(sense.gloss)}' if sense.gloss.strip() else 'empty'}."
            )


def numbers(subject: Subject) -> Iterator[Fault]:
    """A number beside a word, as 12 is beside twelve, is one more way to write it."""
    for place, words in enumerate(subject.words):
        if words and all(map(_NUMBER.fullmatch, words)):
            yield Fault(place, "The headword is a number. It may be a row's number, or an id.")


def doubled_marks(subject: Subject) -> Iterator[Fault]:
    for place, words in enumerate(subject.words):
        for word in words:
            if not word.isascii() and (found := _DOUBLED.search(unicodedata.normalize("NFD", word))):
                first, second = (unicodedata.name(mark, "a mark").lower() for mark in found.groups() if mark)
                marks = f"{first} twice" if first == second else f"both {first} and {second}"
                yield Fault(place, f"One letter has {marks}.", word)
