"""Bosc and Vincent's Table 4 on WordNet, for every system, with times. In all it takes some hours."""

import gzip
import re
import tempfile
from pathlib import Path

from common import LEXICON, command, parser, report, scratch_database, seconds

COLUMNS = {
    "SV-d": "SimVerb-500-dev.txt",
    "MENd": "MEN_dataset_lemma_form.dev",
    "SL999": "SimLex-999.txt",
    "SL333": "SimLex-999.txt (333)",
    "SV-t": "SimVerb-3000-test.txt",
    "RG": "RG-65.txt",
    "SCWS": "SCWS-ratings.txt.gz",
    "MENt": "MEN_dataset_lemma_form.test",
    "MT": "MTurk-287.txt",
    "353": "WS-353-ALL.txt",
}
SYSTEMS = {
    "w2v": None,
    "graph": "graph",
    "graph-relations": "graph --relations",
    "word2vec": "word2vec",
    "glove": "glove",
    "dict2vec": "dict2vec",
    "retrofit": "retrofit --from word2vec",
    "hill": "hill --from word2vec",
    "ae": "ae",
    "cpae-random": "cpae --init random",
    "cpae": "cpae",
    "cpae-p": "cpae --from word2vec",
    "w2v-retrofit": "retrofit --from w2v",
    "w2v-dict2vec": "dict2vec --from w2v --corpus GCIDE",
    "w2v-hill": "hill --from w2v",
    "w2v-ae": "ae --from w2v",
    "w2v-cpae": "cpae --from w2v",
}


def gcide_lines(path):
    """A line for each paragraph, without pronunciations, etymologies and sources."""
    text = gzip.decompress(path.read_bytes()).decode("cp1252", "replace")
    for paragraph in text.split("\n\n"):
        yield " ".join(re.sub(r"\\[^\\]*\\|\[[^]]*]|--[A-Z][^\n]*", " ", paragraph).split())


def gensim_seconds(wordnet, settings):
    """gensim on the same lines with the same settings, with nothing to read or store."""
    from gensim.models import Word2Vec

    from lexicon.api.training.train import read_definitions
    from lexicon.store.read.corpus import read_corpus
    from lexicon.train.job import Job

    with wordnet._handle.snapshot() as snapshot:
        text = Job(read_definitions(snapshot, read_corpus(snapshot.executor, snapshot.header))).text(1)
    lines = [[text.words[word] for word in text.lines[line]] for line in range(len(text.lines))]
    same = {name: settings[name] for name in ("epochs", "window", "sample", "negative", "min_count")}
    return seconds(Word2Vec, lines, vector_size=300, sg=1, workers=settings["threads"], **same)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=SYSTEMS, default=SYSTEMS, help="in order of need")
    arguments.add_argument("--gensim", action="store_true", help="also time word2vec beside gensim")
    arguments.add_argument("--wordnet", default="/usr/share/wordnet")
    arguments.add_argument("--gcide", type=Path, default="/usr/share/dictd/gcide.dict.dz")
    options = arguments.parse_args()
    with scratch_database() as db, tempfile.TemporaryDirectory() as folder:
        wordnet, corpus = db.import_file(options.wordnet, name="wordnet"), Path(folder, "gcide.txt")
        command(LEXICON, "import", options.files / "word2vec-44k.txt", "--name", "wordnet", "--space", "w2v")
        parts = [
            (p.part, p.definitions, p.definitions_per_word, p.average_count) for p in wordnet.split(folder)
        ]
        report("Table 5", "part, definitions, for each word, average count", parts)
        rows = []
        for space in options.only:
            cost, words = (None, None), (SYSTEMS[space] or "").split()
            if "GCIDE" in words:
                corpus.write_text("\n".join(gcide_lines(options.gcide)), "utf-8")
                words[words.index("GCIDE")] = corpus
            if words:
                cost = command(LEXICON, "train", *words, "--space", space)
            rho = {row.file: row.rho for row in wordnet.similarity(options.shared / "data/wordsim", space)}
            rows.append([space, *(round(100 * rho[file], 1) for file in COLUMNS.values()), *cost])
        report("Table 4", ", ".join(["space", *COLUMNS, "seconds", "MB"]), rows)
        if options.gensim:
            ours = wordnet.train("word2vec", replace=True)
            theirs = gensim_seconds(wordnet, ours.settings)
            report(
                "word2vec, in seconds", "ours, gensim, ratio", [(ours.seconds, theirs, ours.seconds / theirs)]
            )


if __name__ == "__main__":
    main()
