"""The kinds and cost of each wordform, and a packed copy of them. The upgrade then rebuilds them."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "wordform", sa.Column("kinds", sa.Integer, nullable=False, server_default="1"), schema="lexicon"
    )
    op.add_column(
        "wordform", sa.Column("cost", sa.SmallInteger, nullable=False, server_default="0"), schema="lexicon"
    )
    op.create_table(
        "wordform_pack",
        sa.Column(
            "dictionary",
            sa.Integer,
            sa.ForeignKey("lexicon.dictionary.number", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("changes", sa.BigInteger, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        schema="lexicon",
    )
    op.execute("alter table lexicon.wordform_pack alter packed set storage external")  # unpacking is slow
