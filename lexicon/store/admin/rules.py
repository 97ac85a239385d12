"""The rules of `lexicon.text` as data, for the functions in `sql/objects` to apply."""

import json
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, groupby

from lexicon.text import RULES_VERSION, marks, matching, tokens
from lexicon.text.aliases import FORM_STEP
from lexicon.text.language import WHOLE, Affix, Language
from lexicon.text.languages import ARABIC_LETTER, MODULES, OTHERS_IN_ARABIC_SCRIPT, language
from lexicon.text.spelling import HOMOGRAPH_NUMBER, key_character, plain_character, separates

# The other planes hold only ideographs and private characters, which stand for themselves.
_PLANES = range(1, 0x20000), range(0xE0000, 0xE1000)
_MARKS = "VOWELS", "SHADDA", "BREAK", "DOT", "LEADING_DOT"


@cache
def rules() -> dict[str, str | int]:
    """The value of each `:name` in the SQL."""
    assigned = [c for c in map(chr, chain(*_PLANES)) if unicodedata.category(c) not in ("Cn", "Cs", "Co")]
    letters = f"[^{_ranges(filter(separates, assigned))}]+"
    decomposed = [character for character in assigned if unicodedata.is_normalized("NFKD", character)]
    return {
        "key_characters": _changed(decomposed, key_character),
        "plain_characters": _changed(decomposed, plain_character),
        "token": tokens.TOKEN.replace("LETTERS", letters),
        "homograph_number": HOMOGRAPH_NUMBER.pattern,
        "unspaced": tokens.UNSPACED.pattern,
        "unit": tokens.UNIT.pattern,
        "most_units": tokens.MOST_UNITS,
        "marks": json.dumps({c: found for c in decomposed if (found := marks.marks_of(c)) != (1, 0)}),
        "weights": json.dumps(marks.WEIGHTS),
        **{f"mark_{name.lower()}": getattr(marks, name) for name in _MARKS},
        **{
            f"cost_{name.lower()}": getattr(marks, name)
            for name in ("NEVER", "APART", "CONFLICT", "UNWRITTEN")
        },
        **{
            name.lower(): getattr(matching, name)
            for name in ("MARGIN", "GLOSS_MARGIN", "SLIGHT", "POSSESSIVE")
        },
        "whole": WHOLE,
        "languages": json.dumps({code: _language(language(code)) for code in ("", *MODULES)}),
        "arabic_letter": ARABIC_LETTER.pattern,
        "others_in_arabic_script": "{" + ",".join(OTHERS_IN_ARABIC_SCRIPT) + "}",
        "form_step": FORM_STEP,
        "rules_version": RULES_VERSION,
    }


def _changed(characters: Iterable[str], replace: Callable[[str], str]) -> str:
    return json.dumps({old: new for old in characters if (new := replace(old)) != old})


def _ranges(characters: Iterable[str]) -> str:
    """Sorted characters as the inside of a regular expression's brackets."""
    runs = (list(run) for _, run in groupby(enumerate(map(ord, characters)), lambda at: at[1] - at[0]))
    return "".join(rf"\U{run[0][1]:08x}-\U{run[-1][1]:08x}" for run in runs)


def _language(found: Language) -> dict[str, object]:
    return {
        "stop_words": dict.fromkeys(sorted(found.stop_words)),
        "prefixes": _by_text(found.prefixes),
        "suffixes": _by_text(found.suffixes),
        "longest_prefix": max(len(affix.key) for affix in found.prefixes),
        "longest_suffix": max(len(affix.key) for affix in found.suffixes),
        "respellings": found.respellings,
        "tail": found.tail,
    }


def _by_text(affixes: Iterable[Affix]) -> dict[str, list[dict[str, object]]]:
    found: dict[str, list[dict[str, object]]] = {}
    for affix in affixes:
        found.setdefault(affix.key, []).append({**affix._asdict(), "letters": affix.letters})
    return found
