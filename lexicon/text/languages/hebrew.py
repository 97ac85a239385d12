"""Hebrew."""

from lexicon.text.language import Language, clitics
from lexicon.text.lemmas import OPEN_ENDINGS

# A conjunction, a relative, and then a preposition or the article. Only מ leaves the article written.
_PREFIXES = " ".join(
    conjunction + relative + last
    for conjunction in ("", "ו")
    for relative in ("", "ש", "כש")
    for last in ("", "ה", "ב", "כ", "ל", "מ", "מה")
)

LANGUAGE = Language("he", prefixes=clitics(_PREFIXES), suffixes=OPEN_ENDINGS)
