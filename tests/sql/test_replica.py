"""Past one machine: a streaming replica, and Dask workers that read from it."""

from pathlib import Path

import numpy as np
import psycopg
import pytest
from distributed import Client

import lexicon
from lexicon.api import admin as commands

QUERIES = [
    "senses natural join lexicon.vectors",
    "lookup('d', 'cats')",
    "gloss_words('d', 'a cat')",
    "nearest('d', 'v', '[1,0,0]', 2)",
    "predict('d', 'a cat')",
    "explain('d', 'a cat')",
    "search('d', 'a pet')",
    "similar_words('d', 'cat')",
]


def test_all_reads_work_on_a_replica(replicated, task_file, pets, tmp_path):
    primary, replica = (server.url() for server in replicated)
    source = task_file(pets)
    with pytest.raises(lexicon.DatabaseError, match="on its primary"):
        lexicon.connect(replica)
    with lexicon.connect(primary) as ours:
        written = ours.import_file(source, name="d")
        with lexicon.connect(replica) as theirs, psycopg.connect(replica) as connection:
            read = theirs["d"]
            with pytest.raises(lexicon.NotFittedError, match="lexicon fit"):
                read.predict("a pet")
            written.fit(encoder="none", search=True)
            written.add("kitten", "a young cat", vectors={"v": [0, 2, 0.1]})
            assert read.search("a young cat")[0].word == "kitten"
            rebuilt = written.search("a pet", encoder="none")  # one edit is much, in so small a dictionary
            assert read.search("a pet") == rebuilt
            for method in ("lookup", "explain", "similar"):
                assert getattr(read, method)("kitten") == getattr(written, method)("kitten")
            assert theirs.list() == ours.list()
            assert read.evaluate(source) and read.export(tmp_path / "out.json")
            for query in (f"select t::text from (select * from lexicon.{query}) t" for query in QUERIES):
                assert connection.execute(query).fetchall() == ours.sql(query) != []
            # This server's environment puts no limit on threads.
            assert len(list(Path(f"/proc/{connection.info.backend_pid}/task").glob("*"))) <= 1
            with pytest.raises(lexicon.DatabaseError, match="read-only"):
                read.add("no", "not here")
            assert commands.backup(replica, tmp_path / "saved").dictionaries == ["d"]
            assert commands.status(replica)["replica"]

            chunks = [["a young cat", "the bank of a river"], ["coins in a bank"]]
            with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as dask:
                vectors = dask.gather(dask.map(read.predict, chunks))
            for chunk, predicted in zip(chunks, vectors, strict=True):
                np.testing.assert_allclose(predicted, written.predict(chunk), atol=1e-6)
