from psycopg.conninfo import make_conninfo

import lexicon
from lexicon import embedded
from lexicon.api.service import Service


def test_it_answers_503_while_the_database_is_down_and_recovers(serve, task_file, pets, tmp_path):
    url = embedded.start(home := tmp_path / "home")
    try:
        with lexicon.connect(url) as db:
            db.import_file(task_file(pets))
        site = serve(url, "--no-fit")
        before = site.ask("api/lookup", word="cat")
        embedded.stop(home)
        for path in ("health", "api/lookup?word=cat", "api/search?q=cat", "words?sp=cat"):
            assert site.refusal(503, path).startswith("The database cannot be reached. ")
        assert site.get("").ok
        embedded.start(home)
        assert site.ask("health") == {"status": "ok"} and site.ask("api/lookup", word="cat") == before != []
    finally:
        embedded.stop(home)


def test_a_dictionary_that_comes_later_is_looked_up_and_names_the_command(serve, url, db, dictionary, pets):
    site = serve(url)
    assert "lexicon import" in site.refusal(404, "api/lookup", word="cat")
    later = dictionary(pets, name="later")
    assert site.ask("api/lookup", word="cat")[0]["id"] == "en.5"
    for path in ("api/search?q=purrs", "api/explain?gloss=cat"):
        assert "lexicon fit -d later" in site.refusal(409, path)
    assert db.sql("select count(*) from model") == [(0,)]
    later.fit(search=True, encoder="none")
    later.add("owl", "a bird that hoots")
    assert site.ask("api/search", q="it hoots")[0]["word"] == "owl"
    dictionary(pets, name="other")
    site.ask("api/dictionaries")
    assert "`v`: later, other" in site.refusal(400, "words", sp="cat")
    db.drop("later")
    site.refusal(404, "api/lookup", word="cat", dictionary="later")


def test_a_failed_download_leaves_the_dictionary_searchable(serve, url, dictionary, pets, tmp_path):
    dictionary(pets)
    site = serve(url, HF_HUB_CACHE=str(tmp_path / "hub"), HF_HUB_OFFLINE="1")
    assert "could not be downloaded" in site.log.read_text()
    assert site.ask("api/search", q="it purrs")[0]["word"] == "cat"


def test_a_reader_serves_what_is_stored_and_says_what_is_not(url, dictionary):
    dictionary(["قط"], lang="ar")
    notes = []
    with lexicon.connect(make_conninfo(url, options="-c role=lexicon_reader")) as reader:
        service = Service(reader)
        service.prepare(True, notes.append)
        assert service.dictionary(None).lookup("القط")
    assert sum("lexicon fit -d d" in note for note in notes) == 2
