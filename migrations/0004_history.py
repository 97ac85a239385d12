"""History, and the base of the next update. The upgrade then gives each dictionary its first change."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0004"
down_revision = "0003"

EXACT = sa.Text(collation="C")


def upgrade() -> None:
    identity = sa.Column("identity", sa.Uuid, nullable=False, server_default=sa.func.gen_random_uuid())
    op.add_column("dictionary", identity, schema="lexicon")
    # In two steps, since nobody knows when the present senses were written.
    op.add_column("sense", sa.Column("changed", sa.DateTime(timezone=True)), schema="lexicon")
    op.alter_column("sense", "changed", server_default=sa.func.now(), schema="lexicon")
    op.create_table(
        "change",
        sa.Column(
            "dictionary",
            sa.Integer,
            sa.ForeignKey("lexicon.dictionary.number", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("message", sa.Text),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("added", sa.BigInteger, nullable=False),
        sa.Column("changed", sa.BigInteger, nullable=False),
        sa.Column("removed", sa.BigInteger, nullable=False),
        sa.Column("base", sa.Integer),
        sa.Column("before", JSONB, nullable=False),
        sa.Column("moves", sa.LargeBinary),
        sa.Column("token", sa.Uuid, nullable=False),
        sa.Column("transaction", sa.Text),
        schema="lexicon",
    )
    op.create_table(
        "past_sense",
        sa.Column("dictionary", sa.Integer, primary_key=True),
        sa.Column("id", EXACT, primary_key=True),
        sa.Column("change", sa.Integer, primary_key=True),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("sense_number", sa.BigInteger),
        sa.Column("position", sa.BigInteger),
        sa.Column("digest", sa.LargeBinary),
        sa.Column("patch", JSONB, nullable=False),
        sa.Column("base", JSONB, nullable=False),
        sa.Index("past_sense_change", "change", "dictionary"),
        schema="lexicon",
    )
    op.create_table(
        "base_sense",
        sa.Column("dictionary", sa.Integer, primary_key=True),
        sa.Column("id", EXACT, primary_key=True),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("patch", JSONB, nullable=False),
        schema="lexicon",
    )
