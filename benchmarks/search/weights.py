"""Fit a column of `lexicon/search/weights.py`, and report each set under weights fitted without it.

The signals' loss is that of a softmax over each description's candidates. The scores are a logistic
regression of whether the best words hold an answer. The dictionaries are those of your database: `wordnet`,
as the demo leaves it, and others that are imported if they are not there.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

import lexicon
from benchmarks.running import parser, report
from benchmarks.search import descriptions
from lexicon.api.search import by_index, index, language_model
from lexicon.search import weights
from lexicon.search.arrays import hashes
from lexicon.search.filters import Filter
from lexicon.search.ranking import Candidates, pool
from lexicon.search.signals import weighted

# What the sets cannot settle. Each has its own share of common words and phrases, none repeats its answer,
# and none is in a language that the encoder does not know.
BOUNDS = {
    "common_and_far": (0.15, 0.25),
    "common": (0.2, 0.6),
    "late_sense": (-2, -0.3),
    "said": (-6.5, -3),
    "kindred": (-4, 0),
    "words": (0.3, 20),
    "letters": (1, 20),
    "total": (0.6, 2),
    "size": (-1, 0),
    "strange": (-12, -8),
}
OWN_BOUNDS = {
    "english": {"phrase": (-1.2, 0)},
    "other": {"phrase": (-3, 0), "common": (0, 0.6)},
    # A term among many like it needs a better fit to be sure, which the ranking's own loss does not see.
    "glossary": {"crowded": (-8, -7), "said": (-4.5, -3), "late_sense": (-1, -0.3), "aligned": (2, 9)},
    "other-glossary": {"crowded": (-8, 0), "said": (-4.5, -3), "late_sense": (-1, -0.3)},
}
SHARES = {"wiktionary": 0.3, "thorat-2016": 2}
"""How much a set's descriptions count. People wrote the second, and the first are definitions."""


@dataclass(frozen=True)
class Case:
    found: Candidates
    words: np.ndarray
    is_right: np.ndarray
    has_answer: bool

    def outcome(self, of_signals):
        """The rank of the first right word, and what a score is made of."""
        places, totals = pool(self.words, weighted(self.found.signals, of_signals))
        rank = self.is_right[places].argmax() if self.is_right.any() else np.inf
        return rank, {**self.found.of_description, "total": totals[0], "base": 1}


def cases(dictionary, queries, encoder=None, model="none"):
    """The cases of some descriptions, and the weights that are shipped for them."""
    handle, made = dictionary._handle, []
    with handle.snapshot() as snapshot:
        searcher = index.searcher(handle, snapshot, encoder)
        ranker, guesser = searcher.ranker, language_model.guesser(handle, snapshot, searcher, model)
        texts = [by_index.corrected(snapshot, searcher, text) for text, _ in queries]
        read = by_index.sense_reader(snapshot, searcher)
        for text, (_, answers) in zip(
            by_index.describe(handle, snapshot, searcher, texts), queries, strict=True
        ):
            # With a filter, there are candidates even where nothing speaks for any.
            found = ranker.candidates(text, 1, Filter(pattern="*"), read, guesser)
            is_right = np.isin(ranker.index.pair_terms[found.pairs], ranker.index.find_terms(hashes(answers)))
            made.append(Case(found, ranker.index.arrays["pair_words"][found.pairs], is_right, bool(answers)))
    of_signals, of_scores = weights.of(ranker.kind, guesser is not None)
    return made, (of_signals, {name: weight for name, weight in of_scores.items() if name != "filtered"})


def _minimised(loss, start, spreads, strength):
    def penalised(scaled):
        value, slope = loss(scaled / spreads)
        return float(value + strength * scaled @ scaled), slope / spreads + 2 * strength * scaled

    bounds = np.array([BOUNDS.get(name, (-99, 99)) for name in start]) * spreads[:, None]
    best = minimize(penalised, [*start.values()] * spreads, jac=True, bounds=bounds, tol=1e-5)
    return dict(zip(start, (best.x / spreads).round(2).tolist(), strict=True))


def fit_signals(sets, start):
    parts = []
    for name, its in sets.items():
        if its := [case for case in its if case.is_right.any()]:
            signals = np.array([[case.found.signals[key] for key in start] for case in its], np.float32)
            parts.append((SHARES.get(name, 1), signals, np.array([case.is_right for case in its])))
    count = sum(share * len(signals) for share, signals, _ in parts)

    def loss(tried):
        value, slope = 0, 0
        for share, signals, is_right in parts:
            scores = tried.astype(np.float32) @ signals
            chances = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-30
            chances /= chances.sum(axis=1, keepdims=True)
            right = (chances * is_right).sum(axis=1, keepdims=True)
            value -= share * np.log(right, dtype=float).sum()
            slope += share * (signals @ (chances - chances * is_right / right)[:, :, None]).sum(axis=(0, 2))
        return value / count, slope / count

    spreads = np.mean([signals.std(axis=2).mean(axis=0) for _, signals, _ in parts], axis=0, dtype=float)
    return _minimised(loss, start, spreads + 1e-3, 2e-3)


def fit_scores(sets, of_signals, start):
    """Descriptions with an answer count a little more than those without, since a weak score hides them.

    They count twice as much as nonsense: random words often do describe something.
    """
    outcomes = [(c.has_answer, *c.outcome(of_signals)) for its in sets.values() for c in its]
    kept = [(fits, facts) for fits, rank, facts in outcomes if rank < 10 or not fits]
    fits, facts = (
        np.array([fits for fits, _ in kept]),
        np.array([[f[name] for name in start] for _, f in kept]),
    )
    shares = np.where(fits, 1 / fits.sum(), (0.5 if "salad" in sets else 0.85) / (~fits).sum()) / 2

    def loss(tried):
        odds = facts @ tried
        return shares @ np.logaddexp(0, np.where(fits, -odds, odds)), shares * (_chance(odds) - fits) @ facts

    return _minimised(loss, start, facts.std(axis=0) + 0.01, 2e-3)


def _chance(odds):
    return 1 / (1 + np.exp(-odds))


def measure(its, of_signals, of_scores):
    """The ranks of those that have an answer, and for all whether the best score is on the right side."""
    ranks, facts = zip(*(case.outcome(of_signals) for case in its), strict=True)
    is_strong = np.array([sum(weight * f[name] for name, weight in of_scores.items()) > 0 for f in facts])
    fits = np.array([case.has_answer for case in its])
    return np.array(ranks)[fits], is_strong[fits], ~is_strong[~fits]


def fit_and_report(folds, shipped, kinds=None):
    """`folds` maps a name to the sets that are left out together. A set may be spread over folds."""

    def fitted(*left_out):
        sets = {}
        for name in folds.keys() - {*left_out, descriptions.HELD_OUT}:
            for label, its in folds[name].items():
                sets.setdefault(label, []).extend(its)
        of_signals = fit_signals(sets, shipped[0])
        return of_signals, fit_scores(sets, of_signals, shipped[1])

    results = {}
    for name, sets in folds.items():
        held_out = fitted(name)
        for label, its in sets.items():
            results.setdefault((label, "without it"), []).append(measure(its, *held_out))
            results.setdefault((label, "shipped"), []).append(measure(its, *shipped))
    rows = []
    for (label, which), parts in results.items():
        ranks, *sides = map(np.concatenate, zip(*parts, strict=True))
        reach = descriptions.shares(ranks) if len(ranks) else ""
        rows.append((label, which, reach, *(f"{side.mean():.2f}" if len(side) else "" for side in sides)))
        if label == "hard":
            rows += [
                (f"  {k}", which, descriptions.shares(ranks[kinds == k]), "", "") for k in sorted({*kinds})
            ]
    report("Search", "set, weights, top 1 / 10 / 100, answered and over 0.5, unanswerable and under it", rows)
    print("Fitted on all:", *fitted(), sep="\n")


def gather(db, data, kind, encoder=None, model="none"):
    """The folds of a kind of dictionary, and its shipped weights."""
    folds = {}

    def add(fold, label, name, queries):
        found, shipped = cases(db[name], queries, encoder, model)
        folds.setdefault(fold, {})[label] = found
        return shipped

    if kind.endswith("glossary"):
        glossaries = descriptions.glossaries if kind == "glossary" else descriptions.arabic_glossaries
        for name, queries in glossaries(db, data).items():
            shipped = add(name, name, name, queries)
        return folds, shipped
    if kind == "english":
        name, sets = "wordnet", descriptions.english(data)
        for label, queries in sets.items():
            add(label, label, name, queries)
        halved = descriptions.nonsense(sets["phrases-names-rare"])
    else:
        name, halved = "ontology", descriptions.everyday_arabic(db, data)
        halved |= descriptions.nonsense(halved["in Arabic"])
        if encoder == "none":
            del halved["in English"]
    for label, queries in halved.items():
        for half in range(2):
            shipped = add(half, label, name, queries[half::2])
    return folds, shipped


def main():
    arguments = parser(__doc__)
    arguments.add_argument("kind", choices=OWN_BOUNDS)
    arguments.add_argument("--encoder")
    arguments.add_argument("--language-model", default="none")
    options = arguments.parse_args()
    BOUNDS.update(OWN_BOUNDS[options.kind])
    if options.encoder == "none":  # an unknown word may then be any word, and a total of 0 is no evidence
        BOUNDS.update(strange=(-12, -2), base=(-9, -1))
    with lexicon.connect() as db:
        folds, shipped = gather(db, options.data, options.kind, options.encoder, options.language_model)
    fit_and_report(folds, shipped, descriptions.kinds_of_hard(options.data) if "hard" in folds else None)


if __name__ == "__main__":
    main()
