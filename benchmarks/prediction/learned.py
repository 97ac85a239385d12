"""The learned predictor: scores beside TF-IDF with ridge, an ablation, the paper's variations, and speed."""

import gzip
import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.prediction.tasks import (
    SPACES,
    baseline_scores,
    files,
    glosses_of,
    import_tasks,
    parser,
    speed_beside_baseline,
)
from benchmarks.running import LEXICON, command, median_ms, report, scratch_database, seconds
from lexicon import encoders, formats
from lexicon.api.prediction.maxids import Composer
from lexicon.evaluate.scores import score
from lexicon.predict import rank_similarity
from lexicon.predict.ridge import Ridge
from lexicon.text.matching import EXACT

ENCODER = "Xenova/all-MiniLM-L6-v2"
GAINS = (1, 1.5, 2, 3, 5)


def brief(scores):
    return f"{scores['rank']:.3f} / {scores['cos']:.3f} / {scores['mse']:.4f}"


def fitting(db, options):
    """Whole `fit` commands for both English spaces, on half of the senses and on all of them."""
    records = json.loads(options.data.path("en.train.json").read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        (half := Path(folder, "half.json")).write_text(json.dumps(records[::2]))
        db.import_file(half)
    db["half"].predict("", "sgns", method="maxids")  # compiles the kernels
    rows = [
        [db[name].info.senses, *command(LEXICON, "fit", "-d", name, "--no-search")] for name in ("half", "en")
    ]
    report("Fitting two spaces", "senses, s, MB", rows)


def speed(db, options):
    rows = []
    for language in options.languages:
        _, dev = files(options, language)
        for space in SPACES:
            db[language].fit(space)
            ours, theirs = speed_beside_baseline(options, language, space, "learned", rounds=3)
            one = median_ms(partial(db[language].predict, space=space), glosses_of(dev))
            rows.append([language, space, ours, theirs, ours / theirs, one])
    report("learned", "language, space, glosses/s, baseline, ratio, ms for one", rows)
    vectors = np.random.default_rng(0).standard_normal((45_000, 300), np.float32)
    report("Rank tables", "senses, s", [[len(vectors), seconds(rank_similarity.tables, vectors)]])


def tfidf_ridge(train, dev):
    """What a user would build: its scores at each gain. scikit-learn's own solver is many times slower."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union

    words = TfidfVectorizer(sublinear_tf=True, min_df=2)
    grams = TfidfVectorizer(sublinear_tf=True, min_df=3, analyzer="char_wb", ngram_range=(3, 4))
    features = make_union(words, grams)
    known = features.fit_transform(glosses_of(train)).astype(np.float32)
    asked, ridge = features.transform(glosses_of(dev)), Ridge({"tf-idf": [known]})
    targets, gold, curves = formats.read_vectors(train).spaces, formats.read_vectors(dev).spaces, {}
    for space in SPACES:
        mean = targets[space].mean(axis=0)
        duals, _ = ridge.solve(targets[space] - mean, 8, np.ones(known.shape[0], bool))
        offsets = asked @ ridge.weights("tf-idf", duals)
        curves[space] = [score(mean + gain * offsets, gold[space]) for gain in GAINS]
    return curves


def ablation(dictionary, dev, space):
    """Taylor's method, a part at a time. Without maxids, a word takes its first sense."""
    gold = formats.read_vectors(dev).spaces[space]
    with dictionary._handle.snapshot() as snapshot:
        composer = Composer(dictionary._handle, snapshot, snapshot.header.space(space))
        reading = composer.read(glosses_of(dev))

        hits = reading.found.hits

        def with_first(is_allowed):
            found = reading.found.where(is_allowed)
            firsts = found.where(np.arange(len(found.hits)) == found.starts[found.owners])
            return score(composer.compose(replace(reading, found=firsts)).vectors, gold)

        return {
            "words as written, first sense": with_first(hits["rank"] == EXACT),
            "+ aliases": with_first(np.ones(len(hits), bool)),
        }


def headline(db, options):
    """The default predictor beside the two baselines."""
    rows = []
    for language in options.languages:
        train, dev = files(options, language)
        ours = {row["space"]: row for row in db[language].evaluate(dev, method="learned")}
        for space, curve in tfidf_ridge(train, dev).items():
            theirs = curve[GAINS.index(3)], baseline_scores(options, language, space)
            rows.append([language, space, *map(brief, (ours[space], *theirs))])
    report("Rank / cosine / MSE", "language, space, learned, TF-IDF and ridge, plain Taylor", rows)


def language_model(db, options):
    """Half an hour of one core with the default model, nearly all of it to read the training glosses."""
    _, dev = files(options, "en")
    rows = db["en"].evaluate(dev, method="learned", encoder=options.language_model)
    report(options.language_model, "space, rank / cosine / MSE", [[r["space"], brief(r)] for r in rows])


def quality(db, options):
    table, curves = {}, {}
    for language in options.languages:
        train, dev = files(options, language)
        for space, curve in tfidf_ridge(train, dev).items():
            curves[language, space] = curve
            table[language, space] = {"TF-IDF and ridge, gain 3": curve[GAINS.index(3)]}
            table[language, space] |= ablation(db[language], dev, space)
        for row in db[language].evaluate(dev, rank_similarity=True, second_pass=True):
            table[language, row["space"]][row["method"]] = row
        if language == "en":
            for row in db["en"].evaluate(dev, method="learned", encoder=ENCODER):
                table["en", row["space"]]["learned, with the encoder"] = row
    rows = [
        [method, *(brief(column[method]) if method in column else "" for column in table.values())]
        for method in next(iter(table.values()))
    ]
    report("Rank / cosine / MSE", ", ".join(["method", *map(" ".join, table)]), rows)
    if options.plot:
        plot(table, curves, options.plot)


def plot(table, curves, path):
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, len(table), figsize=(3 * len(table), 3.4), layout="constrained")
    marks = {"maxids": "s", "learned": "o", "learned, with the encoder": "D"}
    for panel, (name, column) in zip(panels, table.items(), strict=True):
        ranks, cosines = ([point[key] for point in curves[name]] for key in ("rank", "cos"))
        panel.plot(cosines, ranks, ".-", color="0.55", label="TF-IDF and ridge, at gains from 1 to 5")
        for method in (method for method in marks if method in column):
            panel.plot(column[method]["cos"], column[method]["rank"], marks[method], label=method)
        panel.set(title=" ".join(name), xlabel="cosine (higher is better)", ylim=(0, 0.5))
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("rank (lower is better)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def cross_lingual(db, options):
    train, dev = files(options, "ar.en")
    db.import_file(train, name="ar", link="en")
    stored = {id for (id,) in db.sql("select id from senses where dictionary = 'ar'")}
    ids, gold = formats.read_vectors(dev)
    new, rows = np.array([id not in stored for id in ids]), []
    for method in ("learned", "maxids"):
        for space in SPACES:
            vectors = db["en"].predict(glosses_of(dev), space, method=method, target="ar")
            rows.append(
                [
                    method,
                    space,
                    brief(score(vectors, gold[space])),
                    brief(score(vectors[new], gold[space][new])),
                ]
            )
    report("English to Arabic", f"method, space, all {len(new)}, the {new.sum()} not in ar.train", rows)


def codwoe(db, options):
    """Four folds of each file of 200 senses."""
    rows = []
    for path in sorted(options.data.path("codwoe").glob("*.gz")):
        records, results = json.loads(gzip.decompress(path.read_bytes())), {}
        for fold in range(4):
            with tempfile.TemporaryDirectory() as folder:
                train, dev = Path(folder, "train.json"), Path(folder, "dev.json")
                train.write_text(json.dumps([r for place, r in enumerate(records) if place % 4 != fold]))
                dev.write_text(json.dumps(records[fold::4]))
                for row in db.import_file(train, name="codwoe", replace=True).evaluate(dev):
                    results.setdefault(row["space"], {}).setdefault(row["method"], []).append(row)
        for space, methods in results.items():
            means = (
                {key: np.mean([r[key] for r in runs]) for key in ("rank", "cos", "mse")}
                for runs in methods.values()
            )
            rows.append([path.name[:2], space, *map(brief, means)])
    report("CODWOE trial files", "language, space, learned, maxids", rows)


def main():
    parts = {
        part.__name__: part
        for part in (headline, fitting, speed, quality, language_model, cross_lingual, codwoe)
    }
    arguments = parser(__doc__)
    arguments.add_argument("--parts", nargs="+", choices=parts, default=["headline"])
    arguments.add_argument("--plot", type=Path, help="where to save the plot of rank against cosine")
    arguments.add_argument("--language-model", default=encoders.LANGUAGE_MODEL)
    options = arguments.parse_args()
    with scratch_database() as db:
        import_tasks(db, options)
        for name in options.parts:
            parts[name](db, options)


if __name__ == "__main__":
    main()
