"""Arabic."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from lexicon.text.language import FALLBACK, INFLECTED, WHOLE, Form, Language, keys
from lexicon.text.languages.arabic import affixes, nouns, phrases, verbs
from lexicon.text.languages.arabic.affixes import AFTER_ARTICLE, NOUN, PERFECT
from lexicon.text.languages.arabic.roots import root
from lexicon.text.languages.arabic.spelling import ARTICLE, RESPELLINGS
from lexicon.text.lemmas import lemma_table, listed_forms
from lexicon.text.spelling import normalized, normalized_all, unmarked

_PARTICLES = """في من إلى على عن مع أو ثم بل لكن حتى إذا إذ إن أن لا لم لن ما قد لو كي أي إلا أما إما
    هو هي هم هما هن أنا نحن أنت هذا هذه هذان هؤلاء ذلك تلك أولئك هنا هناك
    الذي التي الذين اللذان اللتان اللاتي اللواتي كان كانت يكون تكون ليس ليست
    كل بعض غير بين عند لدى حيث حين منذ كما مما بما لما فيما عما ممن لمن عندما بحيث كذلك أيضا نحو
    ذو ذي ذات إلخ شيء الشيء شيئا يتم تتم خلال دون بدون ضمن عادة غالبا مثل أكثر جدا فقط أخرى آخر الآخر
    معين معينة يمكن حول قبل بعد فوق تحت عبر داخل أحد إحدى سواء"""
_PREPOSITIONS = "ب ل في من عن علي إلي مع بين عند لدي خلال حول داخل فوق تحت بعد قبل غير بعض أن لأن"
_AFTER_PREPOSITIONS = "كل غير بعض هذا هذه ذلك تلك ذاك شيء أي أن الذي التي أحد جميع نفسه نفسها ذاته ذاتها"
_BARE = [
    *_PARTICLES.split(),
    *_AFTER_PREPOSITIONS.split(),
    *"و ف ب ل ك ال كأن كذا هكذا بلا ولا البعض الغير الآخرين شيئين للشيء بالشيء بالذي أحدهما أحدها".split(),
    *(letter + word for letter in "بل" for word in _AFTER_PREPOSITIONS.split() if word[:2] != "ال"),
    *(word + end for word in _PREPOSITIONS.split() for end in ("ه", "ها", "هم", "هما")),
]
_STOP_WORDS = keys(
    " ".join([*_BARE, *("و" + word for word in _BARE), "فهو فهي فإن فإنه فإنها فإذا فلا فما فمن ففي فقد فلو"])
) - keys("وهم وهن واحد وله وبل")  # words in their own right

_WORD = re.compile("[\u0621-\u064a]{2,}")
_SOUND_PLURAL = re.compile("([\u0621-\u064a]{4,})ات")
_VERB = 100  # nouns are commoner
_DOUBTFUL = 300
_RARE, _EACH_FORM = 200, 60
_AS_CITED = -10  # of two headwords, a word with the article means the one that has it too


@lru_cache(maxsize=1 << 10)
def _rarity(bare: str, is_verb: bool) -> int:
    """The commoner a word, the more forms the lemma table has. A noun and a verb may share a list."""
    listed = listed_forms(bare, "ar")
    marked = verbs.IMPERFECT_FORM if is_verb else nouns.DEFINITE_FORM
    met = sum(bool(marked.match(form)) for form in listed)
    return _RARE - round(
        _EACH_FORM * math.log1p(2 * met + (len(listed) / 4 if met else min(len(listed), 1) / 2))
    )


@lru_cache(maxsize=1 << 10)
def _verb_cost(word: str, pos: str | None) -> int | None:
    """None if the word is no verb. Many sources tag every word as a noun, or none, so its looks count too."""
    word = word.partition(" ")[0]
    if not _WORD.fullmatch(bare := unmarked(word)) or len(bare) > 6:
        return None
    if pos == "verb":
        return _VERB
    if re.search("[\u064b-\u064dة]|[\u064f\u0650]\u0651?$", word := unicodedata.normalize("NFC", word)):
        return None
    if re.search("\u064e\u0651?$", word):
        return _VERB
    if verbs.is_listed(word):
        return _VERB + INFLECTED
    is_possible = pos is None or re.search("\u064e\u0651?[اى]$", word)
    return _DOUBTFUL if is_possible and not ARTICLE.match(word) else None


def _as_stem(word: str, pos: str | None) -> Form:
    if len(bare := unmarked(word)) < 2:
        return Form(word, WHOLE, 0)
    cost = _verb_cost(word, pos)
    rarity = 0 if " " in bare else _rarity(bare, cost == _VERB)
    if cost == _VERB:
        return Form(word, WHOLE | PERFECT, cost + rarity)
    return Form(word, WHOLE | NOUN | (PERFECT if cost else 0), rarity)


def _perfect_of(word: str, pos: str | None) -> str:
    return verbs.perfect_of(word) if pos in (None, "verb") else ""


def _conjugated(verb: str, cost: int, listed: Sequence[str]) -> Iterator[Form]:
    more = cost + _rarity(unmarked(verb), True)
    for text, kinds, its_cost in verbs.stems(verb, set(normalized_all(listed))):
        yield Form(text, kinds, its_cost + more)


def _inflect(word: str, pos: str | None, listed: Sequence[str]) -> Iterator[Form]:
    cost = _verb_cost(word, pos)
    if perfect := _perfect_of(word, pos):
        yield Form(perfect, WHOLE | PERFECT, _DOUBTFUL + _rarity(perfect, True))
        yield from _conjugated(perfect, _DOUBTFUL, listed_forms(perfect, "ar"))
    elif cost is not None:
        yield from _conjugated(word, cost, listed)
    if cost != _VERB and _WORD.fullmatch(bare := unmarked(noun := ARTICLE.sub("", word))):
        more = _rarity(bare, False)
        for text, kinds, its_cost in nouns.stems(noun, bare, listed_forms(bare, "ar")):
            yield Form(text, kinds, its_cost + more)


def _noun_rarity(bare: str) -> int:
    """A plural is as common as its singular."""
    if " " in bare:
        return 0
    return min(_rarity(bare, False), _rarity(lemma_table("ar").lemma(bare), False))


def _uninflect(word: str, pos: str | None) -> Iterator[Form]:
    """Without the article: on every word, as an adjective drops it, and on the first alone. Or singular."""
    if pos != "verb":
        for bare in (ARTICLE.sub("", word), ARTICLE.sub("", word, count=1)):
            if bare != word:
                cost = _noun_rarity(unmarked(bare))
                yield Form(bare, WHOLE | NOUN, INFLECTED + cost)
                yield Form(bare, AFTER_ARTICLE, _AS_CITED + cost)
        if plural := _SOUND_PLURAL.fullmatch(unmarked(ARTICLE.sub("", word))):
            yield from (Form(plural[1] + end, WHOLE | NOUN, FALLBACK) for end in ("ة", ""))


def _inflect_phrase(phrase: str, pos: str | None) -> Iterator[Form]:
    """A verb with its endings. A noun with its adjective, or a construct: definite, dual and plural."""
    words = phrase.split()
    if len(words) < 2 or normalized(words[0]) in _STOP_WORDS:
        return
    cost = _verb_cost(words[0], pos)
    if (cost or _DOUBTFUL) < _DOUBTFUL or _perfect_of(words[0], pos):
        stems = _as_stem(words[0], pos), *_inflect(words[0], pos, listed_forms(words[0], "ar"))
        yield from phrases.of_verb(stems, " ".join(words[1:]))
    if cost == _VERB:
        return
    is_close = normalized(words[1]) not in _STOP_WORDS
    if len(words) == 2 and is_close:
        yield from phrases.of_pair(*words)
    else:
        yield from phrases.of_longer(words[0], " ".join(words[1:]), is_close)


def _root(word: str, pos: str | None) -> str:
    """A phrase has none, unless it is a verb with its preposition."""
    first, *rest = word.split() or [""]
    if not _WORD.fullmatch(unmarked(first)) or not _STOP_WORDS.issuperset(normalized_all(rest)):
        return ""
    if perfect := _perfect_of(first, pos):
        return root(perfect, True)
    return root(first, (_verb_cost(first, pos) or _DOUBTFUL) < _DOUBTFUL)


LANGUAGE = Language(
    "ar",
    _STOP_WORDS,
    affixes.PREFIXES,
    affixes.SUFFIXES,
    RESPELLINGS,
    _as_stem,
    _inflect,
    _inflect_phrase,
    _uninflect,
    root=_root,
    article="ال",
    derivations=affixes.DERIVATIONS,
)
