"""Turkish."""

from lexicon.text.language import JOINED, Language, Respelling
from lexicon.text.lemmas import OPEN_ENDINGS

# The capital of i is İ, and that of ı is I. This reading comes before the one that other languages have.
_CAPITALS = Respelling((("I(?!\u0307)", "ı"), ("I\u0307", "i")), -30)

LANGUAGE = Language("tr", suffixes=OPEN_ENDINGS, respellings=(JOINED, _CAPITALS))
