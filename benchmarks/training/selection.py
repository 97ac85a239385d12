"""Bosc and Vincent's model selection: the settings of a grid that do best by SimVerb-dev + MEN-dev / 2.

    python -m benchmarks.training.selection --data data retrofit -d wordnet --from w2v
    python -m benchmarks.training.selection --data data cpae -d wordnet --grid lambda_=8,16 epochs=5

It works on your own database, and leaves the best model there as a space. No test set is read.
"""

import itertools
import json

import lexicon
from benchmarks.running import parser, report
from lexicon.train import TRAINERS

SAMPLES = [0, 0.1, 0.01, 0.001, 0.0001]
GRIDS = {
    "graph": {"steps": [4, 8, 16, 32]},
    "word2vec": {"window": [5, 15], "sample": SAMPLES, "cbow": [False, True]},
    "glove": {"window": [5, 7, 9, 11, 15, 20], "x_max": [0, 5, 20, 100]},
    "retrofit": {"alpha": [0.25, 0.5, 1, 2, 4]},
    "dict2vec": {"beta_strong": [0.4, 0.6, 0.8, 1.0, 1.2, 1.4], "beta_weak": [0.0, 0.2, 0.4, 0.6]},
    "cpae": {"lambda_": [1, 2, 4, 8, 16, 32, 64]},
}
WORD2VEC_ON_A_CORPUS = {"epochs": [5, 30], "window": [3, 5, 7, 10], "sample": SAMPLES}
DEV = ("SimVerb-500-dev.txt", "MEN_dataset_lemma_form.dev")


def axis(text):
    name, _, values = text.partition("=")
    return name, json.loads(f"[{values}]")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("method", choices=TRAINERS)
    arguments.add_argument("-d", "--dictionary")
    arguments.add_argument("--space", default="selected", help="a new space, for the best model")
    arguments.add_argument("--from", dest="from_")
    arguments.add_argument("--corpus")
    arguments.add_argument("--grid", nargs="+", type=axis, metavar="NAME=A,B", help="in place of the paper's")
    options = arguments.parse_args()
    dev = [options.data.path(f"wordsim/{file}") for file in DEV]
    is_on_corpus = options.method == "word2vec" and options.corpus
    grid = dict(options.grid or (WORD2VEC_ON_A_CORPUS if is_on_corpus else GRIDS.get(options.method, {})))
    with lexicon.connect() as db:
        dictionary, rows = db.dictionary(options.dictionary), []

        def train(values):
            inputs = {"from_": options.from_, "corpus": options.corpus, "replace": bool(rows)}
            return dictionary.train(
                options.method, options.space, **inputs, **dict(zip(grid, values, strict=False))
            )

        for values in itertools.product(*grid.values()):
            seconds = train(values).seconds
            scores = dictionary.similarity(dev, options.space)
            verbs, men = (100 * (score.rho or 0) for score in scores)
            rows.append((*values, seconds, verbs, men, verbs + men / 2))
        ranked = sorted(rows, key=lambda row: -row[-1])
        report(
            f"{options.method}, best first", ", ".join([*grid, "seconds", "SV-d", "MENd", "score"]), ranked
        )
        if ranked[0] is not rows[-1]:
            train(ranked[0])


if __name__ == "__main__":
    try:
        main()
    except lexicon.Error as error:
        raise SystemExit(f"Error: {error}") from None
