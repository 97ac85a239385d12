"""How much each signal counts. `benchmarks/search/weights.py` fits these; docs/search.md names them."""

from collections.abc import Mapping

# With an encoder for English and for other languages, then without. None leaves a signal out.
_WEIGHTS: dict[str, tuple[float | None, ...]] = {
    "meaning": (15.0, 5.0, None, None),
    "headword": (5.5, 3.7, None, None),
    "aligned": (3.6, 0.5, None, None),
    "context": (0.1, 0.3, None, None),
    "pos": (0.2, 0.2, None, None),
    "alike": (-8.0, 0.0, None, None),
    "common_and_far": (1.6, 0.5, None, None),
    "words": (0.3, 0.3, 1.7, 0.3),
    "letters": (None, 11.0, 2.0, 8.5),
    "covered": (None, 1.6, 5.0, 2.6),
    "related": (1.5, 0.5, 3.9, 2.5),
    "feedback": (3.5, 1.3, 5.0, 4.7),
    "predicted": (None, None, 1.0, 1.0),
    "common": (0.3, 0.4, 0.35, 0.4),
    "phrase": (-1.2, -1.2, -0.1, -1.2),
    "late_sense": (-0.65, -0.35, -0.7, -0.6),
    "late_headword": (-0.4, -0.4, -0.2, -0.2),
    "said": (-6.5, -2.5, -6.0, -2.5),
    "kindred": (-3.1, -0.8, -3.8, -0.4),
}


def choose(gloss_language: str, has_encoder: bool) -> Mapping[str, float]:
    column = (0 if has_encoder else 2) + (gloss_language != "en")
    return {name: weight for name, row in _WEIGHTS.items() if (weight := row[column]) is not None}
