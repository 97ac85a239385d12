"""German."""

from collections.abc import Iterator, Sequence

from lexicon.text.language import INFLECTED, JOINED, Form, Language, Respelling, keys
from lexicon.text.lemmas import OPEN_ENDINGS

_STOP_WORDS = keys(
    """der die das den dem des ein eine einen einem einer eines und oder aber als wie dass
    in im an am auf aus bei mit nach von vom zu zum zur für durch über unter um ohne sich er sie es man nicht
    ist sind sein wird werden hat haben auch sehr etwas jemand jemandem jemanden usw"""
)
_UMLAUTS = (
    Respelling((("([AOUaou])[eE]", "\\1\u0308"),), 50),
    Respelling((("([AOUaou])\u0308", "\\1e"),), 50),
)


def _inflect(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[Form]:
    """The lemma table gives a form to one lemma alone, and lacks most compounds."""
    yield from map(Form, listed)
    if word[0].isupper() and len(word) > 2 and pos in ("noun", None):
        endings = ("n", "s") if word.endswith(("e", "el", "er")) else ("e", "en", "es", "s")
        yield from (Form(word + ending, cost=3 * INFLECTED) for ending in endings)


LANGUAGE = Language(
    "de",
    _STOP_WORDS,
    suffixes=OPEN_ENDINGS,
    respellings=(JOINED, *_UMLAUTS),
    inflect=_inflect,
    particles=keys("der die das sich"),
)
