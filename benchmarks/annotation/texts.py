"""Texts whose words have known senses, and the share of those that an annotator gets right."""

import csv
import gzip
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from lexicon.text.spelling import unmarked

SETS = "senseval2", "semeval2007", "semeval2015"
GLOSSARIES = {"cncf": "real/tables/cncf.csv", "python": "real/tables/python-glossary.csv"}
WAYS = {"first": {"method": "first"}, "context, no encoder": {"encoder": "none"}, "context": {}}
_HERE = Path(__file__).parent
_LABELLED = re.compile(r"\[(.*?)\]|\{(.*?)\}")


@dataclass(frozen=True)
class Text:
    text: str
    spans: list
    """(start, end, word, pos)"""
    answers: dict
    """By start and end, the ids of the right senses; or whether the word is a glossary's term."""


def english(data):
    """By set, the texts of Raganato et al. 2017."""
    offsets = dict(line.split()[:2] for line in data.path("senses/index.sense").read_text().splitlines())
    sets = {}
    for name in SETS:
        lines = map(str.split, data.path(f"senses/{name}.gold.key.txt").read_text().splitlines())
        ids = {id: {f"{offsets[k]}-{'.nvara'[int(k.split('%')[1][0])]}" for k in keys} for id, *keys in lines}
        sets[name] = [
            _joined(text, ids) for text in ElementTree.parse(data.path(f"senses/{name}.data.xml")).getroot()
        ]
    return sets


def _joined(element, ids):
    text, spans, answers = "", [], {}
    for word in (word for sentence in element for word in sentence):
        if id := word.get("id"):
            spans.append((len(text), len(text) + len(word.text), word.get("lemma"), word.get("pos")))
            answers[spans[-1][:2]] = ids[id]
        text += f"{word.text} "
    return Text(text, spans, answers)


def arabic(data, dictionary_file):
    """Write the Arabic Ontology without its examples, and give those, shuffled.

    Most have a blank for their word. It is filled with the sense's first headword, without vowels.
    """
    with gzip.open(data.path("formats/arabic-ontology.csv.gz"), "rt", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["gloss"] not in ("", "NULL")]
    with dictionary_file.open("w", encoding="utf-8", newline="") as file:
        senses = ((row["conceptId"], row["arabicSynset"], row["gloss"]) for row in rows)
        csv.writer(file).writerows([("id", "word", "gloss"), *senses])
    texts = []
    for row in (row for row in rows if row["example"].count("_") == 1):
        word = re.sub(r"\d", "", unmarked(row["arabicSynset"].split("|")[0])).strip()
        before, after = row["example"].split("_")
        if word:
            span = len(before), len(before) + len(word)
            texts.append(Text(before + word + after, [(*span, word, None)], {span: {row["conceptId"]}}))
    random.Random(0).shuffle(texts)
    return texts


def glossaries(db, data):
    """Import the glossaries, and give each one's model-labelled paragraphs.

    In those, [brackets] mark a term, and {braces} a term's word in another sense.
    """
    senses, sets = defaultdict(list), defaultdict(list)
    for row in _rows("glossaries.tsv"):
        senses[row.pop("glossary")].append(row)
    for name, path in GLOSSARIES.items():
        db.import_file(data.path(path), name=name, replace=True)
    for name, rows in senses.items():
        db.import_records(rows, name=name, lang="en", replace=True)
    for row in _rows("paragraphs.tsv"):
        marks = enumerate(_LABELLED.finditer(row["paragraph"]))
        answers = {(m.start() - 2 * n, m.end() - 2 * n - 2): bool(m[1]) for n, m in marks}
        sets[row["glossary"]].append(Text(_LABELLED.sub(r"\1\2", row["paragraph"]), [], answers))
    return sets


def _rows(name):
    with (_HERE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def right(text, mentions):
    """How many of a text's answers have a mention with exactly their span, and a right sense."""
    return sum(mention.id in text.answers.get((mention.start, mention.end), ()) for mention in mentions)
