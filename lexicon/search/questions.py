"""Questions about a word, which are no descriptions of another."""

import re

_ABOUT_A_WORD = re.compile(
    r"(?:what(?: is|['’]s| are)(?: the (?:meaning|definition) of)?(?: an?)? (?!the )(?P<being>.+)"
    r"|what (?:does|do)(?: the (?:word|term))? (?P<meaning>.+) (?:mean|stand for)"
    r"|(?:ما ?(?:معنى|هو|هي)|ماذا [يت]عني)(?: كلمة)? (?P<arabic>.+))",
    re.IGNORECASE,
)
_AROUND = ' ?؟"“”«»'


def asked_about(text: str) -> str:
    """The X of "what does X mean?"; or else the text itself, as for "what is the capital of Peru?"."""
    found = _ABOUT_A_WORD.fullmatch(" ".join(text.split()).rstrip(" ?؟"))
    return found[str(found.lastgroup)].strip(_AROUND) if found else text.strip()
