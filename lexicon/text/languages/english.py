"""English."""

import re
from collections.abc import Iterator, Sequence

from lexicon.text.language import FALLBACK, JOINED, Affix, Form, Language, Respelling, clitics, endings, keys
from lexicon.text.lemmas import lemma_table

_PREPOSITIONS = """about above across after against along among around as at before behind below between by
    down during for from in into of off on onto out over through to toward towards under until up upon via
    with within without"""
_STOP_WORDS = keys(
    f"""{_PREPOSITIONS} a an the this that these those some any each every either neither such other another
    and or but nor if than then so because while whether though although not no
    i me my we us our you your yourself he him his himself she her herself it its itself they them their
    themselves one oneself someone somebody something anyone anything
    who whom whose which what when where how why there
    am is are was were be been being has have had having do does did can could may might must shall should
    will would very too also just only more most much especially usually often typically sometimes
    etc e g s it's that's one's someone's somebody's something's another's other's there's who's what's
    cannot can't don't doesn't didn't isn't aren't wasn't won't i'm you're they're we're you've they've"""
)
_LINKS = keys(_PREPOSITIONS)
_CONSONANT_Y = re.compile("[^aeiou]y$")
_DOUBLES = re.compile("^[^aeiou]*[aeiou][^aeiouwxy]$")
_LAST_PLURAL = re.compile("[A-Za-z]+(?<![siu])s$")
# The ends of singulars and of their irregular plurals. The lemma table says which words have them.
_PLURALS = endings(
    """:s :es y:ies f:ves fe:ves man:men oot:eet ooth:eeth oose:eese ouse:ice child:children ox:oxen
    person:people die:dice penny:pence brother:brethren us:i us:era us:ora a:ae a:ata um:a on:a en:ina is:es
    is:ides ex:ices ix:ices x:ces x:ges o:i :x :im :i z:zzes s:sses"""
)
_PLURAL_ENDS = tuple(many for _, many in _PLURALS)
# The ends of two words of one family. Either may stand for the other.
_FAMILIES = endings(
    """:ly y:ily le:ly :ally :ness y:iness :er e:er :or e:or :ment :ion e:ion :ation e:ation y:ication
    :ity e:ity le:ility :ive e:ive ion:ive :al e:al y:ical :ful :able e:able :ous y:ous y:ic :ic
    :ish :ance e:ance :ence t:ce t:cy :ing e:ing :ed e:ed ing:ion ed:ion ing:ed :y e:y :ist
    y:ist ism:ist :ism :ize :ship"""
)
_DERIVATIONS = tuple(
    Affix(typed + plural, replaces=written, shortest=4)
    for pair in _FAMILIES
    for typed, written in (pair, pair[::-1])
    for plural in ("", "s")
    if typed + plural
)
_NOUN_FIRST = re.compile(r"(?i)(\w++)([ -](?:general|martial|public|royal|apparent|laureate|elect|errant))")
_GRADED = ("er", "est", "worse", "worst", "more", "most", "less", "least")


def _is_plural(word: str, form: str) -> bool:
    if form.endswith(_PLURAL_ENDS):
        for one, many in _PLURALS:
            if form.endswith(many) and form.removesuffix(many) + one == word:
                return True
    return False


def _belongs(word: str, form: str, pos: str | None) -> bool:
    """The lemma table has no parts of speech, and `was` is no form of beryllium."""
    if pos == "noun":
        return _is_plural(word, form)
    if pos == "verb":
        is_regular = form in (word + "s", word + "es", word[:-1] + "ies", word + word[-1] + "es")
        return is_regular or not (_is_plural(word, form) or form.endswith(_GRADED))
    return form.endswith(_GRADED) if pos in ("adjective", "adverb") else True


def _inflect(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[Form]:
    small = word.lower()
    if word.isupper():
        if len(word) > 2 or (len(word) == 2 and lemma_table("en").lemma(f"{small}s") in ("", small)):
            yield Form(word + "s")  # POs and IDs; but `gas` is no plural of GA
        if len(word) < 4:
            return
    for form in listed:
        if _belongs(small, form.lower(), pos):
            yield Form(word[0] + form[1:] if form[0] == small[0] else form)
    if len(word) > 2 and word[-1].isalpha():
        yield from map(Form, _regular(word, pos, listed))
        if pos is None and word.isalpha() and not listed and small not in lemma_table("en"):
            yield from (Form(form, cost=FALLBACK) for form in _regular(word, "verb", ()))  # a new coinage


def _regular(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[str]:
    stem = word[:-1] + "i" if word[-1] == "y" and _CONSONANT_Y.search(word) else word
    if pos not in ("adjective", "adverb"):
        yield stem + ("es" if stem != word or word.endswith(("s", "x", "z", "ch", "sh")) else "s")
        if word.endswith(("eaf", "lf", "ife", "oaf")):
            yield word[: word.rindex("f")] + "ves"
    if pos != "noun" and _DOUBLES.match(word):
        word = stem = word + word[-1]
    if pos in ("adjective", None) and (stem.removesuffix("e") + "est") in listed:
        yield stem.removesuffix("e") + "er"  # the table takes many comparatives for words of their own
    if pos == "verb":
        yield stem.removesuffix("e") + "ed"
        yield (word if word.endswith(("ee", "oe", "ye")) else word.removesuffix("e")) + "ing"


def _inflect_phrase(phrase: str, pos: str | None) -> Iterator[Form]:
    if pos != "verb" and phrase.rpartition("-")[2].lower() in _LINKS:
        yield Form(phrase + "s")  # write-offs
    if pos in ("noun", None) and (pair := _NOUN_FIRST.fullmatch(phrase)):
        yield from (Form(plural + pair[2]) for plural in _regular(pair[1], "noun", ()))  # courts martial


def _singular(phrase: str, pos: str | None) -> Iterator[Form]:
    """Glossaries often have `Containers` for *container*."""
    if pos in ("noun", None) and phrase.endswith("s") and (plural := _LAST_PLURAL.search(phrase)):
        word = plural[0]
        lemma = lemma_table("en").lemma(word.lower()) or re.sub("ies$", "y", word.lower()).removesuffix("s")
        if len(lemma) > 2 and _is_plural(lemma, word.lower()):
            kept = len(lemma) if word.lower().startswith(lemma) else len(lemma) - 2
            yield Form(phrase[: plural.start() + kept] + lemma[kept:], cost=FALLBACK)


def _head(words: list[str], pos: str | None) -> int:
    """`give up` and `mother in law` have it before the preposition, `ice cream` at the end."""
    if pos == "verb":
        return 0
    for place, word in enumerate(words[1:]):
        if word.lower() in _LINKS:
            return place
    return len(words) - 1


LANGUAGE = Language(
    "en",
    _STOP_WORDS,
    suffixes=clitics("'s 're 've 'll 'd n't"),
    respellings=(JOINED, Respelling(((" & ", " and "),), FALLBACK)),
    inflect=_inflect,
    inflect_phrase=_inflect_phrase,
    uninflect=_singular,
    derivations=((), _DERIVATIONS),
    head=_head,
    particles=keys("to"),
    ampersand="and",
)
