"""The clitics and endings of Arabic, and the stems that each goes with."""

from collections.abc import Iterator

from lexicon.text.language import WHOLE, Affix

# A noun has the article or a pronoun, never both, so each of its kinds is two.
_DEFINITE, _OPEN, _DEFINITE_PLURAL, _OPEN_PLURAL = 2, 4, 8, 16
NOUN, PLURAL = _DEFINITE | _OPEN, _DEFINITE_PLURAL | _OPEN_PLURAL
PERFECT = 32  # قال, دعا
BEFORE_CONSONANT = 64  # the قل of قلنا, the دعو of دعونا
BEFORE_VOWEL = 128  # the دع of دعت
# An imperfect stem after each of ي, ت, the first person's letters, and an imperative's alif or nothing.
_HE, _YOU, _WE, ORDER = 256, 512, 1024, 2048
IMPERFECT = _HE | _YOU | _WE | ORDER  # the قول of يقول
SHORT = IMPERFECT << 4  # the قل of لم يقل and يقلن
CLIPPED = IMPERFECT << 8  # the دع of لم يدع and يدعون
AFTER_ARTICLE = 1 << 20  # a noun that only stands behind the article

_NOMINAL, _ANY_PERFECT = NOUN | PLURAL, PERFECT | BEFORE_CONSONANT | BEFORE_VOWEL
_WITH_ARTICLE = _DEFINITE | _DEFINITE_PLURAL | AFTER_ARTICLE


def _person(person: int) -> int:
    return person | person << 4 | person << 8


def closed(kinds: int) -> int:
    """The kinds of a verb's stem once it has an ending: it takes the same prefixes, and needs no suffix."""
    persons = (kinds | kinds >> 4 | kinds >> 8) & IMPERFECT
    return persons | (WHOLE | PERFECT if kinds & _ANY_PERFECT else 0)


def _prefixes() -> Iterator[Affix]:
    for conjunction, first in {"": 0, "و": 150, "ف": 400}.items():
        least = 3 if conjunction else 0  # too many words of three letters would read as two and a clitic
        if conjunction:
            yield Affix(conjunction, _NOMINAL | _ANY_PERFECT, first, "clitic", shortest=least)
            yield Affix(conjunction, _NOMINAL | _ANY_PERFECT, first + 200, "clitic", shortest=2)
        else:
            yield Affix("", WHOLE | _NOMINAL | _ANY_PERFECT)
        for text, cost in {"ب": 250, "ل": 250, "ك": 500}.items():
            yield Affix(conjunction + text, _OPEN | _OPEN_PLURAL, first + cost, "clitic", shortest=3)
        for text, cost in {"ال": 0, "بال": 150, "لل": 150, "كال": 350}.items():
            yield Affix(conjunction + text, _WITH_ARTICLE, first + cost, "clitic", shortest=2)
        for particle, second in {"": 0, "س": 150, "ل": 250}.items():
            via = "clitic" if conjunction or particle else "inflection"
            for text, person, cost in ("ي", _HE, 0), ("ت", _YOU, 50), ("ن", _WE, 250), ("أ", _WE, 350):
                yield Affix(
                    conjunction + particle + text, _person(person), first + second + cost, via, shortest=1
                )
        via = "clitic" if conjunction else "inflection"
        for text in ("", "ا", "أ"):
            yield Affix(conjunction + text, _person(ORDER), first + 750, via, shortest=2)


_PRONOUNS = {
    "ه": 150,
    "ها": 100,
    "هم": 150,
    "هما": 200,
    "هن": 300,
    "نا": 250,
    "ك": 450,
    "كم": 350,
    "كما": 500,
    "كن": 600,
}
_ALONE, _JOINED, _EITHER = 1, 2, 3  # whether an ending closes the word, or stands before a pronoun
# Each ending, what it replaces, the stems that it goes with, its cost, and where it stands.
_NOUN_ENDINGS = [
    ("", "", _NOMINAL, 0, _JOINED),
    ("ت", "ة", _NOMINAL, 0, _JOINED),
    ("ا", "", _OPEN | _OPEN_PLURAL, 300, _ALONE),  # the indefinite accusative
    ("ة", "", NOUN, 200, _ALONE),  # the feminine
    ("ت", "", NOUN, 400, _JOINED),
    ("ات", "ة", NOUN, 100, _EITHER),  # sound plurals
    ("ات", "", NOUN, 200, _EITHER),
    ("ات", "", PLURAL, 500, _EITHER),
    ("ات", "ا", NOUN, 300, _EITHER),
    ("وات", "ة", NOUN, 250, _EITHER),
    *((ending, "اة", NOUN, 150, _EITHER) for ending in ("وات", "يات")),
    *((ending, "اء", NOUN, 200, _EITHER) for ending in ("اوات", "اوان", "اوين")),
    ("يات", "ي", NOUN, 200, _EITHER),  # where it is written ى
    *((ending, "", NOUN, 250, _ALONE) for ending in ("ون", "ين")),
    *((ending, "ي", NOUN, 350, _ALONE) for ending in ("ون", "ين")),
    ("ين", "ون", NOUN, 100, _ALONE),
    ("ان", "", NOUN, 350, _ALONE),  # duals
    *((ending, "ة", NOUN, 200, _ALONE) for ending in ("تان", "تين")),
    *((ending, "", NOUN, 400, _ALONE) for ending in ("تان", "تين")),
    *((ending, "", _OPEN, 400, _EITHER) for ending in ("و", "ي")),  # plurals and duals that lose their ن
    ("ا", "", _OPEN, 450, _JOINED),
    *((ending, "ة", _OPEN, 350, _EITHER) for ending in ("تا", "تي")),
    ("ي", "", _OPEN_PLURAL, 500, _ALONE),
    ("ا", "ي", _NOMINAL, 100, _JOINED),  # a final ى becomes ا
    *((seat, "ء", _NOMINAL, 0, _JOINED) for seat in "ؤئ"),  # a final hamza moves onto a seat
    *((seat, "ا", _NOMINAL, 200, _JOINED) for seat in "ؤئ"),
    *((ending, "ء", NOUN, 200, _ALONE) for ending in ("ئا", "ئين", "ئان", "ئي")),
    *(  # relative adjectives
        (link + ending, replaced, NOUN, 500 + cost, _ALONE)
        for link, replaced in (("", ""), ("", "ة"), ("", "ا"), ("", "يا"), ("ئ", "ء"), ("و", "ة"), ("و", "ي"))
        for ending, cost in {
            "ي": 0,
            "ية": 0,
            "يا": 100,
            "يون": 100,
            "يين": 100,
            "يات": 150,
            "يان": 250,
        }.items()
    ),
]
_LONG_YOU, _LONG_HE = _YOU | _YOU << 8, _HE | _HE << 8
_VERB_ENDINGS = [
    ("", "", PERFECT | IMPERFECT, 0, _JOINED),
    ("", "", IMPERFECT, 0, _ALONE),
    ("", "", SHORT | CLIPPED, 200, _EITHER),
    ("ا", "ي", PERFECT | IMPERFECT, 50, _JOINED),
    ("ت", "", PERFECT | BEFORE_VOWEL, 50, _EITHER),
    ("تا", "", PERFECT | BEFORE_VOWEL, 400, _EITHER),
    ("ا", "", PERFECT, 400, _EITHER),
    ("ا", "", IMPERFECT, 500, _EITHER),
    ("وا", "", PERFECT | BEFORE_VOWEL | IMPERFECT | CLIPPED, 150, _ALONE),
    ("و", "", PERFECT | BEFORE_VOWEL | IMPERFECT | CLIPPED, 350, _JOINED),
    *(
        (ending, "", BEFORE_CONSONANT, cost, _EITHER)
        for ending, cost in {
            "ت": 250,
            "نا": 250,
            "تم": 350,
            "تما": 450,
            "تن": 550,
            "ن": 550,
            "ا": 600,
        }.items()
    ),
    ("تمو", "", BEFORE_CONSONANT, 400, _JOINED),
    ("نا", "ن", BEFORE_CONSONANT, 300, _EITHER),  # two equal letters are written as one
    ("تم", "ت", BEFORE_CONSONANT, 400, _EITHER),
    ("ون", "", _LONG_HE | _LONG_YOU, 100, _EITHER),
    ("ان", "", _HE | _YOU, 300, _EITHER),
    ("ين", "", _LONG_YOU, 500, _EITHER),
    ("ي", "", _YOU | ORDER, 600, _EITHER),
    ("ن", "", _HE | _YOU | ORDER | (_HE | _YOU | ORDER) << 4, 450, _EITHER),
]

USUAL_VERB_ENDINGS = [
    (text, kinds, cost)
    for text, _, kinds, cost, where in _VERB_ENDINGS
    if text and where & _ALONE and cost <= 250
]


def _suffixes() -> Iterator[Affix]:
    yield Affix("", WHOLE | _NOMINAL | PERFECT)
    yield Affix("ه", _NOMINAL, 400, "spelling", "ة", 2)  # many leave out its dots
    yield Affix("ة", _NOMINAL, 600, "spelling", "ه", 2)
    for endings, pronouns in (_NOUN_ENDINGS, _PRONOUNS), (_VERB_ENDINGS, _PRONOUNS | {"ني": 350}):
        for text, replaced, kinds, cost, where in endings:
            if where & _ALONE:
                yield Affix(text, kinds, cost, "inflection", replaced, 2 if kinds & _NOMINAL else 1)
            if where & _JOINED:
                kinds &= ~(_DEFINITE | _DEFINITE_PLURAL)
                for pronoun, more in pronouns.items():
                    least = 3 if pronoun == "ك" and not text else 2 if kinds & _NOMINAL else 1
                    yield Affix(text + pronoun, kinds, cost + more, "clitic", replaced, least)


def _derivations() -> Iterator[Affix]:
    """A verb's prefix before a noun, a noun's before a verb, and the letters that make one of the other."""
    every = _NOMINAL | PERFECT | IMPERFECT
    for conjunction in ("", "و"):
        for letter in "يت":
            yield Affix(conjunction + letter, every, shortest=3)
        for clitic in ("", "ب", "ل", "ال", "بال", "لل"):
            for letter in ("", "م", "ت"):
                if text := conjunction + clitic + letter:
                    yield Affix(text, every, 100 * len(letter), shortest=3)


DERIVATIONS = (
    tuple(_derivations()),
    (
        *(Affix(text, PERFECT | IMPERFECT, 100, shortest=3) for text in ("ة", "ات", "ين")),
        *(Affix(text, _NOMINAL, 100, "", end, 3) for text, end in (("ي", "ية"), ("يا", "ية"), ("ية", "ات"))),
    ),
)
PREFIXES = tuple(_prefixes())
SUFFIXES = tuple(
    suffix._replace(kinds=suffix.kinds | AFTER_ARTICLE) if suffix.kinds & _DEFINITE else suffix
    for suffix in _suffixes()
)
