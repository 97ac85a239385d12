"""The letters of Arabic words, and patterns of them."""

import re
import unicodedata

from lexicon.text.language import Respelling

# Not the start of اِلْتَزَمَ, whose alif has a vowel of its own.
ARTICLE = re.compile("(?<![^ ])[اٱ]\u064e?ل[\u064e-\u0652]?(?=(?:[\u0621-\u064a][\u064b-\u0655]*){2})")
_SKELETON = str.maketrans({"آ": "ءا", "ٱ": "ا", **dict.fromkeys("أإؤئ", "ء")})
_NO_LETTER = re.compile("[^\u0621-\u063a\u0641-\u064a\u0651]")

_START, _END, _VOWEL = "(?<![\u0621-\u0655])", "(?![\u064b-\u0652]*[\u0621-\u064a])", "[\u064b-\u0652]*"
_ON_YEH, _ON_WAW = f"ي({_VOWEL})\u0654", f"و({_VOWEL})\u0654"
RESPELLINGS = (
    Respelling((("ى\u0670(?=[\u0621-\u064a])", "ا"), ("(?<!ى)\u0670", "ا")), 50),  # the Quran's raised alif
    # Three of ل are written as two, as in للغة.
    Respelling(((f"{_START}((?:[وف]{_VOWEL})?ل{_VOWEL})(?=ل)", "\\1ل"),), 50),
    Respelling(((f"{_START}(و{_VOWEL}|(?:ال|[بلك]{_VOWEL})ـ) +", "\\1"),), 50),  # a clitic that stands apart
    # A hamza's other seat: شئ for شيء and شئون for شؤون, and the reverse.
    Respelling(((f"ي?{_ON_YEH}{_END}", "يء\\1"), (f"{_ON_YEH}و", "و\\1\u0654و")), 100),
    Respelling(((f"يء{_END}", "ي\u0654"), (f"{_ON_WAW}و", "ي\\1\u0654و")), 150),
)


def skeleton(word: str) -> str:
    """The letters and shaddas of a word, with every hamza on the line."""
    return _NO_LETTER.sub("", unicodedata.normalize("NFKC", word).translate(_SKELETON))


def seated(text: str) -> list[str]:
    """Each way to write a skeleton. The vowels choose a hamza's seat, and they change from form to form."""
    if "ء" not in text:
        return [text]
    written = (text.replace("ء", seat) for seat in "أؤئء")
    return [each.replace("أا", "آ").replace("أأ", "آ") for each in written if each[0] != "ء"]


class Pattern:
    """Such as `م12و3`, where a digit stands for a radical. `first` and `other` match radicals."""

    def __init__(self, text: str, first: str, other: str) -> None:
        self.text, self._digits = text, list(dict.fromkeys(filter(str.isdigit, text)))
        parts = [
            letter
            if not letter.isdigit()
            else f"(?:\\{self._digits.index(letter) + 1})"
            if letter in text[:place]
            else f"({first if letter == '1' else other})"
            for place, letter in enumerate(text)
        ]
        self._match = re.compile("".join(parts)).fullmatch

    def letters(self, word: str) -> dict[str, str] | None:
        """The letter for each digit, if a word has this pattern."""
        match = self._match(word)
        return dict(zip(self._digits, match.groups(), strict=True)) if match else None
