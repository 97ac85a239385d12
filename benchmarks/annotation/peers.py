"""NLTK's Lesk and spaCy's PhraseMatcher, in a Python that has them. Its job is JSON on standard input."""

import json
import sys
import tempfile
import time
import warnings
from pathlib import Path


def matcher(job):
    import spacy
    from spacy.matcher import PhraseMatcher
    from spacy.util import filter_spans

    nlp = spacy.blank("en")
    nlp.max_length = len(job["text"]) + 1
    match = PhraseMatcher(nlp.vocab, attr="LOWER")
    match.add("term", list(nlp.pipe(job["words"])))

    def spans(text):
        return [(span.start_char, span.end_char) for span in filter_spans(match(nlp(text), as_spans=True))]

    found = list(map(spans, job["paragraphs"]))
    started = time.perf_counter()
    count = len(spans(job["text"]))
    return {"seconds": time.perf_counter() - started, "mentions": count, "paragraphs": found}


def lesk(job):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader
    from nltk.wsd import lesk

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            """There is no other version to map to."""

    warnings.simplefilter("ignore")
    folder = tempfile.TemporaryDirectory()
    for file in Path(
        job["wordnet"]
    ).iterdir():  # NLTK seeks by offsets, which hold only with Unix's line ends
        Path(folder.name, file.name).write_bytes(file.read_bytes().replace(b"\r\n", b"\n"))
    nltk.data.path.append(folder.name)
    wordnet, letters = Reader(folder.name, None), {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
    started, ids = time.perf_counter(), []
    for sentence, word, pos in job["words"]:
        sense = lesk(sentence.split(), word, synsets=wordnet.synsets(word, letters[pos]))
        ids.append(sense and f"{sense.offset():08}-{letters[pos]}")
    return {"seconds": time.perf_counter() - started, "ids": ids}


if __name__ == "__main__":
    json.dump({"matcher": matcher, "lesk": lesk}[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
