"""French."""

from lexicon.text.language import Language, clitics, keys
from lexicon.text.lemmas import OPEN_ENDINGS

_STOP_WORDS = keys(
    """le la les un une des du de d l au aux à en dans par pour sur sous avec sans chez entre vers et ou ni
    que qui quoi dont ce cet cette ces celui celle ceux celles se s sa son ses leur leurs lui il elle
    ils elles on y ne pas plus très est sont être a ont avoir comme tout toute tous toutes quelque
    quelqu'un etc
    d'un d'une l'un l'une l'on qu'un qu'une qu'on qu'il qu'elle qu'ils c'est s'il n'est n'a d'être jusqu'à"""
)

LANGUAGE = Language(
    "fr",
    _STOP_WORDS,
    clitics("l' d' s' n' m' t' j' c' qu' jusqu' lorsqu' puisqu'"),
    OPEN_ENDINGS,
    particles=keys("le la les un une se"),
)
