"""Simplemma's tables, turned round: from a lemma to its forms."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache


def lemma_table(code: str) -> Mapping[str, str]:
    """The lemma of each form of a language; empty where Simplemma has no table for it."""
    from simplemma.strategies.dictionaries.dictionary_factory import (
        DEFAULT_DICTIONARY_FACTORY,
        SUPPORTED_LANGUAGES,
    )

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


@lru_cache(maxsize=2)
def forms_by_lemma(code: str) -> Mapping[str, list[str]]:
    forms = defaultdict(list)
    table = lemma_table(code)
    for form in table:
        if (lemma := table[form]) != form:
            forms[lemma].append(form)
    return dict(forms)
