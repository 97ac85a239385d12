"""What history costs: a first import's time and size, and single edits, on copies of WordNet.

python -m benchmarks.speed.history                       # a million senses
python -m benchmarks.speed.history --senses 50000
python -m benchmarks.speed.history --against FOLDER      # the import by the source tree in FOLDER too
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import psycopg

from benchmarks.running import parser, report, scratch_database, seconds
from lexicon import embedded, formats
from lexicon.records import Entry, Metadata

_CALLS = 300
_IMPORT = """
import lexicon, sys, time
from lexicon import embedded
with lexicon.connect() as db:
    started = time.perf_counter()
    db.import_file(sys.argv[1], name="d")
    print(time.perf_counter() - started, db.sql(sys.argv[2])[0][0])
embedded.stop()
"""
_BYTES = """
    select sum(pg_total_relation_size(oid)) from pg_class
    where relnamespace = 'lexicon'::regnamespace and relkind = 'r'
"""


def copies(senses):
    """WordNet again and again, each time under other ids and headwords."""
    for turn in count():
        tail = "" if not turn else "o" + chr(97 + turn % 26)
        for sense in senses:
            yield replace(
                sense,
                id=f"{turn}.{sense.id}",
                headwords=tuple(replace(each, word=each.word + tail) for each in sense.headwords),
                relations=tuple(replace(each, target=f"{turn}.{each.target}") for each in sense.relations),
            )


def import_by(tree, path):
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "PYTHONPATH": str(Path(tree).resolve()), "LEXICON_HOME": home}
        printed = subprocess.check_output(
            [sys.executable, "-P", "-c", _IMPORT, path, _BYTES], env=environment
        )
    return tuple(map(float, printed.split()))


def timed(name, call, items):
    times = sorted(1000 * seconds(call, item) for item in items)
    return name, statistics.median(times), times[len(times) * 95 // 100]


def edits(db, ids):
    found, (first, second, third) = db["d"], (ids[at::3] for at in range(3))
    rows = [
        timed("edit", lambda id: found.edit(id, gloss=f"the new wording of {id}"), first),
        timed("add", lambda id: found.add("newcomer", f"a sense like {id}"), first),
        timed("remove", found.remove, second),
        timed("revert of a remove", found.revert, found.log(n=len(second))),
        timed("log of a sense", found.log, first),
    ]
    with psycopg.connect(embedded.url(), autocommit=True) as connection:
        query = "select lexicon.edit_sense('d', %s, gloss => 'a new wording')"
        return [*rows, timed("edit_sense, in SQL", lambda id: connection.execute(query, [id]), third)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--senses", type=int, default=1_000_000)
    arguments.add_argument("--against", metavar="FOLDER", help="the source tree of another version")
    options = arguments.parse_args()
    records = formats.read([options.data.path("wordnet")], formats.ReadOptions())
    senses = list(islice((record for record in records if type(record) is Entry), options.senses))
    with tempfile.TemporaryDirectory() as folder, scratch_database() as db:
        path = Path(folder) / "senses.jsonl"
        formats.write(path, islice(copies(senses), options.senses), Metadata("en"))
        imports = [(options.against, *import_by(options.against, path))] if options.against else []
        imports.append(("this version", seconds(db.import_file, path, name="d"), db.sql(_BYTES)[0][0]))
        rows = [(name, took, float(size) / 2**20) for name, took, size in imports]
        report(f"A first import of {options.senses:,} senses", "by, seconds, MB", rows)
        ids = [id for (id,) in db.sql("select distinct id from senses order by 1")]
        db.sql("checkpoint")  # or the import's writes would still be going to disk
        chosen = random.Random(0).sample(ids, min(3 * _CALLS, len(ids)))
        report("One call, with its commit", "call, median ms, 95% ms", edits(db, chosen))


if __name__ == "__main__":
    main()
