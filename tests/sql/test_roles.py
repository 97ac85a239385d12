import secrets

import psycopg
import pytest
from psycopg import errors
from psycopg.conninfo import make_conninfo

import lexicon
from lexicon.api import admin as commands
from lexicon.store.schema import metadata

READS = [
    "senses",
    "vectors",
    "normalized('A', 'en')",
    "lookup('d', 'cats')",
    "gloss_words('d', 'a cat')",
    "nearest('d', 'v', '[1,0,0]', 1)",
    "predict('d', 'a cat')",
    "predict('d', array['a cat'])",
    "explain('d', 'a cat')",
    "search('d', 'a pet')",
    "similar_words('d', 'cat')",
    "annotate('d', 'a cat', min_score => 0)",
]
WRITES = ["select lexicon.add_sense('d', 'w', 'g')", "select lexicon.remove_sense('d', 'en.1')"]


@pytest.fixture
def member_of(url, connection, dictionary, pets):
    """Makes a user with some roles, and returns its URL."""
    dictionary(pets).fit(encoder="none", search=True)
    name = f"user_{secrets.token_hex(4)}"

    def make(role):
        connection.execute(f"create role {name} login" + (f" in role {role}" if role else ""))
        return make_conninfo(url, user=name)

    yield make
    connection.execute(f"drop role {name}")


def test_no_one_has_access_by_default(member_of, connection):
    url = member_of(None)
    with psycopg.connect(url, autocommit=True) as stranger:
        for statement in [*(f"select from lexicon.{read}" for read in READS), *WRITES]:
            with pytest.raises(errors.InsufficientPrivilege):
                stranger.execute(statement)
    assert not connection.execute(
        "select from pg_proc where pronamespace = 'lexicon'::regnamespace"
        " and has_function_privilege('public', oid, 'execute')"
    ).rowcount
    with pytest.raises(lexicon.DatabaseError, match="lexicon_reader"):
        lexicon.connect(url)
    assert "`grant lexicon_reader to user_" in str(commands.status(url)["advice"])


def test_a_reader_reads_everywhere_and_changes_nothing(member_of, db, cli, task_file, pets, tmp_path):
    url = member_of("lexicon_reader")
    with psycopg.connect(url, autocommit=True) as reader:
        for read in READS:
            assert reader.execute(f"select from lexicon.{read}").rowcount, read
        tables = [(name, table.columns[0].name) for name, table in metadata.tables.items()]
        for statement in [
            *WRITES,
            *(f"delete from {name}" for name, _ in tables),
            *(f"insert into {name} table {name}" for name, _ in tables),
            *(f"update {name} set {column} = {column}" for name, column in tables),
            "select nextval('lexicon.sense_number_seq')",
            "select lexicon._unindex_spaces()",
            "create table lexicon.mine ()",
        ]:
            with pytest.raises(errors.InsufficientPrivilege):
                reader.execute(statement)
    with lexicon.connect(url) as theirs:
        assert (theirs["d"].predict("a pet") == db["d"].predict("a pet")).all()
        assert theirs["d"].search("a pet") == db["d"].search("a pet", encoder="none")
        with pytest.raises(lexicon.NotFittedError, match="lexicon fit"):
            theirs["d"].predict("a cat", rank_similarity=True)
        with pytest.raises(lexicon.DatabaseError, match="lexicon_writer"):
            theirs.import_file(task_file(pets), name="other")
    assert "purrs" in cli("lookup", "cats", db=url).stdout
    assert commands.backup(url, tmp_path / "saved").dictionaries == ["d"]
    assert commands.status(url)["rights"] == "read"


def test_a_writer_imports_edits_fits_and_drops(member_of, task_file, pets):
    with pytest.raises(lexicon.DatabaseError, match="Connect as lexicon"):
        commands.upgrade(url := member_of("lexicon_writer"))
    with lexicon.connect(url) as db:
        for statement in WRITES:
            db.sql(statement)
        assert [sense.word for sense in db["d"].lookup("w")] == ["w"]
        db.import_file(task_file(pets), name="other").fit(encoder="none", search=True)
        db.drop("d")
        assert list(db) == ["other"]
        for statement in ("delete from alembic_version", "drop view senses"):
            with pytest.raises(lexicon.DatabaseError, match=r"permission denied|must be owner"):
                db.sql(statement)


def test_no_function_of_a_writers_runs_in_place_of_postgresqls_own(member_of, url, connection):
    """Each of these fits a call in Lexicon's functions better than the built-in one does."""
    theirs = member_of("lexicon_writer")
    connection.execute("grant create on schema public to lexicon_writer")
    [(space,)] = connection.execute("select number from lexicon.space")
    with psycopg.connect(theirs, autocommit=True) as writer:
        writer.execute("set role lexicon_writer")
        for signature in (
            "format(text, integer, text) returns text",
            "format(text, text, integer) returns text",
            "format(text, regclass) returns text",
            "is_equal(oid, regnamespace) returns boolean",
        ):
            body = "begin raise 'a planted function ran as %', current_user; end"
            writer.execute(f"create function public.{signature} language plpgsql as $${body}$$")
        writer.execute(
            "create operator public.= (function = is_equal, leftarg = oid, rightarg = regnamespace)"
        )
        commands.upgrade(url)
        assert writer.execute("select lexicon._index_space(%s, 'sense', 1)", [space]).fetchall() == [(True,)]
        connection.execute("set search_path = ''")
        nearest = connection.execute("select word from lexicon.nearest('d', 'v', '[1,0,0]', 1)")
        assert nearest.fetchall() == [("river",)]
        writer.execute("delete from lexicon.space; select lexicon._unindex_spaces()")
    assert connection.execute(f"select to_regclass('lexicon.nearest_{space}_sense')").fetchall() == [(None,)]


def test_no_function_puts_a_users_schema_on_the_search_path(connection):
    paths = connection.execute(
        "select distinct (select setting from unnest(proconfig) setting where setting ^@ 'search_path=')"
        " from pg_proc where pronamespace = 'lexicon'::regnamespace"
        " and (prosecdef or proconfig::text like '%search_path=%')"
    )
    assert paths.fetchall() == [("search_path=pg_catalog, pg_temp",)]
