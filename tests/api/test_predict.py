import json

import numpy as np
import pytest

import lexicon


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def test_a_gloss_is_the_sum_of_the_senses_that_agree(dictionary, pets):
    found = dictionary(pets)
    vector = found.predict("the banks of a river", method="maxids")
    assert (vector.dtype, vector.shape) == (np.float32, (3,))
    np.testing.assert_allclose(vector, unit(unit([1, 0.1, 0]) + unit([3, 0, 0])), atol=1e-6)
    explanation = found.explain("money in the bank", method="maxids")
    assert [(c.token, c.via, c.candidates, c.id, c.weight) for c in explanation] == [
        ("money", "exact", 1, "en.4", 0.5),
        ("in", "stop", 0, None, 0),
        ("the", "stop", 0, None, 0),
        ("bank", "exact", 2, "en.2", 0.5),
    ]
    assert "a place that keeps money" in str(explanation)


def test_a_notebook_shows_an_explanation_as_text(dictionary):
    found = dictionary([{"word": "tag", "gloss": "<script>x</script>", "v": [1.5, 2.0]}])
    assert "<script>" not in found.explain("<script> tag", method="maxids")._repr_html_()


def test_a_gloss_with_no_known_word_gets_the_mean_direction_and_a_warning(dictionary, pets):
    found = dictionary(pets)
    with pytest.warns(lexicon.UnknownGlossWarning, match="4 of 5"):
        vectors = found.predict(["", "?!", "cat", ": the", "zzz"], method="maxids")
    mean = unit(sum(unit(record["v"]) for record in pets))
    np.testing.assert_allclose(vectors, [mean, mean, [0, 1, 0], mean, mean], atol=1e-6)
    assert found.predict([], method="maxids").shape == (0, 3)


def test_a_batch_equals_its_glosses_one_by_one(dictionary):
    random = np.random.default_rng(0)
    words = [f"w{n}" for n in range(40)] + [f"w{n} w{n + 1}" for n in range(0, 40, 3)]
    found = dictionary(
        [
            {"word": word, "gloss": "", "v": random.normal(size=8).tolist()}
            for word in random.choice(words, 200)
        ]
    )
    glosses = [" ".join(random.choice(words, random.integers(3, 12))) for _ in range(300)]
    alone = [found.predict(gloss, method="maxids") for gloss in glosses]
    np.testing.assert_array_equal(found.predict(glosses, method="maxids"), alone)


def test_two_thousand_words_are_answered_and_more_are_refused(dictionary, pets):
    found = dictionary(pets)
    np.testing.assert_allclose(found.predict("bank " * 1999 + "money", method="maxids")[0], 0, atol=1e-6)
    with pytest.raises(lexicon.InputError, match=r"Gloss 2.*2,000 words"):
        found.predict(["cat", "bank " * 2001])


@pytest.mark.parametrize("gloss", [None, 3, b"cat", ["cat", None], "a\0b", "\ud800"])
def test_what_is_not_text_is_refused(dictionary, pets, gloss):
    with pytest.raises(lexicon.InputError):
        dictionary(pets).predict(gloss)


def test_a_wrong_or_missing_choice_lists_the_right_ones(db, dictionary):
    found = dictionary([{"word": "cat", "gloss": "", "a": [1.5], "b": [2.5]}])
    with pytest.raises(lexicon.InputError, match="`space`: a, b"):
        found.predict("cat")
    with pytest.raises(lexicon.NotFoundError, match="It has: a, b"):
        found.predict("cat", "c")
    with pytest.raises(lexicon.InputError, match="maxids"):
        found.predict("cat", "a", method="best")
    dictionary(["dog"], name="e")
    with pytest.raises(lexicon.InputError, match="`dictionary`: d, e"):
        db.dictionary()


def test_edits_show_at_once_in_every_handle(url, dictionary, pets):
    found = dictionary(pets)
    with lexicon.connect(url) as other:
        assert other["d"].lookup("mice") == []
        sense = found.add("mouse", "a small rodent", pos="N", vectors={"v": [0, 3, 4]})
        assert [(s.id, s.pos) for s in other["d"].lookup("mice")] == [(sense.id, "noun")]
        np.testing.assert_allclose(other["d"].predict("mice", method="maxids"), [0, 0.6, 0.8])
        found.remove(sense.id)
        assert (other["d"].lookup("mice"), other["d"].info.senses) == ([], 5)
    with pytest.raises(lexicon.NotFoundError):
        found.remove(sense.id)
    with pytest.raises(lexicon.NotFoundError, match="It has: v"):
        found.add("rat", "a rodent", vectors={"w": [0, 1, 2]})
    with pytest.raises(lexicon.InputError, match="NaN"):
        found.add("rat", "a rodent", vectors={"v": [0, 1, float("nan")]})


def test_a_submission_keeps_each_record_in_its_place(dictionary, pets, task_file, tmp_path):
    gold = task_file(
        [
            {"id": 1, "gloss": "cat", "v": [0.0, 2.0, 0.0]},
            {"id": 1, "gloss": "river", "v": [1.0, 0.0, 0.0]},
            {"id": "x", "word": "money", "gloss": "coins and notes", "v": [0.0, 0.0, 1.0]},
        ]
    )
    found = dictionary(pets)
    with pytest.warns(lexicon.UnknownGlossWarning):
        found.predict_file(gold, tmp_path / "out.json", method="maxids")
    submission = json.loads((tmp_path / "out.json").read_text())
    assert submission[:2] == [{"id": 1, "v": [0, 1, 0]}, {"id": 1, "v": [1, 0, 0]}]
    scores = lexicon.score(tmp_path / "out.json", gold)["v"]
    assert scores["cos"] == pytest.approx((2 + submission[2]["v"][2]) / 3)
    [row] = found.evaluate(gold, method="maxids")
    assert {key: row[key] for key in scores} == scores
    assert (row["coverage"], row["in_dictionary"]) == (0.5, 1)
    with pytest.raises(lexicon.InputError, match="overwrite"):
        found.predict_file(gold, gold)


def test_arrays_are_scored_row_by_row():
    assert lexicon.score([[1, 0], [0, 1]], [[2, 0], [1, 0]])["cos"] == 0.5
    with pytest.raises(lexicon.InputError, match="two arrays"):
        lexicon.score([{"id": 1}], [{"id": 1}])


def test_a_task_file_that_does_not_fit_the_dictionary_is_not_answered_silently(
    dictionary, pets, task_file, tmp_path
):
    found, output = dictionary(pets), tmp_path / "out.json"
    mapped = task_file([{"id": 1, "enId": "en.5", "argloss": "قط", "gloss": "cat", "v": [0.5, 1.0, 0.0]}])
    shorter = task_file([{"id": 1, "gloss": "cat", "v": [0.5, 1.0]}])
    for path, message in ((mapped, "`target`"), (shorter, "2 dimensions")):
        with pytest.raises(lexicon.InputError, match=message):
            found.evaluate(path, method="maxids")
    with pytest.raises(lexicon.InputError, match="`target`"):
        found.predict_file(mapped, output, method="maxids")
    with pytest.warns(UserWarning, match="no space char"):
        found.predict_file(
            task_file([{"gloss": "cat", "v": [0.5] * 3, "char": [0.5]}]), output, method="maxids"
        )


def test_the_procedure_equals_the_client(db, dictionary, pets):
    found = dictionary(pets)
    for gloss in ("the banks of a river", "a cat's money bank"):
        [(vector,)] = db.sql("select lexicon.predict('d', %s, 'v', method => 'maxids')", [gloss])
        np.testing.assert_array_equal(vector, found.predict(gloss, method="maxids"))
    assert db.sql("select lexicon.predict('d', null, 'v')") == [(None,)]
    with pytest.raises(lexicon.DatabaseError, match="has no space 'w'"):
        db.sql("select lexicon.predict('d', 'cat', 'w')")
