import json
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from psycopg.conninfo import make_conninfo

import lexicon
from lexicon import encoders
from lexicon.evaluate.scores import score

DIMENSIONS = 12


def world(count, seed=0, headwords=True):
    """A sense's vector is the sum of its gloss words' meanings. Only half of those words have entries."""
    meanings = np.random.default_rng(99).normal(size=(40, DIMENSIONS))
    words = ["".join(np.random.default_rng(n).choice(list("bcdfgklmnp"), 6)) for n in range(40)]
    random, records = np.random.default_rng(seed), []
    for place in range(count):
        used = random.choice(40, 3, replace=False)
        vector = 10 * (meanings[used].sum(axis=0) + 1) + random.normal(size=DIMENSIONS)
        gloss = " ".join(words[n] for n in used)
        records.append(
            {"id": f"{seed}.{place}", "word": f"w{seed}x{place}", "gloss": gloss, "v": vector.tolist()}
        )
    if seed == 0:
        records += [{"word": words[n], "gloss": "", "v": (meanings[n] + 0.3).tolist()} for n in range(20)]
    return records if headwords else [{k: v for k, v in r.items() if k != "word"} for r in records]


def scores(dictionary, records, space="v", **options):
    predicted = dictionary.predict([record["gloss"] for record in records], space, **options)
    return score(predicted, np.array([record[space] for record in records], np.float32))


def tokens(db):
    return db.sql("select token from model order by number")


pytestmark = pytest.mark.filterwarnings("ignore::lexicon.UnknownGlossWarning")


@pytest.mark.parametrize(("count", "headwords"), [(180, True), (180, False), (700, True)])
def test_the_default_beats_maxids_at_the_targets_scale(dictionary, count, headwords):
    found, unseen = dictionary(world(count, headwords=headwords)), world(200, seed=1)
    learned, maxids = scores(found, unseen), scores(found, unseen, method="maxids")
    assert learned["rank"] < min(0.05, maxids["rank"] / 3)
    assert learned["cos"] > max(0.85, maxids["cos"])
    assert learned["mse"] < maxids["mse"] / 3


@pytest.mark.parametrize("senses", [1, 2, 5])
def test_it_works_on_a_handful_of_senses(dictionary, pets, senses):
    vectors = dictionary(pets[-senses:]).predict(["cats", "", "zzz"])
    assert np.isfinite(vectors).all() and vectors.any(axis=1).all()
    assert vectors[0].argmax() == 1


def test_a_gloss_gets_the_same_vector_alone_in_a_batch_in_another_client_and_in_sql(db, url, dictionary):
    found, glosses = dictionary(world(100)), [record["gloss"] for record in world(30, seed=1)]
    batch = found.predict(glosses)
    np.testing.assert_array_equal(batch, [found.predict(gloss) for gloss in glosses])
    with lexicon.connect(url) as other:
        np.testing.assert_array_equal(batch, other["d"].predict(glosses))
    np.testing.assert_array_equal(batch[0], db.sql("select lexicon.predict('d', %s, 'v')", glosses[:1])[0][0])


def test_it_is_refitted_after_many_edits_and_not_after_each(db, dictionary):
    found = dictionary(world(100))
    found.fit(search=False)
    first = tokens(db)
    found.remove(found.add("novel", "new", vectors={"v": np.ones(DIMENSIONS)}).id)
    with pytest.warns(UserWarning, match="may remember"):
        found.predict("novel")
    assert tokens(db) == first
    dictionary(world(30, seed=2), append=True)
    found.predict("novel")
    assert len(second := tokens(db)) == 1 and second != first
    found.fit(search=False, force=True)
    assert tokens(db) != second


def test_first_uses_at_once_store_one_model(db, url, dictionary):
    dictionary(world(100))

    def first_use(_):
        with lexicon.connect(url) as own:
            return own["d"].predict("anything")

    with ThreadPoolExecutor(3) as pool:
        assert len({vector.tobytes() for vector in pool.map(first_use, range(3))}) == 1
    assert len(tokens(db)) == 1


def test_a_caller_that_cannot_write_uses_what_is_stored(url, dictionary):
    found = dictionary(world(50))
    with lexicon.connect(make_conninfo(url, options="-c default_transaction_read_only=on")) as reader:
        with pytest.raises(lexicon.NotFittedError, match="lexicon fit -d d"):
            reader["d"].predict("anything")
        before = found.predict("anything")
        for record in world(20, seed=2):
            found.add(record["word"], record["gloss"])
        np.testing.assert_array_equal(reader["d"].predict("anything"), before)


def test_explain_shows_what_each_part_contributed(dictionary):
    found, gloss = dictionary(world(100)), world(1, seed=1)[0]["gloss"]
    explanation = found.explain(gloss)
    assert set(explanation.parts) == {"composition", "words", "n-grams", "pairs", "mean"}
    assert sum(explanation.parts.values()) == pytest.approx(1)
    assert "n-grams" in str(explanation)
    np.testing.assert_array_equal(explanation.vector, found.predict(gloss))
    assert not found.explain(gloss, method="maxids").parts


def test_only_a_gloss_that_tells_nothing_gives_a_warning(dictionary, pets):
    with pytest.warns(lexicon.UnknownGlossWarning, match="2 of 4"):
        dictionary(pets).predict(["cat", "coins", "the", "zzz"])


def test_glosses_predict_the_vectors_of_a_linked_dictionary(db, dictionary, task_file):
    turn = np.random.default_rng(5).normal(size=(DIMENSIONS, 7))

    def translated(records):
        return [r | {"id": f"x{r['id']}", "enId": r["id"], "v": (r["v"] @ turn).tolist()} for r in records]

    source = dictionary(world(200), name="en")
    mapped = translated(world(200)[:120])
    dictionary([{"id": r["id"], "gloss": "", "v": r["v"]} for r in mapped], "ar", "ar")
    with pytest.raises(lexicon.NotFoundError, match="--link"):
        source.predict("anything", target="ar")
    links = task_file([*mapped, mapped[0] | {"enId": "absent"}])
    summary = db.import_file(links, name="ar", link="en").summary
    assert (summary.added, sum(summary.skipped.values())) == (120, 1)
    assert db.import_file(links, name="ar", link="en").summary.added == 0
    assert db.sql("select * from links order by id limit 1") == [("ar", "x0.0", "en", "0.0")]
    with pytest.raises(lexicon.InputError, match="must be in `name`"):
        db.import_file(links, name="en", link="ar")
    unseen = translated(world(100, seed=1))
    assert scores(source, unseen, target="ar")["rank"] < 0.1
    assert scores(source, unseen, target="ar", method="maxids")["rank"] < 0.35
    db.drop("ar")
    assert db.sql("select count(*), (select count(*) from link) from model") == [(1, 0)]


def test_evaluate_compares_the_variations(cli, dictionary, task_file):
    dictionary(world(60))
    printed = cli(
        "evaluate", task_file(world(20, seed=1)), "--rank-similarity", "--second-pass", "--json"
    ).stdout
    assert [row["method"] for row in json.loads(printed)] == [
        method + variation
        for method in ("learned", "maxids")
        for variation in ("", "+rank-similarity", "+second-pass")
    ]


def test_rank_similarity_takes_a_sense_added_after_its_tables(dictionary):
    found = dictionary(world(60))
    found.fit(rank_similarity=True)
    found.add("novel", "new", vectors={"v": np.eye(DIMENSIONS)[0]})
    assert found.predict("novel", method="maxids", rank_similarity=True)[0] == 1


def test_the_second_pass_ties_a_synonym_to_the_sense_that_agrees(dictionary):
    found = dictionary(
        [
            {"id": "far", "word": "start", "gloss": "commence", "v": [0.0, 1.0]},
            {"id": "near", "word": "start", "gloss": "get going", "v": [1.0, 0.1]},
            {"id": "b", "word": "begin", "gloss": "commence", "v": [1.0, 0.0]},
            {"id": "o", "word": "open", "gloss": "commence", "v": [1.0, -0.1]},
        ]
    )
    for second_pass, ids in ((False, {"far", "b", "o"}), (True, {"near", "b", "o"})):
        [choice] = found.explain("commence", method="maxids", second_pass=second_pass)
        assert ({sense.id for sense in choice.senses}, choice.via) == (ids, "synonym")


def test_a_language_model_brings_in_the_word_that_a_gloss_means(dictionary, monkeypatch):
    """The glosses of a kind share no word with each other, or with the questions."""
    animals = (
        "purrs and meows, barks at strangers, king of jungle, hops with long ears, gives us wool, woolly lamb"
    )
    colours = (
        "shade like blood, hue between grey tones, how grass looks, sky's tint, darkest colour, snowy paint"
    )
    found = dictionary(
        [{"gloss": gloss, "v": [1.0, 0.0], "w": [1.0, 0.0]} for gloss in animals.split(", ")]
        + [{"gloss": gloss, "v": [0.0, 1.0], "w": [0.0, 1.0]} for gloss in colours.split(", ")]
    )
    read, sizes = encoders.read_glosses, []
    monkeypatch.setattr(encoders, "read_glosses", lambda m, texts: sizes.append(len(texts)) or read(m, texts))
    unseen = ["striped African beast", "red mixed into yellow", "farm bird that clucks", "pale violet dye"]
    encoder = "HuggingFaceTB/SmolLM2-135M-Instruct"
    for space in "vw":
        together = found.predict(unseen, space, encoder=encoder)
        assert together.argmax(axis=1).tolist() == [0, 1, 0, 1]
    assert sizes == [12, 4]
    np.testing.assert_array_equal([found.predict(gloss, "w", encoder=encoder) for gloss in unseen], together)
    assert found.explain(unseen[0], "v", encoder=encoder).parts["encoder"] > 0


def test_an_encoder_brings_in_what_the_dictionary_never_says(dictionary):
    animals = "dog cat horse cow sheep goat lion tiger wolf fox bear rabbit mouse deer pig camel zebra monkey"
    tools = "hammer saw drill wrench chisel pliers shovel rake axe file clamp knife spade hoe scissors mallet"
    found = dictionary(
        [{"gloss": word, "v": [1.0, 0.01 * n, 0.0]} for n, word in enumerate(animals.split())]
        + [{"gloss": word, "v": [0.0, 0.01 * n, 1.0]} for n, word in enumerate(tools.split())]
    )
    unseen, encoder = ["elephant", "giraffe", "screwdriver", "trowel"], "Xenova/all-MiniLM-L6-v2"
    assert found.predict(unseen, encoder=encoder).argmax(axis=1).tolist() == [0, 0, 2, 2]
    assert found.explain("elephant", encoder=encoder).parts["encoder"] > 0.05
    with pytest.raises(lexicon.InputError, match="learned"):
        found.predict("cat", method="maxids", encoder=encoder)


@pytest.mark.parametrize("call", ["evaluate", "predict_file", "fit"])
def test_senses_that_were_removed_do_not_leak_into_scores(dictionary, task_file, tmp_path, call):
    kept, held = world(100), world(4, seed=1)
    found, gold, output = dictionary(kept + held), task_file(held), tmp_path / "out.json"
    found.fit(search=False)
    for record in held:
        found.remove(record["id"])
    with pytest.warns(UserWarning, match="may remember senses that were removed.*lexicon fit -d d"):
        leaked = scores(found, held)["mse"]
    with warnings.catch_warnings(action="error"):
        if call == "evaluate":
            [row] = found.evaluate(gold, method="learned")
        elif call == "predict_file":
            found.predict_file(gold, output)
            row = lexicon.score(output, gold)["v"]
        else:
            found.fit(search=False)
            row = scores(found, held)
    assert row["mse"] == pytest.approx(scores(dictionary(kept, name="fresh"), held)["mse"], rel=1e-4)
    assert row["mse"] != pytest.approx(leaked, rel=0.01)


def test_scores_refit_nothing_while_the_senses_stay_as_they_are(db, dictionary, task_file):
    found, gold = dictionary(world(100)), task_file(world(4, seed=1))
    found.evaluate(gold)
    first = tokens(db)
    found.train("graph", dimensions=4)
    found.evaluate(gold)
    found.fit("v", search=False)
    assert tokens(db) == first
