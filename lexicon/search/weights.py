"""How much each signal counts. `benchmarks/search_weights.py` fits these; docs/search.md names them."""

ENGLISH = {
    "meaning": 13.0,
    "words": 0.3,
    "related": 1.3,
    "headword": 5.0,
    "aligned": 4.1,
    "feedback": 4.5,
    "context": 0.15,
    "pos": 0.15,
    "common": 0.4,
    "common_and_far": 0.5,
    "phrase": -1.2,
    "late_sense": -0.6,
    "late_headword": -0.5,
    "said": -1.5,
    "kindred": -3.0,
    "alike": -7.2,
}
OTHER_ENCODER = ENGLISH | {"letters": 6.0, "covered": 1.0, "meaning": 8.0, "kindred": 0.0, "alike": 0.0}
NO_ENCODER = {
    "words": 1.0,
    "letters": 8.0,
    "related": 2.0,
    "covered": 2.5,
    "feedback": 2.5,
    "predicted": 1.0,
    "common": 0.4,
    "phrase": -1.2,
    "late_sense": -0.7,
    "late_headword": -0.5,
    "said": -2.0,
    "kindred": -0.5,
}
