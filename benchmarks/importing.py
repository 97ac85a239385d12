"""Importing WordNet and word vectors, beside gensim's loader, and the cost of an update."""

import statistics
import tempfile
from pathlib import Path

from common import LEXICON, command, parser, report, scratch_database, seconds
from gensim.models import KeyedVectors


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--wordnet", default="/usr/share/wordnet", help="WordNet 3.0's database files")
    arguments.add_argument("--rounds", type=int, default=3)
    options = arguments.parse_args()
    with scratch_database() as db, tempfile.TemporaryDirectory() as folder:
        wordnet = LEXICON, "import", options.wordnet, "--name", "wordnet"
        rows = [
            ("first import", *command(*wordnet)),
            ("--replace, no change", *command(*wordnet, "--replace")),
        ]
        report("WordNet, the whole command", "import, seconds, peak MB", rows)

        text, binary = options.files / "word2vec-44k.txt", Path(folder) / "vectors.bin"
        KeyedVectors.load_word2vec_format(text).save_word2vec_format(str(binary), binary=True)
        rows = []
        for layout, path in (("text", text), ("binary", binary)):
            ours, theirs = [], []
            for _ in range(options.rounds):
                ours.append(seconds(db.import_file, path, name="wordnet", space="words"))
                db.drop("wordnet", space="words")
                theirs.append(seconds(KeyedVectors.load_word2vec_format, path, binary=path == binary))
            rows.append((layout, statistics.median(ours), statistics.median(theirs)))
        report("Word vectors, median seconds", "layout, into the database, gensim into memory", rows)


if __name__ == "__main__":
    main()
