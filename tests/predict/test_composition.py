import itertools
import math
import multiprocessing
import threading
import tracemalloc

import numpy as np
import pytest

from lexicon.arrays import unit
from lexicon.predict.composition import Candidates, compose


def batch(vectors, lists, glosses):
    def joined(parts):
        return np.array([*itertools.chain(*parts)], np.int64), np.cumsum([0, *map(len, parts)])

    return Candidates(np.asarray(vectors, np.float32), *joined(lists), *joined(glosses))


def run(vectors, lists, glosses, **options):
    candidates = batch(vectors, lists, glosses)
    return compose(candidates, np.eye(candidates.vectors.shape[1], dtype=np.float32)[-1], **options)


def at(*degrees):
    return [[math.cos(math.radians(d)), math.sin(math.radians(d)), 0] for d in degrees]


def lists_of(sizes):
    return [list(range(a, b)) for a, b in itertools.pairwise(np.cumsum([0, *sizes]))]


def angle_table(vectors):
    wide = np.asarray(vectors, np.float32).astype(np.float64)
    wide /= np.linalg.norm(wide, axis=1, keepdims=True)
    return np.arccos(np.clip(wide @ wide.T, -1, 1))


def cost(table, choice):
    return np.triu(table[np.ix_(choice, choice)], 1).sum()


def brute_force(table, options):
    choices = np.array(list(itertools.product(*options)))
    costs = np.zeros(len(choices))
    for a, b in itertools.combinations(choices.T, 2):
        costs += table[a, b]
    return choices[costs.argmin()].tolist(), costs.min()


def restarts(table, options, rng):
    """The paper's search: the least of 100 greedy descents from random choices."""
    least = math.inf
    for _ in range(100):
        choice, before = [rng.choice(rows) for rows in options], None
        while choice != before:
            before = list(choice)
            for slot, rows in enumerate(options):
                choice[slot] = rows[table[rows][:, choice[:slot] + choice[slot + 1 :]].sum(axis=1).argmin()]
        least = min(least, cost(table, choice))
    return least


def test_the_closest_senses_are_chosen_and_weighted_by_their_angles():
    result = run(
        np.array(at(170, 0, 30, 250, 90)) * [[1], [5], [0.1], [1], [2]], [[0, 1], [2, 3], [4]], [[0, 1, 2]]
    )
    # 0°, 30° and 90° sum to 120°, 90° and 150°; every other choice spans more than 90°.
    shares = np.array([120, 90, 150]) ** -0.5
    shares /= shares.sum()
    expected = shares @ at(0, 30, 90)
    assert result.chosen.tolist() == [1, 2, 4]
    np.testing.assert_allclose(result.weights, shares, atol=1e-4)
    np.testing.assert_allclose(result.vectors[0], expected / np.linalg.norm(expected), atol=1e-4)
    np.testing.assert_allclose(unit(result.candidates.vectors), at(170, 0, 30, 250, 90), atol=1e-6)


def test_a_gloss_with_no_candidate_or_a_sum_that_cancels_gets_the_fallback():
    result = run([[0, 0, 0], [1, 2, 0], [-2, -4, 0]], [[], [0], [1], [2]], [[], [0, 1], [2, 3], [0, 2, 1]])
    assert result.known.tolist() == [False, False, False, True]
    assert result.vectors[:3].tolist() == [[0, 0, 1]] * 3
    assert result.chosen.tolist() == [-1, -1, 1, 2, -1, 1, -1]
    assert result.weights.tolist() == [0, 0, 0.5, 0.5, 0, 1, 0]
    assert not unit(result.candidates.vectors)[0].any()


def test_a_batch_may_have_no_glosses_or_no_vectors():
    assert run(np.empty((0, 3)), [], []).vectors.shape == (0, 3)
    assert run(np.empty((0, 3)), [[]], [[0]]).vectors.tolist() == [[0, 0, 1]]


def test_the_first_of_equal_vectors_stands_for_them():
    # The cosine of 0.05° is 1 - 4e-7, and that of 0.1° is 1 - 1.5e-6.
    result = run(at(0, 0.05, 0.1, 40), [[0, 1], [0, 2], [3]], [[0, 2], [1, 2]])
    assert result.chosen.tolist() == [0, 3, 2, 3]


@pytest.mark.parametrize("scale", [3e38, 1e30, 1e-30, 1e-40])
def test_the_length_of_a_vector_does_not_matter(scale):
    vectors, lists = np.array(at(170, 0, 30, 250, 90)), [[0, 1], [2, 3], [4]]
    scaled, plain = run(vectors * scale, lists, [[0, 1, 2]]), run(vectors, lists, [[0, 1, 2]])
    np.testing.assert_allclose(scaled.vectors, plain.vectors, atol=1e-4)
    np.testing.assert_allclose(unit(scaled.candidates.vectors), vectors, atol=1e-4)


@pytest.mark.parametrize(
    "sizes",
    [[10] * 5, [2] * 16, [316, 316], [2, 1600], [1] * 40 + [3, 4, 5, 6], [1, 1, 1600], [7, 1, 2, 30, 1, 9]],
)
def test_the_choice_equals_brute_force_up_to_the_limit(sizes):
    rng = np.random.default_rng(sum(sizes))
    vectors, lists = rng.normal(size=(sum(sizes), 21)), lists_of(sizes)
    assert (
        run(vectors, lists, [range(len(lists))]).chosen.tolist()
        == brute_force(angle_table(vectors), lists)[0]
    )


def test_the_sum_equals_brute_force_with_repeated_words_and_shared_or_equal_senses():
    rng = np.random.default_rng(1)
    for _ in range(300):
        vectors = rng.normal(size=(20, rng.choice([3, 8, 67]))) + rng.choice([0, 1])
        vectors[15:] = vectors[:5] * 4
        lists = [rng.choice(20, rng.choice([1, 1, 2, 3, 5]), replace=False).tolist() for _ in range(6)]
        gloss = rng.integers(6, size=rng.integers(2, 8))
        table, options = angle_table(vectors), [lists[word] for word in gloss]
        result = run(vectors, lists, [gloss])
        assert all(row in rows for row, rows in zip(result.chosen, options, strict=True))
        assert cost(table, result.chosen) == pytest.approx(brute_force(table, options)[1], abs=1e-4)
        shares = 1 / np.sqrt(table[np.ix_(result.chosen, result.chosen)].sum(axis=1) + 1e-3)
        np.testing.assert_allclose(result.weights, shares / shares.sum(), atol=1e-4)


def test_beyond_the_limit_the_choice_is_as_good_as_the_papers_restarts():
    rng = np.random.default_rng(2)
    ours = papers = 0
    for _ in range(12):
        sizes = rng.integers(4, 12, size=9)
        vectors, lists = rng.normal(size=(sizes.sum(), 32)) + 0.3, lists_of(sizes)
        table = angle_table(vectors)
        ours += cost(table, run(vectors, lists, [range(9)]).chosen)
        papers += restarts(table, lists, rng)
    assert ours <= papers + 1e-4


@pytest.mark.parametrize("sizes", [[5] * 100, [40] * 50, [900, 800, 1, 3]])
def test_no_single_change_improves_a_long_gloss(sizes):
    rng = np.random.default_rng(3)
    vectors, lists = rng.normal(size=(sum(sizes), 16)), lists_of(sizes)
    gloss = [*range(len(lists)), 0, 0, 2]
    table, chosen = angle_table(vectors), run(vectors, lists, [gloss]).chosen
    for word, rows in enumerate(lists):
        others = chosen[np.array(gloss) != word]
        assert table[chosen[word], others].sum() <= table[rows][:, others].sum(axis=1).min() + 1e-3


def test_2000_words_find_their_common_topic_without_copying_their_vectors():
    rng = np.random.default_rng(4)
    vectors, lists = rng.normal(size=(2000 * 30, 64)), lists_of([30] * 2000)
    on_topic = [rng.choice(rows) for rows in lists]
    vectors[on_topic] += 2
    candidates = batch(vectors, lists, [range(2000), [7] * 2000])
    run(at(0), [[0]], [[0]])  # compiling is not what is measured
    tracemalloc.start()
    result = compose(candidates, np.eye(64, dtype=np.float32)[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.chosen.tolist() == on_topic + [lists[7][0]] * 2000
    assert peak < candidates.vectors.nbytes / 2


@pytest.fixture(scope="module")
def many():
    rng = np.random.default_rng(5)
    lists = [rng.choice(900, rng.integers(9), replace=False) for _ in range(1500)]
    return rng.normal(size=(900, 75)), lists, [rng.integers(1500, size=rng.integers(15)) for _ in range(400)]


def test_a_result_does_not_depend_on_the_batch_the_numbering_or_the_threads(many):
    vectors, lists, glosses = many
    whole = run(vectors, lists, glosses, threads=1)
    before = threading.active_count()
    backwards = run(vectors, lists, glosses[::-1], threads=3)
    assert threading.active_count() == before
    assert backwards.vectors[::-1].tobytes() == whole.vectors.tobytes()
    renumbered = run(vectors[::-1], [899 - rows for rows in lists[::-1]], [1499 - gloss for gloss in glosses])
    assert renumbered.vectors.tobytes() == whole.vectors.tobytes()
    assert renumbered.weights.tobytes() == whole.weights.tobytes()
    for gloss, expected in zip(glosses, whole.vectors, strict=True):
        distinct, words = np.unique(gloss, return_inverse=True)
        assert run(vectors, [lists[k] for k in distinct], [words]).vectors.tobytes() == expected.tobytes()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")  # the test runner has threads of its own
def test_a_forked_child_composes_on_threads_too(many):
    expected = run(*many, threads=2).vectors
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply_async(compose, (batch(*many), np.eye(75)[-1]), {"threads": 2}).get(60)
    assert result.vectors.tobytes() == expected.tobytes()
