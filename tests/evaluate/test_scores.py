import numpy as np
import pytest

from lexicon.errors import InputError
from lexicon.evaluate.scores import pair, score


def floats(*rows):
    return np.array(rows, np.float32)


def test_scores_worked_by_hand():
    scores = score(floats([2, 0], [4, 3], [0, -1]), floats([1, 0], [0, 1], [-3, -4]))
    assert scores == pytest.approx(
        {
            "n": 3,
            "mse": 39 / 6,
            "cos": 0.8,
            "rank": 4 / 9,
            "p@1": 2 / 3,
            "p@10": 1,
            "distinct_p@1": 2 / 3,
            "distinct_p@10": 1,
        }
    )


def test_equal_targets_tie_in_rank_and_count_as_one_only_in_distinct_precision():
    targets = floats([1, 0], [3, 0], [1, 1e-3], [0, 1])
    scores = score(targets, targets)
    assert (scores["rank"], scores["p@1"], scores["distinct_p@1"]) == (6 / 16, 3 / 4, 1)


def test_a_prediction_equally_near_to_all_targets_earns_no_more_than_chance():
    targets = np.linalg.qr(np.random.default_rng(0).normal(size=(20, 20)))[0]
    scores = score(np.tile(targets.sum(axis=0), (20, 1)), targets)
    assert (scores["rank"], scores["p@1"], scores["p@10"]) == (1, 1 / 20, 10 / 20)
    assert scores["distinct_p@10"] == 0


def test_scores_equal_their_definitions_across_blocks():
    rng = np.random.default_rng(1)
    distinct, which = rng.normal(size=(700, 12)).astype(np.float32), rng.integers(700, size=3000)
    predicted = (distinct[which] + rng.normal(size=(3000, 12))).astype(np.float32)
    unit = distinct / np.linalg.norm(distinct.astype(np.float64), axis=1, keepdims=True)
    ranks, places, rows, used = [], [], [], np.unique(which)
    for prediction, own in zip(predicted, which, strict=True):
        near = unit @ prediction
        ranks.append(np.mean(near[which] >= near[own]))
        rows.append(np.argsort(-near[which], kind="stable").tolist().index(len(rows)))
        places.append(np.sum(near[used] >= near[own]))
    scores = score(predicted, distinct[which])
    assert scores["rank"] == pytest.approx(np.mean(ranks), abs=1e-12)
    for k in 1, 10:
        assert scores[f"p@{k}"] == np.mean(np.array(rows) < k)
        assert scores[f"distinct_p@{k}"] == np.mean(np.array(places) <= k)


def test_huge_and_tiny_components_keep_their_direction():
    scores = score(floats([1e30, 0], [0, 1e-30]), floats([1e-30, 0], [0, 1e30]))
    assert [scores[name] for name in ("mse", "cos", "rank", "p@1")] == pytest.approx([5e59, 1, 0.5, 1])


def test_vectors_of_all_zeros_count_with_a_cosine_of_zero():
    scores = score(floats([1, 0], [5, 5], [0, 1], [0, 0]), floats([1, 0], [0, 0], [0, 1], [0, -2]))
    expected = {
        "n": 4,
        "mse": 54 / 8,
        "cos": 0.5,
        "rank": (1 + 3 + 1 + 4) / 16,
        "p@1": 0.5,
        "distinct_p@1": 2 / 3,
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("predicted", "targets", "message"),
    [
        (floats([1, 0], [np.nan, 1]), floats([1, 0], [0, 1]), "prediction in row 2 holds NaN"),
        (floats([np.inf, 0], [0, 1]), floats([1, 0], [0, 1]), "prediction in row 1 holds NaN or infinity"),
        (floats([1, 0]), floats([np.nan, 0]), "target in row 1 holds NaN"),
        (floats([1, 0]), floats([1, 0, 0]), r"\(1, 2\) and the targets \(1, 3\)"),
        (floats([1, 0]), floats([0, 0]), "nothing to score"),
        (np.empty((0, 2)), np.empty((0, 2)), "nothing to score"),
    ],
)
def test_what_cannot_be_scored_is_refused(predicted, targets, message):
    with pytest.raises(InputError, match=message):
        score(predicted, targets)


def test_ids_pair_as_text_and_repeats_in_file_order():
    assert pair(["a", 17, "spare", "a", "5"], ["17", "a", 5, "a"]).tolist() == [1, 0, 4, 3]


def test_missing_ids_are_named_and_counted():
    with pytest.raises(InputError, match=r"id 'a' \(2 of 3 missing\)"):
        pair(["a"], ["a", "a", "b"])
