"""The languages that have rules of their own. Any other still gets keys, and a lemma table if one exists."""

import re
from functools import cache
from importlib import import_module

from lexicon.errors import InputError
from lexicon.text.language import Language

MODULES = {
    "en": "english",
    "ar": "arabic",
    "fr": "french",
    "es": "spanish",
    "it": "italian",
    "de": "german",
    "ru": "russian",
}
_OTHER_CODES = {"eng": "en", "ara": "ar", "arb": "ar", "fra": "fr", "fre": "fr", "spa": "es", "ita": "it"}
_OTHER_CODES |= {"deu": "de", "ger": "de", "rus": "ru"} | {name: code for code, name in MODULES.items()}


def language_code(tag: str) -> str:
    """The code that a tag such as `en-GB`, `ARB` or `French` stands for."""
    code = re.split("[-_]", tag.strip().lower())[0]
    code = _OTHER_CODES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"{tag!r} is not a language code. Give one such as en, ar or fr.")
    return code


@cache
def language(code: str) -> Language:
    if code not in MODULES:
        return Language(code)
    found: Language = import_module(f"{__name__}.{MODULES[code]}").LANGUAGE
    return found
