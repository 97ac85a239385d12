"""Tasks, submissions and rated pairs as pandas and NumPy leave them."""

import json

import numpy as np
import pandas as pd
import pytest

import lexicon
from lexicon.formats.word_pairs import read_pairs

VECTORS = np.random.default_rng(0).normal(size=(3, 20)).astype(np.float32)
GLOSSES = ["A pet that purrs.", "A pet that barks.", "A cat that roars."]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {"id": [1, 2, 3], "word": ["cat", "dog", "lion"], "gloss": GLOSSES, "v": list(VECTORS)}
    )


def records(frame):
    return json.loads(frame.to_json(orient="records"))


@pytest.mark.parametrize("spell", [str, np.ndarray.tolist, list])
def test_a_csv_file_has_vectors_however_they_are_spelled(db, frame, tmp_path, spell):
    frame["v"] = [spell(VECTORS[0]), None, spell(VECTORS[2])]
    frame.assign(range="[0.5, 1.5]").to_csv(tmp_path / "task.csv", index=False)
    summary = db.import_file(tmp_path / "task.csv", name="d").summary
    assert (summary.spaces, summary.extra) == ({"v": 20}, {"range": 3})
    stored = db.sql("select embedding from vectors order by id")
    np.testing.assert_allclose([vector for (vector,) in stored], VECTORS[::2], atol=1e-6)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([str(np.full(2000, 0.5))] * 3, "line 2: .*NumPy cut it short"),
        (["[0.5, 1]", "[0.5, 1]", "[0.5]"], "line 4"),
        (["[0.5, 1]", "[0.5, nan]", "[0.5, 1]"], "line 3: .*NaN"),
    ],
)
def test_a_faulty_vector_in_a_csv_file_is_refused(db, frame, tmp_path, cells, cause):
    frame.drop(columns="v").assign(embedding=cells).to_csv(tmp_path / "task.csv", index=False)
    with pytest.raises(lexicon.InputError, match=cause):
        db.import_file(tmp_path / "task.csv", name="d")


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: frame.to_json(path),
        lambda frame, path: frame.rename(columns={"id": "n", "word": "w", "gloss": "Definition"}).to_json(
            path
        ),
        lambda frame, path: frame.to_json(path, orient="split"),
        lambda frame, path: frame.to_pickle(path),
        lambda frame, path: np.save(path, VECTORS),
    ],
)
def test_another_layout_is_refused_with_the_way_to_save_it(db, frame, tmp_path, save):
    save(frame, tmp_path / "task")
    [path] = tmp_path.glob("task*")
    for call in (lambda: db.import_file(path, name="d"), lambda: lexicon.score(path, path)):
        with pytest.raises(lexicon.InputError, match='orient="records"'):
            call()


def test_nan_for_a_whole_field_is_a_gap(db, dictionary, frame):
    task = records(frame)
    task[1] |= dict.fromkeys(["v", "word", "pos", "note"], float("nan"))
    assert dictionary(task).info.senses == 3
    assert db.sql("select word from vectors order by id") == [("cat",), ("lion",)]


def test_a_frame_or_a_mapping_is_not_taken_for_its_names(dictionary, frame):
    d = dictionary(records(frame))
    for call in d.predict, d.search, d.lookup:
        for given in frame[["gloss"]], {"one": "a pet"}:
            with pytest.raises(lexicon.InputError, match="one column"):
                call(given)
    assert lexicon.score(d.predict(frame.gloss[2:], method="maxids"), frame.v[:1])["cos"] == pytest.approx(1)


def test_what_score_leaves_out_is_named(frame, task_file):
    task = records(frame)
    with pytest.warns(UserWarning, match="1 of 4 predictions.*as with 2"):
        lexicon.score(task_file([*task, task[1]]), task_file(task))
    with pytest.warns(UserWarning, match="Not scored: electra"):
        lexicon.score(task_file(task), task_file(records(frame.assign(electra=frame.v))))
    with pytest.raises(lexicon.InputError, match=r"bare\.json have no field 'id'"):
        lexicon.score(task_file(records(frame[["v"]]), "bare.json"), task_file(task))


@pytest.mark.parametrize(("dropped", "counts"), [([], (1, 2)), (["word"], (2, 0))])
def test_evaluate_counts_what_the_dictionary_has_seen(dictionary, frame, task_file, dropped, counts):
    d = dictionary(records(frame.drop(columns=dropped)))
    pairs = [("Cat", "a pet that purrs"), ("dog", "a cat that barks"), ("tiger", GLOSSES[2])]
    gold = [{"word": word, "gloss": gloss, "v": VECTORS[0].tolist()} for word, gloss in pairs]
    with pytest.warns(UserWarning, match="no vector in v: 1 of 4"):
        [row] = d.evaluate(task_file([*gold, {"gloss": "a cat"}]), method="maxids")
    assert (row["in_dictionary"], row["words_in_dictionary"]) == counts


@pytest.mark.parametrize(
    "order",
    ["pos word1 word2 score", "word1 word2 sd score", "score word1 word2 sd", "sd word1 pos word2 score"],
)
def test_the_header_of_rated_pairs_tells_their_columns(tmp_path, order):
    pairs = {
        "word1": ["cat", "oak"],
        "word2": ["dog", "ant"],
        "score": [7.5, 1],
        "sd": [0.2, 0.4],
        "pos": "N",
    }
    pd.DataFrame(pairs)[order.split()].to_csv(tmp_path / "pairs.csv")
    [read] = read_pairs(tmp_path / "pairs.csv")
    assert (read.first, read.second, read.ratings) == (pairs["word1"], pairs["word2"], pairs["score"])
