"""Predict many glosses on Dask workers. Run `pip install distributed` first.

For a real cluster, pass its scheduler's address to `Client`, and set LEXICON_DATABASE_URL to a server
that the workers can reach.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from distributed import Client

import lexicon

WORDS = ["river", "money", "cat", "tree", "stone", "bird"]
CHUNK = 500


def main():
    senses = [
        {"word": word, "gloss": f"a kind of {word}", "toy": vector.tolist()}
        for word, vector in zip(WORDS, np.eye(len(WORDS)), strict=True)
    ]
    glosses = [f"the {first} and the {second}" for first in WORDS for second in WORDS] * 50

    with lexicon.connect() as db, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "example.json")
        path.write_text(json.dumps(senses))
        example = db.import_file(path, name="example", lang="en")
        example.fit(search=False)  # once, here: a worker on a replica could not store the model

        with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
            # A handle travels as a URL and a name. Scattered, it keeps its model between tasks.
            [handle] = dask.scatter([example], broadcast=True)
            chunks = [glosses[start : start + CHUNK] for start in range(0, len(glosses), CHUNK)]
            futures = [dask.submit(lexicon.Dictionary.predict, handle, chunk) for chunk in chunks]
            vectors = np.concatenate(dask.gather(futures))

        np.testing.assert_allclose(vectors, example.predict(glosses), atol=1e-6)
        print(f"{len(vectors):,} vectors from {len(chunks)} tasks equal those predicted here.")
        db.drop("example")


if __name__ == "__main__":
    main()
