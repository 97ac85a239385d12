"""The stems of an Arabic verb, from its perfect: sound, weak, doubled or hamzated, in any of the forms."""

import re
from collections.abc import Collection, Iterator

from lexicon.text.language import WHOLE, Form
from lexicon.text.languages.arabic.affixes import (
    BEFORE_CONSONANT,
    BEFORE_VOWEL,
    CLIPPED,
    IMPERFECT,
    ORDER,
    PERFECT,
    SHORT,
)
from lexicon.text.languages.arabic.spelling import seated, skeleton
from lexicon.text.lemmas import lemma_table, listed_forms
from lexicon.text.spelling import normalized, unmarked

IMPERFECT_FORM = re.compile("[وف]?[سل]?[يت]")
_PASSIVE = WHOLE | PERFECT
_UNATTESTED = 100
_IRREGULAR = {"رءى": "رى", "ءرى": "ري", "حيي": "حيا"}
_LOSE_HAMZA = ("ءخذ", "ءكل", "ءمر", "سءل")  # in the imperative


def is_listed(word: str) -> bool:
    """Whether the lemma table conjugates a word."""
    return not word.startswith("ي") and any(
        form.startswith(("ي", "وي", "سي")) for form in listed_forms(unmarked(word), "ar")
    )


def may_be_imperfect(word: str) -> bool:
    """A noun such as يقين has a noun's ending, or is listed with the article."""
    if not word.startswith("ي") or re.search("[\u064b-\u064dة]", word):
        return False
    return "ال" + unmarked(word) not in lemma_table("ar")


def perfect_of(word: str) -> str:
    """Of a verb that is cited in the imperfect, as in many bilingual dictionaries. Otherwise it is empty."""
    if not may_be_imperfect(word):
        return ""
    bare = unmarked(word)
    sound = bare[1:] if len(bare) > 3 else ""  # the table takes some imperfects for lemmas
    return next(filter(is_listed, (lemma_table("ar").lemma(bare), sound)), "")


def stems(word: str, attested: Collection[str]) -> Iterator[Form]:
    """`attested` has the keys of the forms that the lemma table lists."""
    verb = skeleton(word)
    if len(verb) < 2:  # its other letters are those of another language
        return
    if len(verb) == 2:
        verb += "\u0651"
    may_double = word == unmarked(word) and len(verb) > 3 and verb[-2] != "ا" and verb[-1] not in "اىي"
    for text, kinds, cost in (*_perfect(verb, may_double), *_imperfect(verb)):
        for each in seated(text) if text else ():
            key = normalized(each)
            is_unsure = kinds & IMPERFECT and "ي" + key not in attested and "ت" + key not in attested
            yield Form(each, kinds, cost + (_UNATTESTED if is_unsure else 0))


def _unfolded(stem: str) -> str:
    return stem[:-1] + stem[-2]


def _perfect(verb: str, may_double: bool) -> Iterator[Form]:
    """The stems before each ending, and the passive where its letters differ."""
    size = len(verb.replace("\u0651", ""))
    if verb[-1] == "\u0651":
        yield Form(_unfolded(verb), BEFORE_CONSONANT, 0)
    elif verb[-1] in "اىي":
        yield Form(verb[:-1], BEFORE_VOWEL, 0)
        yield Form(verb[:-1] + ("و" if verb[-1] == "ا" and size == 3 else "ي"), BEFORE_CONSONANT, 0)
        yield Form(verb[:-1] + "ي", _PASSIVE, 250)
    elif verb[-2] == "ا":
        yield Form(verb[:-2] + verb[-1], BEFORE_CONSONANT, 0)
        yield Form(verb[:-2] + "ي" + verb[-1], _PASSIVE, 200)
    else:
        yield Form(verb, BEFORE_CONSONANT, 0)
        if may_double:
            yield Form(verb + verb[-1], BEFORE_CONSONANT, 200)
    if re.fullmatch("ت?.ا..+", verb) and not verb.startswith("ء"):  # forms III and VI
        yield Form(verb.replace("ا", "و", 1), _PASSIVE, 350)
    if "ء" in verb[1:]:
        yield Form(verb, _PASSIVE, 200)


def _imperfect(verb: str) -> Iterator[Form]:
    if verb in _LOSE_HAMZA:
        yield Form(verb.replace("ء", ""), ORDER, 0)
    for stem, cost in _long_stems(verb):
        yield Form(stem, IMPERFECT, cost)
        if stem[-1] in "اوىي" and verb[-1] in "اىي":
            yield Form(stem[:-1], CLIPPED, cost)
        elif stem[-1] == "\u0651":
            yield Form(_unfolded(stem), SHORT, cost + 100)
        elif verb[-2] == "ا" and len(stem) > 2:
            yield Form(stem[:-2] + stem[-1], SHORT, cost)


def _long_stems(verb: str) -> Iterator[tuple[str, int]]:
    if verb in _IRREGULAR:
        yield _IRREGULAR[verb], 0
        return
    size = len(verb.replace("\u0651", ""))
    is_first_form = size <= 3 and "\u0651" not in verb[:-1]
    bodies = [(verb, 0)]
    if verb.startswith("ءا") and size > 3:  # آمن is form IV, and آخذ form III
        bodies = [("ء" + verb[2:], 0), (verb, 100)]
    elif verb[0] in "اء" and verb[2:3] != "\u0651" and (size > 3 or verb[-1] == "\u0651"):
        bodies = [(re.sub("^ي", "و", verb[1:]) if verb[0] == "ء" else verb[1:], 0)]
        is_first_form = False
    elif verb.startswith("ا") and size > 3:  # اتّفق
        bodies = [(verb[1:], 0)]
    elif is_first_form and verb[0] == "و" and size == 3:
        bodies = [(verb[1:], 0), (verb, 100)]
    keeps_alif = bool(re.match("ا(?!ست..?ا)|ت...", verb))  # forms V to VIII
    for body, cost in bodies:
        if body[-1] in "اىي":
            if body[-1] == "ا" and is_first_form:
                yield body[:-1] + "و", cost
            is_like_a = verb[-1] == "ي" or (verb[0] == "ت" and not is_first_form)
            yield (
                body[:-1] + ("ى" if is_like_a else "ي"),
                cost + (200 if body[-1] == "ا" and size == 3 else 0),
            )
        elif body[-2:-1] == "ا" and body[-1] != "\u0651":
            vowels = (
                {"و": 0, "ي": 0, "ا": 150}
                if is_first_form
                else {"ا": 0}
                if keeps_alif
                else {"ي": 0, "ا": 200}
            )
            yield from ((body[:-2] + vowel + body[-1], cost + more) for vowel, more in vowels.items())
        else:
            yield body, cost
