"""Indexes for filters on the views `vectors` and `relations`."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_index("word_vector_word", "word_vector", ["word"], schema="lexicon")
    op.create_index("relation_target", "relation", ["target"], schema="lexicon")
