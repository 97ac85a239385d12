"""Bosc and Vincent's Table 4 on WordNet, with times. `graph` takes a minute, and all systems some hours.

A column is left out where its set of rated pairs is not to be had.
"""

import gzip
import re
import tempfile
from pathlib import Path

from benchmarks.running import LEXICON, command, parser, report, scratch_database, seconds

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
_PAPERS_SCHEDULE = "--epochs 50 --batch-size 32 --learning-rate 0.0003 --softmax-samples 0 --table-factor 1"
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
    "cpae-paper": f"cpae --init random --lambda 8 {_PAPERS_SCHEDULE}",
    "cpae": "cpae",
    "cpae-p": "cpae --from word2vec --lambda 64",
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


def correlations(wordnet, space, files):
    """ρ × 100 by column. The published SimLex-999 gives a second figure, for its 333 hardest pairs."""
    found = {}
    for name, path in files.items():
        for row in wordnet.similarity(path, space):
            found[row.file.replace(path.name, name)] = round(100 * row.rho, 1)
    return {column: found[name] for column, name in COLUMNS.items() if name in found}


def main():
    arguments = parser(__doc__)
    arguments.add_argument(
        "systems", nargs="*", default=["graph"], help=f"in order of need, or `all`: {', '.join(SYSTEMS)}"
    )
    arguments.add_argument("--split", action="store_true", help="also give the paper's Table 5")
    arguments.add_argument("--gensim", action="store_true", help="also time word2vec beside gensim")
    arguments.add_argument("--gcide", type=Path, default="/usr/share/dictd/gcide.dict.dz")
    options = arguments.parse_args()
    systems = list(SYSTEMS) if options.systems == ["all"] else options.systems
    if unknown := [name for name in systems if name not in SYSTEMS]:
        arguments.error(f"there is no system {unknown[0]}")
    files = {name: path for name in COLUMNS.values() if (path := options.data.find(f"wordsim/{name}"))}
    with scratch_database() as db, tempfile.TemporaryDirectory() as folder:
        wordnet = db.import_file(options.data.path("wordnet"), name="wordnet")
        corpus, rows = Path(folder, "gcide.txt"), []
        if any(name.startswith("w2v") for name in systems):
            db.import_file(options.data.path("word2vec-44k.txt"), name="wordnet", space="w2v")
        if options.split:
            parts = [
                (p.part, p.definitions, p.definitions_per_word, p.average_count)
                for p in wordnet.split(folder)
            ]
            report("Table 5", "part, definitions, for each word, average count", parts)
        for space in systems:
            cost, words = (None, None), (SYSTEMS[space] or "").split()
            if "GCIDE" in words:
                corpus.write_text("\n".join(gcide_lines(options.gcide)), "utf-8")
                words[words.index("GCIDE")] = corpus
            if words:
                cost = command(LEXICON, "train", *words, "--space", space)
            rho = correlations(wordnet, space, files)
            rows.append([space, *rho.values(), *cost])
        report("Table 4", ", ".join(["space", *rho, "seconds", "MB"]), rows)
        if options.gensim:
            ours = wordnet.train("word2vec", replace=True)
            theirs = gensim_seconds(wordnet, ours.settings)
            report(
                "word2vec, in seconds", "ours, gensim, ratio", [(ours.seconds, theirs, ours.seconds / theirs)]
            )


if __name__ == "__main__":
    main()
