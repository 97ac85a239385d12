"""A slip on the command line must not reach another database or dictionary than the one meant."""

import pytest
from click.testing import CliRunner

import lexicon
from lexicon.cli.group import lexicon as command


def run(line):
    return CliRunner().invoke(command, line.split(" "))


@pytest.mark.parametrize("blank", ["", " \n"])
def test_an_empty_url_chooses_no_database(blank, url, db, dictionary, monkeypatch):
    dictionary(["cat"])
    monkeypatch.setenv("LEXICON_DATABASE_URL", url)
    with pytest.raises(lexicon.InputError, match="`db` is empty"):
        lexicon.connect(blank)
    for line in (["drop", "d", "--yes"], ["db", "restore", "-", "--replace"], ["db", "stop"]):
        for arguments in (["--db", blank, *line], [*line, "--db", blank]):
            assert "`db` is empty" in str(CliRunner().invoke(command, arguments).exception)
    assert list(db) == ["d"]

    monkeypatch.setenv("LEXICON_DATABASE_URL", blank)
    with pytest.raises(lexicon.InputError, match=r"LEXICON_DATABASE_URL is empty.*unset it"):
        lexicon.connect()
    with lexicon.connect(url) as named:
        assert list(named) == ["d"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("lookup cat -d a -d b", "-d/--dictionary"),
        ("lookup -da cat --dictionary=b", "-d/--dictionary"),
        ("import a.csv --name a -d b", "--name/-d"),
        ("--db dbname=a db status --db dbname=b", "--db"),
        ("serve --no-fit --fit", "--fit/--no-fit"),
    ],
)
def test_an_option_that_takes_one_value_is_refused_twice(line, name):
    done = run(line)
    assert done.exit_code == 2 and f"{name} is given more than once" in done.stderr


def test_flags_and_options_that_take_several_values_may_be_repeated(url, dictionary, monkeypatch):
    dictionary([{"word": "cat", "gloss": "a pet", "a": [1.0, 0.5], "b": [0.5, 1.0]}])
    monkeypatch.setenv("LEXICON_DATABASE_URL", url)
    assert run("fit --space a --space b --json --json").exit_code == 0
    assert "more than once" not in run("lookup -d d -- -d").output
