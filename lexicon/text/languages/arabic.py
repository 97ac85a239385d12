"""Arabic. Affixes and generated forms are spelled as keys: no vowels, no hamza on a letter, ي for ى."""

import re
import unicodedata
from collections.abc import Iterator

from lexicon.text.language import Affix, Language, clitics, keys
from lexicon.text.spelling import normalized, normalized_all

_ARTICLE = "ال"
_PRONOUNS = ["ه", "ها", "هم", "هما", "هن", "ك", "كم", "كما", "كن", "نا", "ي"]
_PARTICLES = """في من إلى على عن مع أو ثم بل لكن حتى إذا إذ إن أن لا لم لن ما قد لو كي أي إلا أما إما
    هو هي هم هما هن أنا نحن أنت هذا هذه هذان هؤلاء ذلك تلك أولئك هنا هناك
    الذي التي الذين اللذان اللتان اللاتي اللواتي كان كانت يكون تكون ليس ليست
    كل بعض غير بين عند لدى حيث حين منذ كما مما بما لما فيما عما ممن لمن عندما بحيث كذلك أيضا نحو
    ذو ذي ذات إلخ شيء الشيء شيئا يتم تتم خلال دون بدون ضمن عادة غالبا مثل أكثر جدا فقط أخرى آخر الآخر
    معين معينة يمكن حول قبل بعد فوق تحت عبر داخل أحد إحدى سواء"""
_PREPOSITIONS = "ب ل في من عن علي إلي مع بين عند لدي خلال حول داخل فوق تحت بعد قبل غير بعض أن لأن"
_STOP_WORDS = keys(
    f"""{_PARTICLES} و ف ب ل ك ال بأن لأن كأن بكل لكل بغير لغير بهذا بهذه بذلك لذلك ببعض لبعض البعض بالذي
    {" ".join("و" + word for word in _PARTICLES.split())} فهو فهي فإن فإذا فلا فما أحدهما أحدها
    {" ".join(word + end for word in _PREPOSITIONS.split() for end in ("ه", "ها", "هم", "هما"))}"""
) - keys("وهم وهن واحد")  # words in their own right

_PREFIXES = (
    Affix(_ARTICLE, "", "clitic", 0),
    *clitics("وال فال بال كال لل وبال وكال ولل فبال فكال فلل"),
    # Too many words of three letters would read as one of these and a word of two.
    *(Affix(text, "", "clitic", len(text), 3) for text in "و ف ب ل ك وب ول وك فب فل فك".split()),
    *(Affix(future, "", "clitic", len(future) + 2, 4) for future in ("س", "وس", "فس")),
)
# What stands before a pronoun, in place of which ending, at what further cost.
_BEFORE_PRONOUNS = [
    ("ت", "ة", 0),
    ("و", "وا", 0),
    ("و", "ء", 1),  # a final hamza moves onto a seat
    ("ي", "ء", 1),
    ("ا", "ي", 1),  # a final ى becomes ا
    *((ending, "", len(ending)) for ending in ("ت", "ي", "ا", "و", "ات")),  # feminine, dual and plural
    ("ات", "ة", 1),
]
_SUFFIXES = (
    *(Affix(end, "", "clitic", len(end), 3 if end == "ك" else 2) for end in [*_PRONOUNS, "ني"]),
    *(
        Affix(link + pronoun, ending, "clitic", len(pronoun) + cost, 3 if pronoun in "كي" else 2)
        for link, ending, cost in _BEFORE_PRONOUNS
        for pronoun in _PRONOUNS
    ),
    Affix("ات", "ة", "inflection", 1),
    *(Affix(dual, "ة", "inflection", 2) for dual in ("تان", "تين")),
    *(Affix(end, "", "inflection", len(end)) for end in ("ة", "ا", "ت", "ات", "ون", "ين", "ان", "وا")),
    *(
        Affix(relative, end, "inflection", max(len(relative), 2) + 1, 3)
        for relative in ("ي", "ية", "يا", "يون", "يين", "يات")
        for end in ("ة", "")
    ),
    Affix("ه", "ة", "spelling", 2),
    Affix("ة", "ه", "spelling", 2),
)

_ENDS_LIKE_A_VERB = re.compile("(\u064e\u0651?|\u064e[اى])$")
_CONJUGATED = re.compile("^[يتن]|(?<!ا)ت$|(تم|تما|تن|نا|وا)$")
_NOMINAL = re.compile("[\u064b-\u064dة]")


def _is_verb(word: str, pos: str | None) -> bool:
    """Sources often tag every word as a noun, or none at all, so the vowels count too."""
    if pos == "verb":
        return True
    word = unicodedata.normalize("NFD", word)
    return not _NOMINAL.search(word) and (pos is None or bool(_ENDS_LIKE_A_VERB.search(word)))


def _imperfect_stems(verb: str) -> set[str]:
    """The stems that the perfect allows. Its letters do not tell a weak root's vowel, so both are given."""
    augmented = len(verb) > 3 and verb[0] == "ا"
    stem = verb[1:] if augmented else verb
    stems = {stem}
    if len(stem) >= 3 and stem[-2] == "ا":
        stems |= {stem[:-2] + vowel + stem[-1] for vowel in ("ي" if augmented else "وي")}
    if stem[-1] == "ا":
        stems |= {stem[:-1] + vowel for vowel in "وي"}
    if len(verb) == 3 and verb[0] == "و":
        stems.add(verb[1:])
    if len(verb) == 3 and verb[0] == "ا":
        stems.add("و" + verb[1:])  # the passive puts the hamza on و
    return stems


def _conjugate(verb: str) -> Iterator[str]:
    weak = verb[-1] in "اي"
    short = verb[:-1] if weak else verb
    yield from (short + "ت", short + "وا")
    if weak:
        closed = short + ("و" if verb[-1] == "ا" else "ي")
    elif len(verb) == 2:
        closed = verb + verb[-1]
    else:
        closed = verb[:-2] + verb[-1] if verb[-2] == "ا" else verb
    if len(verb) == 3 and verb[1] == "ا":
        yield verb[0] + "ي" + verb[2]  # the passive
    yield from (closed + person for person in ("ت", "نا", "تم"))
    for stem in sorted(_imperfect_stems(verb)):
        yield from (person + stem for person in "يتنا")
        plural = stem[:-1] if weak else stem
        yield from ("ي" + plural + "ون", "ت" + plural + "ون", "ي" + plural + "وا", "ي" + stem + "ن")


def _inflect(word: str, pos: str | None, listed: list[str]) -> Iterator[str]:
    key = normalized(word)
    is_verb = 2 <= len(key) <= 6 and "\u0621" <= key[0] <= "\u064a" and _is_verb(word, pos)
    if is_verb:
        # "I play", ألعب, must not hide a noun that has the article.
        yield from (
            form for form in _conjugate(key) if key.startswith(_ARTICLE) or not form.startswith(_ARTICLE)
        )
    elif len(key) == 3 and key[-1] not in "ةاي":
        yield f"ا{key[0]}{'و' if key[1] == 'ا' else key[1]}ا{key[2]}"  # the commonest broken plural
    # The table spells a noun and a verb alike, and lists forms that the affix rules read better.
    for form, form_key in zip(listed, normalized_all(listed), strict=True):
        if not is_verb and _CONJUGATED.search(form_key) and not _CONJUGATED.search(key):
            continue
        if not form_key.startswith(_ARTICLE) and all(stem != key for stem, _ in LANGUAGE.stems(form_key)):
            yield form


def _inflect_phrase(phrase: str, pos: str | None) -> Iterator[str]:
    """The definite forms: of a noun with its adjective, and of a construct."""
    words = normalized(phrase).split()
    if len(words) == 2 and not any(word.startswith(_ARTICLE) or word in _STOP_WORDS for word in words):
        yield f"{_ARTICLE}{words[0]} {_ARTICLE}{words[1]}"
        yield f"{words[0]} {_ARTICLE}{words[1]}"


LANGUAGE = Language("ar", _STOP_WORDS, _PREFIXES, _SUFFIXES, _inflect, _inflect_phrase, article=_ARTICLE)
