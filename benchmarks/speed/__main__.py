"""Every feature through every interface, beside its peers, on three dictionaries. It needs Linux.

    python -m benchmarks.speed                                  # over an hour, and 30 GB of disk
    python -m benchmarks.speed --sizes wordnet --only lookup similar

Each figure goes to the matrix as soon as it is measured. The peer `wn` gets an environment of its own.
"""

import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import venv
from contextlib import chdir, closing, contextmanager
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg

from benchmarks.data import CACHE, kept
from benchmarks.running import LEXICON, call_seconds, command, megabytes, parser, scratch_database
from benchmarks.search import descriptions
from benchmarks.speed import corpora, matrix
from benchmarks.speed.features import BY_NAME, FEATURES, with_needs
from lexicon import embedded

HERE = Path(__file__).resolve().parent
_WN = "wn==1.1.1"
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
    return [took for took, _ in runs], max(memory for _, memory in runs)


def by_program(python, module, *arguments):
    paths = os.pathsep.join(filter(None, [str(HERE.parents[1]), os.environ.get("PYTHONPATH")]))
    call = [python, "-m", f"benchmarks.speed.{module}", *arguments]
    return json.loads(subprocess.check_output(call, env={**os.environ, "PYTHONPATH": paths}).splitlines()[-1])


def by_sql(feature):
    with psycopg.connect(embedded.url(), autocommit=True) as connection:
        items = feature.items()[::-1]  # where it writes, Python has had the first ones
        times = call_seconds(lambda item: connection.execute(feature.sql, [item]).fetchall(), items)
        return times, megabytes(connection.info.backend_pid, "RssAnon")


@contextmanager
def running(*arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([LEXICON, *arguments, "--no-fit"], text=True, **pipes) as server:
        try:
            yield server
        finally:
            server.terminate()


def by_http(feature):
    with (
        running("serve", "--port=0", "--token=") as server,
        closing(HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)) as connection,
    ):

        def request(item):
            if feature.body:
                body = json.dumps(feature.body(item)).encode()
                connection.request("POST", feature.http, body, {"Content-Type": "application/json"})
            else:
                connection.request("GET", feature.http.format(quote(item)))
            answer = (response := connection.getresponse()).read()
            assert response.status == 200, answer

        return call_seconds(request, feature.items()), megabytes(server.pid)


def by_mcp(feature):
    with running("mcp") as server:

        def send(method, **message):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **message}), file=server.stdin, flush=True)

        def ask(method, **params):
            send(method, id=1, params=params)
            answer = json.loads(server.stdout.readline())
            assert not answer["result"].get("isError"), answer

        def call(item):
            name, arguments = feature.mcp(item)
            ask("tools/call", name=name, arguments=arguments)

        client = {"name": "benchmark", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send("notifications/initialized")
        return call_seconds(call, feature.items()), megabytes(server.pid)


def settle():
    """Do now what the server would do in the background, while the next feature was being timed."""
    with psycopg.connect(embedded.url(), autocommit=True) as connection:
        connection.execute("vacuum")
        connection.execute("checkpoint")


def measure(db, feature):
    """The times and the megabytes, for each way."""
    took = 0
    if feature.command:
        yield "command", (figures := by_command(feature))
        took = 0 if feature.inputs else figures[0][0]
        settle()
    if feature.python and took < _LONG_JOB:
        if feature.before:
            feature.before(db)
            settle()
        yield "Python", by_program(sys.executable, "features", feature.name)
        settle()
    if feature.sql:
        yield "SQL", by_sql(feature)
    if feature.http:
        yield "HTTP", by_http(feature)
    if feature.mcp:
        yield "MCP", by_mcp(feature)


def cells(db, feature):
    """A cell for each way and each peer. A peer is set against the call in Python, or else the command."""
    figures = dict(measure(db, feature))
    found = {way: matrix.cell(*its) for way, its in figures.items()}
    for peer in feature.peers:
        program, (ours, _) = peer.split()[0], figures.get("Python") or figures["command"]
        python = wn_python() if program == "wn" else sys.executable
        theirs, memory = by_program(python, "peers", peer, feature.name)
        found[program] = matrix.cell(theirs, memory, statistics.median(theirs) / statistics.median(ours))
    return found


@cache
def wn_python():
    """The `demo` extra is an unrelated package of the same name, so the two cannot share an environment."""
    python = CACHE / "wn" / "bin" / "python"
    if not python.exists():
        venv.create(CACHE / "wn", with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", _WN], check=True)
    return python


@contextmanager
def working_folder(size, data):
    corpus = kept(f"speed/{size}", partial(corpora.write, size=size, data=data))
    inputs = json.loads((corpus / "inputs.json").read_bytes())
    inputs["descriptions"] = [text for queries in descriptions.english(data).values() for text, _ in queries]
    # The senses that are edited, and passages of about a thousand words.
    ids = re.findall('<Synset id="([^"]+)"', (corpus / "senses.xml").read_text())
    inputs["ids"] = random.Random(0).sample(ids, min(len(ids), 4_000))
    inputs["passages"] = [". ".join(inputs["glosses"][at : at + 90]) for at in range(0, 5_400, 90)]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("edition.xml").write_text(corpora.next_edition((corpus / "senses.xml").read_text()))
        Path("inputs.json").write_text(json.dumps(inputs))
        for path in corpus.iterdir():
            if path.name != "inputs.json":
                Path(path.name).symlink_to(path)
        shutil.copy(data.path("wordsim/SimLex-999.txt"), "pairs.txt")
        yield


def named(starts):
    """The features whose names start in one of some ways."""
    for start in starts:
        if not any(name.startswith(start) for name in BY_NAME):
            raise SystemExit(f"No feature starts with {start!r}. They are: {'; '.join(BY_NAME)}.")
    return {name for name in BY_NAME if name.startswith(tuple(starts))}


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", nargs="+", choices=corpora.SIZES, default=[*corpora.SIZES])
    arguments.add_argument("--only", nargs="+", default=[""], metavar="FEATURE", help="the start of a name")
    arguments.add_argument("--skip", nargs="+", default=[], metavar="FEATURE", help="likewise")
    arguments.add_argument("--matrix", type=Path, default=HERE / "matrix.md", help="the file to update")
    options = arguments.parse_args()
    timed, path = named(options.only) - named(options.skip), options.matrix.resolve()
    needed = with_needs(timed)
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    for size in options.sizes:
        with working_folder(size, options.data), scratch_database() as db:
            for feature in FEATURES:
                if feature.name in timed:
                    matrix.update(path, feature.name, size, measured := cells(db, feature))
                    for way, text in measured.items():
                        print(size, feature.name, way, text, sep=" | ", flush=True)
                elif feature.name in needed:
                    by_command(feature)
                    settle()


if __name__ == "__main__":
    main()
