"""How much each signal counts. `benchmarks/search/weights.py` fits these; docs/ranking.md describes them."""

from collections.abc import Mapping
from functools import cache
from typing import Final

_: Final = None  # the signal is left out
KINDS = (
    "english, guessed",
    "english",
    "other",
    "english glossary",
    "other glossary",
    "no encoder",
    "glossary, no encoder",
)
# fmt: off
_SIGNALS: dict[str, tuple[float | None, ...]] = {
    "guess":          ( 0.76,     _,     _,     _,     _,     _,     _),
    "near_guess":     ( 3.31,     _,     _,     _,     _,     _,     _),
    "meaning":        ( 8.82, 11.32,  8.61, 10.28, 11.01,     _,     _),
    "crowded":        ( -2.6, -4.89, -4.89,  -7.0, -3.26,     _,     _),
    "close":          (    _,     _,     _, 16.37,  8.27,     _,     _),
    "headword":       (    _,  4.07,  4.69,     _,  2.84,     _,     _),
    "aligned":        ( 3.55,  4.45,   8.1,   2.0,  5.07,     _,     _),
    "alike":          (-2.94, -2.98, -3.12,     _,     _,     _,     _),
    "words":          (    _,     _,   0.3,   0.3,   0.3,  0.57,   0.3),
    "letters":        (    _,     _,   1.0,     _,  3.86,  3.23, 12.62),
    "covered":        (    _,     _,     _,     _,     _,  4.38,  0.88),
    "feedback":       ( 0.49,  1.05,  1.27,     _,     _,  1.27,     _),
    "common":         (    _,  0.24,  0.11,     _,     _,   0.2,     _),
    "common_and_far": ( 0.15,     _,     _,     _,     _,     _,     _),
    "phrase":         ( -1.2,  -1.2,  -3.0,     _,     _, -1.04,     _),
    "late_sense":     (-1.55, -0.73, -0.86,  -1.0,  -1.0, -1.88,  -1.0),
    "late_headword":  (-0.36, -0.48, -0.81,     _,     _, -0.38,     _),
    "said":           (-5.64,  -6.5,  -6.5,  -4.5,  -4.5, -5.66, -4.41),
    "kindred":        (-1.98,  -2.5,  -4.0,     _,     _, -2.53, -0.64),
}
# The log-odds that a word fits.
_SCORES: dict[str, tuple[float | None, ...]] = {
    "total":          ( 0.83,   0.6,   0.6,   0.6,   0.6,   0.6,  0.64),
    "strange":        ( -8.0,  -8.0,  -8.0,  -8.0,  -8.0,  -6.0, -2.06),
    "size":           (    _,     _,     _,  -0.9, -0.89, -0.26,   0.0),
    "base":           (-1.89, -4.75, -4.87, -0.94, -1.31, -1.96,  -1.0),
}
# fmt: on
_FILTERED = 0.5
"""Not fitted. To pass a filter that few words pass speaks for a word, by this share of the log of how few."""
_GUESS_ELSEWHERE = {"guess": 0.2, "near_guess": 1.0}


def kind(gloss_language: str, has_encoder: bool, is_general: bool) -> str:
    language = "english" if gloss_language == "en" else "other"
    if not has_encoder:
        return "no encoder" if is_general else "glossary, no encoder"
    return language if is_general else f"{language} glossary"


def is_fitted_with_guess(kind: str) -> bool:
    return f"{kind}, guessed" in KINDS


@cache
def of(kind: str, has_guess: bool) -> tuple[Mapping[str, float], Mapping[str, float]]:
    """The weights of a word's signals, and those that make a score of its total."""
    is_fitted = has_guess and is_fitted_with_guess(kind)
    column = KINDS.index(f"{kind}, guessed" if is_fitted else kind)
    signals, scores = (
        {name: weight for name, row in table.items() if (weight := row[column]) is not None}
        for table in (_SIGNALS, _SCORES)
    )
    scores["filtered"] = _FILTERED
    return signals | (_GUESS_ELSEWHERE if has_guess and not is_fitted else {}), scores
