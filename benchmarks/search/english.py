"""Search on WordNet: reach before and after `embed`, the baselines, the index's recall, and the demo."""

import os
import subprocess
import time

import numpy as np

import lexicon
from benchmarks.running import LEXICON, parser, report, scratch_database
from benchmarks.search import descriptions
from benchmarks.search.baselines import Baselines
from lexicon import encoders


def words_of(dictionary, **options):
    return lambda texts: [
        [match.word for match in found] for found in dictionary.search(texts, 100, **options)
    ]


def demo_seconds():
    """To its first answer, and to its end."""
    started = time.perf_counter()
    with subprocess.Popen([LEXICON, "demo"], stdout=subprocess.PIPE) as demo:
        demo.stdout.readline()
        first = time.perf_counter() - started
        demo.stdout.read()
    if demo.returncode:
        raise SystemExit("The demo failed.")
    return first, time.perf_counter() - started


def recall(db, space, **filters):
    """The share of the ten nearest words that `similar` finds, against an exact scan."""
    rows = db.sql("select word from wordforms where dictionary = 'wordnet' order by md5(word) limit 50")

    def similar(word, n):
        with lexicon.connect() as new:  # a handle that keeps asking turns to memory
            return new["wordnet"].similar(word, space, n, **filters)

    # More than 200 neighbours are always found by a scan.
    exact = [similar(word, 250)[:10] for (word,) in rows]
    found = [similar(word, 10) for (word,) in rows]
    return np.mean(
        [[m.score >= best[-1].score - 1e-6 for m in its] for its, best in zip(found, exact, strict=True)]
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--quick", action="store_true", help="only TF-IDF, and Lexicon before `embed`")
    options = arguments.parse_args()
    os.environ["WNSEARCHDIR"] = str(options.data.path("wordnet"))
    sets, rows, recalls = descriptions.english(options.data), [], []

    def measure(label, search):
        rows.append((label, *(descriptions.reach(search, queries) for queries in sets.values())))

    with scratch_database() as db:
        first, whole = demo_seconds()
        wordnet = db["wordnet"]
        baselines = Baselines(db, "wordnet", drops_own=True)
        measure("TF-IDF on the gloss", baselines.tfidf(stop_words="english"))
        measure("after demo", words_of(wordnet))
        if not options.quick:
            measure("the encoder on the gloss", baselines.encoder(encoders.DEFAULT))
            wordnet.embed(space="minilm")
            measure("after embed", words_of(wordnet))
            filters = {}, {"pos": "noun"}, {"pos": "adverb"}
            recalls = [(str(given), float(recall(db, "minilm", **given))) for given in filters]
    report("Top 1 / 10 / 100", ", ".join(["ranking", *sets]), rows)
    report("Once", "step, seconds", [("demo, first answer", first), ("demo", whole)])
    if recalls:
        report("Recall of the pgvector index", "filter, top 10", recalls)


if __name__ == "__main__":
    main()
