"""What the benchmarks share: their arguments, a scratch server, and timing.

Lexicon is imported where it is used, since a peer's environment lacks it.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

LEXICON = str(Path(sys.executable).with_name("lexicon"))


def parser(description):
    """The arguments that every benchmark takes. `options.data` is a `benchmarks.data.Data`."""
    from benchmarks.data import Data

    arguments = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    arguments.add_argument(
        "--data",
        type=Data.from_option,
        default=os.environ.get("LEXICON_BENCHMARK_DATA", ""),
        metavar="FOLDER",
        help=f"local data, which is used before any public source; join several with '{os.pathsep}'",
    )
    return arguments


@contextmanager
def scratch_database():
    """An empty embedded server, which the command line uses too."""
    import lexicon
    from lexicon import embedded

    warnings.simplefilter("ignore", lexicon.UnknownGlossWarning)
    os.environ.pop("LEXICON_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as home:
        os.environ["LEXICON_HOME"] = home
        try:
            with lexicon.connect() as db:
                yield db
        finally:
            embedded.stop()


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def median_ms(function, items):
    return 1000 * statistics.median(seconds(function, item) for item in items)


def call_seconds(function, items, patience=2):
    """The time of each of as many items as fit in some seconds, after one to warm up.

    Single calls are many, and get at least 21 runs, since the first few may fill caches.
    """
    function(items[0])
    times, end = [], time.perf_counter() + patience
    for item in items[1:]:
        times.append(seconds(function, item))
        if len(times) >= (21 if len(items) > 100 else 3) and time.perf_counter() > end:
            break
    return times


def megabytes(pid="self", kind="VmHWM"):
    """The peak, or with `RssAnon` what no other process shares."""
    [line] = [line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if kind in line]
    return int(line.split()[1]) / 1024


_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(*arguments):
    """A command's seconds and peak megabytes. A small parent starts it, as a child inherits the peak."""
    return tuple(map(float, subprocess.check_output([sys.executable, "-c", _MEASURE, *arguments]).split()))


def report(title, columns, rows):
    from lexicon.display import text_table

    print(f"\n{title}\n{text_table(columns.split(', '), rows)}", flush=True)
