"""Fit the weights of `lexicon/search/weights.py` on a stored dictionary, and check them across sets.

The loss is that of a softmax over each description's candidates. Weights are kept within their sign, and the
demotion of a description's own words within a range in which they can still be found.
"""

import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import lexicon
from benchmarks.running import parser, report
from benchmarks.search import descriptions
from lexicon.api import encoding
from lexicon.api.search import descriptions as searching
from lexicon.api.search import index as indexing
from lexicon.search.arrays import hashes
from lexicon.search.filters import Filter
from lexicon.search.ranking import CANDIDATES, Search, pool

BOUNDS = {
    "said": (-6.5, -2),
    "common": (0.3, 2),
    "kindred": (-4, 0),
    "phrase": (-1.2, 0),
    "words": (0.3, 50),
    "alike": (-12, 0),
}
BOUNDS |= dict.fromkeys(["late_sense", "late_headword"], (-2, 0))


def cases(dictionary, encoder, queries):
    """For each description, its candidates' signals, their words, and which of them are right."""
    handle, found = dictionary._handle, []
    with handle.snapshot() as snapshot:
        searcher = indexing.searcher(handle, snapshot, encoder and encoding.encoder_name(handle, encoder))
        index = searcher.ranker.index
        described = searching.describe(handle, snapshot, searcher, [text for text, _ in queries])
        for description, (_, answers) in zip(described, queries, strict=True):
            search = Search(
                searcher.ranker,
                description,
                Filter(),
                lambda n: searching.encode_senses(handle, snapshot, searcher, n),
            )
            pairs = search.candidates(CANDIDATES)
            is_right = np.isin(index.pair_terms[pairs], index.find_terms(hashes(answers)))
            found.append((search.signals(pairs), index.arrays["pair_words"][pairs], is_right))
    return found, searcher.ranker.weights


def fit(found, start):
    names = list(start)
    signals = np.array([[s[name] for name in names] for s, _, right in found if right.any()], np.float32)
    is_right = np.array([right for *_, right in found if right.any()])
    spreads = signals.std(axis=(0, 2)) + 1e-3

    def loss(scaled):
        scores = (scaled / spreads).astype(np.float32) @ signals
        chances = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-30
        chances /= chances.sum(axis=1, keepdims=True)
        right = (chances * is_right).sum(axis=1, keepdims=True)
        slope = (signals @ (chances - chances * is_right / right)[:, :, None]).mean(axis=0)[:, 0]
        return float(-np.log(right).mean()), slope / spreads.astype(float)

    bounds = np.array([BOUNDS.get(name, (0, 50)) for name in names]) * spreads[:, None]
    best = minimize(loss, np.array([*start.values()]) * spreads, jac=True, method="L-BFGS-B", bounds=bounds)
    return dict(zip(names, (best.x / spreads).round(2).tolist(), strict=True))


def reach(found, weights):
    ranks = []
    for signals, words, is_right in found:
        places = pool(words, sum(weight * signals[name].astype(float) for name, weight in weights.items()))[0]
        ranks.append(np.append(is_right[places], np.arange(101) == 100).argmax())
    return descriptions.shares(ranks)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("dictionary", help="WordNet, or the Arabic source that arabic.py imports")
    arguments.add_argument("--encoder")
    options = arguments.parse_args()
    with lexicon.connect() as db, tempfile.TemporaryDirectory() as folder:
        dictionary = db[options.dictionary]
        is_arabic = dictionary.info.language == "ar"
        sets = descriptions.arabic(options.data, Path(folder, "ar"))[0] if is_arabic else None
        found = {}
        for name, queries in (sets or descriptions.english(options.data)).items():
            found[name], weights = cases(dictionary, options.encoder, queries)

    def fitted(*left_out):
        used = (its for name, its in found.items() if name not in (*left_out, descriptions.HELD_OUT))
        return fit([case for its in used for case in its], weights)

    trials = {"as shipped": weights, "fitted on all": fitted()}
    if len(names := [name for name in found if name != descriptions.HELD_OUT]) > 1:
        trials |= {f"fitted without {name}": fitted(name) for name in names}
    rows = [(label, *(reach(its, tried) for its in found.values())) for label, tried in trials.items()]
    report("Top 1 / 10 / 100", ", ".join(["weights", *found]), rows)
    print(trials["fitted on all"])


if __name__ == "__main__":
    main()
