import pytest
from datamuse import Datamuse

from lexicon.api.service import Service


@pytest.fixture
def client(site):
    client = Datamuse()
    client.api_root = site.url.rstrip("/")
    return client


def words(results):
    return [result["word"] for result in results]


@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        ({"ml": "a pet that purrs", "sp": "???", "max": 1}, {"cat"}),
        ({"sp": "c??"}, {"cat", "cor"}),
        ({"sp": ["*t", "c??"]}, {"cat"}),
        ({"sp": "*LY"}, {"chilly", "quickly"}),
        ({"sp": "c@#,-r"}, {"cat"}),
        ({"sp": "c##"}, set()),
        ({"sp": "//knab"}, {"bank"}),
        ({"rel_gen": "animal", "sp": "*+godcat"}, {"cat", "dog"}),
        ({"rel_com": "river"}, {"bank"}),
        ({"rel_par": "bank"}, {"river"}),
        ({"rel_com": "bank"}, set()),
        ({"topics": "pets", "lc": "house"}, set()),
        ({"sp": "rivr"}, {"river"}),
        ({"rel_syn": "dogs"}, {"hound"}),
        ({"rel_ant": "hot"}, {"cold", "chilly"}),
        ({"rel_ant": "chilly"}, {"hot"}),
        ({"rel_spc": "cat"}, {"animal", "beast"}),
        ({"rel_gen": "animal"}, {"cat", "house cat", "dog", "hound"}),
        ({"rel_gen": "animal", "sp": "h*"}, {"house cat", "hound"}),
        ({"rel_gen": "animal", "rel_syn": "dog"}, {"hound"}),
        ({"rel_gen": "animal", "sp": "hownd"}, {"hound"}),
        ({"rel_gen": "animal", "ml": "it barks", "max": 2}, {"dog", "hound"}),
        ({"rel_syn": ["dog", "cat"]}, set()),
        ({"rel_syn": "unheard"}, set()),
        ({"sp": "ك*", "v": "ar"}, {"كِتَاب"}),
        ({}, set()),
    ],
)
def test_constraints_intersect(client, constraints, expected):
    assert sorted(words(client.words(**constraints))) == sorted(expected)


def test_a_word_does_not_mean_like_itself_and_scores_fall(client):
    results = client.words(ml="dog", max=5)
    scores = [result["score"] for result in results]
    assert len(results) == 5 and "dog" not in words(results) and set(results[0]) == {"word", "score"}
    assert all(type(score) is int for score in scores) and scores == sorted(set(scores), reverse=True)


def test_metadata_has_every_sense_of_a_word(client):
    results = {result["word"]: result for result in client.words(sp="*", md="dp")}
    assert results["cat"]["defs"] == ["n\ta small pet that purrs", "v\tbeat with a whip"]
    tags = [results[word]["tags"] for word in ("cat", "bank", "hot", "quickly", "cor")]
    assert tags == [["n", "v"], ["n"], ["adj"], ["adv"], ["u"]]


@pytest.mark.parametrize(
    ("hint", "first"), [({"lc": "House"}, "cat"), ({"topics": "low temperature"}, "cold")]
)
def test_a_hint_only_reorders(client, hint, first):
    plain, hinted = (words(client.words(sp="*-ih", **given)) for given in ({}, hint))
    assert hinted[0] == first != plain[0] and sorted(hinted) == sorted(plain)
    assert words(client.words(sp="*-ih", max=1, **hint)) == [first]


def test_the_word_to_the_right_is_a_hint(db, dictionary):
    dictionary([{"word": "iced tea", "gloss": "Green tea, or green TEA with ice; steam"}])
    served = Service(db).dictionary("d")
    assert served.beside("tea", "before") == ["green", "iced"]


def test_the_query_is_echoed_once_with_its_metadata(client):
    [echo] = client.words(sp="river", qe="sp", md="pfd")
    assert (echo["word"], echo["tags"][:2], echo["defs"]) == (
        "river",
        ["query", "n"],
        ["n\ta large stream of water"],
    )
    assert float(echo["tags"][2].removeprefix("f:")) > 0  # a gloss uses it
    assert client.words(ml="qwzx", qe="ml", md="f")[0]["tags"] == ["query", "f:0.000000"]


def test_frequency_is_the_share_of_the_counts_in_a_million(db, dictionary):
    counts = [("the", 70), ("owl", 10), ("owl", 20), ("ai", None)]
    dictionary(
        [
            {
                "headwords": [{"word": word, "frequency": count}],
                "gloss": f"sense {count}",
                "_as_written": True,
            }
            for word, count in counts
        ]
    )
    assert Service(db).dictionary("d").frequencies(["owl", "ai", "none"]) == [300_000, 0, 0]


def test_completion_falls_back_on_near_spellings(client):
    assert sorted(words(client.suggest("ho"))) == ["hot", "hound", "house cat"]
    assert len(client.suggest("ho", max_results=2)) == 2
    assert words(client.suggest("monei")) == ["money"]
    assert client.suggest("") == []


@pytest.mark.parametrize(
    ("name", "value"), [("rel_rhy", "cat"), ("sl", "kat"), ("md", "r"), ("qe", "ml"), ("max", 1001)]
)
def test_what_is_not_supported_is_named(site, name, value):
    assert f"`{name}`" in site.refusal(400, "words", sp="cat", **{name: value})


def test_a_listed_synonym_means_like_its_headword(db, url, serve, tmp_path):
    (sheet := tmp_path / "terms.csv").write_text(
        "term,definition,synonyms\nsupplier,a firm that sells us goods,vendor\nleave,days off work,\n"
    )
    db.import_file(sheet, lang="en").fit(search=True, encoder="none")
    site = serve(url, "--no-fit")
    assert words(site.ask("words", ml="it sells goods", max=2)) == ["supplier", "vendor"]
    assert words(site.ask("words", ml="supplier", max=1)) == ["vendor"]
    [found] = site.ask("words", ml="it sells goods", rel_syn="supplier", md="d")
    assert (found["word"], found["defs"]) == ("vendor", ["u\ta firm that sells us goods"])


def test_related_words_come_from_a_spreadsheet_and_from_wiktionary(db, tmp_path):
    (sheet := tmp_path / "terms.csv").write_text(
        "term,definition,synonyms\nreserve,money set aside,provision\n"
    )
    (lines := tmp_path / "wiki.jsonl").write_text(
        '{"word": "up", "lang_code": "en", "pos": "adv",'
        ' "senses": [{"glosses": ["to a higher place"], "antonyms": [{"word": "down"}]}]}\n'
    )
    db.import_file(sheet, lang="en")
    db.import_file(lines)
    service = Service(db)
    assert service.dictionary("terms").related("reserve", "synonyms") == ["provision"]
    assert service.dictionary("terms").related("provision", "synonyms") == ["reserve"]
    assert service.dictionary("wiki").related("up", "antonyms") == ["down"]
