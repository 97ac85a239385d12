"""Dictionaries, their senses, and the vectors of senses."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import VECTOR
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0001"
down_revision = None

EXACT = sa.Text(collation="C")


def upgrade() -> None:
    op.create_table(
        "setting",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
        schema="lexicon",
    )
    op.create_table(
        "dictionary",
        sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("source", sa.Text),
        sa.Column("license", sa.Text),
        sa.Column("senses", sa.BigInteger, nullable=False),
        sa.Column("changes", sa.BigInteger, nullable=False),
        sa.Column("next_position", sa.BigInteger, nullable=False),
        sa.Column("rules", sa.Integer, nullable=False),
        sa.Column("revision", sa.Uuid, nullable=False),
        schema="lexicon",
    )
    op.create_table(
        "sense",
        sa.Column("number", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("dictionary", sa.Integer, nullable=False),
        sa.Column("id", EXACT, nullable=False),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("source_id", JSONB),
        sa.Column("source_pos", sa.Text),
        sa.Column("pos", sa.Text),
        sa.Column("gloss", sa.Text, nullable=False),
        sa.Column("extra", JSONB, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("dictionary", "id"),
        schema="lexicon",
    )
    parts = {
        "headword": [
            sa.Column("word", EXACT, nullable=False),
            sa.Column("frequency", sa.Double),
            sa.Column("sense_order", sa.Integer),
        ],
        "example": [sa.Column("example", sa.Text, nullable=False)],
        "relation": [sa.Column("kind", sa.Text, nullable=False), sa.Column("target", EXACT, nullable=False)],
    }
    for table, columns in parts.items():
        op.create_table(
            table,
            sa.Column("sense", sa.BigInteger, primary_key=True),
            sa.Column("position", sa.Integer, primary_key=True),
            *columns,
            schema="lexicon",
        )
    op.create_index("headword_word", "headword", ["word"], schema="lexicon")
    op.create_table(
        "wordform",
        sa.Column("dictionary", sa.Integer, nullable=False),
        sa.Column("key", EXACT, nullable=False),
        sa.Column("step", sa.SmallInteger, nullable=False),
        sa.Column("form", EXACT, nullable=False),
        sa.Column("via", sa.Text, nullable=False),
        sa.Column("sense", sa.BigInteger, nullable=False),
        sa.Column("headword", sa.Integer, nullable=False),
        sa.Column("opening", EXACT),
        sa.Column("position", sa.Integer),
        sa.Index("wordform_key", "key", "dictionary"),
        sa.Index(
            "wordform_opening", "opening", "dictionary", postgresql_where=sa.text("opening is not null")
        ),
        sa.Index("wordform_sense", "sense"),
        sa.Index("wordform_alias", "form", postgresql_where=sa.text("step > 0")),
        schema="lexicon",
    )
    op.create_table(
        "link",
        sa.Column("sense", sa.BigInteger, primary_key=True),
        sa.Column("target", sa.BigInteger, primary_key=True),
        schema="lexicon",
    )
    op.create_index("link_target", "link", ["target"], schema="lexicon")
    op.create_table(
        "space",
        sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
        sa.Column(
            "dictionary",
            sa.Integer,
            sa.ForeignKey("lexicon.dictionary.number", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("dimensions", sa.Integer, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("senses", sa.BigInteger, nullable=False),
        sa.Column("total", ARRAY(sa.Double), nullable=False),
        sa.UniqueConstraint("dictionary", "name"),
        schema="lexicon",
    )
    op.create_table(
        "sense_vector",
        sa.Column("sense", sa.BigInteger, primary_key=True),
        sa.Column("space", sa.Integer, primary_key=True),
        sa.Column("is_zero", sa.Boolean, nullable=False),
        sa.Column("embedding", VECTOR(), nullable=False),
        schema="lexicon",
    )
    # Otherwise a vector of over 500 dimensions is moved out of its row, and each read costs a second lookup.
    op.execute("alter table lexicon.sense_vector set (toast_tuple_target = 8160)")
