"""Real `lexicon serve` processes, on loopback."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psycopg
import pytest
import requests
from psycopg.conninfo import make_conninfo

import lexicon

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
ENGLISH = [
    ("cat", ["cat", "house cat"], "noun", "a small pet that purrs", [0, 1, 0], [("hypernym", "animal")]),
    ("whip", ["cat"], "verb", "beat with a whip", [0, -1, 1], []),
    ("dog", ["dog", "hound"], "noun", "a pet that barks", [0.1, 1, 0], [("hypernym", "animal")]),
    ("animal", ["animal", "beast"], "noun", "a living creature that moves", [0.5, 1, 0], []),
    ("shore", ["bank"], "noun", "the side of a river", [1, 0.1, 0], []),
    ("lender", ["bank"], "noun", "a place that keeps money", [0, 0.1, 2], []),
    ("river", ["river"], "noun", "a large stream of water", [3, 0, 0], [("mero_part", "shore")]),
    ("money", ["money"], "noun", "coins and notes", [0, 0, 0.5], []),
    ("hot", ["hot"], "adjective", "of high temperature", [1, 1, 1], [("antonym", "cold")]),
    ("cold", ["cold", "chilly"], "adjective", "of low temperature", [1, 1, 0.9], []),
    ("fast", ["quickly"], "adverb", "with speed", [-1, 0, 0], []),
    ("oh", ["cor"], "interjection", "a cry of surprise", [-1, 1, 0], []),
    ("markup", ["<i>tag</i>"], "noun", MARKUP, [-1, 0, 1], []),
]
ARABIC = [("قِطّ", "حيوان أليف يموء"), ("حَيَوَان", "كائن حي يتحرك"), ("كِتَاب", "صحف مجموعة للقراءة")]


class Site(requests.Session):
    def __init__(self, url, process, log):
        super().__init__()
        self.url, self.process, self.log, self.trust_env = url, process, log, False

    def request(self, method, path, **options):
        return super().request(method, self.url + path.lstrip("/"), **options, timeout=60)

    def ask(self, path, **parameters):
        response = self.get(path, params=parameters)
        assert response.status_code == 200, response.text
        return response.json()

    def refusal(self, status, path, **parameters):
        response = self.get(path, params=parameters)
        assert response.status_code == status, response.text
        return response.json()["error"]


@contextmanager
def serving(folder, db, *arguments, **environment):
    command = [sys.executable, "-m", "lexicon", "serve", "--port=0", f"--db={db}", *arguments]
    environment = {**os.environ, "LEXICON_TOKEN": "", **environment}
    log = folder / "serve.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment
        ) as process,
    ):
        try:
            url = process.stdout.readline().strip()
            assert url, log.read_text()
            with Site(url, process, log) as site:
                yield site
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0 and "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments, **environment: stack.enter_context(
            serving(tmp_path, *arguments, **environment)
        )


@pytest.fixture(scope="session")
def site_db(server, tmp_path_factory):
    """Two dictionaries, which no test changes."""
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute("create database site template ready")
    english = [
        {
            "id": id,
            "headwords": [{"word": word} for word in words],
            "pos": pos,
            "gloss": gloss,
            "v": list(map(float, vector)),
            "relations": [{"kind": kind, "target": target} for kind, target in relations],
        }
        for id, words, pos, gloss, vector, relations in ENGLISH
    ]
    arabic = [
        {"word": word, "pos": "noun", "gloss": gloss, "a": [1.0, place], "b": [place, 1.0]}
        for place, (word, gloss) in enumerate(ARABIC)
    ]
    url = make_conninfo(server, dbname="site")
    with lexicon.connect(url) as db:
        for name, records in (("en", english), ("ar", arabic)):
            path = tmp_path_factory.mktemp("site") / f"{name}.json"
            path.write_text(json.dumps([record | {"_as_written": True} for record in records]))
            db.import_file(path, lang=name)
    return url


@pytest.fixture(scope="session")
def site(site_db, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site"), site_db, "-d", "en") as started:
        yield started


@pytest.fixture(scope="session")
def guarded_site(site, site_db, tmp_path_factory):
    options = "-d en --no-fit --allow-host Words.example --allow-origin https://app.example".split()
    with serving(tmp_path_factory.mktemp("site"), site_db, *options, LEXICON_TOKEN="sesame") as started:
        yield started
