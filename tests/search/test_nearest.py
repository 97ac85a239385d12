import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.errors import InputError, NotFoundError
from lexicon.search.sketch import Sketch


def units(vectors):
    return vectors / np.linalg.norm(vectors.astype(float), axis=-1, keepdims=True)


@given(st.integers(0, 999), st.integers(1, 70), st.integers(1, 12), st.sampled_from([0, 3, 300]))
def test_a_shortlist_holds_the_nearest_even_where_all_vectors_point_one_way(seed, dimensions, n, lean):
    chance = np.random.default_rng(seed)
    vectors = (chance.normal(size=(301, dimensions)) * chance.exponential(size=dimensions) + lean).astype(
        "f4"
    )
    query, vectors, names = vectors[0], vectors[1:], np.arange(300) - 100
    parts = [(names[:7], vectors[:7]), (names[7:], vectors[7:])]
    found = Sketch(parts, 300, units(vectors).mean(axis=0).astype("f4")).shortlist(query, n)
    assert set(names[np.argsort(-units(vectors) @ units(query))[:n]]) <= set(found)
    assert len(found) < 150 or dimensions < 8 or lean > 3


def test_neighbours_are_the_same_from_memory_as_from_the_server_and_follow_an_edit(dictionary):
    vectors = np.random.default_rng(0).normal(size=(2_000, 20)).astype("f4")
    tags = ["adverb" if row % 400 == 0 else "noun" for row in range(len(vectors))]
    d = dictionary(
        [{"word": f"w{n}", "pos": tags[n], "gloss": "x", "v": v.tolist()} for n, v in enumerate(vectors)]
    )
    for row in range(1, 61):
        pos = [None, "noun", "adverb"][row % 3]
        order = np.argsort(-units(vectors) @ units(vectors[row]))[1:]
        expected = [f"w{other}" for other in order if pos in (None, tags[other])][:10]
        assert [match.word for match in d.similar(f"w{row}", pos=pos)] == expected
    d.add("twin", "x", vectors={"v": vectors[1]})
    assert d.similar("w1")[0].word == "twin"


def test_a_trained_space_answers_with_headwords_and_a_new_word_goes_by_its_gloss(english, entries):
    english.train("graph")
    english.remove(english.lookup("puppy")[0].id)
    found = {match.word for match in english.similar("dog", n=100)}
    assert found == {entry["word"] for entry in entries} - {"dog", "puppy"}
    english.add("sparrow", "a small brown songbird")
    assert english.similar("sparrow")[0].word == "wren"
    with pytest.raises(NotFoundError, match="Train it again"):
        english.similar("sparrow", "graph")


def test_a_mistyped_part_of_speech_is_refused_with_those_that_there_are(dictionary, pets):
    d = dictionary(pets)
    for call, text in (
        (d.similar, "cat"),
        (d.words, "*"),
        (lambda *a, **k: d.search(*a, **k, space="v"), "cat"),
    ):
        assert call(text, pos="adv") == []
        with pytest.raises(InputError, match=r"no part of speech 'nuon'\. It has: noun"):
            call(text, pos="nuon")
