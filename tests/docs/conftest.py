"""Small stand-ins for the files that the docs name."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pytest

# The queries of docs/interfaces/sql.md each find something that is planted here.
ENGLISH = [
    ("bank", "the side of a river", [1, 0.1, 0]),
    ("bank", "a side of the rivers", [1, 0.2, 0]),
    ("bank", "a place for money", [0, 0.1, 2]),
    ("river", "a stream", [3, 0, 0]),
    ("stream", "a small river", [2, 0.1, 0]),
    ("money", "money in coins", [0, 0, 1]),
    ("cat", "a small pet that purrs", [0, 1, 0]),
    ("Cat", "A small pet that purrs.", [0, 1, 0.1]),
    ("fish", "from a river", [-1, 0, 0]),
]
ARABIC = [
    ("حَيَوَان", "كائن حي يتحرك"),
    ("أَلِيف", "حيوان يعيش مع الناس"),
    ("كِتَاب", "صحف مجموعة للقراءة"),
    ("كَلْب", "حيوان أليف ينبح"),
    ("نَهْر", "ماء كثير يجري"),
    ("مَاء", "سائل يشربه الحيوان"),
]
TERMS = {
    "wren": "a small brown songbird",
    "cat": "a small pet that purrs",
    "pet": "a tame animal",
    "animal": "a creature that moves",
    "bank": "the side of a river",
    "river": "a large stream of water",
    "stream": "a small river",
    "reserve": "money set aside for a loss",
    "money": "coins or a note of a bank",
    "nostalgia": "a longing for the past",
}


def write(name, lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def task_files(random):
    def arabic(ids, senses):
        return [
            {"id": f"ar.{id}", "word": word, "gloss": gloss, "sgns": random(3), "electra": random(4)}
            for id, (word, gloss) in zip(ids, senses, strict=False)
        ]

    english = [
        {
            "id": f"en.{id}",
            "word": word,
            "gloss": gloss,
            "sgns": vector,
            "examples": ["a Cat"] * (word == "Cat"),
        }
        for id, (word, gloss, vector) in enumerate(ENGLISH)
    ]
    train, dev = arabic(range(6), ARABIC), arabic((6, 7), [("قِطّ", "حيوان أليف يموء"), ("بَحْر", "ماء كثير")])
    mapped = [
        {**ar, "enId": en["id"], "arword": ar["word"], "argloss": ar["gloss"]}
        | {"word": en["word"], "gloss": en["gloss"]}
        for ar, en in zip(train + dev, english, strict=False)
    ]
    test = [{"id": record["id"], "gloss": record["gloss"]} for record in dev]
    files = {"en.train": english, "ar.train": train, "ar.dev": dev, "ar.test": test}
    for name, records in (files | {"ar.en.train": mapped[:6], "ar.en.dev": mapped[6:]}).items():
        write(f"{name}.json", [json.dumps(records)])


def tables():
    workbook = openpyxl.Workbook()
    for row in [("Term", "Definition"), *TERMS.items()]:
        workbook.active.append(row)
    workbook.save("glossary.xlsx")
    write("glossary.csv", ["Term,Definition", *map(",".join, TERMS.items())])
    write("terms.csv", ["Ref,French,Notes", "1,chat|matou,un petit félin", "2,chien,un animal qui aboie"])


def wordnet():
    synsets = (f"{100 * n:08} 05 n 01 {word} 0 000 | {TERMS[word]}" for n, word in enumerate(TERMS, 1))
    write("wordnet/data.noun", ["  1 A stand-in for WordNet 3.0", *synsets])
    write("wn-data-arb.tab", ["# Stand-in\tarb\t\tMIT", "00000200-n\tarb:lemma\tقِطّ"])


def word_files(random):
    vectors = [" ".join([word, *map(str, random(8))]) for word in TERMS]
    write("glove.6B.100d.txt", vectors)
    write("word2vec-44k.txt", [f"{len(TERMS)} 8", *vectors])
    pairs = [f"{first}\t{second}\t{n % 7}" for n, (first, second) in enumerate(combinations(TERMS, 2))]
    for name in "SimLex-999.txt", "MEN_dataset_lemma_form.test":
        write(name, pairs)
    write("ar-WS353.txt", ["كلب\tحيوان\t8", "نهر\tماء\t7", "كتاب\tنهر\t1"])
    for name in "SimVerb-500-dev.txt", "MEN_dataset_lemma_form.dev":
        write(f"data/wordsim/{name}", pairs)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Makes them, in what becomes the current folder."""
    generator = np.random.default_rng(0)

    def random(size):
        return generator.standard_normal(size).round(3).tolist()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path / "wordnet"))
    task_files(random)
    tables()
    wordnet()
    word_files(random)
    for folder in "benchmarks", "examples":
        Path(folder).symlink_to(Path(__file__).parents[2] / folder)
