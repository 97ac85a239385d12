"""The weights of the signals, in natural logarithms. `python -m benchmarks.annotation.quality` fits them."""

SENSES = {
    "count": 0.53,
    "late": -0.08,
    "reading": -0.58,
    "word_count": 0.64,
    "before": 0.16,
    "after": 0.37,
    "pos_before": 0.52,
    "pos_after": 0.64,
    "pos": 0.61,
    "word": 1.37,
    "mapped": 4.03,
    "everywhere": 3.71,
    "bare": 1.68,
    "around": 3.41,
    "whole": 3.14,
    "others": 3.0,
    "example": 1.54,
    "has_example": -0.79,
}
SENSES_WITHOUT_ENCODER = {
    "count": 0.64,
    "late": -0.19,
    "reading": -0.23,
    "word_count": 0.52,
    "before": 0.19,
    "after": 0.41,
    "pos_before": 0.61,
    "pos_after": 0.78,
    "shared": 3.58,
    "shared_whole": 7.53,
}
FIRST_GUESS = {"count": 0.55, "mapped": 4.0, "everywhere": 5.0, "around": 6.0}
"""Not fitted. It gives the senses from which the signal `others` is made."""
TERMS = {"bias": -8.0, "sure_terms": 3.0, "as_verb": -4.0, "word": 12.3, "sentence": 15.0}
TERMS_WITHOUT_ENCODER = {"bias": 1.69, "sure_terms": 1.98, "as_verb": -7.07, "known_words": 7.97}
