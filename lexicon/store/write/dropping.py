"""Removing a space, or a whole dictionary."""

from lexicon.errors import InputError, option
from lexicon.store.connection.executor import Writer
from lexicon.store.read import catalog, history
from lexicon.store.write.changes import Changes
from lexicon.store.write.journal import Journal, Signature


def check_replaceable(header: catalog.Header, space: str) -> None:
    """The vectors that came with the senses go only in a way that can be reverted."""
    if space in header.spaces and header.spaces[space].origin == catalog.FROM_SOURCE:
        raise InputError(
            f"The space {space!r} came with the senses of {header.name!r}, so no other may replace it."
            f" Choose another {option('space')}, or `drop` that one first."
        )


def drop_space(writer: Writer, name: str, space: str, signature: Signature) -> None:
    """History keeps the vectors that came with the senses. A space that Lexicon derived leaves no trace."""
    changes = Changes.to(writer, name)
    found = changes.header.any_space(space)
    if not history.is_given(found):
        changes.delete_space(found.name)
        changes.finish()
        return
    is_source = found.origin == catalog.FROM_SOURCE
    journal = Journal(changes, history.DROP if is_source else history.WORD_VECTORS, signature)
    journal.retire_space(found.name)
    if is_source and journal.base is not None:
        journal.base = journal.number  # the base loses them too, and a revert must bring them back to it
    journal.finish(f"Drop the space {found.name}")


def drop(writer: Writer, name: str) -> None:
    changes = Changes.to(writer, name)
    for space in list(changes.spaces):
        changes.delete_space(space)
    changes.delete([number for (number,) in writer.run("sense_numbers", changes.header.number)], ())
    writer.run("delete_history", changes.header.number)
    writer.run("delete_dead_links")
    writer.run("delete_dictionary", changes.header.number)
