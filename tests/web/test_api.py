import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lexicon
from lexicon.api.plain import to_json
from lexicon.api.service import Service


@pytest.fixture
def en(site, site_db):
    with lexicon.connect(site_db) as db:
        yield db["en"]


def test_each_answer_is_the_python_one_as_json(site, en):
    pet = "a pet that purrs"
    for path, given, expected in [
        ("lookup", {"word": "cats"}, en.lookup("cats")),
        ("search", {"q": pet, "n": 3}, en.search(pet, 3)),
        ("search", {"q": pet, "pos": "adj", "pattern": "c*"}, en.search(pet, pos="adj", pattern="c*")),
        ("similar", {"word": "dog", "n": 2}, en.similar("dog", n=2)),
        ("explain", {"gloss": "river bank", "method": "maxids"}, en.explain("river bank", method="maxids")),
    ]:
        rows = json.loads(to_json(expected))
        assert rows and site.ask(f"api/{path}", **given) == [pytest.approx(row, abs=1e-4) for row in rows]


def test_the_default_dictionary_is_listed_first_and_another_can_be_named(site):
    assert [(row["name"], row["senses"]) for row in site.ask("api/dictionaries")] == [("en", 13), ("ar", 3)]
    assert site.ask("api/lookup", word="والكتاب", dictionary="ar")[0]["word"] == "كِتَاب"
    assert "ar, en" in site.refusal(404, "api/lookup", word="cat", dictionary="fr")
    assert "`space`: a, b" in site.refusal(400, "api/explain", gloss="قط", dictionary="ar")


def test_a_search_may_span_dictionaries_be_quick_and_leave_out_weak_words(site):
    found = site.ask("api/search", q="يموء", dictionary=["en", "ar"], quick="true", n=20)
    assert {row["dictionary"] for row in found} == {"en", "ar"}
    assert site.ask("api/search", q="the capital of Peru", min_score=0.5) == []


def test_an_unknown_parameter_is_answered_with_the_known_ones(site):
    assert "These are: dictionary, min_score, n, pattern, pos, q, quick, space." in site.refusal(
        400, "api/search", q="a", limit=1
    )


def test_details_give_every_candidate_and_the_parts(site):
    found = site.ask("api/explain", gloss="river bank", details="true")
    bank = found["choices"][1]
    assert bank["id"] == "shore" and [sense["id"] for sense in bank["senses"]] == ["shore", "lender"]
    assert sum(found["parts"].values()) == pytest.approx(1)


def test_predict_takes_one_gloss_or_a_batch(site, en):
    one = site.post("api/predict", json={"gloss": "river bank"}).json()
    assert one["known"] is True and np.allclose(one["vector"], en.predict("river bank"))
    many = site.post("api/predict", json={"gloss": ["money", "qwzx"], "method": "maxids"}).json()
    assert many["known"] == [True, False] and np.allclose(
        many["vectors"][0], en.predict("money", method="maxids")
    )
    assert site.post("api/predict?dictionary=ar&space=b", json={"gloss": []}).json()["space"] == "b"


def test_annotate_marks_terms_or_chooses_senses_for_given_spans(site):
    text = "🐟 A hound swam to the bank of the river."
    found = site.post("api/annotate", json={"text": text, "min_score": 0}).json()
    assert [(text[row["start"] : row["end"]], row["id"]) for row in found] == [
        ("hound", "dog"),
        ("bank", "shore"),
        ("river", "river"),
    ]
    [given] = site.post(
        "api/annotate?dictionary=en", json={"text": "a cat", "spans": [[2, 5, "cat", "v"]]}
    ).json()
    assert given["id"] == "whip"
    [unnamed] = site.post("api/annotate", json={"text": "a cat", "spans": [[2, 5, None, "v"]]}).json()
    assert unnamed["id"] == "whip"
    assert site.post("api/annotate", json={"text": "a", "spans": [[0, 9, "cat", None]]}).status_code == 400


def test_an_article_has_related_words_and_aliases(site):
    article = site.ask("api/article", word="dog")
    related = {"synonyms": ["hound"], "antonyms": [], "hypernyms": ["animal", "beast"], "hyponyms": []}
    [sense] = article["senses"]
    assert sense["related"] == related | {"meronyms": [], "holonyms": []}
    assert sense["related_ids"]["hypernyms"] == ["animal", "animal"]
    assert {"alias": "dogs", "word": "dog", "via": "inflection", "guessed": True} in article["aliases"]


def test_words_are_counted_and_paged_alike_before_and_after_fit(db, dictionary):
    words = [f"w{a}{b}" for a in "abcdef" for b in "abcdef"]
    made = dictionary(
        [{"word": w, "pos": "n" if "a" in w else "v", "gloss": "a thing"} for w in [*words, "waa", "W.a"]]
    )
    served = Service(db).dictionary("d")
    for _ in range(2):
        pages = [served.word_list("w?@-f", 4, "noun", offset) for offset in (0, 4, 8)]
        assert [page.total for page in pages] == [7] * 3
        found = [match.word for page in pages for match in page.words]
        assert found[0] == "waa" and sorted(found) == ["W.a", "waa", "wae", "wba", "wca", "wda", "wea"]
        made.fit(search=True, encoder="none")


def test_lookups_at_once_each_get_their_own_answer(site):
    words = ["cat", "dog", "nul\0", "river", "nothing"] * 20

    def ask(word):
        with type(site)(site.url, None, None) as session:
            response = session.get("api/lookup", params={"word": word})
        return {sense["word"] for sense in response.json()} if response.ok else response.status_code

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, words)) == [{"cat"}, {"dog"}, 400, {"river"}, set()] * 20


def test_schemathesis_finds_no_fault(site, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = f"--checks={checks} --phases=examples,fuzzing --max-examples=15 --seed=1 --mode=all"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}openapi.json", *options.split()]
    done = subprocess.run(
        [*command, "--suppress-health-check=all"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Tested: 14" in done.stdout, done.stdout + done.stderr
