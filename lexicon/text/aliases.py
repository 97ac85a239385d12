"""The wordforms of a sense: its headwords, the source's aliases, and the aliases that Lexicon derives."""

from collections.abc import Sequence
from functools import lru_cache

from lexicon.errors import InputError
from lexicon.records import Entry
from lexicon.text.language import Language
from lexicon.text.lemmas import forms_by_lemma
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import HOMOGRAPH_NUMBER, normalized, unmarked
from lexicon.text.tokens import spans, tokenize

# A match takes the first step that finds anything. Headwords are step 0; a form of the word itself is
# step 1; the aliases below only lead to a related word.
FORM_STEP = 1
_RELATED_STEPS = {"head": 2, "synonym": 3, "root": 4}
_INFLECTED = ("synonym", "abbreviation", "variant")  # the source's aliases that are words in their own right
_LONGEST_SYNONYM = 60
_LONGEST_KEY = 2_000  # bytes; an index entry holds 2,700

Wordform = tuple[str, int, str, str, int, int | None]
"""key, step, the form as written, via, the place of its headword, its place among the source's aliases"""


def wordforms(entry: Entry, language: Language) -> list[Wordform]:
    pos, only_word = part_of_speech(entry.pos), _synonym(entry.gloss, language)
    found = _of_aliases(entry, pos, language) if entry.aliases else []
    stated = {(key, headword) for key, step, _, _, headword, _ in found if step == FORM_STEP}
    for place, headword in enumerate(entry.headwords):
        forms = _of_headword(headword.word, pos, language)
        for key, step, form, via in forms:
            if not step or (key, place) not in stated:
                found.append((key, step, form, via, place, None))
        if only_word and (key := normalized(only_word)) != forms[0][0]:
            found.append((key, _step("synonym"), only_word, "synonym", place, None))
    for key, _, form, _, _, _ in found:
        # A few characters unfold to a dozen in a key, so a text within its own limit can outgrow this one.
        if len(key) > _LONGEST_KEY // 4 and len(key.encode()) > _LONGEST_KEY:
            cause = f"is too long: with its ligatures spelled out, it has over {_LONGEST_KEY:,} bytes"
            raise InputError(f"{entry.place}: the word {form[:40]!r}… {cause}. Shorten it.")
    return found


def _of_aliases(entry: Entry, pos: str | None, language: Language) -> list[Wordform]:
    found: list[Wordform] = [
        (normalized(alias.text), _step(alias.via), alias.text, alias.via, alias.headword, place)
        for place, alias in enumerate(entry.aliases)
    ]
    return found + [
        (key, _step(alias.via), form, alias.via, alias.headword, None)
        for alias in entry.aliases
        if alias.via in _INFLECTED
        for key, step, form, _ in _of_headword(alias.text, pos, language)
        if step == FORM_STEP
    ]


def _step(via: str) -> int:
    return _RELATED_STEPS.get(via, FORM_STEP)


@lru_cache(maxsize=1 << 14)
def _of_headword(word: str, pos: str | None, language: Language) -> list[tuple[str, int, str, str]]:
    """The headword, then each alias that brings a new key."""
    inflections, heads = _derived(HOMOGRAPH_NUMBER.sub("", word), pos, language)
    forms = {(key := normalized(word)): (key, 0, word, "")}
    for aliases, step, via in (inflections, FORM_STEP, "inflection"), (heads, _step("head"), "head"):
        for alias in aliases:
            if (key := normalized(alias)) and key not in forms:
                forms[key] = key, step, alias, via
    return list(forms.values())


def _derived(word: str, pos: str | None, language: Language) -> tuple[Sequence[str], Sequence[str]]:
    """A headword's inflections; and if it is a phrase, the forms of its head."""
    if word.isalpha():
        return _forms(word, pos, language), ()
    if not (places := spans(word)):
        return (), ()
    words = [word[start:end] for start, end in places]
    head = language.head(words, pos)
    (start, end), forms = places[head], _forms(words[head], pos, language)
    inflections, heads = [word[:start] + form + word[end:] for form in forms], []
    if len(words) > 1:
        inflections += language.inflect_phrase(word, pos)
        if normalized(words[head]) not in language.stop_words:
            heads.append(_indefinite(words[head], language))
            if len(words) == 2 and normalized(words[1]) in language.stop_words:
                heads += forms  # a verb, cited with its preposition
    return inflections, heads


def _synonym(gloss: str, language: Language) -> str | None:
    """The only word of a one-word gloss."""
    words = tokenize(gloss) if len(gloss) <= _LONGEST_SYNONYM and gloss.count(" ") <= 3 else []
    if len(words) != 1 or not (key := normalized(words[0])) or key in language.stop_words:
        return None
    return _indefinite(words[0], language)


@lru_cache(maxsize=1 << 14)
def _forms(word: str, pos: str | None, language: Language) -> list[str]:
    table, lemma = forms_by_lemma(language.code), unmarked(word)
    listed = table.get(lemma) or table.get(lemma.lower(), [])
    forms = list(language.inflect(word, pos, listed))
    return [*forms, _indefinite(word, language)] if language.article else forms


def _indefinite(word: str, language: Language) -> str:
    """An alias with the article would be found before the headword without it, and hide it."""
    if language.article and (bare := unmarked(word)).startswith(language.article):
        return rest if len(rest := bare.removeprefix(language.article)) >= 3 else word
    return word
