"""German."""

import re
from collections.abc import Iterator, Sequence

from lexicon.text.language import INFLECTED, JOINED, Form, Language, Respelling, keys
from lexicon.text.lemmas import OPEN_ENDINGS
from lexicon.text.marks import APART

_STOP_WORDS = keys(
    """der die das den dem des ein eine einen einem einer eines und oder aber als wie dass
    in im an am auf aus bei mit nach von vom zu zum zur für durch über unter um ohne sich er sie es man nicht
    ist sind sein wird werden hat haben auch sehr etwas jemand jemandem jemanden usw"""
)
_UMLAUTS = (
    Respelling((("([AOUaou])[eE]", "\\1\u0308"),), 50),
    Respelling((("([AOUaou])\u0308", "\\1e"),), 50),
)
# These two cost so much that only a lookup takes them: in running text, `steht auf` is as often two words.
_WITHOUT_ARTICLE = Respelling((("(?<![ -\uffff])(?:[Dd](?:e[mnrs]|ie|as)|[Ee]in(?:e[mnrs]?)?) ", ""),), APART)
_SEPARABLE = re.compile(
    "(?:he?r|hin|vor|da)?(?:ab|an|auf|aus|bei|durch|ein|mit|nach|über|um|unter|vor)"
    "|zurück|zusammen|zu|fest|fort|her|hin|los|statt|teil|weg|weiter"
)


def _parted(verb: str, listed: Sequence[str]) -> Iterator[Form]:
    """`steht auf`, for a verb whose `zu` or `ge` stands behind its particle."""
    for size in range(2, len(verb) - 3):
        if _SEPARABLE.fullmatch(particle := verb[:size]):
            rests = [form[size:] for form in (verb, *listed) if form.startswith(particle)]
            finite = [rest for rest in rests if rest[:3] == verb[size:][:3] or rest[:2] not in ("zu", "ge")]
            if len(finite) < len(rests):
                yield from (Form(f"{rest} {particle}", cost=APART) for rest in finite)


def _inflect(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[Form]:
    """The lemma table gives a form to one lemma alone, and lacks most compounds."""
    yield from map(Form, listed)
    if word.islower() and word.endswith("n") and pos in ("verb", None):
        yield from _parted(word, listed)
    if word[0].isupper() and len(word) > 2 and pos in ("noun", None):
        endings = ("n", "s") if word.endswith(("e", "el", "er")) else ("e", "en", "es", "s")
        yield from (Form(word + ending, cost=3 * INFLECTED) for ending in endings)


LANGUAGE = Language(
    "de",
    _STOP_WORDS,
    suffixes=OPEN_ENDINGS,
    respellings=(JOINED, *_UMLAUTS, _WITHOUT_ARTICLE),
    inflect=_inflect,
    particles=keys("der die das sich"),
)
