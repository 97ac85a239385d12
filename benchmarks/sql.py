"""The speed of the SQL functions and procedures, on WordNet with word vectors and on the English task."""

import random
import statistics

import psycopg
from common import glosses_of, median_ms, parser, report, scratch_database, seconds

from lexicon import embedded

METHODS = "learned", "maxids"


def run(connection, query, *parameters):
    return connection.execute(query, parameters).fetchall()


def first_call(query, *parameters):
    """The median seconds of a query in a new backend."""
    times = []
    for _ in range(3):
        with psycopg.connect(embedded.url()) as new:
            times.append(seconds(run, new, query, *parameters))
    return statistics.median(times)


def functions(db, connection, name, glosses):
    words = [word for gloss in glosses[:200] for word in gloss.split()]
    headwords = [
        word for (word,) in db.sql("select word from wordforms where dictionary = %s order by 1", [name])
    ]
    for label, function, texts in [
        ("lookup, headwords", "lookup", random.Random(0).sample(headwords, 1000)),
        ("lookup, words of glosses", "lookup", words),
        ("gloss_words", "gloss_words", glosses[:500]),
    ]:
        query = f"select * from lexicon.{function}(%s, %s)"
        times = [1000 * seconds(run, connection, query, name, text) for text in texts]
        yield name, label, statistics.median(times), statistics.mean(times[10:])


def predictions(db, connection, name, space, method, glosses):
    one = "select lexicon.predict(%s, %s, %s, method => %s)"
    # Without the vectors' text, which is the client's cost.
    array = "select cardinality(lexicon.predict(%s, %s::text[], %s, method => %s))"
    first = first_call(one, name, glosses[0], space, method)
    row = median_ms(lambda gloss: run(connection, one, name, gloss, space, method), glosses[:300])
    rounds = [
        (
            seconds(run, connection, array, name, glosses, space, method),
            seconds(db[name].predict, glosses, space, method=method),
        )
        for _ in range(5)
    ]
    ours, python = map(statistics.median, zip(*rounds, strict=True))
    return name, method, first, row, ours, python, ours / python


def measure(db, files):
    english, arabic = (glosses_of(files / f"{language}.dev.json") for language in ("en", "ar"))
    with psycopg.connect(embedded.url(), autocommit=True) as connection:
        rows = [*functions(db, connection, "wordnet", english), *functions(db, connection, "ar", arabic)]
        report("Plain SQL, with the round trip", "dictionary, function, median ms, mean ms", rows)
        rows = [
            predictions(db, connection, name, space, method, english)
            for name, space in (("wordnet", "w2v"), ("en", "sgns"))
            for method in METHODS
        ]
        columns = "dictionary, method, first call s, ms a row, array s, Python s, ratio"
        report(f"lexicon.predict; the array has {len(english):,} glosses", columns, rows)
        search = "select * from lexicon.search('wordnet', %s)"
        row = (
            first_call(search, english[0]),
            median_ms(lambda text: run(connection, search, text), english[:50]),
        )
        report("lexicon.search on WordNet", "first call s, ms a description", [row])


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("wordnet", help="the folder of WordNet 3.0's database files")
    options = arguments.parse_args()
    with scratch_database() as db:
        db.import_file(options.wordnet, name="wordnet")
        db.import_file(options.files / "word2vec-44k.txt", name="wordnet", space="w2v").fit()
        db.import_file(options.files / "en.train.json", name="en").fit("sgns")
        db.import_file(options.files / "ar.train.json", name="ar")
        measure(db, options.files)
