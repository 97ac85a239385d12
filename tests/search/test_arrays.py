from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexicon.search.arrays import best, products, quantise, rough_cosines, sign_words
from lexicon.search.spelling import key_table, most_edits, near, near_in

texts = st.text("abب ", max_size=6)


@given(st.lists(st.sampled_from([-np.inf, -1, 0, 1, 2, 3]), max_size=40), st.integers(1, 12))
def test_the_best_are_those_of_a_stable_sort(scores, count):
    ranked = sorted((p for p, score in enumerate(scores) if score > -np.inf), key=lambda p: -scores[p])
    assert best(np.array(scores, np.float32), count).tolist() == sorted(ranked[:count])


@cache
def edits(one, other):
    if not one or not other:
        return len(one) + len(other)
    ways = [
        edits(one[1:], other) + 1,
        edits(one, other[1:]) + 1,
        edits(one[1:], other[1:]) + (one[0] != other[0]),
    ]
    if len(one) > 1 and one[:2] == other[1::-1]:
        ways.append(edits(one[2:], other[2:]) + 1)
    return min(ways)


@given(st.text("abcdefب", min_size=1, max_size=10), st.lists(st.text("abcdefب", min_size=1, max_size=10)))
def test_near_spellings_are_all_that_are_few_enough_edits_away(key, others):
    others += [key[1:] + "x", "xy" + key[2:], "x" + key[::-1]]
    found = near(key, others)
    assert found == {other: edits(key, other) for other in others if edits(key, other) <= most_edits(key)}
    assert list(found.values()) == sorted(found.values())
    assert near_in(key_table("".join(f"{other}\n" for other in others)), key) == found
    assert near(key, []) == near_in(key_table(""), key) == {}


def test_quantised_vectors_keep_their_cosines():
    vectors = np.random.default_rng(0).normal(size=(50, 384)).astype(np.float32)
    codes, scales = quantise(vectors)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(products(codes, units[:2]) * scales[:, None], units @ units[:2].T, atol=0.003)


def test_signs_alone_give_about_the_cosine():
    random = np.random.default_rng(0)
    direction, noise = random.normal(size=300), random.normal(size=(500, 300))
    vectors = np.linspace(-0.7, 0.7, 500)[:, None] * direction + noise
    units, direction = (v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (vectors, direction))
    signs = sign_words(units > 0).T
    errors = rough_cosines([signs[:, :100], signs[:, 100:]], direction) - units @ direction
    assert errors.std() < 0.07
