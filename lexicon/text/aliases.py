"""The wordforms of a sense: its headwords, the source's aliases, and the guesses that serve matching."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Final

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
INDIRECT = "head", "root"
"""The ways by which a lookup reaches another word than the one that was asked for."""
_STEPS = {"head": HEAD_STEP, "synonym": SYNONYM_STEP, "root": ROOT_STEP}
_INFLECTED = ("synonym", "abbreviation", "variant")  # the source's aliases that are words in their own right
_LIKELY = 350  # a phrase gets only the forms of its head that cost no more than this
_LONGEST_SYNONYM = 60
_LONGEST_KEY = 2_000  # bytes; an index entry holds 2,700


Way = tuple[str, int, str, str, int, int]
"""A way to reach a headword: its key, step, form, via, kinds and cost. An import makes millions."""
Wordform = tuple[Way, int, int | None]
"""With the place of its headword, and its place among the source's aliases; None if Lexicon derived it."""
Cited = tuple[str, str | None]
"""A headword and its part of speech."""
Known = Mapping[Cited, Sequence[Way]]
"""What `ways_to` gave for some headwords."""
_KEY: Final = 0
_STEP: Final = 1
_FORM: Final = 2
_KINDS: Final = 4
_COST: Final = 5
_Guess = tuple[str, int, int]
"""A `Form`, or its three parts."""


def wordforms(entry: Entry, language: Language, known: Known | None = None) -> list[Wordform]:
    pos, only_word = part_of_speech(entry.pos), _synonym(entry.gloss, language)
    found: list[Wordform] = []
    stated, rooted = set(), set()
    for place, alias in enumerate(entry.aliases):
        for derived, way in enumerate(_of_alias(alias, entry, pos, language)):
            found.append((way, alias.headword, None if derived else place))
            if way[_STEP] == FORM_STEP:
                stated.add((way[_KEY], way[_KINDS], alias.headword))
            elif way[_STEP] == ROOT_STEP:
                rooted.add(alias.headword)
    for place, headword in enumerate(entry.headwords):
        word = headword.word
        ways = (known and known.get((word, pos))) or ways_to(word, pos, language)
        for way in ways:
            if not stated or way[_STEP] != FORM_STEP or (way[_KEY], way[_KINDS], place) not in stated:
                found.append((way, place, None))
        # A root is of no kind, so no word matches it.
        derive = place not in rooted and language_of_word(word, language.code).root
        if derive and (root := derive(names.bare_name(word), pos)):
            found.append(((root_key(root), ROOT_STEP, root, "root", 0, 0), place, None))
        if only_word and (way := _way(only_word, "synonym"))[_KEY] != ways[0][_KEY]:
            found.append((way, place, None))
    for way, _, _ in found:
        # A few characters unfold to a dozen in a key, so a text within its own limit can outgrow this one.
        if len(way[_KEY]) > _LONGEST_KEY // 4 and len(way[_KEY].encode()) > _LONGEST_KEY:
            cause = f"is too long: with its ligatures spelled out, it has over {_LONGEST_KEY:,} bytes"
            raise InputError(f"{entry.place}: the word {way[_FORM][:40]!r}… {cause}. Shorten it.")
    return found


def _way(form: _Guess, via: str) -> Way:
    (text, kinds, cost), step = form, _STEPS.get(via, FORM_STEP)
    return normalized(text), step, text, via, kinds, cost + RELATED * (step - FORM_STEP)


def _of_alias(alias: Alias, entry: Entry, pos: str | None, language: Language) -> Iterator[Way]:
    """The alias itself, and then its forms."""
    language = language_of_word(alias.text, language.code)
    if alias.via == "root":
        as_word = _way(Form(alias.text), "root")
        yield (as_root := (root_key(alias.text), *as_word[1:]))
        if as_word != as_root:  # a root's key has every hamza as one letter, and a typed word's does not
            yield as_word
        return
    own = [_stem(each.word, pos, language).cost for each in entry.headwords[alias.headword :][:1]]
    text, kinds, _ = language.as_stem(alias.text, pos)
    yield _way((text, kinds, sum(own) + INFLECTED), alias.via)
    if alias.via in _INFLECTED:
        for _, step, form, _, kinds, cost in ways_to(alias.text, pos, language):
            if step == FORM_STEP:
                yield _way((form, kinds, cost + INFLECTED), alias.via)


def _stem(word: str, pos: str | None, language: Language) -> Form:
    return language_of_word(word, language.code).as_stem(names.bare_name(word), pos)


@lru_cache(maxsize=1 << 14)
def ways_to(word: str, pos: str | None, language: Language) -> list[Way]:
    """The headword, then the cheapest of its guesses for each key and kind."""
    key, language = normalized(word), language_of_word(word, language.code)
    stem = language.as_stem(names.bare_name(word), pos)
    ways = {(key, stem.kinds): (key, 0, word, "", stem.kinds, stem.cost)}
    for form, via in _guesses(word, stem, pos, language) if key else ():
        if (way := _way(form, via))[_KEY]:
            known = ways.setdefault((way[_KEY], way[_KINDS]), way)
            if way[_COST] < known[_COST] and known[_STEP]:
                ways[way[_KEY], way[_KINDS]] = way
    return list(ways.values())


def _guesses(word: str, stem: Form, pos: str | None, language: Language) -> list[tuple[_Guess, str]]:
    name = stem.text
    found: list[tuple[_Guess, str]] = []
    if name != word:
        spellings = name, *names.with_optional_letters(word)
        found += [((text, stem.kinds, stem.cost), "spelling") for text in spellings]
        for text in names.bracketed_names(word):
            found += [
                (form, "abbreviation") for form in (Form(text, stem.kinds), *_forms(text, pos, language))
            ]
    for form in language.uninflect(name, pos):
        found.append((form, "inflection"))
    found += _inflected(name, pos, language)
    if name.isalpha():
        return found
    if pos != "verb" or " " not in name:  # `breakdown` is not `break down`
        for text in (*names.variants(name), *_spelled_out(name, language)):
            found.append(((text, stem.kinds, FALLBACK), "variant"))
            is_made_up = " " in name and " " not in text and not _listed(text, language)  # icecube
            for form in () if is_made_up else _forms(text, pos, language):
                found.append(((form.text, form.kinds, FALLBACK), "variant"))
    if (unnumbered := names.unnumbered(name)) != name:
        found += [(form, "head") for form in _with_forms(unnumbered, pos, language)]
    particle, _, rest = name.partition(" ")
    if rest and particle.lower() in language.particles:
        via = "variant" if pos == "verb" else "head"  # `to date` may be no verb
        found += [(form, via) for form in _with_forms(rest, pos, language)]
    return found


def _spelled_out(name: str, language: Language) -> list[str]:
    return [name.replace(" & ", f" {language.ampersand} ")] if language.ampersand and " & " in name else []


def _with_forms(name: str, pos: str | None, language: Language) -> Iterator[_Guess]:
    yield language.as_stem(name, pos)
    yield from (form for form, via in _inflected(name, pos, language) if via == "inflection")


def _inflected(name: str, pos: str | None, language: Language) -> Iterator[tuple[_Guess, str]]:
    if len(places := [(0, len(name))] if name.isalpha() else spans(name)) < 2:
        for start, end in places:
            for text, kinds, cost in _forms(name[start:end], pos, language):
                yield (name[:start] + text + name[end:], kinds, cost), "inflection"
    else:
        yield from _of_phrase(name, places, pos, language)


def _of_phrase(
    phrase: str, places: list[tuple[int, int]], pos: str | None, language: Language
) -> Iterator[tuple[_Guess, str]]:
    words = [phrase[start:end] for start, end in places]
    head = language.head(words, pos)
    start, end = places[head]
    forms, alone = _of_head(words[head], pos, language)
    for text, kinds, cost in forms:
        yield (phrase[:start] + text + phrase[end:], kinds, cost), "inflection"
    for form in language.inflect_phrase(phrase, pos):
        yield form, "inflection"
    if alone:
        yield alone, "head"
        if len(words) == 2 and normalized(words[1]) in language.stop_words:
            yield from ((form, "head") for form in forms)  # a verb, cited with its preposition


@lru_cache(maxsize=1 << 14)
def _of_head(word: str, pos: str | None, language: Language) -> tuple[list[Form], Form | None]:
    """The likely forms of a phrase's head; and the head itself, if it may lead to the phrase."""
    forms = [form for form in _forms(word, pos, language) if form.cost <= _LIKELY]
    is_empty = normalized(word) in language.stop_words or word.isdecimal()
    return forms, None if is_empty else _plain(word, pos, language)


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
