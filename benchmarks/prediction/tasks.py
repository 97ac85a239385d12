"""What the benchmarks of prediction share: the task files, and the plain baseline that is run on them."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import lexicon
from benchmarks import running
from lexicon import formats
from lexicon.evaluate.scores import score

SPACES = ("sgns", "electra")


def parser(description):
    arguments = running.parser(description)
    arguments.add_argument("--languages", nargs="+", choices=("en", "ar"), default=["en", "ar"])
    arguments.add_argument(
        "--baseline",
        type=Path,
        default=Path(__file__).with_name("taylor.py"),
        help="a program to compare with, which takes and prints what taylor.py does",
    )
    return arguments


def import_tasks(db, options):
    """Import each language's training file. A language that has none is taken out of `options.languages`."""
    for language in list(options.languages):
        if train := options.data.find(f"{language}.train.json"):
            print(f"Importing {train}", file=sys.stderr)
            db.import_file(train, name=language)
        else:
            print(f"Leaving out {language}, as --data has no {language}.train.json.", file=sys.stderr)
            options.languages.remove(language)


def files(options, language):
    """The training file and the dev file."""
    return [options.data.path(f"{language}.{part}.json") for part in ("train", "dev")]


def glosses_of(path):
    return [record["gloss"] for record in json.loads(path.read_bytes())]


def _baseline(options, language, *arguments):
    return subprocess.check_output([sys.executable, options.baseline, *files(options, language), *arguments])


def baseline_scores(options, language, space):
    with tempfile.TemporaryDirectory() as folder:
        _baseline(options, language, space, submission := Path(folder, "out.json"))
        _, dev = files(options, language)
        return score(*(formats.read_vectors(path).spaces[space] for path in (submission, dev)))


def speed_beside_baseline(options, language, space, method, rounds=5):
    """Median glosses a second: of `predict` on handles that have not seen them, and of the baseline."""
    _, dev = files(options, language)
    glosses, ours, theirs = glosses_of(dev), [], []
    for _ in range(rounds):
        with lexicon.connect() as db:
            db[language].predict("", space, method=method)  # loads the code and any model
            ours.append(len(glosses) / running.seconds(db[language].predict, glosses, space, method=method))
        theirs.append(json.loads(_baseline(options, language, space))["glosses_per_s"])
    return statistics.median(ours), statistics.median(theirs)
