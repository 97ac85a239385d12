"""The wordforms of a sense: its headwords, the source's aliases, and the guesses that serve matching."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexicon.errors import InputError
from lexicon.records import Alias, Entry
from lexicon.text import names
from lexicon.text.language import FALLBACK, INFLECTED, RELATED, Form, Language
from lexicon.text.languages import language_of_word
from lexicon.text.lemmas import bounded, listed_forms
from lexicon.text.pos import part_of_speech
from lexicon.text.spelling import normalized, root_key
from lexicon.text.tokens import spans, tokenize

# Headwords are step 0, and a form of the word itself is step 1. The aliases below only lead to a related
# word, and each step costs so much that it is only taken where the earlier ones find nothing.
FORM_STEP, HEAD_STEP, SYNONYM_STEP, ROOT_STEP = 1, 2, 3, 4
_STEPS = {"head": HEAD_STEP, "synonym": SYNONYM_STEP, "root": ROOT_STEP}
_INFLECTED = ("synonym", "abbreviation", "variant")  # the source's aliases that are words in their own right
_LIKELY = 350  # a phrase gets only the forms of its head that cost no more than this
_LONGEST_SYNONYM = 60
_LONGEST_KEY = 2_000  # bytes; an index entry holds 2,700


class Way(NamedTuple):
    """A way to reach a headword."""

    key: str
    step: int
    form: str
    via: str
    kinds: int
    cost: int


Wordform = tuple[Way, int, int | None]
"""With the place of its headword, and its place among the source's aliases; None if Lexicon derived it."""


def wordforms(entry: Entry, language: Language) -> list[Wordform]:
    pos, only_word = part_of_speech(entry.pos), _synonym(entry.gloss, language)
    found = [
        (way, alias.headword, None if derived else place)
        for place, alias in enumerate(entry.aliases)
        for derived, way in enumerate(_of_alias(alias, entry, pos, language))
    ]
    stated = {(way.key, way.kinds, headword) for way, headword, _ in found if way.step == FORM_STEP}
    rooted = {headword for way, headword, _ in found if way.step == ROOT_STEP}
    for place, headword in enumerate(entry.headwords):
        ways = _of_headword(headword.word, pos, language)
        if stated:
            ways = [way for way in ways if way.step != FORM_STEP or (way.key, way.kinds, place) not in stated]
        found += [(way, place, None) for way in ways]
        if place not in rooted and (root := _derived_root(headword.word, pos, language)):
            found.append((root, place, None))
        if only_word and (way := _way(only_word, "synonym")).key != ways[0].key:
            found.append((way, place, None))
    for way, _, _ in found:
        # A few characters unfold to a dozen in a key, so a text within its own limit can outgrow this one.
        if len(way.key) > _LONGEST_KEY // 4 and len(way.key.encode()) > _LONGEST_KEY:
            cause = f"is too long: with its ligatures spelled out, it has over {_LONGEST_KEY:,} bytes"
            raise InputError(f"{entry.place}: the word {way.form[:40]!r}… {cause}. Shorten it.")
    return found


def _way(form: Form, via: str) -> Way:
    step = _STEPS.get(via, FORM_STEP)
    cost = form.cost + RELATED * (step - FORM_STEP)
    return Way(normalized(form.text), step, form.text, via, form.kinds, cost)


def _of_alias(alias: Alias, entry: Entry, pos: str | None, language: Language) -> Iterator[Way]:
    """The alias itself, and then its forms."""
    language = language_of_word(alias.text, language.code)
    if alias.via == "root":
        as_word = _way(Form(alias.text), "root")
        yield (as_root := as_word._replace(key=root_key(alias.text)))
        if as_word != as_root:  # a root's key has every hamza as one letter, and a typed word's does not
            yield as_word
        return
    own = [_of_headword(each.word, pos, language)[0].cost for each in entry.headwords[alias.headword :][:1]]
    yield _way(language.as_stem(alias.text, pos)._replace(cost=sum(own) + INFLECTED), alias.via)
    if alias.via in _INFLECTED:
        for way in _of_headword(alias.text, pos, language):
            if way.step == FORM_STEP:
                yield _way(Form(way.form, way.kinds, way.cost + INFLECTED), alias.via)


@lru_cache(maxsize=1 << 14)
def _of_headword(word: str, pos: str | None, language: Language) -> list[Way]:
    """The headword, then the cheapest of its guesses for each key and kind."""
    key, language = normalized(word), language_of_word(word, language.code)
    name = names.bare_name(word)
    stem = language.as_stem(name, pos)
    ways = {(key, stem.kinds): Way(key, 0, word, "", stem.kinds, stem.cost)}
    for form, via in _guesses(word, stem, pos, language) if key else ():
        way = _way(form, via)
        known = ways.setdefault((way.key, way.kinds), way)
        if way.cost < known.cost and known.step:
            ways[way.key, way.kinds] = way
    return [way for way in ways.values() if way.key or not way.step]


@lru_cache(maxsize=1 << 10)
def _derived_root(word: str, pos: str | None, language: Language) -> Way | None:
    """It is of no kind, so no word matches it."""
    derive = language_of_word(word, language.code).root
    root = derive(names.bare_name(word), pos) if derive else ""
    return Way(root_key(root), ROOT_STEP, root, "root", 0, 0) if root else None


def _guesses(word: str, stem: Form, pos: str | None, language: Language) -> Iterator[tuple[Form, str]]:
    name = stem.text
    if name != word:
        yield stem, "spelling"
        yield from ((stem._replace(text=text), "spelling") for text in names.with_optional_letters(word))
        for text in names.bracketed_names(word):
            forms = [Form(text, stem.kinds), *_forms(text, pos, language)]
            yield from ((form, "abbreviation") for form in forms)
    yield from ((form, "inflection") for form in language.uninflect(name, pos))
    yield from _inflected(name, pos, language)
    if not name.isalpha() and (pos != "verb" or " " not in name):  # `breakdown` is not `break down`
        for text in (*names.variants(name), *_spelled_out(name, language)):
            is_made_up = " " in name and " " not in text and not _listed(text, language)  # icecube
            inflected = () if is_made_up else _forms(text, pos, language)
            for form in (Form(text, stem.kinds), *inflected):
                yield form._replace(cost=FALLBACK), "variant"
    if (unnumbered := names.unnumbered(name)) != name:
        yield from ((form, "head") for form in _with_forms(unnumbered, pos, language))
    particle, _, rest = name.partition(" ")
    if rest and particle.lower() in language.particles:
        via = "variant" if pos == "verb" else "head"  # `to date` may be no verb
        yield from ((form, via) for form in _with_forms(rest, pos, language))


def _spelled_out(name: str, language: Language) -> list[str]:
    return [name.replace(" & ", f" {language.ampersand} ")] if language.ampersand and " & " in name else []


def _with_forms(name: str, pos: str | None, language: Language) -> Iterator[Form]:
    yield language.as_stem(name, pos)
    yield from (form for form, via in _inflected(name, pos, language) if via == "inflection")


def _inflected(name: str, pos: str | None, language: Language) -> Iterator[tuple[Form, str]]:
    if len(places := [(0, len(name))] if name.isalpha() else spans(name)) < 2:
        for start, end in places:
            for form in _forms(name[start:end], pos, language):
                yield Form(name[:start] + form.text + name[end:], form.kinds, form.cost), "inflection"
    else:
        yield from _of_phrase(name, places, pos, language)


def _of_phrase(
    phrase: str, places: list[tuple[int, int]], pos: str | None, language: Language
) -> Iterator[tuple[Form, str]]:
    words = [phrase[start:end] for start, end in places]
    head = language.head(words, pos)
    start, end = places[head]
    forms = [form for form in _forms(words[head], pos, language) if form.cost <= _LIKELY]
    for form in forms:
        yield form._replace(text=phrase[:start] + form.text + phrase[end:]), "inflection"
    yield from ((form, "inflection") for form in language.inflect_phrase(phrase, pos))
    if normalized(words[head]) not in language.stop_words and not words[head].isdecimal():
        yield _plain(words[head], pos, language), "head"
        if len(words) == 2 and normalized(words[1]) in language.stop_words:
            yield from ((form, "head") for form in forms)  # a verb, cited with its preposition


def _synonym(gloss: str, language: Language) -> Form | None:
    """The only word of a one-word gloss."""
    words = tokenize(gloss) if len(gloss) <= _LONGEST_SYNONYM and gloss.count(" ") <= 3 else []
    if len(words) != 1 or not (key := normalized(words[0])) or key in language.stop_words:
        return None
    return _plain(words[0], None, language)


@lru_cache(maxsize=1 << 14)
def _forms(word: str, pos: str | None, language: Language) -> Iterable[Form]:
    return bounded(list(language.inflect(word, pos, _listed(word, language))))


def _listed(word: str, language: Language) -> Sequence[str]:
    return listed_forms(word, language.code) if language.has_table else ()


def _plain(word: str, pos: str | None, language: Language) -> Form:
    """Without its article, where that is a prefix: the word is then found both with it and without."""
    stems = (form for form in language.uninflect(word, pos) if form.cost < FALLBACK)
    return next(stems, None) or language.as_stem(word, pos)
