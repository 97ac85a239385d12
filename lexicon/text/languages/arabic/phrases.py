"""The forms of an Arabic phrase that opens with a noun.

A form leaves out the article of its first word, which is a prefix like any other.
"""

from collections.abc import Iterator

from lexicon.text.language import INFLECTED, WHOLE, Form
from lexicon.text.languages.arabic import nouns
from lexicon.text.languages.arabic.affixes import NOUN, PLURAL
from lexicon.text.languages.arabic.spelling import ARTICLE
from lexicon.text.lemmas import lemma_table, listed_forms
from lexicon.text.spelling import unmarked

_LIKELY = 350
_SOUND = 200


def of_pair(first: str, second: str) -> Iterator[Form]:
    """The second word is an adjective or a genitive. Only the articles can tell which."""
    noun, other = ARTICLE.sub("", first), ARTICLE.sub("", second)
    has_article, is_definite = noun != first, other != second
    if has_article and not is_definite:
        return
    full = nouns.in_full(other)
    if not is_definite:
        definite = nouns.in_full(noun) if noun.endswith("\u064d") else noun
        yield Form(f"ال{definite} ال{full}", WHOLE | NOUN, 0)
        yield Form(f"{definite} ال{full}", WHOLE | NOUN)
    seconds = {} if has_article else {unmarked(other): full}
    if has_article == is_definite and (feminine := _feminine(full)):  # as with any plural of things
        seconds[feminine] = feminine
    for plural, cost in _plurals(noun):
        for bare, after_article in seconds.items():
            yield Form(f"{plural} {bare}", WHOLE | PLURAL, cost)
            yield Form(f"{plural} ال{after_article}", WHOLE | PLURAL, cost)


def of_longer(first: str, rest: str) -> Iterator[Form]:
    """What follows the noun stays as it is."""
    for plural, cost in _plurals(ARTICLE.sub("", first)):
        yield Form(f"{plural} {rest}", WHOLE | PLURAL, cost)


def _feminine(word: str) -> str:
    """Empty if the word seems to be no adjective."""
    if word.endswith(("ة", "اء", "ى")):
        return word
    table = lemma_table("ar")
    return word + "ة" if word.endswith("ي") or f"{word}ة" in table or f"ال{word}ة" in table else ""


def _plurals(noun: str) -> Iterator[tuple[str, int]]:
    bare = unmarked(noun)
    if len(bare) < 2 or bare.endswith("ات"):
        return
    yield (bare[:-1] + "ي" if bare.endswith("ى") else bare.removesuffix("ة")) + "ات", _SOUND
    for text, kinds, cost in nouns.stems(noun, bare, listed_forms(bare, "ar")):
        if kinds & PLURAL and cost <= _LIKELY:
            yield text, max(cost, INFLECTED)
