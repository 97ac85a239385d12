"""Turkish."""

from collections.abc import Iterator, Sequence

from lexicon.text.language import INFLECTED, JOINED, Form, Language, Respelling
from lexicon.text.lemmas import OPEN_ENDINGS, listed_forms

# The capital of i is İ, and that of ı is I. This reading comes before the one that other languages have.
_CAPITALS = Respelling((("I(?!\u0307)", "ı"), ("I\u0307", "i")), -30)
_NAME_ENDING = Respelling((("['’][a-zı\u0300-\u036f]+", ""),), 3 * INFLECTED)  # İstanbul'da


def _inflect(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[Form]:
    """Dictionaries cite a verb by its infinitive, and the lemma table by its stem."""
    yield from map(Form, listed)
    if (
        pos in ("verb", None)
        and word.endswith(("mak", "mek"))
        and word in (forms := listed_forms(word[:-3], "tr"))
    ):
        yield from map(Form, (word[:-3], *forms))


LANGUAGE = Language(
    "tr", suffixes=OPEN_ENDINGS, respellings=(JOINED, _CAPITALS, _NAME_ENDING), inflect=_inflect
)
