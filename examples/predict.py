"""Import a tiny dictionary, and see maxids choose between the two senses of "bank"."""

import json
import tempfile
from pathlib import Path

import lexicon

SENSES = [
    {"id": "en.1", "word": "bank", "gloss": "the side of a river", "toy": [0.9, 0.1, 0.0]},
    {"id": "en.2", "word": "bank", "gloss": "a firm that keeps money", "toy": [0.0, 0.1, 0.9]},
    {"id": "en.3", "word": "river", "gloss": "a large stream of water", "toy": [1.0, 0.0, 0.0]},
    {"id": "en.4", "word": "money", "gloss": "coins and notes", "toy": [0.0, 0.0, 1.0]},
]

with lexicon.connect() as db, tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "example.json")
    path.write_text(json.dumps(SENSES))
    example = db.import_file(path, name="example")
    for gloss in ("the banks of a river", "money in a bank"):
        print(example.explain(gloss, method="maxids"))
        print(example.predict(gloss, method="maxids"), end="\n\n")
    db.drop("example")
