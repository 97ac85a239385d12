"""Views and functions: their comments, their indexes, and their upgrade from another version's."""

import pytest

from lexicon.api import admin as commands

OBJECTS = """
    select oid::regclass::text, obj_description(oid, 'pg_class') from pg_class
    where relnamespace = 'lexicon'::regnamespace and relkind = 'v'
    union all
    select oid::regprocedure::text, obj_description(oid, 'pg_proc') from pg_proc
    where pronamespace = 'lexicon'::regnamespace
    order by 1
"""
FILTERS = [
    "senses where dictionary = 'd' and word = 'w7'",
    "senses where dictionary = 'd' and id = 'en.7'",
    "senses where word = 'w7'",
    "wordforms where dictionary = 'd' and word = 'w7'",
    "wordforms where dictionary = 'd' and normalized = 'w7'",
    "aliases where dictionary = 'd' and alias = 'w7s'",
    "aliases where dictionary = 'd' and word = 'w7'",
    "vectors where dictionary = 'd' and space = 'v' and id = 'en.7'",
    "vectors where dictionary = 'd' and space = 'v' and word = 'w7'",
    "vectors where dictionary = 'd' and space = 'words' and word = 'w7'",
    "examples where dictionary = 'd' and id = 'en.7'",
    "relations where dictionary = 'd' and id = 'en.7'",
    "relations where dictionary = 'd' and target = 'en.7'",
    "links where dictionary = 'd' and id = 'en.7'",
    "links where target_dictionary = 'd' and target = 'en.7'",
    "senses join vectors using (dictionary, id, word) where dictionary = 'd' and word = 'w7'",
]


def test_every_view_and_function_has_a_comment(db):
    objects = db.sql(OBJECTS)
    assert len(objects) > 20
    assert [name for name, comment in objects if not comment] == []


def rows_read(node):
    own = (node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"]
    return max([own, *map(rows_read, node.get("Plans", []))])


def test_filters_on_the_views_read_a_few_rows(db, dictionary):
    dictionary([{"id": f"en.{n}", "word": f"w{n}", "gloss": "a b", "v": [0.5, n + 0.5]} for n in range(2000)])
    db.sql(
        """
        insert into wordform select dictionary, key || 's', 1, form || 's', 'form', sense, 0 from wordform;
        insert into example select number, 0, 'an example' from sense;
        insert into relation select number, 0, 'similar', id from sense;
        insert into link select number, number from sense;
        insert into space select 99, number, 'words', 2, 'import', 0, '{0,0}' from dictionary;
        insert into word_vector select 99, sense, word, word, false, '[1,1]' from headword;
        analyze
        """
    )
    plans = {
        query: db.sql(f"explain (analyze, format json) select * from {query}")[0][0][0] for query in FILTERS
    }
    assert [query for query, plan in plans.items() if rows_read(plan["Plan"]) > 20] == []
    assert [query for query, plan in plans.items() if not plan["Plan"]["Actual Rows"]] == []


@pytest.mark.parametrize("has_dependants", [False, True])
def test_other_signatures_are_replaced_and_grants_are_kept(db, url, dictionary, has_dependants):
    dictionary(["dog"])
    wanted = db.sql(OBJECTS)
    db.sql(
        """
        drop view aliases, wordforms; drop function lookup, gloss_words;
        create view lexicon.wordforms as select 1 as word, 2 as gone;
        create view lexicon.aliases as table wordforms;
        create function lexicon.lookup(a text, b text) returns integer return 1;
        create function lexicon.gloss_words(a text, b text, c integer default 0) returns integer return 2;
        create function lexicon.obsolete() returns integer return 3;
        update setting set value = value || ' obsolete' where name = 'names';
        revoke all on function lookup, gloss_words from public;
        grant select on aliases to pg_monitor with grant option;
        grant select (word, gone) on wordforms to pg_monitor;
        grant execute on function lookup, gloss_words to pg_monitor
        """
    )
    if has_dependants:
        db.sql("create view public.mine as select gone, lookup('', ''), gloss_words('', '') from aliases")
    db.sql("create view public.stays as select word from senses; create view lexicon.own as select 4")
    commands.upgrade(url)

    assert db.sql("select * from stays, own, lookup('d', 'dogs'), gloss_words('d', 'dog'), aliases")
    assert db.sql(
        """
        select has_table_privilege('pg_monitor', 'aliases', 'select with grant option'),
            has_column_privilege('pg_monitor', 'wordforms', 'word', 'select'),
            not has_table_privilege('pg_monitor', 'wordforms', 'select'),
            has_function_privilege('pg_monitor', 'lookup(text, text)', 'execute'),
            has_function_privilege('pg_monitor', 'gloss_words(text, text)', 'execute'),
            not has_function_privilege('public', 'lookup(text, text)', 'execute')
        """
    ) == [(True,) * 6]
    if has_dependants:
        assert db.sql("table mine") == [(2, 1, 2)]
    else:
        db.sql("drop view own")
        assert db.sql(OBJECTS) == wanted
