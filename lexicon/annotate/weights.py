"""The weights of the signals, in natural logarithms. `python -m benchmarks.annotation.quality` fits them."""

SENSES = {
    "count": 0.51,
    "late": -0.08,
    "reading": -0.46,
    "word_count": 0.62,
    "before": 0.16,
    "after": 0.38,
    "pos_before": 0.51,
    "pos_after": 0.65,
    "pos": 0.61,
    "word": 2.55,
    "mapped": 3.22,
    "everywhere": 4.07,
    "bare": 1.76,
    "around": 2.26,
    "whole": 1.81,
    "others": 3.08,
    "example": 1.5,
    "has_example": -0.87,
}
FEW_SENSES = SENSES | {"sentence": 14.0, "around": 0.7, "whole": 0.55, "others": 0.9}
"""Not fitted. The rival senses of a glossary or a small dictionary belong to different topics, and its few
other words say little, so a word's own sentence must outweigh the neighbours."""
SENSES_WITHOUT_ENCODER = {
    "count": 0.63,
    "late": -0.19,
    "reading": -0.98,
    "word_count": 0.59,
    "before": 0.21,
    "after": 0.43,
    "pos_before": 0.64,
    "pos_after": 0.83,
    "shared": 3.66,
    "shared_whole": 6.96,
}
FIRST_GUESS = {"count": 0.55, "mapped": 4.0, "everywhere": 5.0, "around": 6.0}
"""Not fitted. It gives the senses from which the signal `others` is made."""
TERMS = {"bias": -8.3, "sure_terms": 3.25, "as_verb": -4.33, "word": 12.52, "sentence": 15.43}
TERMS_WITHOUT_ENCODER = {"bias": 1.58, "sure_terms": 2.09, "as_verb": -7.33, "known_words": 7.78}
SURE_WITHOUT_ENCODER = 3.0
"""Not fitted. Above these odds the encoder hardly ever rejects a term, so it is not asked."""
