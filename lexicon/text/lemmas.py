"""Simplemma's tables: from a form to its lemma, and back."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from lexicon.text.language import ANY, BARE, INFLECTED, Affix, Form
from lexicon.text.spelling import unmarked
from lexicon.text.word_table import Rows, WordTable, cached

_MOST_FORMS = 80
_OPEN, _SHORTEST_OPEN = 2, 4
OPEN_ENDINGS = (BARE, *(Affix(ANY * size, _OPEN, 20 * size, "", "", _SHORTEST_OPEN) for size in range(1, 31)))
"""The suffixes of a language whose words may have too many forms to store."""


class LemmaTable:
    """Holds the forms of a language. A word's row has its lemma, or an empty text, and then its own forms."""

    def __init__(self, rows: WordTable) -> None:
        self._row = rows.get

    def __contains__(self, form: str) -> bool:
        return bool(self.lemma(form))

    def lemma(self, form: str) -> str:
        return row[0] if (row := self._row(form)) else ""

    def forms(self, lemma: str) -> list[str]:
        return self._row(lemma)[1:]


@lru_cache(maxsize=16)
def lemma_table(code: str) -> LemmaTable:
    """It is empty where Simplemma has no table for the language."""
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import (
        SUPPORTED_LANGUAGES,
        DefaultDictionaryFactory,
    )

    def rows() -> Rows:
        lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
        forms = defaultdict(list)
        for form in lemmas:
            if (lemma := lemmas[form]) != form:
                forms[lemma].append(form)
        yield from ((form, [lemmas[form], *forms.pop(form, ())]) for form in lemmas)
        yield from ((lemma, ["", *its]) for lemma, its in forms.items())

    if code not in SUPPORTED_LANGUAGES:
        return LemmaTable(WordTable.of(()))
    return LemmaTable(cached(f"lemmas-{code}-{simplemma.__version__}", rows))


def listed_forms(word: str, code: str) -> Sequence[str]:
    """None for a single letter: the tables have `us` for *u*."""
    if len(lemma := unmarked(word)) < 2:
        return ()
    table = lemma_table(code)
    return table.forms(lemma) or (() if lemma.islower() else table.forms(lemma.lower()))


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
