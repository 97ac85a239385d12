"""Runs the revisions on the connection, and inside the transaction, of `lexicon.store.upgrade`."""

from alembic import context

from lexicon.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table_schema=metadata.schema,
)
context.run_migrations()
