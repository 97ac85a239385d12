import itertools

import numpy as np
import pytest
from scipy.sparse import random_array

from lexicon.arrays import unit
from lexicon.predict import calibration, mapping, rank_similarity
from lexicon.predict.composition import Candidates, compose
from lexicon.predict.features import Texts, Vocabulary, occurrences
from lexicon.predict.ridge import Ridge


def normal(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def test_ridge_equals_the_closed_form_on_the_examples_used():
    glosses, items = (
        random_array(s, density=0.3, rng=0, dtype=np.float32).tocsr() for s in ((60, 20), (20, 30))
    )
    dense, targets, used = normal(1, 60, 5), normal(2, 60, 40), np.arange(60) % 4 > 0
    features = np.hstack([(glosses @ items).toarray(), dense])
    expected = np.linalg.solve(
        features[used].T @ features[used] + 3 * np.eye(35), features[used].T @ targets[used]
    )
    ridge = Ridge({"sparse": [glosses, items], "dense": [dense]})
    duals, predictions = ridge.solve(targets, 3, used)
    assert np.linalg.norm(predictions - features @ expected) < 0.1 * np.linalg.norm(features @ expected)
    weights = np.vstack([ridge.weights(name, duals) for name in ("sparse", "dense")])
    np.testing.assert_allclose(features @ weights, predictions, atol=1e-3)


def test_the_slope_is_the_gradient_of_the_smooth_rank_less_the_cosine():
    predicted, targets = normal(0, 6, 4).astype(float), unit(normal(1, 6, 4)).astype(float)

    def cost(vectors):
        cosines = vectors / np.linalg.norm(vectors, axis=1, keepdims=True) @ targets.T
        margins = (cosines - cosines.diagonal()[:, None]) / (0.3 * cosines.std(axis=1, keepdims=True))
        return np.mean(1 / (1 + np.exp(-margins))) - 0.9 * cosines.diagonal().mean()

    steps = 1e-6 * np.eye(24).reshape(24, 6, 4)
    numeric = [(cost(predicted + step) - cost(predicted - step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(calibration._slope(predicted, targets, 0.9).ravel(), numeric, atol=1e-5)


def test_words_share_exactly_the_n_grams_that_they_have_in_common():
    keys = ["cat", "cats", "dog", "a"]
    found = occurrences(Texts(keys, np.zeros(4, np.int64), np.arange(4), np.arange(5)))["n-grams"]
    items = Vocabulary.of(found).features(found, 1).items.toarray() > 0
    # " ca", "cat" and " cat" are shared; "cat" has 3 + 2 + 1 n-grams, and "a" has one.
    assert (items.astype(int) @ items.T).tolist() == [[6, 3, 0, 0], [3, 9, 0, 0], [0, 0, 6, 0], [0, 0, 0, 1]]


def test_a_map_between_dimensions_is_recovered():
    sources, turn = unit(normal(0, 300, 6)), np.linalg.qr(normal(1, 10, 6))[0].T
    arrays = mapping.fit(sources[:200], 5 * sources[:200] @ turn)
    np.testing.assert_allclose(mapping.apply(arrays, sources[200:]), sources[200:] @ turn, atol=1e-3)


def test_rank_tables_hold_each_vectors_quantiles():
    vectors = normal(0, 500, 8)
    expected = np.quantile(unit(vectors) @ unit(vectors).T, 1 - rank_similarity.RANKS, axis=1).T
    np.testing.assert_allclose(rank_similarity.tables(vectors), expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_maxids_by_rank_equals_brute_force(seed):
    vectors = normal(seed, 400, 4) + 0.7
    cosines, tables = unit(vectors) @ unit(vectors).T, rank_similarity.tables(vectors)
    ranks = np.array([np.interp(-cosines[i, :12], -tables[i], rank_similarity.RANKS) for i in range(12)])
    assert (
        np.abs(ranks - [[np.mean(cosines[i] > c) for c in cosines[i, :12]] for i in range(12)]).max() < 0.01
    )
    choices = itertools.product(range(4), range(4, 8), range(8, 12))
    best = min(choices, key=lambda choice: ranks[np.ix_(choice, choice)].sum())
    lists = Candidates(vectors, np.arange(12), np.array([0, 4, 8, 12]), np.arange(3), np.array([0, 3]))
    assert tuple(compose(lists, unit(vectors)[0], tables=tables).chosen) == best
