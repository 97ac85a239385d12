"""The private tables. Users see the views of `sql/views.sql`.

Tables that grow with the senses have no foreign keys, since checking them row by row would double an
import's time. Only `store.write` writes them, under the dictionary's row lock, and it leaves no orphans
but the links of removed senses, which a revert needs.
Their indexes lead with the selective column, so a plan stays good while statistics are stale.
"""

from typing import Any

from pgvector.sqlalchemy import VECTOR
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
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
    func,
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
    Column(
        "identity", Uuid, nullable=False, server_default=func.gen_random_uuid()
    ),  # by which it knows its exports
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
    _required("digest", LargeBinary),  # of all its fields, to tell what an import changes
    Column("changed", DateTime(timezone=True), server_default=func.now()),
    UniqueConstraint("dictionary", "id"),
)

Table(
    "headword",
    metadata,
    *_part_of_sense(),
    _required("word", _Exact),
    Column("frequency", Double),
    Column("sense_order", Integer),
    Index("headword_word", "word"),
)

# Each way to reach a headword of a sense: the headword itself, at step 0, and its aliases.
Table(
    "wordform",
    metadata,
    _required("dictionary", Integer),
    _required("key", _Exact),
    _required("step", SmallInteger),
    _required("form", _Exact),
    _required("via", Text),
    _required("sense", BigInteger),
    _required("headword", Integer),
    Column("opening", _Exact),  # of a phrase: see `Language.opening`
    Column("position", Integer),  # among the aliases that the source gave for the sense; null if derived
    Column("kinds", Integer, nullable=False, server_default="1"),  # the affixes that it takes: see `Language`
    Column("cost", SmallInteger, nullable=False, server_default="0"),
    Index("wordform_key", "key", "dictionary"),
    Index("wordform_opening", "opening", "dictionary", postgresql_where=text("opening is not null")),
    Index("wordform_sense", "sense"),
    Index("wordform_alias", "form", postgresql_where=text("step > 0")),
)

# A copy of a dictionary's wordforms in one row, for large batches. It holds until `changes` moves on.
Table(
    "wordform_pack",
    metadata,
    Column("dictionary", Integer, ForeignKey("dictionary.number", ondelete="CASCADE"), primary_key=True),
    _required("changes", BigInteger),
    _required("packed", LargeBinary),
)

Table("example", metadata, *_part_of_sense(), _required("example", Text))

Table(
    "relation",
    metadata,
    *_part_of_sense(),
    _required("kind", Text),
    _required("target", _Exact),
    Index("relation_target", "target"),
)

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
    Column("words", BigInteger, nullable=False, server_default="0"),  # with such a vector
    Column("settings", JSONB, nullable=False, server_default="{}"),  # of whatever made it
    Column("changes", BigInteger, nullable=False, server_default="0"),  # vectors ever added or removed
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

Table(
    "word_vector",
    metadata,
    Column("space", Integer, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    _required("word", _Exact),
    _required("key", _Exact),
    _required("is_zero", Boolean),
    _required("embedding", VECTOR()),
    Index("word_vector_key", "key", "space"),
    Index("word_vector_word", "word"),
)

Table(
    "model",
    metadata,
    Column("number", BigInteger, Identity(), primary_key=True),
    _owner(),
    Column("space", Integer, ForeignKey("space.number", ondelete="CASCADE")),
    _required("kind", Text),
    _required("settings", JSONB),
    _required("format", Integer),
    _required("token", Uuid),
    _required("basis", JSONB),
)

Table(
    "model_array",
    metadata,
    Column("model", BigInteger, ForeignKey("model.number", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("part", Integer, primary_key=True),
    _required("dtype", Text),
    _required("shape", ARRAY(BigInteger)),
    _required("data", LargeBinary),
)

Table(
    "change",
    metadata,
    Column("dictionary", Integer, ForeignKey("dictionary.number", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("kind", Text),
    _required("at", DateTime(timezone=True)),
    _required("author", Text),
    Column("message", Text),
    _required("summary", Text),  # stands for a message that was not given
    _required("added", BigInteger),
    _required("changed", BigInteger),
    _required("removed", BigInteger),
    Column("base", Integer),  # see `Journal.base`
    _required("before", JSONB),  # what a revert needs beside the senses
    Column("moves", LargeBinary),  # of senses to other positions
    _required("token", Uuid),  # tells it from a change that has its number after a restore
    Column("transaction", Text),
)

# How each sense that a change touched was before it. A patch is as `store.fields` describes.
Table(
    "past_sense",
    metadata,
    Column("dictionary", Integer, primary_key=True),
    Column("id", _Exact, primary_key=True),
    Column("change", Integer, primary_key=True),
    _required("action", Text),
    Column("sense_number", BigInteger),
    Column("position", BigInteger),
    Column("digest", LargeBinary),  # null if it did not exist
    _required("patch", JSONB),  # from the sense after the change to the sense before it
    _required("base", JSONB),  # from that to its base at the time, if the change altered the base
    Index("past_sense_change", "change", "dictionary"),
)

# What the last import brought, for the senses that now differ from it. Trimming history leaves it alone.
Table(
    "base_sense",
    metadata,
    Column("dictionary", Integer, primary_key=True),
    Column("id", _Exact, primary_key=True),
    _required(
        "digest", LargeBinary
    ),  # of the base or, if the import lacked the sense, of the sense as it came
    _required("patch", JSONB),  # from the present sense
)
