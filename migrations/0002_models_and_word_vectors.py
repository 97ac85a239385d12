"""Derived models, and the vectors of words."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import VECTOR
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0002"
down_revision = "0001"

EXACT = sa.Text(collation="C")


def upgrade() -> None:
    op.add_column(
        "space", sa.Column("words", sa.BigInteger, nullable=False, server_default="0"), schema="lexicon"
    )
    op.add_column(
        "space", sa.Column("settings", JSONB, nullable=False, server_default="{}"), schema="lexicon"
    )
    op.add_column(
        "space", sa.Column("changes", sa.BigInteger, nullable=False, server_default="0"), schema="lexicon"
    )
    op.create_table(
        "word_vector",
        sa.Column("space", sa.Integer, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        sa.Column("word", EXACT, nullable=False),
        sa.Column("key", EXACT, nullable=False),
        sa.Column("is_zero", sa.Boolean, nullable=False),
        sa.Column("embedding", VECTOR(), nullable=False),
        sa.Index("word_vector_key", "key", "space"),
        schema="lexicon",
    )
    op.execute("alter table lexicon.word_vector set (toast_tuple_target = 8160)")
    op.create_table(
        "model",
        sa.Column("number", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column(
            "dictionary",
            sa.Integer,
            sa.ForeignKey("lexicon.dictionary.number", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("space", sa.Integer, sa.ForeignKey("lexicon.space.number", ondelete="CASCADE")),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("settings", JSONB, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("token", sa.Uuid, nullable=False),
        sa.Column("basis", JSONB, nullable=False),
        schema="lexicon",
    )
    op.create_table(
        "model_array",
        sa.Column(
            "model",
            sa.BigInteger,
            sa.ForeignKey("lexicon.model.number", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("dtype", sa.Text, nullable=False),
        sa.Column("shape", ARRAY(sa.BigInteger), nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        schema="lexicon",
    )
    # Floats do not compress, and trying takes longer than writing them.
    op.execute("alter table lexicon.model_array alter column data set storage external")
