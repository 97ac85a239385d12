import json
import re
import subprocess
import sys
from pathlib import Path

import click
import psycopg
import pytest

from lexicon.cli.group import lexicon as command_line

ROOT = Path(__file__).parents[2]


def test_the_main_job_runs_end_to_end(cli, task_file, pets):
    task_file(pets, "en.train.json")
    task_file([{"id": "en.9", "gloss": "a cat", "v": [0.0, 2.0, 0.0]}], "en.dev.json")
    assert re.search(r"language +en\n +senses +5", cli("import", "en.train.json").stdout)
    cli("predict", "en.dev.json", "--method", "maxids", "-o", "out.json")
    scores = {"n": 1, "mse": pytest.approx(1 / 3), "cos": 1, "rank": 1, "p@1": 1, "p@10": 1}
    scores |= {"distinct_p@1": 1, "distinct_p@10": 1}
    assert json.loads(cli("score", "out.json", "en.dev.json", "--json").stdout) == {"v": scores}
    assert "0 of the 1" in cli("evaluate", "en.dev.json", "--method", "maxids").stderr
    assert json.loads(cli("explain", "cats", "--method", "maxids", "--json").stdout) == [
        {"token": "cats", "via": "inflection", "candidates": 1, "id": "en.5", "word": "cat", "weight": 1}
    ]
    assert json.loads(cli("lookup", "Rivers", "--json").stdout) == [
        {
            "id": "en.3",
            "word": "river",
            "pos": "noun",
            "gloss": "a large stream of water",
            "via": "inflection",
        }
    ]
    assert json.loads(cli("export", "-o", "-").stdout)[4]["v"] == [0, 1, 0]
    cli("drop", "en", ok=False)
    assert [row["name"] for row in json.loads(cli("list", "--json").stdout)] == ["en"]
    cli("drop", "en", stdin="y\n")
    assert cli("list", "--json").stdout == "[]\n"


def test_sql_prints_rows_that_stay_text(cli):
    query = "select '=1+1' as a, -2 as a, e'\\x1b[2J' as c, '[1,2]'::vector as v, 1.50 as n, '100%' as p"
    assert json.loads(cli("sql", query, "--json").stdout) == [
        {"a": "=1+1", "a_2": -2, "c": "\x1b[2J", "v": [1, 2], "n": 1.5, "p": "100%"}
    ]
    assert cli("sql", "-", "--csv", stdin=query).stdout.splitlines()[1].startswith("'=1+1,-2,")
    assert cli("sql", "select array['[1,2]'::vector] as v", "--json").stdout == '[{"v":[[1.0,2.0]]}]\n'
    assert " [2J  [1, 2]" in cli("sql", query).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "absent.json"], "absent.json"),
        (["lookup", "cat"], "lexicon import"),
        (["sql", "select from nowhere"], "nowhere"),
        (["db", "stop"], "only the embedded"),
    ],
)
def test_a_mistake_gives_one_message(cli, arguments, message):
    done = cli(*arguments, ok=False)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert message in done.stderr


def test_a_password_is_never_printed(cli, tmp_path):
    url = f"postgresql://me:hunter2@/app?host={tmp_path}"
    for arguments, ok in ((["db", "url"], True), (["db", "status"], False), (["list"], False)):
        done = cli(*arguments, db=url, ok=ok)
        assert "hunter2" not in done.stdout + done.stderr
    assert "hunter2" not in cli("list", db="postgresql://me:hunter2%zz@/app", ok=False).stderr


def test_the_db_commands_run_the_embedded_server(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "home"))
    assert json.loads(cli("db", "status", "--json", db=None).stdout)["running"] is False
    try:
        with psycopg.connect(cli("db", "url", db=None).stdout.strip()) as connection:
            assert connection.execute("select count(*) from lexicon.senses").fetchall() == [(0,)]
        cli("db", "upgrade", db=None)
        status = json.loads(cli("db", "status", "--json", db=None).stdout)
        assert status["running"] and status["procedures"] and status["current"]
    finally:
        assert "has stopped" in cli("db", "stop", db=None).stdout


def test_help_loads_nothing_heavy():
    script = "import sys, lexicon.cli.group; print({'numpy', 'psycopg', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def commands(group=command_line, path="lexicon"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def test_every_command_has_an_example_and_is_in_the_docs():
    pages = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))
    for path, command in commands():
        assert path in command.help
        assert f"`{path.removeprefix('lexicon ')}" in pages
