"""A year of weekly updates to a glossary, with `lexicon serve` answering between them. It needs Linux.

Each week 2% of the senses are reworded, and 1% make way for new ones. The glossary has a search index and an
`embed` space. Only autovacuum tidies up: it is woken each second, where it would have had a week.
"""

import csv
import json
import random
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import psycopg

from benchmarks.running import LEXICON, parser, report, scratch_database
from lexicon import embedded, formats
from lexicon.records import Entry

_REWORDED, _REPLACED = 0.02, 0.01
_HISTORY = ("change", "past_sense")
_REST_SECONDS = 1
_TABLES = """
    select relname, pg_total_relation_size(oid) from pg_class
    where relnamespace = 'lexicon'::regnamespace and relkind = 'r'
"""


def editions(senses, size, chance):
    """Each week's rows by id, and the ids of those that are new or reworded."""
    unused = iter(chance.sample(senses, len(senses)))
    rows = {}
    while True:
        for id in chance.sample(sorted(rows), round(_REPLACED * len(rows))):
            del rows[id]
        changed = chance.sample(sorted(rows), round(_REWORDED * len(rows)))
        for id in changed:
            rows[id] = *rows[id][:3], next(unused).gloss
        while len(rows) < size:
            sense = next(unused)
            rows[sense.id] = sense.id, sense.headwords[0].word, sense.pos, sense.gloss
            changed.append(sense.id)
        yield rows, changed


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "word", "pos", "gloss"), *rows.values()])
    return path


@contextmanager
def serving():
    arguments = [LEXICON, "serve", "--port=0", "--no-fit", "--token="]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield psutil.Process(server.pid), urlsplit(server.stdout.readline().strip()).netloc
        finally:
            server.terminate()


def ask(address, rows):
    """The server must know this week's wording, or its memory would be level for the wrong reason."""
    with closing(HTTPConnection(address)) as connection:

        def answer(path, body=None, **parameters):
            method, headers = "POST" if body else "GET", {"Content-Type": "application/json"}
            connection.request(
                method, f"/api/{path}?{urlencode(parameters)}", body and json.dumps(body), headers
            )
            found = json.load(response := connection.getresponse())
            assert response.status == 200, found
            return found

        met = 0
        for id, word, _, gloss in rows:
            assert gloss in [sense["gloss"] for sense in answer("lookup", word=word)], word
            met += id in [match["id"] for match in answer("search", q=gloss)]
            answer("similar", word=word)
            answer("annotate", {"text": f"{word}: {gloss}"})
        assert met > len(rows) / 2, f"Only {met} of {len(rows)} new definitions found their own sense."


def megabytes(db, server):
    """Of the database without history, its history, the local copies of arrays, and the server's memory."""
    history = sum(size for table, size in db.sql(_TABLES) if table in _HISTORY)
    [(database,)] = db.sql("select pg_database_size(current_database())")
    local = sum(path.stat().st_size for path in (embedded.home() / "arrays").glob("*"))
    return [size / 2**20 for size in (database - history, history, local, server.memory_info().rss)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--senses", type=int, default=1_500)
    arguments.add_argument("--weeks", type=int, default=52)
    arguments.add_argument("--predictor", action="store_true", help="keep a learned predictor too")
    options = arguments.parse_args()
    senses = [record for record in formats.read([options.data.path("wordnet")]) if type(record) is Entry]
    weeks, figures, tables = editions(senses, options.senses, random.Random(0)), [], {}
    with tempfile.TemporaryDirectory() as folder, scratch_database() as db:
        with psycopg.connect(embedded.url(), autocommit=True) as connection:
            connection.execute("alter system set autovacuum_naptime = 1")
            connection.execute("select pg_reload_conf()")
        path = Path(folder, "glossary.csv")
        glossary = db.import_file(write(path, next(weeks)[0]), lang="en")
        glossary.embed()
        glossary.annotate(glossary.search("a thing")[0].gloss)  # each builds its model
        if options.predictor:
            glossary.fit()
        with serving() as (server, address):
            for week, (rows, changed) in zip(range(1, options.weeks + 1), weeks, strict=False):
                db.import_file(write(path, rows), replace=True)
                ask(address, [rows[id] for id in changed[:: max(len(changed) // 12, 1)]])
                time.sleep(_REST_SECONDS)
                if week in (1, options.weeks) or week % 4 == 0:
                    figures.append((week, *megabytes(db, server)))
                tables[week] = dict(db.sql(_TABLES))
    report("Megabytes", "week, database without history, history, local arrays, server's memory", figures)
    marks = 1, (options.weeks + 1) // 2, options.weeks
    rows = sorted(
        ([name, *(tables[week][name] / 2**20 for week in marks)] for name in tables[1]),
        key=lambda row: -row[-1],
    )
    report(
        "Megabytes of the largest tables", ", ".join(["table", *(f"week {week}" for week in marks)]), rows[:8]
    )


if __name__ == "__main__":
    main()
