"""Search on WordNet: reach before and after `embed`, the baselines, the index's recall, and the demo."""

import os
import subprocess
import time

import numpy as np

from benchmarks.running import LEXICON, parser, report, scratch_database
from benchmarks.search import descriptions
from benchmarks.search.baselines import Baselines
from lexicon import encoders


def words_of(dictionary, **options):
    return lambda texts: [
        [match.word for match in found] for found in dictionary.search(texts, 100, **options)
    ]


def demo_seconds():
    """To its first answer, which needs no model; to the next, which has both; and to its end."""
    started = time.perf_counter()
    with subprocess.Popen([LEXICON, "demo"], stdout=subprocess.PIPE) as demo:
        times = [time.perf_counter() - started for line in demo.stdout if line.startswith(b"$ ")]
    if demo.returncode:
        raise SystemExit("The demo failed.")
    return [("first answer", times[0]), ("with the models", times[1]), ("end", time.perf_counter() - started)]


def recall(db, space):
    """The share of the ten nearest vectors that the SQL function `nearest` finds through its index."""
    query = "select embedding from vectors where space = %s order by md5(word) limit 50"
    nearest = "select distance from nearest('wordnet', %s, %s::vector, %s)"
    shares = []
    for (vector,) in db.sql(query, [space]):
        # More than 200 neighbours are always found by an exact scan.
        found, exact = (np.ravel(db.sql(nearest, [space, str(vector.tolist()), n])) for n in (10, 250))
        shares.append(np.mean(found <= exact[9] + 1e-6))
    return float(np.mean(shares))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--quick", action="store_true", help="only TF-IDF, and Lexicon before `embed`")
    arguments.add_argument("--language-model", help="another than the default")
    options = arguments.parse_args()
    os.environ["WNSEARCHDIR"] = str(options.data.path("wordnet"))
    sets, rows, recalls = descriptions.english(options.data), [], []

    def measure(label, search):
        rows.append((label, *(descriptions.reach(search, queries) for queries in sets.values())))

    with scratch_database() as db:
        steps = demo_seconds()
        wordnet = db["wordnet"]
        baselines = Baselines(db, "wordnet", drops_own=True)
        measure("TF-IDF on the gloss", baselines.tfidf(stop_words="english"))
        measure("after demo", words_of(wordnet, language_model=options.language_model))
        measure("after demo, quick", words_of(wordnet, quick=True))
        if not options.quick:
            measure("the encoder on the gloss", baselines.encoder(encoders.DEFAULT))
            wordnet.embed(space="minilm")
            measure("after embed", words_of(wordnet, language_model=options.language_model))
            recalls = [("minilm", recall(db, "minilm"))]
    report("Top 1 / 10 / 100", ", ".join(["ranking", *sets]), rows)
    report("The demo", "step, seconds", steps)
    if recalls:
        report("Recall of the pgvector index", "space, top 10", recalls)


if __name__ == "__main__":
    main()
