"""How much each signal counts. `benchmarks/search/weights.py` fits these; docs/search.md describes them."""

from collections.abc import Mapping
from functools import cache

_ = None  # the signal is left out
KINDS = "english, guessed", "english", "other", "glossary", "english, no encoder", "other, no encoder"
# fmt: off
_SIGNALS: dict[str, tuple[float | None, ...]] = {
    "guess":          (0.6, _, _, _, _, _),
    "near_guess":     (2.7, _, _, _, _, _),
    "meaning":        (7.0, 15.0, 10.0, 9.0, _, _),
    "close":          (_, _, _, 16.0, _, _),
    "mapped":         (_, 5.5, _, _, _, _),
    "headword":       (_, _, 3.7, _, _, _),
    "aligned":        (3.7, 3.6, 0.5, 4.0, _, _),
    "context":        (_, 0.1, _, _, _, _),
    "pos":            (_, 0.2, _, _, _, _),
    "alike":          (-4.5, -8.0, _, _, _, _),
    "common_and_far": (1.0, 1.6, 0.5, _, _, _),
    "words":          (_, 0.3, 0.3, 0.3, 1.7, 0.3),
    "letters":        (_, _, 8.0, _, 2.0, 8.5),
    "covered":        (_, _, 1.6, _, 5.0, 2.6),
    "related":        (0.5, 1.5, _, _, 3.9, 2.5),
    "feedback":       (1.2, 3.5, 1.3, _, 5.0, 4.7),
    "common":         (0.2, 0.3, 0.2, _, 0.35, 0.4),
    "phrase":         (-1.2, -1.2, -1.2, _, -0.1, -1.2),
    "late_sense":     (-1.1, -0.65, -0.35, -0.5, -0.7, -0.6),
    "late_headword":  (-0.45, -0.4, -0.4, _, -0.2, -0.2),
    "said":           (-4.2, -6.5, -2.5, -4.0, -6.0, -2.5),
    "kindred":        (-1.6, -3.1, -0.8, _, -3.8, -0.4),
}
# The log-odds that a word fits.
_SCORES: dict[str, tuple[float | None, ...]] = {
    "total":   (0.5, 0.4, 0.4, 0.5, 0.4, 0.4),
    "strange": (-5, -5, -5, -3, -3, -3),
    "base":    (-1, -3, -2, -5.5, -2, -2),
}
# fmt: on
_GUESS_ELSEWHERE = {"guess": 0.2, "near_guess": 1.0}


def kind(gloss_language: str, has_encoder: bool, is_general: bool) -> str:
    language = "english" if gloss_language == "en" else "other"
    if not has_encoder:
        return f"{language}, no encoder"
    return "glossary" if language == "english" and not is_general else language


@cache
def of(kind: str, has_guess: bool) -> tuple[Mapping[str, float], Mapping[str, float]]:
    """The weights of a word's signals, and those that make a score of its total."""
    is_fitted = has_guess and f"{kind}, guessed" in KINDS
    column = KINDS.index(f"{kind}, guessed" if is_fitted else kind)
    signals, scores = (
        {name: weight for name, row in table.items() if (weight := row[column]) is not None}
        for table in (_SIGNALS, _SCORES)
    )
    return signals | (_GUESS_ELSEWHERE if has_guess and not is_fitted else {}), scores
