"""The wordforms of a sense: its headwords, the source's aliases, and the aliases that Lexicon derives."""

from collections.abc import Iterator
from functools import lru_cache

from lexicon.errors import InputError
from lexicon.records import Entry
from lexicon.text.language import Language
from lexicon.text.lemmas import forms_by_lemma
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import normalized, normalized_all, unmarked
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
    found: list[Wordform] = [
        (normalized(alias.text), _step(alias.via), alias.text, alias.via, alias.headword, place)
        for place, alias in enumerate(entry.aliases)
    ]
    found += [
        (key, _step(alias.via), form, alias.via, alias.headword, None)
        for alias in entry.aliases
        if alias.via in _INFLECTED
        for key, step, form, _ in _of_headword(alias.text, pos, language)
        if step == FORM_STEP
    ]
    stated = {(key, headword) for key, step, _, _, headword, _ in found if step == FORM_STEP}
    for place, headword in enumerate(entry.headwords):
        forms = _of_headword(headword.word, pos, language)
        found += [(*form, place, None) for form in forms if not form[1] or (form[0], place) not in stated]
        if only_word and (key := normalized(only_word)) != forms[0][0]:
            found.append((key, _step("synonym"), only_word, "synonym", place, None))
    for key, _, form, *_ in found:
        # A few characters unfold to a dozen in a key, so a text within its own limit can outgrow this one.
        if len(key) > _LONGEST_KEY // 4 and len(key.encode()) > _LONGEST_KEY:
            raise InputError(f"{entry.place}: the word {form[:40]!r}… is too long. Shorten it.")
    return found


def _step(via: str) -> int:
    return _RELATED_STEPS.get(via, FORM_STEP)


@lru_cache(maxsize=1 << 14)
def _of_headword(word: str, pos: str | None, language: Language) -> list[tuple[str, int, str, str]]:
    """The headword, then each alias that brings a new key."""
    aliases = list(_derived(word, pos, language))
    key, *keys = normalized_all([word, *(alias for alias, _ in aliases)])
    forms = {key: (key, 0, word, "")}
    for key, (alias, via) in zip(keys, aliases, strict=True):
        if key:
            forms.setdefault(key, (key, _step(via), alias, via))
    return list(forms.values())


def _derived(word: str, pos: str | None, language: Language) -> Iterator[tuple[str, str]]:
    if not (places := [(0, len(word))] if word.isalpha() else spans(word)):
        return
    words = [word[start:end] for start, end in places]
    head = language.head(words, pos)
    (start, end), forms = places[head], _forms(words[head], pos, language)
    yield from ((word[:start] + form + word[end:], "inflection") for form in forms)
    if len(words) > 1:
        yield from ((form, "inflection") for form in language.inflect_phrase(word, pos))
        if normalized(words[head]) not in language.stop_words:
            yield _indefinite(words[head], language), "head"
            if len(words) == 2 and normalized(words[1]) in language.stop_words:
                yield from ((form, "head") for form in forms)  # a verb, cited with its preposition


def _synonym(gloss: str, language: Language) -> str | None:
    """The only word of a one-word gloss."""
    words = tokenize(gloss) if len(gloss) <= _LONGEST_SYNONYM and gloss.count(" ") <= 3 else []
    if len(words) != 1 or not (key := normalized(words[0])) or key in language.stop_words:
        return None
    return _indefinite(words[0], language)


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
