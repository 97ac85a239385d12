import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon import InputError
from lexicon.arrays import Lists
from lexicon.evaluate.split import split


@settings(max_examples=50)
@given(st.lists(st.lists(st.integers(0, 30), min_size=1, max_size=3), min_size=1, max_size=25))
def test_no_label_is_in_two_parts(labels):
    lists = Lists.of(labels)
    parts = split(lists.owners, lists.items, np.ones(len(labels)), (0.2, 0.1), 0)
    assert len(set(zip(lists.items, parts[lists.owners], strict=True))) == len(set(lists.items))
    assert (parts == 0).any()


def test_the_largest_batch_is_the_training_set(dictionary, tmp_path):
    senses = [
        ("rock", "a stone"),
        ("bank shore", "the side of a river"),
        ("Bank", "a place for money"),
        ("coast", "The side of a river."),
        ("cat kitty", "a pet"),
        ("", "a lone gloss"),
    ]
    d = dictionary(
        [{"gloss": gloss, "headwords": [{"word": w} for w in words.split()]} for words, gloss in senses]
    )
    (corpus := tmp_path / "corpus.txt").write_text("bank " * 7)
    train, validation, test = d.split(tmp_path / "parts", corpus=corpus)
    assert (train.senses, train.words, train.definitions) == (3, 3, 4)
    assert (train.definitions_per_word, train.average_count) == pytest.approx((4 / 3, 2))
    assert (validation.words, test.senses) == (2, 2)
    written = json.loads((tmp_path / "parts" / "test.json").read_text())
    assert [record["gloss"] for record in written] == ["a stone", "a lone gloss"]


def test_a_dictionary_without_synonyms_is_split_by_shares_and_seed(dictionary, tmp_path):
    d = dictionary([f"word{number}" for number in range(100)])
    files = []
    for seed in (0, 0, 1):
        assert [
            part.senses for part in d.split(tmp_path, train=0.8, validation=0.1, seed=seed, replace=True)
        ] == [
            80,
            10,
            10,
        ]
        files.append((tmp_path / "test.json").read_text())
    assert files[0] == files[1] != files[2]
    with pytest.raises(InputError, match="`replace`"):
        d.split(tmp_path)
    assert (tmp_path / "test.json").read_text() == files[2]


def test_one_batch_cannot_be_split(dictionary, tmp_path):
    with pytest.raises(InputError, match="fewer than three groups"):
        dictionary(["bank", "bank", "bank"]).split(tmp_path / "parts")
    assert not (tmp_path / "parts").exists()
