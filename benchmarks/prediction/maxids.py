"""A task file's import, and Taylor's predictor: scores, speed and memory."""

import json
import statistics
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.prediction.tasks import files, glosses_of, import_tasks, parser, speed_beside_baseline
from benchmarks.running import LEXICON, command, median_ms, report, scratch_database, seconds


def tenfold(source, target):
    """The same file ten times over, each copy with ids and headwords of its own."""
    records = json.loads(source.read_bytes())
    with target.open("w") as out:
        for copy, letters in enumerate(["", *"bcdfghjkl"]):
            for place, record in enumerate(records):
                changed = record | {"id": f"{record['id']}.{copy}", "word": letters + record["word"]}
                out.write(("," if copy or place else "[") + json.dumps(changed) + "\n")
        out.write("]")


def imports(db, train):
    loads, runs = [], []
    for _ in range(3):
        with train.open() as file:
            loads.append(seconds(json.load, file))
        runs.append(command(LEXICON, "import", train, "--name", "timed"))
        db.drop("timed")
    load, (time, memory) = statistics.median(loads), sorted(runs)[1]
    with tempfile.TemporaryDirectory() as folder:
        tenfold(train, large := Path(folder, "large.json"))
        large_time, large_memory = command(LEXICON, "import", large, "--name", "timed")
    rows = [["en.train.json", time, memory, f"{time / load:.2f} × json.load ({load:.2f} s)"]]
    rows.append(["ten times that", large_time, large_memory, f"{large_time / time:.1f} × the row above"])
    report("The import command", "file, s, MB, ratio", rows)


def predictions(db, options):
    rows = []
    for language in options.languages:
        _, dev = files(options, language)
        for scores in db[language].evaluate(dev, method="maxids"):
            space = scores["space"]
            ours, theirs = speed_beside_baseline(options, language, space, "maxids")
            one = median_ms(partial(db[language].predict, space=space, method="maxids"), glosses_of(dev))
            quality = [scores[name] for name in ("rank", "cos", "coverage")]
            rows.append([language, space, *quality, ours, theirs, ours / theirs, one])
    report("maxids", "language, space, rank, cos, coverage, glosses/s, baseline, ratio, ms for one", rows)


def long_glosses(db):
    query = "select word from senses where dictionary = 'en' group by 1 order by count(*) desc, 1 limit 2000"
    words = [word for (word,) in db.sql(query)]
    rows = []
    for name, gloss in {
        "the 2,000 words with most senses": words,
        "the first, repeated": words[:1] * 2000,
    }.items():
        gloss = " ".join(gloss)
        _, memory = command(LEXICON, "explain", gloss, "-d", "en", "--space", "electra", "--method", "maxids")
        rows.append([name, seconds(db["en"].predict, gloss, "electra", method="maxids"), memory])
    report("The longest glosses", "gloss, s, MB for a whole command", rows)


def main():
    options = parser(__doc__).parse_args()
    with scratch_database() as db:
        import_tasks(db, options)
        predictions(db, options)
        if "en" in options.languages:
            long_glosses(db)
            imports(db, options.data.path("en.train.json"))


if __name__ == "__main__":
    main()
