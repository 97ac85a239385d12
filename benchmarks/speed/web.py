"""Searches and lookups a second, and memory over time: `lexicon serve` under wrk, on loopback.

It uses the database that the command line would, where WordNet must be imported and embedded:

    lexicon demo && lexicon embed -d wordnet && python -m benchmarks.speed.web
"""

import argparse
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import lexicon
from benchmarks.running import LEXICON, report

# wrk counts a status over 399 as an error.
SCRIPT = """
local paths, at = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do paths[#paths + 1] = line end
end
function request()
  at = at % #paths + 1
  return wrk.format("GET", paths[at])
end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration, latency:percentile(50), latency:percentile(99),
    e.connect + e.read + e.write + e.status + e.timeout)
end
"""


def requests_of(dictionary):
    """Every gloss as a description and every headword as a lookup, shuffled: none comes twice in a round."""
    with lexicon.connect() as db:
        rows = db.sql("select word, gloss from senses where dictionary = %s", [dictionary])
    shuffler, paths = random.Random(0), {}
    for column, (path, parameter) in enumerate((("lookup", "word"), ("search", "q"))):
        texts = sorted({row[column] for row in rows} - {""})
        shuffler.shuffle(texts)
        paths[path] = [f"/api/{path}?{urlencode({parameter: text})}" for text in texts]
    return paths


def megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


def load(server, url, paths, connections, seconds):
    """A row of figures, and the server's memory at each second."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script.lua").write_text(SCRIPT)
        Path(folder, "paths").write_text("\n".join(paths))
        options = f"-t1 -c{connections} -d{seconds}s --timeout 10s -s script.lua {url} -- paths".split()
        memory = []
        with subprocess.Popen(["wrk", *options], cwd=folder, stdout=subprocess.PIPE, text=True) as wrk:
            while wrk.poll() is None:
                memory.append(megabytes(server))
                time.sleep(1)
            count, microseconds, median, slowest, errors = map(float, wrk.stdout.read().split()[-5:])
    figures = (
        round(1e6 * count / microseconds),
        round(median / 1000, 1),
        round(slowest / 1000, 1),
        int(errors),
    )
    return [connections, int(count), *figures], memory


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-d", "--dictionary", default="wordnet")
    parser.add_argument(
        "--seconds", type=int, default=30, help="for searches, and again for lookups; 0 skips"
    )
    parser.add_argument("--soak", type=int, default=600, help="seconds of both together; 0 skips")
    parser.add_argument("--connections", type=int, default=8)
    options = parser.parse_args()
    if not shutil.which("wrk"):
        parser.error("this needs wrk on the PATH")
    paths = requests_of(options.dictionary)
    columns = "load, connections, requests, a second, median ms, 99th percentile ms, errors"
    command = [LEXICON, "serve", "--port=0", "--no-fit", "--token=", "-d", options.dictionary]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (url := server.stdout.readline().strip()):
                raise SystemExit("The server did not start.")
            if options.seconds:
                rows = [
                    [name, *load(server, url, paths[name], options.connections, options.seconds)[0]]
                    for name in ("search", "lookup")
                ]
                report("Speed", columns, rows)
            if options.soak:
                mixed = [path for pair in zip(*map(reversed, paths.values()), strict=False) for path in pair]
                row, memory = load(server, url, mixed, options.connections, options.soak)
                report("Soak", columns, [["both", *row]])
                step = max(len(memory) // 10, 1)
                tenths = [memory[start : start + step] for start in range(0, len(memory) - step + 1, step)]
                rows = [[place, round(statistics.median(part), 1)] for place, part in enumerate(tenths, 1)]
                report("The server's memory", "tenth of the soak, resident MB", rows)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
