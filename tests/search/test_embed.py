import numpy as np
import pytest

from lexicon import encoders
from lexicon.api.search import embed as embedding
from lexicon.errors import InputError, NotFoundError
from lexicon.store.read import nearest


def words(matches):
    return [match.word for match in matches]


def test_embed_stores_the_encoders_vector_for_every_sense(english, db, entries):
    done = english.embed(space="e")
    assert (done.senses, done.encoded, english.info.spaces) == (len(entries), len(entries), {"e": 384})
    [(stored,)] = db.sql("select embedding from vectors where word = 'puppy'")
    assert stored @ encoders.load(encoders.DEFAULT).encode(["puppy: a young dog"])[0] > 0.97
    assert english.search("doctor", space="e")[0].word == "physician"


def test_embed_resumes_and_then_does_only_what_is_new(english, entries, monkeypatch):
    monkeypatch.setattr(embedding, "_BATCH", 5)
    encode, calls = encoders.Encoder.encode, []

    def interrupted(*arguments):
        calls.append(None)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return encode(*arguments)

    monkeypatch.setattr(encoders.Encoder, "encode", interrupted)
    with pytest.raises(KeyboardInterrupt):
        english.embed()
    assert english.embed().encoded == len(entries) - 10
    assert english.embed().encoded == 0
    english.add("kitten", "a young cat")
    assert english.similar("kittens")[0].word in ("cat", "puppy")
    assert english.similar("cat")[0].word == "kitten"
    assert english.embed().encoded == 1


def test_embed_overwrites_no_other_space(dictionary, pets):
    with pytest.raises(InputError, match="holds other vectors"):
        dictionary(pets).embed(space="v")


def test_similar_words_are_those_with_the_nearest_vectors(dictionary, pets):
    found = dictionary(pets)
    near = found.similar("Rivers")
    assert (near[0].word, near[0].id, near[0].score) == ("bank", "en.1", pytest.approx(1 / 1.01**0.5))
    assert sorted(words(near)) == ["bank", "cat", "money"]
    found.add("lake", "still water")
    with pytest.raises(NotFoundError, match="no vector"):
        found.similar("lake", "v")
    with pytest.raises(NotFoundError, match="Did you mean: river"):
        found.similar("rivre")


def test_similar_needs_no_space(english):
    near = words(english.similar("puppy", n=3))
    assert "puppy" not in near and {"dog", "cat"} & set(near)


def test_similar_reads_a_space_of_words(english, db, tmp_path):
    (path := tmp_path / "words.txt").write_text("4 2\ndog 1 0\nhound 9 1\npuppy 3 1\nbark 0 1\n")
    db.import_file(path, name="d", space="w")
    assert [(m.word, m.id) for m in english.similar("dog", n=2)] == [("hound", None), ("puppy", "2")]
    assert [(m.word, m.id) for m in english.similar("dog", pos="verb")] == [("bark", "4")]


def test_near_spellings_are_suggested(english):
    assert english.suggest("umberlla") == ["umbrella"]
    assert english.suggest("brak") == ["bark"]
    assert english.suggest("ice craem")[0] == "ice cream"
    assert english.suggest("xylophone") == english.suggest("") == []


def test_a_large_space_gets_an_index_that_keeps_its_recall(dictionary, db, monkeypatch):
    monkeypatch.setattr(nearest, "LARGE", 2_000)
    vectors = np.random.default_rng(0).normal(size=(3_000, 6))
    tags = ["verb" if row % 100 == 0 else "adverb" if row % 3 == 0 else "noun" for row in range(len(vectors))]
    records = [
        {"word": f"w{row}", "gloss": f"sense {row}", "pos": tags[row], "v": vector.tolist()}
        for row, vector in enumerate(vectors)
    ]
    found = dictionary(records)
    indexes = "select indexname from pg_indexes where indexdef like '%ivfflat%'"
    assert len(db.sql(indexes)) == 1
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    hits = 0
    for row in range(1, 21):
        near = db.sql(
            "select word from nearest('d', 'v', %s::text::vector, 10)", [str(vectors[row].tolist())]
        )
        hits += len(
            {f"w{other}" for other in np.argsort(-units @ units[row])[:10]} & {word for (word,) in near}
        )
        for pos in None, "adverb", "verb":  # `similar` is exact, at the first call as at the sixtieth
            ranked = [other for other in np.argsort(-units @ units[row])[1:] if pos in (None, tags[other])]
            assert words(found.similar(f"w{row}", pos=pos)) == [f"w{other}" for other in ranked[:10]]
    assert hits >= 0.97 * 200
    dictionary([{"word": "cat", "gloss": "a pet"}], replace=True, force=True)
    assert not db.sql(indexes)
