import csv
import json

import pytest


@pytest.fixture
def contents(tmp_path):
    """A dictionary's export, in order, without what tells when it was written."""

    def read(found):
        found.export(path := tmp_path / "contents.jsonl")
        records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        return [{name: value for name, value in record.items() if name != "_metadata"} for record in records]

    return read


@pytest.fixture
def table(db, tmp_path):
    """Saves rows as a CSV file, and imports it as `g`."""

    def load(rows, file="g.csv", header=("Term", "Definition", "Owner"), **options):
        with (tmp_path / file).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([header, *rows])
        return db.import_file(tmp_path / file, name="g", lang="en", **options)

    return load


@pytest.fixture
def dogs(dictionary):
    dog = {
        "id": "dog",
        "word": "dog",
        "pos": "N",
        "gloss": "a tame wolf",
        "headwords": [{"word": "dog", "frequency": 42.0, "order": 1}, {"word": "hound"}],
        "examples": ["the dog barked", "walk the dog"],
        "aliases": [
            {"text": "pooch", "via": "synonym", "headword": 0},
            {"text": "houndes", "via": "plural", "headword": 1},
        ],
        "relations": [{"kind": "hypernym", "target": "animal"}],
        "checked": {"by": ["Ann"], "note": None},
        "v": [0.1, -0.0, 1e-30],
    }
    pup = {"id": "pup", "word": "puppy", "gloss": "a young dog", "v": [0.5, 1.0, 0.0]}
    pup["relations"] = [{"kind": "hypernym", "target": "dog"}]
    return dictionary(
        [dog, {"id": "animal", "word": "animal", "gloss": "a creature", "v": [0.0, 1.0, 0.0]}, pup]
    )
