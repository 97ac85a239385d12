"""The transaction of a write, and who signs it."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lexicon.api.handle import Handle, OpenChange
from lexicon.checks import MAX_MESSAGE_BYTES, MAX_TITLE_BYTES, check_text
from lexicon.errors import InputError, option
from lexicon.store.connection.executor import Writer
from lexicon.store.connection.within import Within
from lexicon.store.write.journal import Signature


def signed(handle: Handle, author: str | None, message: str | None) -> Signature:
    """By default the system's user signs; in a procedure, or where there is none, the database's."""
    if message is not None:
        check_text(message, "the message", "", MAX_MESSAGE_BYTES)
    if author is not None:
        check_text(author, "the author", "", MAX_TITLE_BYTES)
        if not author.strip():
            raise InputError(f"{option('author')} is empty. Give a name, or leave it out.")
    if opened := handle.open_change:
        return Signature(author or opened.author, message or opened.message)
    if author is None and not handle.database.in_server:
        with suppress(KeyError, OSError, ImportError):  # a container's user may have no name
            author = getpass.getuser()
    return Signature(author, message or None)


@contextmanager
def writing(handle: Handle) -> Iterator[Writer]:
    """A transaction; or, inside `one_change`, a part of its transaction that can fail alone."""
    if not (opened := handle.open_change):
        with handle.database.writing() as writer:
            yield writer
        return
    writer = opened.database.writer
    writer.run("savepoint")
    try:
        yield writer
    except Exception:
        writer.run("back_to_savepoint")
        writer.run("release_savepoint")
        raise
    writer.run("release_savepoint")


@contextmanager
def one_change(handle: Handle, signature: Signature) -> Iterator[None]:
    with writing(handle) as writer:
        writer.run("lock_dictionary", handle.name)
        with handle.opened(OpenChange(Within(writer), signature.author, signature.message)):
            yield
