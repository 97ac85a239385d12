import gzip
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.errors import InputError
from lexicon.formats import read, read_vectors, write, write_submission
from lexicon.records import Alias, Entry, Headword, Metadata, Relation

texts = st.sampled_from(["", " ", "قِطّ", "007", "[]", "[0.5, 1]", "en.1", "<b>a</b>", 'a"}, {\n'])
names = st.sampled_from(
    [
        "a",
        "A",
        "vec",
        "sgns",
        "SGNS",
        "id",
        "Gloss",
        "enId",
        "enid",
        "extra",
        "vectors",
        "aliases",
        "term",
        "_as_written",
        "_metadata",
    ]
)
floats = st.floats(width=32, allow_nan=False, allow_infinity=False)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | floats | texts | st.just(list(range(20))),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=2),
    max_leaves=4,
)


def some(element):
    return st.lists(element, max_size=2).map(tuple)


any_entry = st.builds(
    Entry,
    texts,
    some(st.builds(Headword, texts, st.none() | st.floats(0, 9), st.none() | st.integers(1, 9))),
    st.none() | texts | st.integers(-9, 9),
    st.none() | texts,
    st.dictionaries(names, st.tuples(floats, floats).map(lambda pair: np.float32(pair)), max_size=3),
    some(st.builds(Alias, texts, texts)),
    some(texts),
    some(st.builds(Relation, texts, texts)),
    st.dictionaries(names, values, max_size=4),
)


def comparable(entry):
    return replace(entry, vectors={space: vector.tobytes() for space, vector in entry.vectors.items()})


@settings(max_examples=100)
@given(
    st.lists(any_entry, min_size=1, max_size=4),
    st.sampled_from([Metadata("en"), Metadata("ar", "CC0")]),
    st.sampled_from(["a.json", "a.jsonl.gz", "a.json.xz"]),
)
def test_what_is_written_is_read_back(tmp_path_factory, entries, metadata, name):
    path = tmp_path_factory.getbasetemp() / name
    write(path, iter(entries), metadata, None)
    stated, *found = read([path])
    assert stated == metadata
    assert list(map(comparable, found)) == list(map(comparable, entries))


def test_plain_task_records_stay_plain(tmp_path):
    record = {"id": "en.1", "word": "a", "pos": "N", "gloss": "b", "example": "c", "n": 3, "sgns": [0.1, 0.0]}
    (tmp_path / "in.json").write_text(json.dumps([record, record]))
    metadata, *entries = read([tmp_path / "in.json"])
    write(tmp_path / "out.json", entries, metadata, None)
    write(tmp_path / "lines.json", entries, metadata, "jsonl")
    assert json.loads((tmp_path / "out.json").read_text()) == [record, record]
    assert list(map(json.loads, (tmp_path / "lines.json").read_text().splitlines())) == [record, record]


def test_a_submission_keeps_every_bit(tmp_path):
    matrix = np.random.default_rng(0).integers(0, 2**32, (500, 3), dtype=np.uint32).view(np.float32).T
    matrix[~np.isfinite(matrix)] = -0.0
    write_submission(tmp_path / "a.json.gz", ["a", 1, "a"], {"sgns": matrix})
    records = json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes()))
    assert [(record["id"], len(record["sgns"])) for record in records] == [("a", 500), (1, 500), ("a", 500)]
    assert read_vectors(tmp_path / "a.json.gz").spaces["sgns"].tobytes() == matrix.tobytes()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.json").write_text("old")
    with pytest.raises(InputError, match=r"Prediction 2: .*NaN"):
        write_submission(tmp_path / "a.json", [1, 2], {"sgns": np.float32([[1], [np.nan]])})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_permissions_and_links_are_as_for_any_file(tmp_path):
    usual, new, link = (tmp_path / name for name in ["usual", "new", "link"])
    usual.touch()
    write(new, [], Metadata(), None)
    assert new.stat().st_mode == usual.stat().st_mode
    usual.chmod(0o600)
    link.symlink_to(usual)
    write(link, [], Metadata(), None)
    assert (link.is_symlink(), usual.read_text(), usual.stat().st_mode & 0o777) == (True, "[]\n", 0o600)


@pytest.mark.parametrize("name", ["", "gone/a.json", "a.zip", "a.xls", "a.ods", "a.md", "a.lmf"])
def test_a_bad_path_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"):
        write(tmp_path / name, [], Metadata(), None)
    assert not list(tmp_path.iterdir())


def test_a_pipe_is_written_in_place(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write(tmp_path / "pipe", [Entry("a")], Metadata(), None)
        assert json.load(pipe) == [{"gloss": "a"}]


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_is_written_in_place(tmp_path, name):
    (tmp_path / "log").write_text("before\n")
    code = f"from lexicon.formats import write_submission; write_submission({name!r}, [1], {{}})"
    with (tmp_path / "log").open("a") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == 'before\n[\n{"id":1}\n]\n'
