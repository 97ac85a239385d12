import numpy as np
import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import lexicon
from lexicon.store.admin.upgrade import migrate, revisions, upgrade
from lexicon.store.connection.client import Client
from lexicon.store.schema import metadata

# What each revision's own tables can hold. A new revision adds its rows here, and its checks below.
ROWS = {
    "0001": """
        insert into lexicon.dictionary values
            (7, 'old', 'en', 'old.json', 'CC0', 2, 2, 2, 0, gen_random_uuid());
        insert into lexicon.sense values
            (101, 7, 'a', 0, '"a"', 'N', 'noun', 'a small rodent', '{"note": 1}', ''),
            (102, 7, 'b', 1, null, null, null, 'an animal', '{}', '');
        insert into lexicon.headword values (101, 0, 'mouse', 3.5, 1), (102, 0, '', null, null);
        insert into lexicon.wordform values (7, 'stale', 1, 'Mousie', 'form', 101, 0, null, 0);
        insert into lexicon.example values (101, 0, 'a mouse squeaks');
        insert into lexicon.relation values (101, 0, 'hypernym', 'b');
        insert into lexicon.link values (101, 102);
        insert into lexicon.space values (9, 7, 'v', 2, 'source', 1, '{0.6, 0.8}');
        insert into lexicon.sense_vector values (101, 9, false, '[3, 4]');
    """,
    "0002": """
        insert into lexicon.space values (10, 7, 'w', 2, 'import', 0, '{0, 1}', 1, '{"a": 1}', 1);
        insert into lexicon.word_vector values (10, 0, 'Rat', 'rat', false, '[0, 2]');
        insert into lexicon.model values (5, 7, 10, 'kind', '{}', 1, gen_random_uuid(), '{}');
        insert into lexicon.model_array values (5, 'a', 0, '|u1', '{2}', 'ab');
    """,
}


def definitions(url):
    with psycopg.connect(url) as connection:
        return connection.execute(
            """
            select indexdef from pg_indexes where schemaname = 'lexicon' and tablename <> 'alembic_version'
            union all
            select concat_ws(
                ' ', table_name, ordinal_position, column_name, udt_name, is_nullable, collation_name,
                is_identity
            )
            from information_schema.columns join information_schema.tables using (table_schema, table_name)
            where table_schema = 'lexicon' and table_type = 'BASE TABLE' and table_name <> 'alembic_version'
            order by 1
            """
        ).fetchall()


def test_the_migrations_give_the_declared_schema(url, new_database):
    with Client(url).connection() as connection:
        connection.exec_driver_sql("set local search_path = public")
        options = {"include_schemas": True, "version_table_schema": "lexicon"}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
    declared = new_database("")
    with Client(declared).connection() as connection:
        connection.exec_driver_sql("create extension vector; create schema lexicon")
        metadata.create_all(connection)
    assert definitions(url) == definitions(declared)


@pytest.mark.parametrize("revision", revisions())
def test_a_database_filled_at_any_revision_upgrades_whole(new_database, revision):
    client = Client(url := new_database(""))
    for step in revisions()[: revisions().index(revision) + 1]:
        with client.connection() as connection:
            migrate(connection, step)
            connection.exec_driver_sql(ROWS.get(step, "select"))
    upgrade(client)
    with lexicon.connect(url) as db:
        assert db.sql("select * from dictionaries") == [("old", "en", 2, "old.json", "CC0")]
        assert db.sql("select id, word, pos, gloss, extra from senses order by id") == [
            ("a", "mouse", "noun", "a small rodent", {"note": 1}),
            ("b", "", None, "an animal", {}),
        ]
        assert db.sql("select * from examples") == [("old", "a", "a mouse squeaks")]
        assert db.sql("select * from relations") == [("old", "a", "hypernym", "b")]
        assert db.sql("select * from links") == [("old", "a", "old", "b")]
        assert db.sql("select embedding::text from vectors where space = 'v'") == [("[3,4]",)]
        assert [db["old"].lookup(word)[0].via for word in ("mouse", "mice", "mousie")] == [
            "exact",
            "inflection",
            "form",
        ]
        np.testing.assert_allclose(db["old"].predict("mice", "v", method="maxids"), [0.6, 0.8])
        if revision >= "0002":
            np.testing.assert_array_equal(db["old"].predict("rat", "w", method="maxids"), [0, 1])
            assert db.sql("select kind, data from model join model_array on model = number") == [
                ("kind", b"ab")
            ]


def test_a_newer_schema_is_refused(db, url):
    db.sql("update alembic_version set version_num = '9999'")
    with pytest.raises(lexicon.DatabaseError, match="newer"):
        lexicon.connect(url)


def test_stale_keys_are_refused_until_an_upgrade(db, url, dictionary):
    found = dictionary(["dog"])
    db.sql("update dictionary set rules = 0, revision = gen_random_uuid(); delete from wordform")
    with pytest.raises(lexicon.DatabaseError, match="db upgrade"):
        found.lookup("dogs")
    upgrade(Client(url))
    assert [sense.word for sense in found.lookup("dogs")] == ["dog"]


def test_the_views_are_read_only(db, dictionary):
    dictionary(["dog"])
    views = db.sql("select viewname from pg_views where schemaname = 'lexicon'")
    assert len(views) >= 9
    for (view,) in views:
        with pytest.raises(lexicon.DatabaseError, match="cannot delete"):
            db.sql(f"delete from {view}")
