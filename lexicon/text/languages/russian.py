"""Russian."""

from lexicon.text.language import Language, keys
from lexicon.text.lemmas import OPEN_ENDINGS

_STOP_WORDS = keys(
    """и или а но в во на с со к ко по о об от до из у за для при без под над через не ни
    что кто чем чего чему кого кому как который которая которое которые которого которой которых
    он она оно они его её их это этот то тот такой же либо нибудь быть также очень т д п"""
)

LANGUAGE = Language("ru", _STOP_WORDS, suffixes=OPEN_ENDINGS)
