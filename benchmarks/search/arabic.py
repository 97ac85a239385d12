"""Search in the Arabic Ontology: for everyday descriptions, and in one source for the others' glosses."""

import tempfile
from pathlib import Path

from benchmarks.running import parser, report, scratch_database, seconds
from benchmarks.search import descriptions
from benchmarks.search.baselines import Baselines
from benchmarks.search.english import words_of
from lexicon.encoders import MULTILINGUAL


def measure(db, sets, english):
    arabic, baselines, rows = db["ar"], Baselines(db, "ar", drops_own=False), []

    def row(label, search, knows_english=False):
        reaches = [descriptions.reach(search, queries) for queries in sets.values()]
        rows.append((label, *reaches, descriptions.reach(search, english) if knows_english else ""))

    row("TF-IDF of the gloss's words", baselines.tfidf())
    row("TF-IDF of letters, headwords too", baselines.tfidf(True, analyzer="char_wb", ngram_range=(2, 4)))
    row("no encoder", words_of(arabic, encoder="none"))
    row("multilingual encoder", words_of(arabic), knows_english=True)
    labels = [f"{name} ({len(queries)})" for name, queries in {**sets, "in English": english}.items()]
    report("Top 1 / 10 / 100", ", ".join(["ranking", *labels]), rows)


def main():
    options = parser(__doc__).parse_args()
    with scratch_database() as db, tempfile.TemporaryDirectory() as folder:
        sets, headwords = descriptions.arabic(options.data, source := Path(folder, "ar.csv"))
        db.import_file(source, name="ar", separator="|")
        measure(db, sets, descriptions.english_for_arabic(options.data, headwords))
        everyday, rows = descriptions.everyday_arabic(db, options.data), []
        print(f"\nAll of the ontology was ready to search after {seconds(db['ontology'].fit):.0f} s.")
        encoder = Baselines(db, "ontology", drops_own=False).encoder(MULTILINGUAL)
        for label, search in ("the encoder on the gloss", encoder), ("Lexicon", words_of(db["ontology"])):
            rows.append((label, *(descriptions.reach(search, queries) for queries in everyday.values())))
        report("Everyday descriptions, top 1 / 10 / 100", ", ".join(["ranking", *everyday]), rows)


if __name__ == "__main__":
    main()
