"""How much each signal counts. `benchmarks/search_weights.py` fits these; docs/search.md names them."""

ENGLISH = {
    "meaning": 13.0,
    "words": 1.0,
    "related": 4.0,
    "headword": 3.0,
    "aligned": 3.0,
    "covered": 1.0,
    "feedback": 2.6,
    "pos": 0.3,
    "common": 0.35,
    "late_sense": -0.7,
    "late_headword": -0.7,
    "said": -1.5,
    "kindred": -2.0,
    "alike": -6.0,
}
OTHER_ENCODER = ENGLISH | {"letters": 8.0, "meaning": 8.0, "kindred": 0.0, "alike": 0.0}
NO_ENCODER = {
    "words": 3.0,
    "letters": 10.0,
    "related": 3.0,
    "covered": 1.0,
    "feedback": 2.0,
    "predicted": 1.0,
    "common": 0.35,
    "late_sense": -0.7,
    "late_headword": -0.5,
    "said": -2.5,
    "kindred": -0.5,
}
