"""The private tables. Users see the views of `sql/views.sql`.

Tables that grow with the senses have no foreign keys, since checking them row by row would double an
import's time. Only `store.changes` writes them, under the dictionary's row lock, and it leaves no orphans.
Their indexes lead with the selective column, so a plan stays good while statistics are stale.
"""

from typing import Any

from pgvector.sqlalchemy import VECTOR
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = MetaData(schema="lexicon")
_Exact = Text(collation="C")


def _required(name: str, kind: Any, *constraints: Any) -> Column[Any]:
    return Column(name, kind, *constraints, nullable=False)


def _owner() -> Column[Any]:
    return _required("dictionary", Integer, ForeignKey("dictionary.number", ondelete="CASCADE"))


def _part_of_sense() -> list[Column[Any]]:
    return [Column("sense", BigInteger, primary_key=True), Column("position", Integer, primary_key=True)]


def _matching_indexes(table: str) -> list[Index]:
    opening = text("(((split_part(key, ' '::text, 1) || ' '::text) || split_part(key, ' '::text, 2)))")
    return [
        Index(f"{table}_key", "key", "dictionary"),
        Index(f"{table}_word", "word", "dictionary"),
        Index(f"{table}_opening", opening, "dictionary", postgresql_where=text("strpos(key, ' ') > 0")),
    ]


Table("setting", metadata, Column("name", Text, primary_key=True), _required("value", Text))

Table(
    "dictionary",
    metadata,
    Column("number", Integer, Identity(), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    _required("language", Text),
    Column("source", Text),
    Column("license", Text),
    _required("senses", BigInteger),
    _required("changes", BigInteger),  # senses ever added, changed or removed
    _required("next_position", BigInteger),
    _required("rules", Integer),
    _required("revision", Uuid),
)

Table(
    "sense",
    metadata,
    Column("number", BigInteger, Identity(), primary_key=True),
    _required("dictionary", Integer),
    _required("id", _Exact),
    _required("position", BigInteger),
    Column("source_id", JSONB),
    Column("source_pos", Text),
    Column("pos", Text),
    _required("gloss", Text),
    _required("extra", JSONB),
    _required("digest", LargeBinary),  # of all that the source gave, to tell what a re-import changes
    UniqueConstraint("dictionary", "id"),
)

Table(
    "headword",
    metadata,
    *_part_of_sense(),
    _required("dictionary", Integer),
    _required("word", _Exact),
    _required("key", _Exact),
    Column("frequency", Double),
    Column("sense_order", Integer),
    *_matching_indexes("headword"),
)

Table(
    "alias",
    metadata,
    _required("dictionary", Integer),
    _required("alias", _Exact),
    _required("key", _Exact),
    _required("word", _Exact),
    _required("via", Text),
    _required("step", SmallInteger),
    Column("sense", BigInteger),  # null: it stands for every sense of the word
    Column("position", Integer),  # its place among the source's aliases of the sense; null: derived
    *_matching_indexes("alias"),
    Index("alias_alias", "alias"),
)

Table("example", metadata, *_part_of_sense(), _required("example", Text))

Table("relation", metadata, *_part_of_sense(), _required("kind", Text), _required("target", _Exact))

Table(
    "link",
    metadata,
    Column("sense", BigInteger, primary_key=True),
    Column("target", BigInteger, primary_key=True),
    Index("link_target", "target"),
)

Table(
    "space",
    metadata,
    Column("number", Integer, Identity(), primary_key=True),
    _owner(),
    _required("name", Text),
    _required("dimensions", Integer),
    _required("origin", Text),
    _required("senses", BigInteger),  # with a vector that is not all zeros
    _required("total", ARRAY(Double)),  # of the unit vectors, so that the mean direction needs no scan
    UniqueConstraint("dictionary", "name"),
)

Table(
    "sense_vector",
    metadata,
    Column("sense", BigInteger, primary_key=True),
    Column("space", Integer, primary_key=True),
    _required("is_zero", Boolean),
    _required("embedding", VECTOR()),
)
