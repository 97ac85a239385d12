"""The root of an Arabic word, from its pattern. Where several fit, the lemma table tells which is in use."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from lexicon.text.languages.arabic.spelling import ARTICLE, Pattern, skeleton
from lexicon.text.languages.arabic.verbs import may_be_imperfect
from lexicon.text.lemmas import lemma_table
from lexicon.text.spelling import unmarked

# Patterns by cost. A doubled letter is written twice, and every hamza is ء. A digit is a letter of the root.
_VERBS: dict[float, str] = {
    0: "123 1223 1ا23 ء123 ت1223 ت1ا23 ا1ت23 است123 ا1233 ا12ا33 ا12و23",
    0.5: "ان123",
    1: "ازد23 اضط23 اصط23 اطط23 اذد23 ادد23",
    3: "1234 ت1234 ا12344 ا12ن34",
}
_IMPERFECTS: dict[float, str] = {
    2: "ي123 ي1223 ي1ا23 يت1223 يت1ا23 ي1ت23 يست123",
    2.5: "ين123",
    5: "ي1234 يت1234",
}
_NOUNS: dict[float, str] = {
    0: """123 1223 1ا23 12ا3 12و3 12ي3 122ا3 122و3 122ي3 م12و3 م1223 م1ا23 مت1223 مت1ا23 م1ت23 مست123 ت12ي3
        ت1223 ت1ا23 ء12ا3 ا1ت2ا3 است12ا3 ا123ا3 م1233 م123 ء123 ا12ي2ا3""",
    1: """من123 ان12ا3 م12ا3 م12ي3 ازد2ا3 اضط2ا3 اصط2ا3 مزد23 مضط23 مصط23
        1ا2و3 ء12و3 1وا23 م1ا2ي3 12اء3 ا12ا3""",
    3: "ت123 ت12ا3 ا123 1و23 1ي23 ي12و3 ء1ا23",
    4: "1234 م1234 ت1234 مت1234 123ا4 123و4 123ي4 12ا34 م12344 ا1234ا4",
}
_ENDINGS = {
    "": 0,
    "ة": 0,
    "يي": 1,
    "يية": 1,
    "ات": 3,
    "ييات": 2,
    "ان": 2,
    "انة": 3,
    "انيي": 3,
    "اء": 2,
    "ى": 3,
}
_ENDINGS |= {"ي": 3, "ية": 3, "ون": 4}  # the first two where no shadda is written
_UNWRITTEN_SHADDAS = (
    (re.compile("[ام]ت(?=..)"), 1.0),  # اتصل
    (re.compile("[مي]?ت..(?=.ة?$)"), 0.5),  # متكلم
    (re.compile("...+ي(?=ة?$)"), 0.5),  # نصراني
)
_INFIXED = ("ازد", "اضط", "اصط", "اطط", "اذد", "ادد", "مزد", "مضط", "مصط")  # form VIII, whose ت has changed
# Words that show that a root is in use, and with which weak letter.
_WITNESSES = "ال123 ال123ة ي123 ال1ا23 الم12و3 الت12ي3 ال12ا3ة الم123 الت123 الأ12ا3 ال12ي3 ال12و3".split()
_OF_HOLLOW = "ال123 ال123ة ي123 ت123 ال1ائ3 الت12ي3 الم123 الت123 الأ12ا3 الم1ا23ة ال12ا3".split()
_WITNESS = 0.8
_MOST_WITNESSES = 4


@cache
def _patterns(is_verb: bool, with_imperfects: bool) -> dict[int, list[tuple[Pattern, float]]]:
    found: dict[int, list[tuple[Pattern, float]]] = {}
    imperfects = _IMPERFECTS.items() if with_imperfects else ()
    for cost, patterns in (*(_VERBS if is_verb else _NOUNS).items(), *imperfects):
        for text in patterns.split():
            pattern = Pattern(text, first="[^اىة]", other="[^ة]")
            found.setdefault(len(text), []).append((pattern, cost))
    return found


@lru_cache(maxsize=1 << 14)
def _use(root: str) -> int:
    table, spelled = lemma_table("ar"), root.replace("ء", "أ")
    if len(root) > 3:
        return sum(word in table for word in (spelled, f"ي{spelled}", f"ال{spelled}", f"ال{spelled}ة"))
    letters = str.maketrans("123", spelled)
    witnesses = _OF_HOLLOW if root[1] in "وي" else _WITNESSES
    return sum(
        witness.translate(letters).replace(spelled[1] * 2, spelled[1]) in table for witness in witnesses
    )


def _options(letter: str, place: int, before: str, is_plain: bool) -> dict[str, float]:
    """The radicals that a letter may stand for, by cost. `is_plain` if no vowel can have changed it."""
    if letter in "اى":
        return (
            {"و": 0, "ي": 1.2}
            if place == 1
            else {"ي": 0.5, "و": 0.7}
            if letter == "ى" or before
            else {"و": 0.5}
        )
    if letter == "ء" and before == "ا":
        return {"و": 0, "ي": 1, "ء": 1} if place == 1 else {"و": 0.5, "ي": 0.5, "ء": 0.8}
    if letter == "ي" and not is_plain:
        return {"ي": 0.3, "و": 0.6} if place > 1 else {"و": 0.3, "ي": 0.6}
    return {letter: 0}


def _radicals(pattern: Pattern, stem: str, letters: dict[str, str]) -> Iterator[tuple[str, float]]:
    text = pattern.text
    if text.startswith(_INFIXED):
        letters = {"1": text[1], **letters}
    options = []
    for place, (digit, letter) in enumerate(sorted(letters.items())):
        at = text.find(digit)
        if len(letters) > 3:
            if letter in "اى" and place < 3:
                return
            options.append({letter.replace("ى", "ي"): 0.0})
        elif place == 0:
            is_hidden = (letter == "ت" and "1ت" in text) or (letter == "ي" and at > 0)
            options.append({"و": 0, letter: 2} if is_hidden else {letter: 0})
        else:
            is_plain = place == 1 and (
                text in ("123", "1223", "ت12ي3", "ت1223", "م1223") or stem[at - 1] == "ا"
            )
            options.append(_options(letter, place, stem[at - 1] if text != "123" else "", is_plain))
    for chosen in product(*(each.items() for each in options)):
        radicals = "".join(letter for letter, _ in chosen)
        if radicals[0] != radicals[1] and radicals[1:] not in ("وو", "ءء"):
            is_echo = radicals[:2] == radicals[2:]  # زلزل
            yield radicals, sum(cost for _, cost in chosen) - 4 * is_echo


def _shaddas(letters: str) -> Iterator[tuple[int, float]]:
    """How many letters may come before a shadda that is not written, by cost."""
    for doubled, cost in _UNWRITTEN_SHADDAS:
        if match := doubled.match(letters):
            yield match.end(), cost


def _stems(word: str, is_verb: bool) -> Iterator[tuple[str, float]]:
    """The word without an ending, and with any letter that it may have lost."""
    letters = re.sub("(.)\u0651", r"\1\1", skeleton(word))
    spellings = {re.sub("^ء[اي]", "ءء", letters): 0.1, letters: 0.0}  # آمن and إيمان
    if is_bare := word == unmarked(word):
        spellings = {letters[:at] + letters[at - 1 :]: cost for at, cost in _shaddas(letters)} | spellings
    if word.endswith("\u064d"):  # قاضٍ
        spellings = {letters + "ي": 0}
    for spelled, first in spellings.items():
        for ending, cost in ({"": 0} if is_verb else _ENDINGS).items():
            if spelled.endswith(ending) and len(stem := spelled.removesuffix(ending)) > 1:
                yield stem, first + cost
                if is_bare or len(stem) == 2:
                    yield stem + stem[-1], first + cost + 2
                if ending == "ة" and len(stem) == 2:  # صلة
                    yield "و" + stem, 1.5
                if ending == "ة" and stem[-2] == "ا" and stem.startswith(("ء", "است")):  # إقامة
                    yield stem[:-1] + "ا" + stem[-1], 0
                if not is_verb and re.fullmatch("م.[وي].", stem):  # مقول
                    yield stem[1:], 1


@lru_cache(maxsize=1 << 12)
def root(word: str, is_verb: bool) -> str:
    """A word that fits no pattern, as most borrowed ones do not, is its own root."""
    patterns = _patterns(is_verb, may_be_imperfect(word))
    word = word if is_verb else ARTICLE.sub("", word)
    found = [
        (
            first + second + third - _WITNESS * min(_use(radicals), _MOST_WITNESSES) - _use(radicals) / 8,
            radicals,
        )
        for stem, first in _stems(word, is_verb)
        for pattern, second in patterns.get(len(stem), ())
        if (letters := pattern.letters(stem))
        for radicals, third in _radicals(pattern, stem, letters)
    ]
    return min(found)[1] if found else unmarked(word)
