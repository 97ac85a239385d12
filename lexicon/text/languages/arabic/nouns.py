"""The other stems of an Arabic noun: broken plurals by pattern, and what the lemma table lists."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from lexicon.text.language import WHOLE, Form, endings
from lexicon.text.languages.arabic.affixes import NOUN, PLURAL
from lexicon.text.languages.arabic.spelling import Pattern
from lexicon.text.spelling import normalized, unmarked

# A singular's pattern, then those of its plurals, the commonest first. A digit is a letter of the root.
_PATTERNS = """
    12 أ12ا2 12و2 12ا2 12اء
    ا12 أ12اء
    12ة 122 12ا2 12ائ2
    123 أ12ا3 12و3 12ا3 أ123 123ان
    1ا3 أ1وا3 1ي3ان
    1و3 أ1وا3 1يا3
    1ي3 أ1يا3 1يو3 1يا3
    12و أ12اء
    12ي أ12اء أ12ياء أ12ية
    12ى أ12اء
    123ة 123 12ا3
    1و3ة 1و3
    1ي3ة 1ي3
    1ا3ة 1وا3
    12ية 12ايا 12ى
    1ا23 12ا3 1وا23 123ة 123اء 12و3 أ12ا3
    1ا23ة 1وا23
    1ائ3 1ا3ة 1وا3 1وائ3
    1ا2ي 12اة 1وا2ي أ12ية
    1ا2ية 1وا2ي 1وا2 1وا2يا
    12ي3 123اء 12ا3 أ123ة 123 123ى أ123اء 12ائ3
    12ي2 أ12اء أ12ة
    12ي3ة 12ائ3 123
    12ا3 أ123ة 123 12ائ3
    1وا3 أ1و3ة
    1يا3 أ1ي3ة
    12ا2 أ12ة
    12اء أ12ية
    1واء أ1وية
    12ا3ة 12ائ3
    12و3 123 أ123ة 12ائ3
    12و3ة 12ائ3
    أ123 أ1ا23 123 123اء 123ى
    أ12ى 12يا أ1ا2ي
    123ى 12ا3ي 12ا3ى
    123اء 12ا3ي 123
    123ي 123 12ا3ي
    123ية 12ا3ي
    م1ا3 أم13ة م1او3
    م1ا3ة م1او3 م1اي3
    1234 12ا34 12ا34ة
    1234ة 12ا34
    1و34 1وا34
    1و34ة 1وا34
    1ي34 1يا34
    12و34 12او34
    1و3و4 1وا3ي4
    1و3ي4 1وا3ي4
    1ي3ا4 1وا3ي4 1يا3ي4
    1ا3و4 1وا3ي4
    1ا3ي4 1وا3ي4
    123ا4 12ا3ي4 12ا34ة
    123و4 12ا3ي4 12ا34ة
    123ي4 12ا3ي4 12ا34ة
    123و4ة 12ا3ي4
    123ي4ة 12ا3ي4
    12وي4 12اوي4
    12وا4 12اوي4
"""
_IRREGULAR = endings(
    """امرأة:نساء امرأة:نسوة إنسان:ناس إنسان:أناس أخ:إخوة أخ:إخوان أخت:أخوات أم:أمهات ابن:بنون ابن:بنين
    بنت:بنات ابنة:بنات سنة:سنون سنة:سنين فم:أفواه يد:أيدي يد:أيادي شفة:شفاه شاة:شياه ليلة:ليالي أرض:أراضي"""
)
_COMMONEST, _EACH_RARER, _ATTESTED = 350, 50, 150
_OF_FOUR = 80  # a long word has one pattern of plurals, which little else looks like
_MADDA, _LAST_HAMZA = re.compile("[أإ]ا|أ[أإ]"), re.compile("ا[أئ]$")
DEFINITE_FORM = re.compile("^[وف]?(?:[بك]?ال|لل)")
_ENDING = re.compile("[ةت]?(?:ه|ها|هم|نا)|ة|ات|ين")
_CONJUGATED = re.compile("^[وف]?س?[يتن]|(?<!ا)ت$|(تم|تما|تن|نا|وا|ه|ها|هم)$")
_DERIVED = re.compile("^م\u064f.[\u064e\u0652]?[تا]|^م\u064f.*\u0651.|^ت\u064e.\u064e.*\u0651")


@cache
def _by_length() -> dict[int, list[tuple[Pattern, list[str]]]]:
    found: dict[int, list[tuple[Pattern, list[str]]]] = {}
    for singular, *plurals in map(str.split, _PATTERNS.strip().splitlines()):
        found.setdefault(len(singular), []).append((Pattern(singular, "[^اىة]", "[^اويىة]"), plurals))
    return found


def _plurals(bare: str) -> Iterator[tuple[str, int]]:
    yield from ((plural, _ATTESTED) for singular, plural in _IRREGULAR if singular == bare)
    bare = bare.replace("آ", "أا")
    for pattern, plurals in _by_length().get(len(bare), ()):
        if letters := pattern.letters(bare):
            table = str.maketrans(letters)
            first = _OF_FOUR if "4" in letters and len(bare) > 4 else _COMMONEST
            for place, template in enumerate(plurals):
                plural = _MADDA.sub("آ", template.translate(table))
                yield _LAST_HAMZA.sub("اء", plural), first + place * _EACH_RARER


def stems(word: str, bare: str, listed: Sequence[str]) -> Iterator[Form]:
    """`bare` is the word without its vowels."""
    key = normalized(bare)
    regular = bare.rstrip("ةيىء")
    others = [(DEFINITE_FORM.sub("", form), form) for form in listed]
    others = [
        (stem, form)
        for stem, form in others
        if stem != bare
        and not _ENDING.fullmatch(stem.removeprefix(regular))
        and (regular in stem or regular not in form)  # بالغة has no article
    ]
    attested = {normalized(stem): stem for stem, _ in others}
    if not _DERIVED.search(word):  # such participles and verbal nouns have sound plurals
        for plural, cost in _plurals(bare):
            if (its_key := normalized(plural)) != key:
                yield Form(
                    plural, WHOLE | PLURAL, min(_ATTESTED, cost // 2) if attested.pop(its_key, None) else cost
                )
    definite = {normalized(stem) for stem, form in others if stem != form}
    for its_key, form in attested.items():
        is_regular = key.rstrip("ةيء") in its_key or len(its_key) < 2
        if not is_regular and (its_key in definite or not _CONJUGATED.search(its_key)):
            yield Form(form, WHOLE | PLURAL, _ATTESTED + (100 if its_key in definite else 250))
    if (full := in_full(word)) != bare:
        yield Form(full, WHOLE | NOUN, 0)
    elif re.search("\u0650ي$|^م?.ا.ي$", word):
        yield Form(bare[:-1], WHOLE | PLURAL, 300)


def in_full(word: str) -> str:
    """Without its vowels, and with the letter that قاضٍ has in القاضي."""
    return unmarked(word) + "ي" * word.endswith("\u064d")
