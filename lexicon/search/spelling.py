"""Near spellings, and the typos of a description."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexicon.text.languages import ARABIC_LETTER
from lexicon.text.spelling import normalized, unmarked

LONGEST = 60
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{1,40}(?!\w|['’]\w)")
_SHORTEST_TYPO, _ROOM_FOR_TWO = 4, 7  # letters
_MOST_TYPOS = 12
_VOWELS = re.compile("[aeiouy]")


def most_edits(key: str) -> int:
    return 1 if len(key) < 5 else 2 if len(key) < 9 else 3


def near(key: str, keys: Sequence[str], edits: int | None = None) -> dict[str, int]:
    """The keys within some edits, with their edits, the nearest first. Swapping two letters is one."""
    found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=edits or most_edits(key), limit=None)
    return {other: edits for other, edits, _ in found}


def count_forms(texts: Iterable[str]) -> Counter[str]:
    """The words of some texts as they are spelled, in lower case and without vowel marks."""
    return Counter(_WORD.findall("\n".join(map(unmarked, texts)).lower()))


def listed_as(word: str) -> list[str]:
    """How a list of a language's words may have one: in another case, or without Arabic's clitics."""
    starts = range(1, min(4, len(word) - 3)) if ARABIC_LETTER.match(word) else ()
    return [word, word.lower(), word.title(), *(word[start:] for start in starts)]


class Speller:
    """Corrects typos to the words that a dictionary itself uses."""

    def __init__(self, forms: Sequence[str], counts: Sequence[int]) -> None:
        # Of a form that both a base and its patch have, the base's count is kept.
        self._forms, self._uses = forms, dict(zip(reversed(forms), reversed(counts), strict=True))

    def corrected(self, text: str, are_words: Callable[[list[str]], Iterable[bool]]) -> str:
        """`are_words` says which of some words that the dictionary does not use are words all the same."""
        words = _WORD.findall(bare := unmarked(text))
        unused = [word for word in dict.fromkeys(words) if word.lower() not in self._uses]
        guesses = {word: guess for word in unused[:_MOST_TYPOS] if (guess := self._guess(word))}
        if not guesses:
            return text
        unknown = [word for word, is_word in zip(unused, are_words(unused), strict=True) if not is_word]
        typos = {word: guesses[word] for word in unknown if word in guesses}
        # Where half of the words stay unknown, the text is in another language or in none.
        if not typos or 2 * (len(unknown) - len(typos)) >= len(words):
            return text
        return _WORD.sub(lambda word: typos.get(word[0], word[0]), bare)

    def _guess(self, typed: str) -> str | None:
        """A typo seldom touches the first letter. It mostly swaps or doubles letters, or mistakes a vowel."""
        word = typed.lower()
        if len(word) < _SHORTEST_TYPO or typed[1:] != word[1:]:  # an acronym, or a name such as eBPF
            return None
        found = near(word, self._forms, 2 if len(word) >= _ROOM_FOR_TWO and word.isascii() else 1)

        def unlikeliness(form: str) -> float:
            changes = (set(form) != set(word)) + (_VOWELS.sub("", form) != _VOWELS.sub("", word))
            return 4 * found[form] + 2 * changes - math.log(self._uses[form])

        guess = min((form for form in found if form[0] == word[0]), key=unlikeliness, default=None)
        if guess is None or _is_other_form(word, guess):
            return None
        return guess.capitalize() if typed[0].isupper() else guess


def _is_other_form(word: str, other: str) -> bool:
    """Whether two words differ only in their accents, or by an ending that is no doubled letter."""
    shorter, longer = sorted((normalized(word), normalized(other)), key=len)
    is_doubling = shorter != longer and [c for c, _ in groupby(shorter)] == [c for c, _ in groupby(longer)]
    return longer.startswith(shorter) and not is_doubling
