"""Real `lexicon serve` processes on loopback, and a browser: Chromium, unless BROWSER_TO_TEST=firefox."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import product

import psycopg
import pytest
import requests
from playwright.sync_api import expect, sync_playwright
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
GLOSSARY = """\
Term,Definition,Owner,Status
Invoice,"A bill for goods that were delivered.
See https://example.org/wiki/Bill_(law), or ask.",Finance,Deprecated
Covenant,A promise in a loan agreement that limits the borrower,Legal,Approved
Accrual,An expense that is recorded before it is paid,Finance,Approved
Balance sheet,A statement of assets and liabilities,Finance,Approved
"""
MIXED = """\
word,definition,root
سفينة,مركب كبير يسير في البحر,سفن
سَفّان,صانع كل سفينة أو مركب,سفن
مركب,ما يركب في البحر مثل سفينة,ركب
بروتوكول,HTTP قواعد نقل البيانات في الشبكة,
كتب,plural of كتاب,كتب
"""

IS_FIREFOX = os.environ.get("BROWSER_TO_TEST") == "firefox"
OFFLINE_CHROMIUM = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *"--disable-gpu --disable-quic --no-first-run --disable-sync".split(),
    *"--disable-background-networking --disable-component-update".split(),
]
OFFLINE_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
DARK_FIREFOX = {"layout.css.prefers-color-scheme.content-override": 0}  # it cannot be set for one page
expect.set_options(timeout=30_000)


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


@pytest.fixture(scope="session")
def shelf(server, tmp_path_factory):
    """A glossary, a dictionary with long lists and articles, and an Arabic one with mixed glosses."""
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute("create database shelf template ready")
    folder, url = tmp_path_factory.mktemp("shelf"), make_conninfo(server, dbname="shelf")
    (folder / "terms.csv").write_text(GLOSSARY)
    (folder / "ar.csv").write_text(MIXED)
    runs = [
        {"id": f"n{n}", "word": "run", "pos": "noun", "gloss": f"score number {n} " * 20} for n in range(9)
    ]
    runs += [{"id": f"v{n}", "word": "run", "pos": "verb", "gloss": f"operate {n} " * 20} for n in range(9)]
    long = [
        *runs,
        {"id": "go", "word": "run", "pos": "verb", "gloss": "move fast on foot", "examples": list("abcd")},
        {
            "word": "sprint",
            "pos": "verb",
            "gloss": "dash",
            "relations": [{"kind": "hypernym", "target": "go"}],
        },
        *(
            {"word": f"s{a}{b}le", "pos": "noun", "gloss": "a thing"}
            for a, b in product("bcdfghjklmnpqrtv", repeat=2)
        ),
        *(
            {"word": word, "pos": "adverb", "gloss": "in a way"}
            for word in ("svvle", "s ple", "commingle", "coming")
        ),
    ]
    (folder / "long.json").write_text(json.dumps([record | {"_as_written": True} for record in long]))
    with lexicon.connect(url) as db:
        db.import_file(folder / "terms.csv", lang="en").fit()
        db.import_file(folder / "long.json", lang="en").fit(search=True, encoder="none")
        db.import_file(folder / "ar.csv", lang="ar").train("graph", dimensions=2)
    with serving(folder, url, "-d", "terms", "--no-fit") as started:
        started.db = url
        yield started


def _program(*names):
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.fail(
            f"These tests need a browser. Put `{names[0]}` on the PATH, or Chromium's path in CHROMIUM."
        )
    return program


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        if IS_FIREFOX:  # this channel drives a stock build, over WebDriver BiDi
            program = _program("firefox", "firefox-esr")
            started = playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=program,
                firefox_user_prefs=OFFLINE_FIREFOX | DARK_FIREFOX,
            )
        else:
            program = _program(os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
            started = playwright.chromium.launch(executable_path=program, args=OFFLINE_CHROMIUM)
        yield started
        started.close()


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test on a script error, a breach of the policy or a request elsewhere.

    A phone is in dark mode.
    """
    faults, pages = [], []

    def open_page(site, query="", is_phone=False, **options):
        if is_phone:
            options["viewport"] = {"width": 360, "height": 700}
            options |= {} if IS_FIREFOX else {"is_mobile": True, "has_touch": True, "color_scheme": "dark"}
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        page.goto(site.url + query)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
