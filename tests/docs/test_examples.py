"""Every fenced block of the README and the docs runs, in its page's order, and so does each of examples/."""

import io
import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

import lexicon
from lexicon.cli.group import lexicon as command_line

ROOT = Path(__file__).parents[2]
PAGES = {
    page.name: page
    for page in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
# These pages run on the very files that they name, so a table that they show must start as the real one does.
REAL_OUTPUT = {"developer.md", "lexicographer.md"}
# A block is not run if one of its lines starts so.
NOT_RUN = {
    r"make |\.ci/run|pytest ": "these run the tests",
    r"pip install ": "it would change the environment under test",
    r"docker ": "it needs an engine",
    r"git worktree ": "it would change the repository",
    r"python -m benchmarks\.(?!training\.selection)": "they take minutes",
    r'\{"mcpServers"': "it is another program's setting",
    r"python fuzz/": "a fuzzer runs until it is stopped",
}
WORDNET, ENGLISH = "lexicon import wordnet --name wordnet", "lexicon import en.train.json"
ARABIC, TERMS = "lexicon import ar.train.json", "lexicon import glossary.xlsx --name terms"
# What a page takes its reader to have already, as blocks that come before its own.
GIVEN = {
    "README.md": [("sh", WORDNET)],
    "backups.md": [("sh", ENGLISH)],
    "database.md": [
        ("sh", ENGLISH),
        ("python", "from distributed import Client; chunks = [['a river'], ['a pet']]"),
        ("python", "dask = stack.enter_context(Client(processes=False, dashboard_address=None))"),
    ],
    "datamuse.md": [("sh", WORDNET)],
    "dictionaries.md": [("sh", WORDNET)],
    "exporting.md": [("sh", TERMS)],
    "importing.md": [("sh", WORDNET)],
    "prediction.md": [("sh", f"{ARABIC} && {ENGLISH}")],
    "sql.md": [("sh", f"{ENGLISH} && lexicon fit")],
    "training.md": [("sh", f"{WORDNET} && {TERMS}")],
    "web.md": [("sh", f"{WORDNET} && {ARABIC}")],
}
# How the first row of the last query under a heading starts.
FIRST_ROWS = {
    "The defining vocabulary": ("river", 4),
    "The least typical glosses": ("fish", 2.0),
    "The same, in one batch": ("fish", 2.0),
    "What a draft gloss would be taken for": ("money", "money in coins", 0.0),
    "Why a gloss came out so": ("bank", "exact", 3, "the side of a river"),
    "The words with the most senses": ("bank", 3),
    "Headwords that differ only in case or marks": ("cat", "Cat, cat"),
    "Senses without an example": ("bank", "a place for money"),
}
SERVED, OWN_SERVER = re.compile(r"(localhost|127\.0\.0\.1):8000"), re.compile(r"postgresql://\S+")
BASH = 'curl() { command curl --fail-with-body --silent --show-error --noproxy "*" "$@"; }; '


def blocks(page):
    """The heading, the language and the text of each fenced block."""
    heading, text = "", page.read_text(encoding="utf-8")
    for found in re.finditer(r"^#+ ([^\n]*)|^ *```(\w*)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        if found[1]:
            heading = found[1]
        else:
            yield heading, found[2], found[3]


def first_answer(printed):
    """The first cell of a table's first row."""
    found = re.search(r"─\n(.*?)  ", printed)
    return found and found[1]


class Reader:
    """Does what a page says, on databases of the test's own. A block's language says how."""

    def __init__(self, stack, db, url, new_database, captured):
        self.stack, self.new_database, self.captured = stack, new_database, captured
        self.connection = stack.enter_context(psycopg.connect(url, autocommit=True))
        self.names = {"lexicon": lexicon, "db": db, "stack": stack}
        self.address = None
        self.first_answers = []

    def run(self, language, text):
        if any(re.search(f"^(\\$ )?({start})", text, re.MULTILINE) for start in NOT_RUN):
            return None
        if language in ("json", "yaml"):
            Path(f"record.{language}").write_text(text, encoding="utf-8")
            return self.sh(f"lexicon import record.{language} --name record")
        assert language in ("sh", "console", "python", "sql"), f"No way to run ```{language}\n{text}"
        return getattr(self, language)(text)

    def here(self, text):
        """With the addresses of the test's servers."""
        assert self.address or not SERVED.search(text), f"Nothing was served before: {text}"
        text = SERVED.sub(lambda _: self.address, text)
        return OWN_SERVER.sub(lambda _: shlex.quote(self.new_database()), text)

    def sh(self, text):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "stdin", io.StringIO("y\n" * 9))  # `drop` asks
            for line in text.replace("\\\n", "").splitlines():
                for command in line.split(" && "):
                    self.command(self.here(command), patch)

    def command(self, text, patch):
        words = shlex.split(text, comments=True)
        match words:
            case []:
                pass
            case ["export", setting]:
                patch.setenv(*setting.split("=", 1))
            case ["lexicon", "serve", *options]:
                self.serve(options)
            case ["lexicon", *arguments] if not re.search(r" [|<>] ", text):  # a process costs a second
                assert not command_line.main(arguments, "lexicon", standalone_mode=False), text
            case ["lexicon" | "curl" | "python", *_]:
                subprocess.run(["bash", "-o", "pipefail", "-c", BASH + text], check=True)
            case _:
                pytest.fail(f"No way to run: {text}")

    def serve(self, options):
        command = ["lexicon", "serve", *options, "--port=0"]
        server = self.stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.stack.callback(server.send_signal, signal.SIGINT)
        self.address = urlsplit(server.stdout.readline().strip()).netloc
        assert self.address

    def console(self, text):
        """For each table that the block shows, it notes the first answer there and the one that it got."""
        for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, shown = step.partition("\n")
            self.captured.readouterr()
            self.sh(command)
            if answer := first_answer(shown):
                self.first_answers.append((answer, first_answer(self.captured.readouterr().out)))

    def python(self, text):
        exec(self.here(text), self.names)
        for future in self.names.pop("futures", ()):
            future.result()

    def sql(self, text):
        """The rows of the last statement."""
        cursors = [self.connection.execute(statement) for statement in text.split(";\n")[:-1]]
        return cursors[-1].fetchall() if cursors[-1].description else []


@pytest.fixture
def reader(files, db, url, new_database, monkeypatch, capfd):
    monkeypatch.setenv("LEXICON_DATABASE_URL", url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("LEXICON_TOKEN", raising=False)
    with ExitStack() as stack:
        yield Reader(stack, db, url, new_database, capfd)


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(blocks(page))])
def test_every_block_of_a_page_runs(name, reader):
    for language, text in GIVEN.get(name, ()):
        reader.run(language, text)
    rows = {heading: reader.run(language, text) for heading, language, text in blocks(PAGES[name])}
    if name in REAL_OUTPUT:
        shown, got = zip(*reader.first_answers, strict=True)
        assert got == shown
    if name == "sql.md":
        assert {heading: rows[heading][0][: len(row)] for heading, row in FIRST_ROWS.items()} == FIRST_ROWS


@pytest.mark.parametrize(
    ("language", "text"),
    [("", "lexicon list"), ("sh", "ls"), ("sh", "lexicon lookup cat"), ("sh", "curl localhost:8000/health")],
)
def test_a_block_that_is_unknown_or_wrong_fails(language, text, reader):
    with pytest.raises((AssertionError, pytest.fail.Exception, lexicon.Error)):
        reader.run(language, text)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_runs_and_leaves_nothing(path, url, db):
    assert subprocess.check_output([sys.executable, path], env={**os.environ, "LEXICON_DATABASE_URL": url})
    assert db.list() == []
