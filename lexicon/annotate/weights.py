"""The weights of the signals. `python -m benchmarks.annotation.weights` fits them."""

SENSES = {"count": 0.6, "late": -0.1, "late_uncounted": -1.2, "reading": -1.0, "mapped": 10.0, "whole": 5.0}
SENSES_WITHOUT_ENCODER = {"count": 0.6, "late": -0.1, "late_uncounted": -1.2, "reading": -1.0, "shared": 3.0}
TERMS = {"bias": -2.0, "word": 6.0}
TERMS_WITHOUT_ENCODER = {"bias": -2.0, "familiar": 10.0}
