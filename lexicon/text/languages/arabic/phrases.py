"""The forms of an Arabic phrase, whose endings stand inside it.

A form leaves out the article of its first word, which is a prefix like any other.
"""

import re
from collections.abc import Iterable, Iterator

from lexicon.text.language import INFLECTED, WHOLE, Form
from lexicon.text.languages.arabic import nouns
from lexicon.text.languages.arabic.affixes import NOUN, PLURAL, USUAL_VERB_ENDINGS, closed
from lexicon.text.languages.arabic.spelling import ARTICLE
from lexicon.text.lemmas import lemma_table, listed_forms
from lexicon.text.spelling import unmarked

_LIKELY = 350
_SOUND = 200
_DUAL = 350
_LIKELY_STEM = 600
_MAY_BE_PERSON = re.compile("م...+|.ا..|..ا.|...+ي")  # participles, trades and relative adjectives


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
    agrees = has_article == is_definite and unmarked(noun).endswith("ة") == full.endswith("ة")
    for stem, end, cost in _with_nun(noun):
        if agrees and (has_article or _feminine(full)):
            adjective = _before_ending(full.removesuffix("ون") if noun.endswith("ون") else full) + end
            yield from (Form(f"{stem}{end} {al}{adjective}", WHOLE | PLURAL, cost) for al in ("", "ال"))
        if not has_article:
            for genitive in (second,) if is_definite else (second, f"ال{full}"):
                yield Form(f"{stem}{end[0]} {genitive}", WHOLE | PLURAL, cost)


def of_longer(first: str, rest: str, is_construct: bool) -> Iterator[Form]:
    """What follows the noun stays as it is."""
    for plural, cost in _plurals(noun := ARTICLE.sub("", first)):
        yield Form(f"{plural} {rest}", WHOLE | PLURAL, cost)
    for stem, end, cost in _with_nun(noun):
        yield Form(f"{stem}{end[0] if is_construct and noun == first else end} {rest}", WHOLE | PLURAL, cost)


def of_verb(stems: Iterable[Form], rest: str) -> Iterator[Form]:
    """A form keeps its stem's kinds, and so takes the same prefixes."""
    for stem in stems:
        for end, kinds, cost in USUAL_VERB_ENDINGS if stem.cost <= _LIKELY_STEM else ():
            if kinds & stem.kinds:
                yield Form(f"{unmarked(stem.text)}{end} {rest}", closed(kinds & stem.kinds), stem.cost + cost)


def _with_nun(noun: str) -> Iterator[tuple[str, str, int]]:
    """The stem, ending and cost of each dual and sound masculine plural. A construct drops their ن."""
    bare = nouns.in_full(noun)
    if bare.endswith("ون") and len(bare) > 4:
        yield from ((bare[:-2], end, INFLECTED) for end in ("ون", "ين"))
    elif len(bare) > 1 and not bare.endswith("ات"):
        is_person = not bare.endswith(("ة", "ى")) and _MAY_BE_PERSON.fullmatch(bare)
        yield from ((_before_ending(bare), end, _DUAL) for end in ("ان", "ين", "ون")[: 3 if is_person else 2])


def _before_ending(bare: str) -> str:
    return bare[:-1] + {"ة": "ت", "ى": "ي"}.get(bare[-1:], bare[-1:])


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
