"""Dicts, data frames and SQLAlchemy, as their users expect them."""

import datetime

import numpy as np
import pandas as pd
import psycopg
import pytest
import sqlalchemy as sa

import lexicon

TOOLS = [
    {"ID": 1, "Term": "axe", "Definition": "a tool that <b>chops</b>", "Acronym": "AX", "Owner": "Ann"},
    {"Term": "saw", "Definition": "a tool that cuts"},
    {"ID": 3, "Term": "awl", "Definition": None},
]


@pytest.mark.parametrize(
    "given", [list, iter, pd.DataFrame, lambda rows: pd.DataFrame(rows).convert_dtypes()]
)
def test_records_import_as_their_table_does(db, tmp_path, given):
    pd.DataFrame(TOOLS).to_csv(tmp_path / "tools.csv", index=False)
    table = db.import_file(tmp_path / "tools.csv", lang="en").summary
    summary = db.import_records(given(TOOLS), name="mine", lang="en").summary
    assert summary.skipped == table.skipped == {"row without a definition": 1}
    assert (summary.columns, summary.extra, summary.sample) == (table.columns, table.extra, table.sample)
    again = db.import_records(given(TOOLS), name="tools", replace=True).summary
    assert (again.unchanged, again.changed, again.added) == (2, 0, 0)


def test_a_frame_keeps_its_index_lists_vectors_and_types(db):
    frame = pd.DataFrame(
        {
            "tool": [["axe", "ax"], "saw"],
            "job": ["chops", "cuts"],
            "weight": [1.5, np.nan],
            "tags": [["old"], []],
            "since": [datetime.date(2020, 1, 2), pd.NaT],
            "mine": [np.array([0.5, 1], np.float32), None],
        },
        pd.Index(["t1", "t2"], name="id"),
    )
    with pytest.raises(lexicon.InputError, match=r"'tool'.*`word_column`"):
        db.import_records(frame, name="d", lang="en")
    db.import_records(frame, name="d", lang="en", word_column="tool", gloss_column="job")
    extra = {"weight": 1.5, "tags": ["old"], "since": "2020-01-02"}
    found = db.sql("select id, word, extra from senses order by 1, 2")
    assert list(found) == [("t1", "ax", extra), ("t1", "axe", extra), ("t2", "saw", {})]
    assert [(id, list(v)) for id, v in db.sql("select id, embedding from vectors")] == [("t1", [0.5, 1])] * 2


@pytest.mark.parametrize(
    ("records", "cause"),
    [([], "no senses"), ("a.csv", "import_file"), ([("axe", "chops")], "record 1.*no named fields")],
)
def test_what_is_no_list_of_records_is_refused(db, records, cause):
    with pytest.raises(lexicon.InputError, match=cause):
        db.import_records(records, name="d", lang="en")
    assert not db.list()


@pytest.fixture
def engine(url):
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url))
    yield engine
    engine.dispose()


def test_the_tables_are_the_databases_public_views(db, engine):
    stated = db.sql(
        "select table_name, column_name, udt_name from information_schema.columns"
        " join information_schema.views using (table_schema, table_name)"
        " where table_schema = 'lexicon' and table_name !~ '^_' order by table_name, ordinal_position"
    )
    names = {
        "INTEGER": "int4",
        "BIGINT": "int8",
        "BOOLEAN": "bool",
        "TIMESTAMP WITH TIME ZONE": "timestamptz",
    }
    declared = [
        (table.name, column.name, names.get(kind := column.type.compile(engine.dialect), kind.lower()))
        for table in sorted(lexicon.views.metadata.tables.values(), key=lambda table: table.name)
        for column in getattr(lexicon.views, table.name).columns
    ]
    assert declared == list(stated)


def test_a_select_joins_an_applications_table_and_gives_arrays(dictionary, pets, engine):
    dictionary(pets)
    liked = sa.Table("liked", sa.MetaData(), sa.Column("word", sa.Text))
    vectors = lexicon.views.vectors
    with engine.begin() as connection:
        liked.metadata.create_all(connection)
        connection.execute(liked.insert(), [{"word": "money"}, {"word": "cat"}])
    query = sa.select(vectors.c.word, vectors.c.embedding).join(liked, liked.c.word == vectors.c.word)
    frame = pd.read_sql(query.order_by(vectors.c.embedding.cosine_distance(np.array([0, 1, 0.1]))), engine)
    assert list(frame.word) == ["cat", "money"]
    assert frame.embedding[0].dtype == np.float32
    assert np.stack(frame.embedding).tolist() == [[0, 1, 0], [0, 0, 0.5]]
