"""No answer comes from what an import or an edit has outdated."""

import json

import numpy as np
import pytest

import lexicon
from lexicon.api.dictionary import Dictionary
from lexicon.api.handle import Handle

TERMS = {
    "invoice": "a bill that asks a customer for payment",
    "receipt": "a paper that proves a payment by a customer",
    "refund": "a payment back to a customer",
    "oak": "a tree with hard wood and lobed leaves",
    "pine": "a tree with soft wood and thin leaves",
    "birch": "a tree with white bark and small leaves",
}


def edition(seed):
    vectors = np.random.default_rng(seed).normal(size=(len(TERMS), 8)).tolist()
    return [{"id": w, "word": w, "gloss": TERMS[w], "v": v} for w, v in zip(TERMS, vectors, strict=True)]


def glossary(**changed):
    return [{"word": word, "gloss": gloss} for word, gloss in (TERMS | changed).items()]


def reader_of(d):
    """As SQL and the web server have it."""
    return Dictionary(Handle(d._handle.database, d.name, is_passive=True))


def test_a_replace_refits_the_predictor_that_readers_use(dictionary, db):
    (d := dictionary(edition(0))).fit(search=False)
    old = reader_of(d).predict("a tall tree")
    summary = dictionary(edition(1), replace=True).summary
    assert (summary.refitted, summary.outdated) == (["learned predictor for d v"], [])
    expected = dictionary(edition(1), name="fresh").predict("a tall tree")
    [(in_sql,)] = db.sql("select predict('d', 'a tall tree')")
    np.testing.assert_allclose(in_sql, expected, atol=1e-5)
    assert not np.allclose(old, expected, atol=0.1)


def test_without_refitting_readers_refuse_with_the_remedy(dictionary, db):
    (d := dictionary(edition(0))).fit(search=False)
    (reader := reader_of(d)).predict("a tall tree")
    records = edition(0)[:-1] + edition(1)[-1:]
    assert "lexicon fit -d d" in dictionary(records, replace=True, fit=False).summary.outdated[0]
    with pytest.raises(lexicon.NotFittedError, match="lexicon fit -d d"):
        reader.predict("a tall tree")
    d.fit(search=False)
    expected = dictionary(records, name="fresh").predict("a tall tree")
    np.testing.assert_allclose(reader.predict("a tall tree"), expected, atol=1e-5)


def test_a_replaced_space_of_words_gets_its_predictor_back(dictionary, db, tmp_path):
    d = dictionary(glossary())
    for scale in 1, -1:
        (tmp_path / "w.vec").write_text(f"2 2\noak {scale} 0\npine {scale} 0.1\n")
        db.import_file(tmp_path / "w.vec", name="d", space="w", replace=True)
        assert scale * (d if scale > 0 else reader_of(d)).predict("a tree")[0] > 0


@pytest.mark.parametrize("fit", [True, False])
def test_a_graph_space_follows_an_update_or_refuses(dictionary, db, fit):
    (d := dictionary(glossary())).train("graph", dimensions=4, seed=3)
    assert d.similar("refund")[0].word in ("invoice", "receipt")
    update = glossary(refund="a tree with red wood and long leaves")
    dictionary(update, replace=True, fit=fit)
    if not fit:
        with pytest.raises(lexicon.NotFittedError, match="lexicon fit -d d"):
            d.similar("oak")
        with pytest.raises(lexicon.DatabaseError, match="lexicon fit -d d"):
            db.sql("select * from nearest('d', 'graph', '[1,0,0,0]')")
        d.fit(search=False)
    (fresh := dictionary(update, name="fresh")).train("graph", dimensions=4, seed=3)
    ours, theirs = ([(m.word, m.score) for m in each.similar("refund")] for each in (reader_of(d), fresh))
    assert ours == theirs


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_reworded_or_removed_term_loses_its_trained_vector(dictionary, db, has_ids):
    def records(**changed):
        return [record | ({"id": record["word"]} if has_ids else {}) for record in glossary(**changed)]

    (d := dictionary(records())).train("glove", "g", dimensions=4, min_count=1)
    summary = dictionary(records(refund="a kind of fish"), replace=True).summary
    assert "lexicon train glove -d d --space g --replace" in summary.outdated[0]
    d.remove(d.lookup("oak")[0])
    words = {word for (word,) in db.sql("select word from vectors")}
    assert words & TERMS.keys() == TERMS.keys() - {"refund", "oak"}


def test_single_edits_leave_a_reader_its_predictor(dictionary):
    (d := dictionary(edition(0))).fit(search=False)
    for number in range(30):
        d.add(f"tree{number}", "a tree", vectors={"v": [1.0] * 8})
    assert reader_of(d).predict("a tall tree").any()


def test_an_update_completes_the_vectors_of_embed(dictionary, db):
    dictionary(glossary()).embed(space="e")
    d = dictionary(glossary(refund="a kind of fish", elm="a tall tree"), replace=True)
    assert db.sql("select count(*) from vectors") == [(7,)]
    assert reader_of(d).search("an animal that swims")[0].word == "refund"


def test_a_handle_lets_go_of_the_models_that_were_replaced(dictionary, db):
    import gc

    from lexicon.predict.learned import Model

    def alive():
        gc.collect()
        return sum(type(thing) is Model for thing in gc.get_objects())

    reader, counts = reader_of(dictionary(edition(0))), []
    for seed in range(4):
        db.drop("d")
        dictionary(edition(seed)).fit(search=False)
        reader.predict("a tree")
        counts.append(alive())
    assert len(set(counts)) == 1


def test_an_export_of_a_space_of_words_has_its_vectors(dictionary, db, tmp_path):
    d = dictionary(glossary())
    (tmp_path / "w.vec").write_text("2 2\noak 1 0.5\nelm 0 1\n")
    db.import_file(tmp_path / "w.vec", name="d", space="w")
    with pytest.warns(UserWarning, match="1 words .* are no headwords"):
        d.export(tmp_path / "out.json", "w")
    written = json.loads((tmp_path / "out.json").read_text())
    assert {record["word"]: record["w"] for record in written if record.get("w")} == {"oak": [1, 0.5]}


def test_an_exported_word_points_where_searches_take_it(dictionary, tmp_path):
    d = dictionary([{"word": "bank", "gloss": g, "v": v} for g, v in (("a", [9.0, 0.0]), ("b", [0.0, 1.0]))])
    d.export(tmp_path / "out.vec")
    _, x, y = (tmp_path / "out.vec").read_text().splitlines()[1].split()
    assert float(x) == float(y) == pytest.approx(5 / 2**0.5)
