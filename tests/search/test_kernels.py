from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexicon.search import kernels
from lexicon.search.arrays import as_query, best, quantise
from lexicon.search.spelling import most_edits, near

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
    assert near(key, []) == {}


def test_quantised_vectors_keep_their_cosines():
    vectors = np.random.default_rng(0).normal(size=(50, 384)).astype(np.float32)
    codes, scales = quantise(vectors)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    query, step = as_query(units[0])
    found = kernels.dots((codes[:20], codes[20:]), scales, np.arange(50, dtype=np.int32), query) * step
    np.testing.assert_allclose(found, units @ units[0], atol=0.003)
