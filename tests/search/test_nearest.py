import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexicon
from lexicon.errors import InputError, NotFoundError
from lexicon.search.sketch import Sketch, sketched
from lexicon.store.read import held


def units(vectors):
    return vectors / np.linalg.norm(vectors.astype(float), axis=-1, keepdims=True)


@given(st.integers(0, 999), st.integers(1, 70), st.integers(1, 12), st.sampled_from([0, 3, 300]))
def test_a_shortlist_holds_the_nearest_even_where_all_vectors_point_one_way(seed, dimensions, n, lean):
    chance = np.random.default_rng(seed)
    spreads = chance.exponential(size=dimensions)
    vectors = units(chance.standard_t(1 + seed % 9, (1_201, dimensions)) * spreads + lean).astype("f4")
    query, vectors, read = vectors[0], vectors[1:], []
    sketch = Sketch(sketched([vectors[:70], vectors[70:]], 1_200, vectors.mean(axis=0)), 1_200)
    found = sketch.shortlist(query, n, lambda rows: read.append(len(rows)) or (vectors, rows), 1_200)
    assert set(np.argsort(-vectors.astype(float) @ query, stable=True)[:n]) <= set(found)
    assert max(read) < 600 or dimensions < 8 or lean > 3 or seed % 9 < 4


@pytest.mark.parametrize("limit", ["", "_MOST_NAMED", "_MOST_COMPONENTS"])
def test_a_copy_of_a_space_of_words_changes_no_answer(dictionary, db, url, tmp_path, monkeypatch, limit):
    if limit:
        monkeypatch.setattr(held, limit, 0)
    words = ["dog", "Dog", "dogs", "ice_cream", "ice-cream", "&", "%", *(f"w{n}" for n in range(2_000))]
    vectors = np.random.default_rng(0).normal(size=(len(words), 30))
    vectors[100:160] = vectors[10]  # more ties than a first scan lists
    lines = (f"{word} {' '.join(map(str, vector))}\n" for word, vector in zip(words, vectors, strict=True))
    (tmp_path / "words.txt").write_text(f"{len(words)} 30\n" + "".join(lines))
    dictionary([{"word": word, "gloss": "x"} for word in ("dog", "ice cream", "&", "w1", "W2")])
    d = db.import_file(tmp_path / "words.txt", name="d", space="w")
    asked = [*words[:6], "DOG", "dog's", "ice cream", "w1", "w2", "w3", "w100"]
    first = []
    for word in asked:
        with lexicon.connect(url) as other:
            first.append(other["d"].similar(word))
    assert [match.word for match in first[-1]] == [f"w{n}" for n in range(152, 142, -1)]
    for _ in range(2):
        assert list(map(d.similar, asked)) == first
    with lexicon.connect(url) as other:
        other["d"].add(first[0][0].word, "now a headword")
    assert d.similar("dog")[0].gloss == "now a headword"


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
