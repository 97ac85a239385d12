"""Spanish."""

from lexicon.text.language import Language, keys
from lexicon.text.lemmas import OPEN_ENDINGS

_STOP_WORDS = keys(
    """el la los las lo un una unos unas de del a al en con sin por para sobre entre hacia desde y e o u ni
    que quien cual cuyo cuya se su sus le les este esta estos estas ese esa no más muy es son ser está
    están ha han como cuando donde algo alguien algún alguna otro otra etc"""
)

LANGUAGE = Language("es", _STOP_WORDS, suffixes=OPEN_ENDINGS, particles=keys("el la los las"))
