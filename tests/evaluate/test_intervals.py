import numpy as np
import pytest
from scipy import stats

from lexicon import InputError
from lexicon.evaluate.intervals import bootstrap


def test_an_interval_is_scipys_and_repeats_of_a_word_do_not_narrow_it():
    values = np.random.default_rng(1).exponential(size=400)
    expected = stats.bootstrap((values,), np.mean, method="percentile", n_resamples=4000).confidence_interval
    assert bootstrap({"x": values}, range(400))["x"] == pytest.approx(expected, abs=0.02)
    repeated = bootstrap({"x": np.repeat(values, 9)}, np.repeat(np.arange(400), 9).tolist())
    assert repeated["x"] == pytest.approx(expected, abs=0.02)


def test_a_users_function_is_scored_beside_the_methods(dictionary, pets, task_file):
    found, gold = dictionary(pets), task_file(pets)

    def oracle(glosses):
        return [next(pet["v"] for pet in pets if pet["gloss"] == gloss) for gloss in glosses]

    def borrowed(glosses, space):
        return found.predict(glosses, space, method="maxids")

    perfect, own, same = found.evaluate(gold, method=[oracle, "maxids", borrowed])
    assert [row["method"] for row in (perfect, own, same)] == ["oracle", "maxids", "borrowed"]
    assert [perfect["cos"], *perfect["intervals"]["cos"]] == pytest.approx([1, 1, 1])
    assert (same["cos"], same["intervals"]) == (own["cos"], own["intervals"])
    low, high = own["intervals"]["cos"]
    assert low < own["cos"] < high
    for wrong in (lambda glosses: np.ones((2, 3)), lambda glosses: "text"):
        with pytest.raises(InputError, match="<lambda> must return"):
            found.evaluate(gold, method=wrong)
