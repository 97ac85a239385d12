"""The typos of a description."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import starts_of
from lexicon.search.arrays import hashes, letters_of, texts_of
from lexicon.search.index import Index
from lexicon.search.spelling import near
from lexicon.text.languages import ARABIC_LETTER, language
from lexicon.text.spelling import normalized, unmarked

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{1,40}(?!\w|['’]\w)")
_SHORTEST_TYPO, _ROOM_FOR_TWO = 4, 7  # letters
_MOST_TYPOS = 12
_SHORTEST_STEM, _LIKELY_AFFIXES = 3, 800
_VOWELS = re.compile("[aeiouy]")


def count_forms(texts: Iterable[str]) -> Counter[str]:
    """The words of some texts as they are spelled, in lower case and without vowel marks."""
    forms: Counter[str] = Counter()
    for piece, count in Counter(chain.from_iterable(unmarked(t).lower().split() for t in texts)).items():
        for form in _WORD.findall(piece):
            forms[form] += count
    return forms


def listed_as(word: str) -> list[str]:
    """How a list of a language's words may have one: in another case, or without Arabic's affixes."""
    cuts = [cut for _, cut in language("ar").stems(normalized(word))] if ARABIC_LETTER.match(word) else []
    stems = (
        word[cut.start : len(word) - cut.end] + cut.replaced for cut in cuts if cut.cost <= _LIKELY_AFFIXES
    )
    return [word, word.lower(), word.title(), *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)]


def form_rows(forms: Mapping[str, int]) -> dict[str, NDArray[Any]]:
    """The arrays of an index that a speller reads."""
    sizes = np.fromiter(map(len, forms), np.int32, len(forms))
    letters = letters_of(forms)
    return {
        "forms": letters,
        "forms_sizes": sizes,
        "form_names": hashes(forms),
        "form_shapes": _shape(letters[starts_of(sizes)[:-1]].astype(np.int32), sizes),
        "form_counts": np.fromiter(forms.values(), np.int32, len(forms)),
    }


def _shape(first_letter: Any, size: Any) -> NDArray[np.int32]:
    return np.asarray(first_letter * 64 + size, np.int32)


class Speller:
    """Corrects typos to the words that a dictionary itself uses."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def corrected(self, text: str, are_words: Callable[[list[str]], Iterable[bool]]) -> str:
        """`are_words` says which of some words that the dictionary does not use are words all the same."""
        words = _WORD.findall(bare := unmarked(text))
        rows = self._index.find("form_names", hashes(word.lower() for word in words)).tolist()
        unused = list(dict.fromkeys(word for word, row in zip(words, rows, strict=True) if row < 0))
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
        index, edits = self._index, 2 if len(word) >= _ROOM_FOR_TWO and word.isascii() else 1
        shapes = _shape(ord(word[0]), len(word) + np.arange(-edits, edits + 1))
        rows = np.sort(index.find_all("form_shapes", shapes)[0])
        forms = texts_of(index.lists("forms", rows))
        found = near(word, forms, edits)

        def unlikeliness(form: str) -> float:
            changes = (set(form) != set(word)) + (_VOWELS.sub("", form) != _VOWELS.sub("", word))
            uses = index.at("form_counts", rows[[forms.index(form)]])[0]
            return 4 * found[form] + 2 * changes - math.log(uses)

        guess = min(found, key=unlikeliness, default=None)
        if guess is None or _is_other_form(word, guess):
            return None
        return guess.capitalize() if typed[0].isupper() else guess


def _is_other_form(word: str, other: str) -> bool:
    """Whether two words differ only in their accents, or by an ending that is no doubled letter."""
    shorter, longer = sorted((normalized(word), normalized(other)), key=len)
    is_doubling = shorter != longer and [c for c, _ in groupby(shorter)] == [c for c, _ in groupby(longer)]
    return longer.startswith(shorter) and not is_doubling
