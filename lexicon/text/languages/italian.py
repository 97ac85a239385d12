"""Italian."""

from lexicon.text.language import Language, clitics, keys
from lexicon.text.lemmas import OPEN_ENDINGS

_STOP_WORDS = keys(
    """il lo la i gli le un uno una di a da in con su per tra fra del dello della dei degli delle al allo
    alla ai agli alle dal dalla nel nella nei nelle sul sulla e ed o che chi cui si suo sua non più
    molto è sono essere ha hanno come questo questa quello quella qualcosa qualcuno ecc c'è d'un d'una"""
)

LANGUAGE = Language(
    "it", _STOP_WORDS, clitics("l' d' c' un' all' dall' dell' nell' sull' quell'"), OPEN_ENDINGS
)
