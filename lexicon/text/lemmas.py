"""Simplemma's tables, turned round: from a lemma to its forms."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from lexicon.text.language import ANY, BARE, INFLECTED, Affix, Form
from lexicon.text.spelling import unmarked

_MOST_FORMS = 80
_OPEN, _SHORTEST_OPEN = 2, 4
OPEN_ENDINGS = (BARE, *(Affix(ANY * size, _OPEN, 20 * size, "", "", _SHORTEST_OPEN) for size in range(1, 31)))
"""The suffixes of a language whose words may have too many forms to store."""


def lemma_table(code: str) -> Mapping[str, str]:
    """The lemma of each form of a language; empty where Simplemma has no table for it."""
    from simplemma.strategies.dictionaries.dictionary_factory import (
        DEFAULT_DICTIONARY_FACTORY,
        SUPPORTED_LANGUAGES,
    )

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


@lru_cache(maxsize=2)
def _forms_by_lemma(code: str) -> Mapping[str, list[str]]:
    forms = defaultdict(list)
    table = lemma_table(code)
    for form in table:
        if (lemma := table[form]) != form:
            forms[lemma].append(form)
    return dict(forms)


def listed_forms(word: str, code: str) -> Sequence[str]:
    """None for a single letter: the tables have `us` for *u*."""
    if len(lemma := unmarked(word)) < 2:
        return ()
    table = _forms_by_lemma(code)
    return table.get(lemma) or table.get(lemma.lower(), ())


def bounded(forms: Sequence[Form]) -> Sequence[Form]:
    """A large paradigm as its short forms, and the beginnings of the rest, which take any ending."""
    if len(forms) <= _MOST_FORMS:
        return forms
    for size in range(max(len(form.text) for form in forms), _SHORTEST_OPEN - 1, -1):
        cut = dict.fromkeys(
            form if len(form.text) <= size else Form(form.text[:size], _OPEN, 2 * INFLECTED) for form in forms
        )
        if len(cut) <= _MOST_FORMS:
            break
    return sorted(cut, key=lambda form: len(form.text))[:_MOST_FORMS]
