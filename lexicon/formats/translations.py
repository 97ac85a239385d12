"""Which language of a source gives the headwords."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from lexicon.checks import refusal
from lexicon.errors import InputError, option
from lexicon.formats.registry import ReadOptions
from lexicon.text.languages import language_code

TRANSLATIONS = "translations"
"""The field of `extra` that has, for each other language, its `words`, its `gloss` and what else it says."""


@lru_cache(1024)
def code_of(tag: str | None) -> str:
    """`en` for `en-GB`. A tag that names no language stays as it is."""
    try:
        return language_code(tag) if tag else ""
    except InputError:
        return tag or ""


def chosen(counts: Counter[str], options: ReadOptions, name: str, declared: str = "") -> str:
    """The language that was asked for, else that of the dictionary being updated, else the source's main one.

    `counts` has the number of concepts with a word in each language. "" is text that names none.
    """
    if wanted := code_of(options.language):
        if wanted in counts or "" in counts or not counts:
            return wanted
        raise refusal(
            name,
            f"it has words in {', '.join(sorted(counts)[:50])}, but not in {wanted}."
            f" Choose one of them with {option('lang')}",
        )
    if options.stored_language in counts:
        return str(options.stored_language)
    most = max(counts.values(), default=0)
    if declared and 2 * counts[declared] >= most:
        return declared
    # Among equals, the order of a file is chance, and English is what they are most often translated from.
    main = [code for code, count in counts.items() if count == most]
    return "en" if "en" in main else next(iter(main), "")
