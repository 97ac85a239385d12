"""How many words a second are annotated, beside spaCy's PhraseMatcher and NLTK's Lesk.

Terms of the CNCF glossary are found in WordNet's glosses, among which its own definitions are scattered.
Senses are chosen for the texts that `quality` uses. Models are built and loaded before the clock starts.
"""

import json
import random
import subprocess
from contextlib import nullcontext
from pathlib import Path

import lexicon
from benchmarks.annotation import texts
from benchmarks.running import parser, report, scratch_database, seconds


def peer(python, name, job):
    command = [python, Path(__file__).with_name("peers.py"), name]
    return json.loads(subprocess.run(command, input=json.dumps(job), text=True, stdout=-1, check=True).stdout)


def finding(db, data, python, sizes):
    paragraphs, glossary = texts.glossaries(db, data)["cncf"], db["cncf"]
    senses = glossary.words("*", 1_000)
    lines = (data.path("wordnet") / "data.noun").read_text().splitlines()
    prose = [f"{line.partition('| ')[2].strip()}." for line in lines if line[0] != " "]
    prose += [sense.gloss for sense in senses] * 10
    random.Random(0).shuffle(prose)
    words, rows = " \n\n".join(prose).split(" "), []
    for size in sizes:
        text = " ".join(words[:size])
        for way, options in texts.WAYS.items():
            glossary.annotate(" ".join(words[-10_000:]), **options)
            took = seconds(glossary.annotate, text, format="text", **options)
            rows.append((f"Lexicon, {way}", size, round(size / took), ""))
        if python:
            job = {
                "text": text,
                "words": [s.word for s in senses],
                "paragraphs": [p.text for p in paragraphs],
            }
            done = peer(python, "matcher", job)
            pairs = zip(paragraphs, done["paragraphs"], strict=True)
            labels = [paragraph.answers.get(tuple(span)) for paragraph, spans in pairs for span in spans]
            kept = f"{labels.count(True)} terms, {labels.count(False)} everyday uses"
            rows.append(("PhraseMatcher", size, round(size / done["seconds"]), kept))
    report("Finding terms", "program, words, words a second, of the labelled paragraphs", rows)


def choosing(wordnet, data, python):
    documents = [text for its in texts.english(data).values() for text in its]
    size, rows = sum(len([word for word in t.text.split() if word[0].isalnum()]) for t in documents), []
    wordnet.annotate("She sat on the bank of the river.")
    for label, is_given in ("plain text", False), ("words given", True):
        took = sum(seconds(wordnet.annotate, t.text, t.spans if is_given else None) for t in documents)
        rows.append((f"Lexicon, {label}", round(size / took), ""))
    if python:
        words = [(_sentence(t.text, *span[:2]), *span[2:]) for t in documents for span in t.spans]
        done = peer(
            python, "lesk", {"words": words, "wordnet": str(data.path("senses/index.sense").resolve().parent)}
        )
        answers = [t.answers[span[:2]] for t in documents for span in t.spans]
        right = sum(id in ids for id, ids in zip(done["ids"], answers, strict=True))
        rows.append(("Lesk, words given", round(size / done["seconds"]), f"{100 * right / len(answers):.1f}"))
    report("Choosing WordNet's senses", "program, words a second, right", rows)


def _sentence(text, start, end):
    return text[text.rfind(" . ", 0, start) + 1 : text.find(" . ", end)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--peers", metavar="PYTHON", help="one that has nltk and spacy")
    arguments.add_argument(
        "--sizes", type=int, nargs="+", default=[200_000, 800_000], help="words to find terms in"
    )
    arguments.add_argument(
        "--wordnet", metavar="NAME", help="a dictionary of your database, to spare an import"
    )
    options = arguments.parse_args()
    with lexicon.connect() if options.wordnet else nullcontext() as own:
        if own:
            choosing(own[options.wordnet], options.data, options.peers)
    with scratch_database() as db:
        finding(db, options.data, options.peers, options.sizes)
        if not options.wordnet:
            choosing(db.import_file(options.data.path("wordnet")), options.data, options.peers)


if __name__ == "__main__":
    main()
