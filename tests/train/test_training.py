import json
import sys

import numpy as np
import pytest

from lexicon import InputError, NotFoundError
from lexicon.api.training import train as training
from lexicon.arrays import unit
from lexicon.train import TRAINERS
from lexicon.train import job as jobs


@pytest.fixture
def d(dictionary, topics):
    return dictionary(topics.records())


def stored(db, space):
    """The vectors of a space's words, and those of its senses."""
    rows = db.sql(f"select id, word, embedding::text from lexicon.vectors where space = '{space}'")
    words = {word: np.float32(json.loads(vector)) for id, word, vector in rows if id is None}
    return words, {id: np.float32(json.loads(vector)) for id, _, vector in rows if id is not None}


def meanwhile(monkeypatch, action):
    """Does something after a trainer has run, and before its space is stored."""
    store = training._store
    monkeypatch.setattr(training, "_store", lambda *arguments: (action(), store(*arguments))[1])


def test_graph_gives_maxids_senses_to_choose_among(dictionary, pets):
    d = dictionary([{**record, "v": None} for record in pets])
    summary = d.train("graph")
    assert (summary.space, summary.senses, summary.dimensions) == ("graph", 5, 300)
    assert summary.settings["method"] == "graph"
    for context, sense in (("river", "en.1"), ("money", "en.2")):
        assert d.explain(f"bank {context}", "graph", method="maxids")[0].id == sense


def test_arabic_glosses_are_read_through_their_clitics(db, dictionary):
    senses = {"كتاب": "أوراق مطبوعة", "مكتبة": "مكان للكتاب", "بحر": "ماء مالح", "سفينة": "مركب يجري بالبحر"}
    dictionary([{"word": word, "gloss": gloss} for word, gloss in senses.items()], lang="ar").train("graph")
    words, _ = stored(db, "graph")
    assert "للكتاب" not in words
    book, library, sea, ship = unit(np.array([words[word] for word in senses]))
    assert min(book @ library, sea @ ship) > max(book @ ship, sea @ library) + 0.3


def test_senses_without_headwords_get_vectors(db, dictionary, topics):
    records = [{"id": record["id"], "gloss": record["gloss"]} for record in topics.records()]
    d = dictionary(records)
    d.train("graph", dimensions=32)
    words, senses = stored(db, "graph")
    assert topics.purity([r["gloss"] for r in records], np.array([senses[r["id"]] for r in records])) > 0.9
    assert topics.purity(list(words), np.array(list(words.values()))) > 0.9
    with pytest.raises(InputError, match="No headword has a gloss"):
        d.train("ae")


def test_relations_join_what_the_glosses_do_not(db, dictionary):
    records = [
        {"id": word, "word": word, "gloss": f"{word}ish {word}like"} for word in ("cat", "pet", "rock")
    ]
    records[0]["relations"] = [{"kind": "hypernym", "target": "pet"}]
    d, cosines = dictionary(records), []
    for relations in (False, True):
        d.train("graph", relations=relations, replace=True)
        words, _ = stored(db, "graph")
        cosines.append(words["cat"] @ words["pet"] - words["cat"] @ words["rock"])
    assert abs(cosines[0]) < 0.2 < 0.4 < cosines[1]


def test_a_space_is_overwritten_only_when_asked(d):
    d.train("graph", "s", dimensions=8)
    with pytest.raises(InputError, match="`replace`"):
        d.train("graph", "s", dimensions=4)
    assert d.info.spaces == {"s": 8}
    d.train("graph", "s", dimensions=4, replace=True)
    assert d.info.spaces == {"s": 4}


def test_senses_may_come_and_go_during_training(db, d, monkeypatch):
    meanwhile(monkeypatch, lambda: (d.remove("s0"), d.add("new", "aword1 aword2")))
    assert d.train("graph", dimensions=8).senses == 95
    assert set(stored(db, "graph")[1]) == {f"s{place}" for place in range(1, 96)}


def test_an_interrupted_run_stores_nothing_and_resumes(db, d, home, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    options = {"dimensions": 8, "epochs": 3}
    assert not d.train("glove", "whole", **options).resumed
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "SAVE_EVERY_SECONDS", 0)
        meanwhile(patch, interrupt)
        with pytest.raises(KeyboardInterrupt):
            d.train("glove", **options)
    assert list(d.info.spaces) == ["whole"]
    assert not d.train("glove", "other", seed=1, **options).resumed
    assert d.train("glove", **options).resumed
    np.testing.assert_equal(stored(db, "glove"), stored(db, "whole"))
    assert not list((home / "checkpoints").iterdir())


def test_a_space_of_senses_can_be_started_from(db, dictionary, pets):
    dictionary(pets).train("retrofit", from_="v", epochs=1, alpha=1)
    words, _ = stored(db, "retrofit")
    np.testing.assert_allclose(words["cat"], [0, 1, 0])
    bank = unit(unit(np.float32([record["v"] for record in pets[:2]])).sum(axis=0, keepdims=True))[0]
    np.testing.assert_allclose(words["bank"], (bank + np.array([0.5, 0, 0.5])) / 2, atol=1e-6)


def test_a_corpus_takes_the_place_of_the_definitions(db, d, tmp_path):
    (corpus := tmp_path / "corpus.txt").write_bytes(("thé vert\n" * 5 + "rare\n").encode("cp1252"))
    with pytest.raises(InputError, match="`encoding`"):
        d.train("word2vec", corpus=corpus)
    summary = d.train("word2vec", corpus=corpus, encoding="cp1252", dimensions=4, epochs=1)
    assert set(stored(db, "word2vec")[0]) == {"thé", "vert"}
    assert (summary.settings["corpus"], summary.settings["window"]) == ("corpus.txt", 5)


def test_neural_models_validate_on_a_split(d, tmp_path):
    d.split(tmp_path, train=0.7, validation=0.15)
    summary = d.train("cpae", split=tmp_path, dimensions=8, epochs=2)
    assert (summary.words, summary.settings["epochs_run"], summary.settings["lambda"] > 0) == (48, 2, True)


def test_mistakes_name_their_remedy(d, monkeypatch):
    mistakes = [
        ("bert", {}, "Choose one of: graph"),
        ("retrofit", {}, "Name one with `from_`"),
        ("graph", {"window": 3}, "no option `window`. It has: `relations`"),
        ("graph", {"corpus": "x.txt"}, "no option `corpus`"),
        ("graph", {"relations": True}, "has no relations"),
        ("graph", {"dimensions": 0}, "`dimensions` must be a whole number from 1"),
        ("graph", {"seed": -1}, "`seed` must be"),
        ("ae", {"lambda_": 2}, "no option `lambda_`"),
        ("ae", {"split": "nowhere"}, "`lexicon split` wrote"),
        ("glove", {"min_count": 1_000}, "lower `min_count`"),
        ("glove", {"learning_rate": float("nan")}, "`learning_rate` must be"),
    ]
    for method, options, message in mistakes:
        with pytest.raises(InputError, match=message):
            d.train(method, **options)
    with pytest.raises(NotFoundError):
        d.train("retrofit", from_="absent")
    for method, trainer in TRAINERS.items():
        if trainer.extra:
            monkeypatch.setitem(sys.modules, trainer.extra, None)
            with pytest.raises(InputError, match=rf"pip install 'lexicon-db\[{trainer.extra}\]'"):
                d.train(method)
    assert not d.info.spaces


def test_the_commands_train_score_and_export_what_gensim_loads(db, d, cli, tmp_path):
    from gensim.models import KeyedVectors

    d.add("ice cream", "aword1 aword2")
    trained = json.loads(cli("train", "graph", "--dimensions", 16, "--json").stdout)
    assert (trained["words"], trained["senses"]) == (49, 97)
    d.export(tmp_path / "out.txt", "graph", format="word2vec")
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "out.txt")
    np.testing.assert_allclose(loaded["ice_cream"], stored(db, "graph")[0]["ice cream"], rtol=1e-6)

    pairs = tmp_path / "pairs.txt"
    pairs.write_text("".join(f"aword{n}\t{'ab'[n % 2]}word{n + 1}\t{n * 7 % 10}\n" for n in range(10)))
    [row] = json.loads(cli("similarity", pairs, "--json").stdout)
    assert row["rho"] == pytest.approx(loaded.evaluate_word_pairs(pairs)[1].statistic)
    assert "definitions / word" in cli("split", "-o", "parts").stdout
