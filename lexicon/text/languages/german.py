"""German."""

from lexicon.text.language import Language, keys

_STOP_WORDS = keys(
    """der die das den dem des ein eine einen einem einer eines und oder aber als wie dass
    in im an am auf aus bei mit nach von vom zu zum zur für durch über unter um ohne sich er sie es man nicht
    ist sind sein wird werden hat haben auch sehr etwas jemand jemandem jemanden usw"""
)

LANGUAGE = Language("de", _STOP_WORDS)
