import dataclasses
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import astuple
from pathlib import Path

import numpy as np
import psycopg
import pytest
from psycopg import errors

import lexicon
from lexicon import embedded

GLOSSES = ["the bank of a river", "money in banks", "a small pet", "qqq"]


def vector(text):
    return np.array(text.strip("[]").split(","), np.float32)


@pytest.fixture
def found(dictionary, pets):
    return dictionary(pets)


@pytest.mark.filterwarnings("ignore::lexicon.UnknownGlossWarning")
def test_the_procedures_give_the_clients_answers(found, connection):
    def rows(query, *parameters):
        return connection.execute(query, parameters).fetchall()

    for call in ("predict('d', 'cat')", "explain('d', 'cat')", "search('d', 'a pet')"):
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="lexicon fit -d d"):
            rows(f"select lexicon.{call}")
    found.fit()
    notices = []
    connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    for method in (None, "maxids"):
        for gloss in GLOSSES:
            [(text,)] = rows("select lexicon.predict('d', %s, 'v', method => %s)::text", gloss, method)
            np.testing.assert_allclose(vector(text), found.predict(gloss, method=method), atol=1e-6)
            assert rows("select * from lexicon.explain('d', %s, method => %s)", gloss, method) == [
                (c.token, c.via, c.candidates, c.id, c.word, pytest.approx(c.weight))
                for c in found.explain(gloss, method=method)
            ]
        batch = "select unnest(lexicon.predict('d', %s::text[], method => %s))::text"
        (null,), *texts = rows(batch, [None, *GLOSSES], method)
        assert null is None
        np.testing.assert_allclose(
            [vector(text) for (text,) in texts], found.predict(GLOSSES, method=method), atol=1e-6
        )
        assert rows(batch, [], method) == []
    assert any("No word is known" in notice for notice in notices)

    for call, matches in {
        "search('d', 'a pet that purrs')": found.search("a pet that purrs"),
        "search('d', 'water', 2, pos => 'n', pattern => '*r*')": found.search(
            "water", n=2, pos="n", pattern="*r*"
        ),
        "search('d', 'money', space => 'v')": found.search("money", space="v"),
        "similar_words('d', 'river', n => 2)": found.similar("river", n=2),
    }.items():
        expected = [(*astuple(match)[:4], pytest.approx(match.score, abs=1e-5)) for match in matches]
        assert rows(f"select word, id, pos, gloss, score from lexicon.{call}") == expected != []
    several = "search(array['d'], 'a smoll pet that purrs', quick => true, min_score => 0.9)"
    assert rows(f"select word, dictionary, corrected from lexicon.{several}") == [
        ("cat", "d", "a small pet that purrs")
    ]
    assert len(list(Path(f"/proc/{connection.info.backend_pid}/task").glob("*"))) <= 1


def test_nulls_give_nothing_and_mistakes_have_their_sqlstates(db, found, connection, tmp_path):
    assert connection.execute(
        "select predict('d', null), predict(null, 'a'), predict('d', null::text[]),"
        " array(select explain('d', null))::text, array(select search('d', null))::text"
    ).fetchall() == [(None, None, None, "{}", "{}")]
    (tmp_path / "model.onnx").write_text("not to be read")
    for call, error, message in [
        ("predict('x', 'cat')", errors.UndefinedObject, "no dictionary 'x'"),
        ("predict('d', 'cat', method => 'x')", errors.InvalidParameterValue, "no method 'x'"),
        ("predict('d', array[['a'], ['b']], method => 'maxids')", errors.InvalidParameterValue, "Gloss 1"),
        ("add_sense('d', 'w', null)", errors.InvalidParameterValue, "gloss"),
        ("add_sense('d', 'w', 'g', vectors => '[1]')", errors.InvalidParameterValue, "must be an object"),
        (
            """add_sense('d', 'w', 'g', vectors => '{"v": [1]}')""",
            errors.InvalidParameterValue,
            "3 dimensions",
        ),
        ("remove_sense('d', 'x')", errors.UndefinedObject, "no sense 'x'"),
        ("remove_sense('d', null)", errors.InvalidParameterValue, "null"),
        *(
            (f"{name}('d', 'cat', encoder => '{encoder}')", errors.ObjectNotInPrerequisiteState, "--encoder")
            for name in ("predict", "search")
            for encoder in (tmp_path, "some/model")
        ),
    ]:
        with pytest.raises(error, match=message):
            connection.execute(f"select lexicon.{call}")
    assert found.info.senses == 5
    with pytest.raises(lexicon.DatabaseError, match=r"^The database has no dictionary 'x'"):
        db.sql("select predict('x', 'cat')")


def test_a_sense_added_in_sql_is_stored_as_the_client_stores_it(db, dictionary, pets):
    theirs, awkward = dictionary(pets, name="client"), [-0.0, 1e-45, 0.1]
    dictionary(pets, name="sql")
    gloss = 'a "quoted" \\ gloss, قِطّ'
    sense = theirs.add(["ice cream", "mouse"], gloss, pos="N", vectors={"v": awkward})
    assert db.sql(
        "select add_sense('sql', array['ice cream', 'mouse'], %s, pos => 'N',"
        " vectors => jsonb_build_object('v', %s::text::vector))",
        [gloss, str(awkward)],
    ) == [(sense.id,)]
    theirs.remove("en.3")
    db.sql("select remove_sense('sql', 'en.3')")
    for table in (
        "(select dictionary, id, pos, gloss, extra, packed(embedding) from senses natural join vectors)",
        "aliases",
        "(select name as dictionary, id, source_id, digest, position from sense join dictionary d"
        " on d.number = dictionary)",
    ):
        query = f"select to_jsonb(t) - 'dictionary' from {table} t where dictionary = %s order by 1"
        assert db.sql(query, ["sql"]) == db.sql(query, ["client"]) != []


def test_a_backend_sees_its_own_edits_their_rollback_and_other_sessions(found, connection):
    found.fit(encoder="none", search=True)

    def seen():
        return connection.execute(
            "select (select word from explain('d', 'otters', method => 'maxids')),"
            " 'otter' in (select word from search('d', 'a playful swimmer', 1))"
        ).fetchone()

    add = """select add_sense('d', 'otter', 'a playful swimmer', id => 'o', vectors => '{"v": [1, 1, 0]}')"""
    assert seen() == (None, False)
    with connection.transaction(force_rollback=True):
        connection.execute(add)
        assert seen() == ("otter", True)
        assert found.lookup("otter") == []
        with connection.transaction(force_rollback=True):
            connection.execute("select remove_sense('d', 'o')")
            assert seen() == (None, False)
        assert seen() == ("otter", True)
    assert seen() == (None, False)
    found.add("otter", "a playful swimmer", vectors={"v": [1, 1, 0]})
    assert seen() == ("otter", True)


def test_a_long_call_obeys_a_timeout_and_a_cancel(found, connection):
    quick = "select predict('d', 'cat', method => 'maxids')::text"
    long = (
        "select predict('d', array_fill(repeat('the bank of a river ', 50), '{20000}'), method => 'maxids')"
    )
    connection.execute(quick)
    with pytest.raises(errors.QueryCanceled, match="statement timeout") as raised:
        connection.execute(f"set local statement_timeout = 400; {long}")
    assert "PL/Python" in raised.value.diag.context
    threading.Timer(0.3, connection.cancel).start()
    with pytest.raises(errors.QueryCanceled, match="user request"):
        connection.execute(long)
    assert connection.execute(quick).fetchone() == ("[0,1,0]",)


def test_the_procedures_follow_the_package_when_it_moves(tmp_path):
    root, home = Path(lexicon.__file__).parents[1], tmp_path / "home"
    first, second, third = (tmp_path / name for name in ("first", "second", "third"))
    for place in (first, third):
        place.mkdir()
        for folder in ("lexicon", "alembic", "migrations"):
            (place / folder).symlink_to(root / folder)

    def run(place, *arguments):
        environment = os.environ | {"PYTHONPATH": str(place), "LEXICON_HOME": str(home)}
        command = [sys.executable, "-P", "-m", "lexicon", *arguments]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

    def imported_from():
        with psycopg.connect(embedded.url(home)) as connection:
            assert connection.execute("select lexicon._package_version()").fetchone()
            connection.execute(
                "create function pg_temp.f() returns text language plpython3u"
                " as 'import lexicon; return lexicon.__file__'"
            )
            return Path(connection.execute("select pg_temp.f()").fetchone()[0]).parents[1]

    try:
        run(first, "db", "url")
        assert imported_from() == first
        first.rename(second)
        assert imported_from() == second
        shutil.rmtree(second)
        (home / "cluster" / "site" / "paths").write_text(str(first))  # as if all the packages had gone
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="lexicon db status"):
            imported_from()
        run(third, "db", "status")
        assert imported_from() == third
    finally:
        embedded.stop(home)


def test_a_mistake_names_the_argument_and_sql_shows_notices(found, connection, cli):
    with pytest.raises(errors.InvalidParameterValue, match="Leave out `encoder` or `method='maxids'`"):
        connection.execute("select predict('d', 'cat', method => 'maxids', encoder => 'x')")
    notes = cli("sql", "select predict('d', 'xyzzy', method => 'maxids')").stderr
    assert notes.startswith("Note: ") and "known" in notes


def test_annotate_gives_the_clients_mentions(found, connection):
    found.fit(search=True)
    text = "😀 The cat sat on the bank of the river."
    query = "select to_jsonb(m) from lexicon.annotate('d', %s, min_score => 0) m"
    rows = [row for (row,) in connection.execute(query, [text])]
    assert rows == [dataclasses.asdict(mention) for mention in found.annotate(text, min_score=0)]
    assert [(row["start"], row["id"]) for row in rows] == [(6, "en.5"), (21, "en.1"), (33, "en.3")]
    assert connection.execute(query, [None]).fetchall() == []
