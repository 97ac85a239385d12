"""Telling the language of some glosses."""

import re
from collections.abc import Sequence

from lexicon.text.languages import MODULES, language
from lexicon.text.lemmas import lemma_table
from lexicon.text.spelling import normalized_all
from lexicon.text.tokens import tokenize

_SAMPLE = 300
_ENOUGH = 0.6
_ARABIC_WORD = re.compile("[\u0621-\u064a]+")
_PERSIAN_OR_URDU = re.compile("[پچژگٹڈڑںے]")


def detect_language(glosses: Sequence[str]) -> str | None:
    """The language with the most stop words in the glosses, if it knows most of their words too."""
    sample = glosses[:: len(glosses) // _SAMPLE + 1]
    tokens = [token for gloss in sample for token in tokenize(gloss[:500]) if not token.isdigit()]
    keys = normalized_all(tokens)
    if not keys:
        return None
    if sum(bool(_ARABIC_WORD.fullmatch(key)) for key in keys) >= _ENOUGH * len(keys):
        return "ar" if sum(bool(_PERSIAN_OR_URDU.search(key)) for key in keys) < 0.03 * len(keys) else None
    stops = {code: sum(key in language(code).stop_words for key in keys) for code in MODULES if code != "ar"}
    for code in (code for code in stops if stops[code] == max(stops.values())):
        table = lemma_table(code)
        known = sum(
            key in language(code).stop_words or token in table or token.lower() in table
            for token, key in zip(tokens, keys, strict=True)
        )
        if known >= _ENOUGH * len(keys):
            return code
        if not stops[code]:
            break  # with no stop word to go by, only English is worth loading a table for
    return None
