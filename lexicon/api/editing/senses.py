"""Showing, adding, editing and removing single senses."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lexicon.api.editing.change import writing
from lexicon.api.editing.edits import Edit, relations
from lexicon.api.handle import Handle
from lexicon.checks import check, check_text, check_word
from lexicon.errors import InputError, NotFoundError
from lexicon.records import Entry, Floats, Sense, WholeSense
from lexicon.store.read.history import EDIT, Held, first_word
from lexicon.store.read.query import Snapshot
from lexicon.store.read.whole import whole_senses
from lexicon.store.write.changes import Changes
from lexicon.store.write.conflicts import some
from lexicon.store.write.identity import Ids, digest, name_of
from lexicon.store.write.journal import Journal, Signature, edited
from lexicon.text.pos import part_of_speech


def show(handle: Handle, text: str) -> list[WholeSense]:
    check_word(text)
    with handle.snapshot() as snapshot:
        ids = [text, *(sense.id for sense in snapshot.lookup(text))]
        return whole_senses(snapshot.executor, snapshot.header, ids)


def add(
    handle: Handle, parts: Edit, id: str | None, vectors: Mapping[str, ArrayLike], signature: Signature
) -> Sense:
    words = list(parts.word) if isinstance(parts.word, list | tuple) else [parts.word]
    for word in words:
        check_text(word, "a headword", "")
    check_text(parts.gloss, "the gloss", "")
    if not isinstance(vectors, Mapping):
        raise InputError("Give each vector with the name of its space, as in vectors={'sgns': [...]}.")
    if id == "":
        raise InputError("An id cannot be empty. Leave it out, and one is derived.")
    arrays = {space: _vector(space, values) for space, values in vectors.items()}
    parts = replace(parts, word=[word for word in map(str, words) if word.strip()])
    entry = _checked(parts.applied(Entry("", id=id, vectors=arrays, place="The new sense")))
    with _journal(handle, signature) as journal:
        for space in arrays if journal.header.spaces else ():
            journal.header.space(space)  # a slip of the pen must not start a space
        id = Ids(lambda id: journal.changes.number_of(id) is not None).next(name_of(entry))
        _check_targets(journal, parts)
        journal.write([edited(journal.read([id])[id], entry)])
        journal.finish(f"Add {id}")
    return Sense(id, first_word(entry), part_of_speech(entry.pos), entry.gloss, "exact")


def edit(handle: Handle, id: str, parts: Edit, signature: Signature) -> WholeSense:
    with _journal(handle, signature) as journal:
        old, entry = _stored(journal, id)
        entry = _checked(parts.applied(replace(entry, place=f"The sense {id!r}")))
        _check_targets(journal, parts)
        journal.write([edited(old, entry)])
        journal.finish(f"Edit {id}")
        return whole_senses(journal.writer, journal.header, [id], entry)[0]


def remove(handle: Handle, id: str, signature: Signature) -> None:
    with _journal(handle, signature) as journal:
        journal.write([edited(_stored(journal, id)[0], None)])
        journal.finish(f"Remove {id}")


@contextmanager
def _journal(handle: Handle, signature: Signature) -> Iterator[Journal]:
    with writing(handle) as writer:
        yield Journal(Changes.to(writer, handle.name), EDIT, signature)


def _stored(journal: Journal, id: str) -> tuple[Held, Entry]:
    if (held := journal.read([id])[id]).entry is None:
        raise _absent(journal, id)
    return held, held.entry


def _absent(journal: Journal, id: str) -> NotFoundError:
    """People type the word where its id belongs."""
    ids = list(dict.fromkeys(sense.id for sense in Snapshot(journal.writer, journal.header).lookup(id)))
    remedy = f"Give the id of a sense of that word: {some(ids, len(ids))}." if ids else "`show` gives ids."
    return NotFoundError(f"The dictionary {journal.header.name!r} has no sense {id!r}. {remedy}")


def _check_targets(journal: Journal, parts: Edit) -> None:
    for relation in relations(parts.add_relation):
        if journal.changes.number_of(relation.target) is None:
            raise _absent(journal, relation.target)


def _checked(entry: Entry) -> Entry:
    check(entry)
    try:
        digest(entry)
    except TypeError as error:
        raise InputError(f"An extra field cannot be stored as JSON ({error}). Give it as text.") from None
    if not entry.headwords and not entry.gloss:
        raise InputError("A sense needs a word or a gloss.")
    return entry


def _vector(space: str, values: ArrayLike) -> Floats:
    try:
        with np.errstate(over="ignore"):
            return np.asarray(values, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"The vector {space!r} must be a list of numbers.") from None
