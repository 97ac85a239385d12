"""The weights of the signals, in natural logarithms. `python -m benchmarks.annotation.quality` fits them."""

SENSES = {
    "count": 0.55,
    "late": -0.12,
    "late_uncounted": -1.0,
    "reading": -0.5,
    "word_count": 0.1,
    "word_senses": 0.0,
    "before": 0.3,
    "after": 0.5,
    "pos_before": 0.7,
    "pos_after": 0.5,
    "pos": 0.7,
    "word": 2.0,
    "mapped": 5.0,
    "everywhere": 3.5,
    "bare": 2.0,
    "around": 3.0,
    "whole": 4.0,
    "example": 3.0,
    "has_example": -0.5,
}
SENSES_WITHOUT_ENCODER = {
    "count": 0.6,
    "late": -0.1,
    "late_uncounted": -1.0,
    "reading": -0.5,
    "word_count": 0.1,
    "word_senses": 0.0,
    "before": 0.3,
    "after": 0.5,
    "pos_before": 0.7,
    "pos_after": 0.5,
    "shared": 3.0,
    "shared_whole": 6.0,
}
TERMS = {"bias": -8.0, "sure_terms": 3.0, "as_verb": -4.0, "word": 12.3, "sentence": 15.0}
TERMS_WITHOUT_ENCODER = {"bias": 1.69, "sure_terms": 1.98, "as_verb": -7.07, "known_words": 7.97}
