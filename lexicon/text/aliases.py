"""The aliases that Lexicon derives: inflected forms, the heads of phrases, and one-word glosses."""

from collections.abc import Collection, Iterator

from lexicon.text.language import Language
from lexicon.text.lemmas import forms_by_lemma
from lexicon.text.spelling import normalized, unmarked
from lexicon.text.tokens import spans, tokenize

# A match takes the first step that finds anything. Headwords are step 0; a form of the word itself is
# step 1; the aliases below only lead to a related word.
FORM_STEP = 1
_RELATED_STEPS = {"head": 2, "synonym": 3, "root": 4}
_LONGEST_SYNONYM = 60


def step(via: str) -> int:
    return _RELATED_STEPS.get(via, FORM_STEP)


def word_aliases(word: str, tags: Collection[str | None], language: Language) -> Iterator[tuple[str, str]]:
    """The (alias, via) pairs of a headword whose senses have the parts of speech `tags`, with repeats."""
    places = spans(word)
    words = [word[start:end] for start, end in places]
    if not words:
        return
    for pos in tags:
        head = language.head(words, pos)
        start, end = places[head]
        forms = _forms(words[head], pos, language)
        yield from ((word[:start] + form + word[end:], "inflection") for form in forms)
        if len(words) > 1:
            yield from ((form, "inflection") for form in language.inflect_phrase(word, pos))
            if normalized(words[head]) not in language.stop_words:
                yield _indefinite(words[head], language), "head"
                if len(words) == 2 and normalized(words[1]) in language.stop_words:
                    yield from ((form, "head") for form in forms)  # a verb, cited with its preposition


def synonym(gloss: str, language: Language) -> str | None:
    """The only word of a one-word gloss."""
    words = tokenize(gloss) if len(gloss) <= _LONGEST_SYNONYM else []
    if len(words) != 1 or not (key := normalized(words[0])) or key in language.stop_words:
        return None
    return _indefinite(words[0], language)


def _forms(word: str, pos: str | None, language: Language) -> list[str]:
    table, lemma = forms_by_lemma(language.code), unmarked(word)
    forms = [*(table.get(lemma) or table.get(lemma.lower(), ())), *language.inflect(word, pos)]
    if language.article:
        # The affix rules take the article off, and they know better when not to.
        forms = [form for form in forms if not form.startswith(language.article)]
        forms.append(_indefinite(word, language))
    return forms


def _indefinite(word: str, language: Language) -> str:
    """An alias with the article would be found before the headword without it, and hide it."""
    rest = unmarked(word).removeprefix(language.article)
    return rest if len(rest) >= 3 and rest != unmarked(word) else word
