"""Every feature through every interface, beside its peers, on three dictionaries. It prints Markdown.

It needs Linux, the extras gensim and sentence-transformers, and 30 GB of disk. It installs `wn` in an
environment of its own, and keeps that and the generated files in FILES/speed.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import venv
from collections import defaultdict
from contextlib import chdir, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg
import speed_corpora
from common import LEXICON, command, parser, peak_megabytes, scratch_database, usual_seconds
from speed_features import FEATURES

from lexicon import embedded

HERE = Path(__file__).resolve().parent
_LONG_JOB = 15  # seconds, past which start-up does not matter, and a job is not run again through Python


def by_command(feature):
    def run(item):
        if feature.batch:
            Path("batch.txt").write_text("\n".join(item))
            Path("batch.json").write_text(
                json.dumps([{"id": n, "gloss": text} for n, text in enumerate(item)])
            )
        return command(LEXICON, *(item if word == "{}" else word for word in feature.command.split()))

    runs = list(map(run, feature.items()[:3] if feature.inputs else [None]))
    return statistics.median(took for took, _ in runs), max(memory for _, memory in runs)


def by_program(python, script, feature):
    return tuple(map(float, subprocess.check_output([python, HERE / script, feature.name]).split()[-2:]))


def by_sql(feature):
    with psycopg.connect(embedded.url(), autocommit=True) as connection:
        took = usual_seconds(lambda item: connection.execute(feature.sql, [item]).fetchall(), feature.items())
        return took, peak_megabytes(connection.info.backend_pid)


def by_http(feature):
    path, _, method = feature.http.partition(" ")
    arguments = [LEXICON, "serve", "--port=0", "--no-fit", "--token="]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            with closing(HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)) as connection:

                def request(item):
                    if method:
                        body = json.dumps({"gloss": item, "method": method}).encode()
                        connection.request("POST", path, body, {"Content-Type": "application/json"})
                    else:
                        connection.request("GET", path.format(quote(item)))
                    answer = (response := connection.getresponse()).read()
                    assert response.status == 200, answer

                return usual_seconds(request, feature.items()), peak_megabytes(server.pid)
        finally:
            server.terminate()


def settle():
    """Do now what the server would do in the background, while the next feature was being timed."""
    with psycopg.connect(embedded.url(), autocommit=True) as connection:
        connection.execute("vacuum")
        connection.execute("checkpoint")


def measure(db, feature, wn_python):
    """Seconds and peak megabytes, for each way."""
    took = 0
    if feature.command:
        yield "command", (figures := by_command(feature))
        took = 0 if feature.inputs else figures[0]
        settle()
    if feature.python and took < _LONG_JOB:
        if feature.before:
            feature.before(db)
            settle()
        yield "Python", by_program(sys.executable, "speed_features.py", feature)
        settle()
    if feature.sql:
        yield "SQL", by_sql(feature)
    if feature.http:
        yield "HTTP", by_http(feature)
    if feature.peer:
        peer = feature.peer.split()[0]
        yield peer, by_program(wn_python if peer == "wn" else sys.executable, "speed_peers.py", feature)


def wn_environment(folder):
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "--upgrade", "wn"], check=True)
    return python


@contextmanager
def working_folder(corpus, shared):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for path in corpus.iterdir():
            Path(path.name).symlink_to(path)
        shutil.copy(shared / "data" / "wordsim" / "SimLex-999.txt", "pairs.txt")
        yield


def cell(took, megabytes):
    number, unit = (took, "s") if took >= 0.9995 else (1000 * took, "ms")
    return f"{float(f'{number:.2g}') if number < 100 else round(number):,g} {unit} / {megabytes:,.0f}"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--wordnet", default="/usr/share/wordnet", help="WordNet 3.0's database files")
    arguments.add_argument("--sizes", nargs="+", choices=speed_corpora.SIZES, default=[*speed_corpora.SIZES])
    arguments.add_argument("--skip", nargs="+", default=[], metavar="FEATURE")
    options = arguments.parse_args()
    shared, kept = options.shared.resolve(), options.files.resolve() / "speed"
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    wn_python, cells = wn_environment(kept / "wn"), defaultdict(lambda: defaultdict(dict))
    for size in options.sizes:
        speed_corpora.write(kept / size, size, options.wordnet, options.files / "word2vec-44k.txt", shared)
        with scratch_database() as db, working_folder(kept / size, shared):
            for feature in (feature for feature in FEATURES if feature.name not in options.skip):
                ours = None
                for way, figures in measure(db, feature, wn_python):
                    text = cell(*figures)
                    if way in ("command", "Python"):
                        ours = figures[0]
                    elif way not in ("SQL", "HTTP"):
                        text += f" (**{float(f'{figures[0] / ours:.2g}'):g}×**)"
                    cells[feature.name][way][size] = text
                    print(size, feature.name, way, text, sep=" | ", file=sys.stderr)
    print(f"| Feature | Through | {' | '.join(options.sizes)} |\n|{'---|' * (2 + len(options.sizes))}")
    for name, ways in cells.items():
        for place, (way, by_size) in enumerate(ways.items()):
            texts = ["" if place else name, way, *(by_size.get(size, "") for size in options.sizes)]
            print(f"| {' | '.join(texts)} |")


if __name__ == "__main__":
    main()
