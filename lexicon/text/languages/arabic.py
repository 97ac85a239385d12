"""Arabic. Affixes and generated forms are spelled as keys: no vowels, no hamza on a letter, ي for ى."""

import re
import unicodedata
from collections.abc import Iterator

from lexicon.text.language import Affix, Language, clitics, keys
from lexicon.text.spelling import normalized, normalized_all

_ARTICLE = "ال"
_PRONOUNS = ["ه", "ها", "هم", "هما", "هن", "ك", "كم", "كما", "كن", "نا", "ي"]
_PARTICLES = """في من إلى على عن مع أو أم ثم بل لكن حتى إذا إذ إن أن لا لم لن ما قد لو كي أي إلا أما إما
    هو هي هم هما هن أنا نحن أنت هذا هذه هذان هؤلاء ذلك تلك أولئك هنا هناك
    الذي التي الذين اللذان اللتان اللاتي اللواتي كان كانت يكون تكون ليس ليست
    كل بعض غير بين عند لدى حيث حين منذ كما مما بما لما فيما عما ممن لمن عندما بحيث كذلك أيضا نحو
    ذو ذي ذات إلخ شيء الشيء شيئا يتم تتم خلال دون بدون ضمن عادة غالبا مثل أكثر جدا فقط أخرى آخر الآخر
    معين معينة يمكن حول قبل بعد فوق تحت عبر داخل أحد إحدى سواء"""
_STOP_WORDS = keys(
    f"""{_PARTICLES} و ف ب ل ك ال وهو وهي وفي ومن وقد ولا وما وكل وأن وعلى فهو فهي بأن لأن
    به بها له لها لهم فيه فيها منه منها منهم عنه عنها عليه عليها عليهم إليه إليها أنه أنها بينهما"""
)

_PREFIXES = (
    Affix(_ARTICLE, "", "clitic", 0),
    *clitics(
        " ".join(
            conjunction + particle
            for conjunction in ("", "و", "ف")
            for particle in ("", "ب", "ل", "ك", "ال", "بال", "كال", "لل")
            if conjunction + particle != _ARTICLE
        )
    ),
    *(Affix(future, "", "clitic", len(future) + 2) for future in ("س", "وس", "فس")),
)
_SUFFIXES = (
    *clitics(" ".join([*_PRONOUNS, "ني"])),
    *(Affix("ت" + pronoun, "ة", "clitic", len(pronoun)) for pronoun in _PRONOUNS),
    *(Affix("و" + pronoun, "وا", "clitic", len(pronoun)) for pronoun in _PRONOUNS),
    # Before a pronoun a final hamza moves onto a seat, and a final ى becomes ا.
    *(
        Affix("ا" + seat + pronoun, "اء", "clitic", len(pronoun) + 1)
        for seat in "وي"
        for pronoun in _PRONOUNS
    ),
    *(Affix("ا" + pronoun, "ي", "clitic", len(pronoun) + 1) for pronoun in _PRONOUNS),
    *(Affix("ات" + pronoun, end, "clitic", len(pronoun) + 2) for end in ("ة", "") for pronoun in _PRONOUNS),
    Affix("ات", "ة", "inflection", 1),
    *(Affix(dual, "ة", "inflection", 2) for dual in ("تان", "تين")),
    *(Affix(end, "", "inflection", len(end)) for end in ("ة", "ا", "ت", "ات", "ون", "ين", "ان", "وا")),
    *(Affix(relative, end, "inflection", 3) for relative in ("ي", "ية", "يا") for end in ("ة", "")),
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
