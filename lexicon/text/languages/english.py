"""English."""

import re
from collections.abc import Iterator

from lexicon.text.language import Language, clitics, keys
from lexicon.text.lemmas import lemma_table

_PREPOSITIONS = """about above across after against along among around as at before behind below between by
    down during for from in into of off on onto out over through to toward towards under until up upon via
    with within without"""
_STOP_WORDS = keys(
    f"""{_PREPOSITIONS} a an the this that these those some any each every either neither such other another
    and or but nor if than then so because while whether though although not no
    i me my we us our you your yourself he him his himself she her herself it its itself they them their
    themselves one oneself someone somebody something anyone anything
    who whom whose which what when where how why there
    am is are was were be been being has have had having do does did can could may might must shall should
    will would very too also just only more most much especially usually often typically sometimes
    etc e g s it's that's one's someone's somebody's something's another's other's there's who's what's
    cannot can't don't doesn't didn't isn't aren't wasn't won't i'm you're they're we're you've they've"""
)
_LINKS = keys(_PREPOSITIONS)
_CONSONANT_Y = re.compile("[^aeiou]y$")
_DOUBLES = re.compile("^[^aeiou]*[aeiou][^aeiouwxy]$")


def _inflect(word: str, pos: str | None, listed: list[str]) -> Iterator[str]:
    yield from listed
    if len(word) == 2 and word.isupper() and word.isalpha() and f"{word.lower()}s" not in lemma_table("en"):
        yield word + "s"  # POs; but `gas` is no plural of GA
    if len(word) < 3 or not word[-1].isalpha():
        return
    stem = word[:-1] + "i" if _CONSONANT_Y.search(word) else word
    if pos not in ("adjective", "adverb"):
        yield stem + ("es" if stem != word or word.endswith(("s", "x", "z", "ch", "sh")) else "s")
        if word.endswith(("eaf", "lf", "ife", "oaf")):
            yield word[: word.rindex("f")] + "ves"
    if _DOUBLES.match(word):
        word = stem = word + word[-1]
    if pos in ("adjective", None) and (stem.removesuffix("e") + "est") in listed:
        yield stem.removesuffix("e") + "er"  # the table takes many comparatives for words of their own
    if pos == "verb":
        yield stem.removesuffix("e") + "ed"
        yield (word if word.endswith(("ee", "oe", "ye")) else word.removesuffix("e")) + "ing"


def _inflect_phrase(phrase: str, pos: str | None) -> Iterator[str]:
    if pos != "verb" and phrase.rpartition("-")[2].lower() in _LINKS:
        yield phrase + "s"  # write-offs


def _head(words: list[str], pos: str | None) -> int:
    """`give up` and `mother in law` have it before the preposition, `ice cream` at the end."""
    if pos == "verb":
        return 0
    return next((place for place, word in enumerate(words[1:]) if word.lower() in _LINKS), len(words) - 1)


LANGUAGE = Language(
    "en",
    _STOP_WORDS,
    suffixes=clitics("'s 're 've 'll 'd n't"),
    inflect=_inflect,
    inflect_phrase=_inflect_phrase,
    head=_head,
)
