"""Swahili. A verb has thousands of forms, so its prefixes are rules, and the lemma table is not read."""

from collections.abc import Iterator, Sequence
from itertools import product

from lexicon.text.language import BARE, INFLECTED, WHOLE, Affix, Form, Language, endings

_VERB = 2
_SUBJECTS = "ni u a tu m wa i li ya ki vi zi ku pa mu".split()
_NEGATIVES = "si hu ha hatu ham hawa hau hai hali haya haki havi hazi haku hapa".split()
_RELATIVES = "ye o yo lo cho vyo zo po ko mo".split()
_OBJECTS = "ni ku m mw tu wa u i li ya ki vi zi pa ji".split()
_BEFORE_OBJECT = [
    *("ku", "kw", "kuto", "hu"),
    *map("".join, product(_SUBJECTS, ["", *"na li ta me ki ka nge ngali si sha mesha".split()])),
    *map("".join, product(_NEGATIVES, ["", "ku", "ta", "ja", "nge"])),
    *map("".join, product(_SUBJECTS, ["na", "li", "taka", "si"], _RELATIVES)),
]
_PREFIXES = (
    BARE,
    *(Affix(text, _VERB, INFLECTED, "inflection", shortest=2) for text in dict.fromkeys(_BEFORE_OBJECT)),
)
_SUFFIXES = (
    Affix("", WHOLE | _VERB),
    *(Affix(text, _VERB, INFLECTED, "inflection", "a", 1) for text in ("e", "i", "eni", "wa", "we", "wi")),
    Affix("ni", WHOLE, 2 * INFLECTED, "inflection", shortest=3),  # the locative
)
# The start of a noun or an adjective, and what it becomes in the plural.
_CLASSES = endings("mwa:wa mw:mi m:wa m:mi ki:vi ch:vy ji:ma u: w:ny :ma")


def _is_verb(word: str, pos: str | None) -> bool:
    return pos == "verb" or (pos is None and word.endswith("a"))


def _as_stem(word: str, pos: str | None) -> Form:
    return Form(word, WHOLE | _VERB * _is_verb(word, pos), 0)


def _inflect(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[Form]:
    if _is_verb(word, pos):
        yield from (Form(marker + word, _VERB) for marker in _OBJECTS)
    if pos in ("noun", "adjective", None) and len(word) > 2:
        for one, many in _CLASSES:
            if word.startswith(one):
                yield Form(many + word.removeprefix(one), cost=2 * INFLECTED)


LANGUAGE = Language(
    "sw", frozenset(), _PREFIXES, _SUFFIXES, as_stem=_as_stem, inflect=_inflect, has_table=False
)
