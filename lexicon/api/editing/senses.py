"""Adding and removing single senses."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.checks import check_text
from lexicon.errors import InputError, NotFoundError
from lexicon.records import Entry, Floats, Headword, Sense
from lexicon.store.write.importer import add_entry
from lexicon.text.pos import part_of_speech


def add(
    handle: Handle,
    word: str | Sequence[str],
    gloss: str,
    pos: str | None,
    id: str | None,
    vectors: Mapping[str, ArrayLike],
) -> Sense:
    words = list(word) if isinstance(word, list | tuple) else [word]
    for text in words:
        check_text(text, "a headword", "")
    headwords = tuple(Headword(text.strip()) for text in dict.fromkeys(map(str, words)) if text.strip())
    if not isinstance(vectors, Mapping):
        raise InputError("Give each vector with the name of its space, as in vectors={'sgns': [...]}.")
    if id == "":
        raise InputError("An id cannot be empty. Leave it out, and one is derived.")
    if not headwords and not gloss:
        raise InputError("A sense needs a word or a gloss.")
    arrays = {space: _vector(space, values) for space, values in vectors.items()}
    entry = Entry(gloss, headwords, id, pos, arrays, place="The new sense")
    formats.check(entry)
    with handle.changes() as changes:
        for space in arrays if changes.spaces else ():
            changes.header.space(space)  # a slip of the pen must not start a space
        id = add_entry(changes, entry)
    return Sense(id, headwords[0].word if headwords else "", part_of_speech(pos), gloss, "exact")


def remove(handle: Handle, id: str) -> None:
    check_text(id := str(id), "the id", "")
    with handle.changes() as changes:
        if (number := changes.number_of(id)) is None:
            raise NotFoundError(f"The dictionary {handle.name!r} has no sense {id!r}. `lookup` shows ids.")
        changes.delete([number])


def _vector(space: str, values: ArrayLike) -> Floats:
    try:
        with np.errstate(over="ignore"):
            return np.asarray(values, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"The vector {space!r} must be a list of numbers.") from None
