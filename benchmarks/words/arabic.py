"""How often a word of running Arabic finds its lemma in Arramooz, and a headword its root.

The dictionary is imported without its roots and plurals. The rules' costs were chosen on the first half of
the text and of the roots, so the second half is held out.
"""

import csv
import gzip
import json
import re
import subprocess
import zlib
from pathlib import Path
from statistics import fmean

from benchmarks.running import parser, report, scratch_database
from lexicon.text.spelling import root_key

_PARTS_OF_SPEECH = ("noun", "adj", "adj_comp", "verb")
_FIRST_HELD_OUT = 200  # of 400 sentences
_LETTERS = str.maketrans("أإآٱى", "ااااي")


def compared(lemma):
    """Without marks, with one alif and one final yaa."""
    return re.sub("[\u064b-\u0652\u0670\u0640]", "", lemma).translate(_LETTERS)


def rows_of(path):
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def of_peer(python, name, words):
    script = Path(__file__).with_name("peers.py")
    printed = subprocess.check_output([python, script, name], input=json.dumps(words), text=True)
    return json.loads(printed.splitlines()[-1])


def lemma_scores(text, readings):
    lemmas = {word: list(dict.fromkeys(map(compared, found))) for word, found in readings.items()}

    def among(first, rows):
        return fmean(compared(row["gold_lex"]) in lemmas[row["word"]][:first] for row in rows)

    verbs = [row for row in text if row["gold_pos"] == "verb"]
    sizes = (fmean(len(set(found[row["word"]])) for row in text) for found in (lemmas, readings))
    return [len(text), among(1, text), among(3, text), among(1, verbs), *sizes]


def lemmas(dictionary, entries, options):
    known = {compared(entry["الكلمة"]) for entry in entries}
    text = rows_of(options.data.path("arabic/wikinews-lemmas.csv.gz"))
    text = [row for row in text if row["gold_pos"] in _PARTS_OF_SPEECH and compared(row["gold_lex"]) in known]
    words = sorted({row["word"] for row in text})
    systems = {"Lexicon": [[sense.word for sense in senses] for senses in dictionary.lookup(words)]}
    if options.peers:
        systems |= {name: of_peer(options.peers, name, words) for name in ("farahidi", "qalsadi")}
    parts = {"all": text, "held out": [row for row in text if int(row["sentence_index"]) >= _FIRST_HELD_OUT]}
    rows = [
        [name, part, *lemma_scores(its_text, dict(zip(words, found, strict=True)))]
        for name, found in systems.items()
        for part, its_text in parts.items()
    ]
    report("Lemmas", "system, part, words, first, first three, verbs first, lemmas, vowelled", rows)


def roots(db, entries):
    derived = {id: root_key(root) for id, root in db.sql("select id, root from roots where derived")}
    given = [root_key(entry["الجذر"]) for entry in entries]
    is_right = [derived.get(str(id)) == root for id, root in enumerate(given)]
    held_out = [right for right, root in zip(is_right, given, strict=True) if zlib.crc32(root.encode()) % 2]
    rows = [[name, len(part), fmean(part)] for name, part in (("all", is_right), ("held out", held_out))]
    report("Derived roots", "part, headwords, right", rows)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--peers", metavar="PYTHON", help="a Python that has farahidi and qalsadi")
    options = arguments.parse_args()
    entries = rows_of(options.data.path("arabic/arramooz.csv.gz"))
    records = [
        {"id": str(id), "word": entry["الكلمة"], "pos": entry["pos"], "gloss": entry["المعنى"]}
        for id, entry in enumerate(entries)
    ]
    with scratch_database() as db:
        lemmas(db.import_records(records, name="arramooz", lang="ar"), entries, options)
        roots(db, entries)


if __name__ == "__main__":
    main()
