"""The languages that have rules of their own. Any other still gets keys, and a lemma table if one exists."""

import re
from functools import cache
from importlib import import_module

from lexicon.errors import InputError
from lexicon.text.language import Language
from lexicon.text.lemmas import OPEN_ENDINGS

MODULES = {
    "en": "english",
    "ar": "arabic",
    "fr": "french",
    "es": "spanish",
    "it": "italian",
    "de": "german",
    "ru": "russian",
    "sw": "swahili",
    "tr": "turkish",
    "vi": "vietnamese",
    "he": "hebrew",
}
_THREE_LETTERS = """
    ara:ar arb:ar bul:bg cat:ca ces:cs cmn:zh cym:cy cze:cs dan:da deu:de dut:nl ell:el eng:en est:et
    fas:fa fin:fi fra:fr fre:fr ger:de gle:ga glg:gl gre:el heb:he hin:hi hrv:hr hun:hu ind:id isl:is
    ita:it jpn:ja kor:ko lat:la lav:lv lit:lt nld:nl nno:nn nob:nb pol:pl por:pt pus:ps ron:ro rus:ru slk:sk
    slv:sl spa:es srp:sr swa:sw swe:sv swh:sw tha:th tur:tr ukr:uk urd:ur vie:vi zho:zh zsm:ms"""
_NAMES = """
    bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl finnish:fi greek:el
    hindi:hi hungarian:hu indonesian:id japanese:ja korean:ko latin:la malay:ms norwegian:nb pashto:ps
    persian:fa polish:pl portuguese:pt romanian:ro serbian:sr slovak:sk swedish:sv thai:th
    ukrainian:uk urdu:ur"""
_OTHER_CODES = dict(pair.split(":") for pair in (_THREE_LETTERS + _NAMES).split())
_OTHER_CODES |= {name: code for code, name in MODULES.items()}
ARABIC_LETTER = re.compile("[\u0621-\u064a\ufe80-\ufefc]")
OTHERS_IN_ARABIC_SCRIPT = ("fa", "ur", "ps")


def language_code(tag: str) -> str:
    """The code that a tag such as `en-GB`, `ARB` or `French` stands for."""
    code = re.split("[-_]", tag.strip().lower())[0]
    code = _OTHER_CODES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"{tag!r} is not a language code. Give one such as en, ar or fr.")
    return code


def names_a_language(text: str) -> bool:
    return text.lower() in _OTHER_CODES or text.lower() in _OTHER_CODES.values()


@cache
def language(code: str) -> Language:
    if code not in MODULES:
        return Language(code, suffixes=OPEN_ENDINGS)
    found: Language = import_module(f"{__name__}.{MODULES[code]}").LANGUAGE
    return found


def language_of_word(text: str, code: str) -> Language:
    """The rules for one word or phrase. A dictionary of another language may have Arabic lemmas too."""
    is_arabic = not text.isascii() and ARABIC_LETTER.search(text)
    return language("ar" if is_arabic and code not in OTHERS_IN_ARABIC_SCRIPT else code)
