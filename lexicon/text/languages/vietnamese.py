"""Vietnamese."""

from lexicon.text.language import JOINED, Language, Respelling

_TONE = "([\u0300\u0301\u0303\u0309\u0323])"
# The tone of oa, oe and uy is written on either vowel: khoá and khóa are one word.
_TONE_PLACES = (
    Respelling(((f"([ouOU])([aeyAEY]){_TONE}", r"\1\3\2"),), 10),
    Respelling(((f"([ouOU]){_TONE}([aeyAEY])", r"\1\3\2"),), 10),
)

LANGUAGE = Language("vi", respellings=(JOINED, *_TONE_PLACES))
