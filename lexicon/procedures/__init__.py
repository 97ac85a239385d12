"""What the Python procedures of `store/sql/objects` call. This room can be imported only in a backend."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import orjson
import plpy

from lexicon.api.dictionary import Dictionary
from lexicon.api.handle import Handle
from lexicon.errors import Error, InputError, NotFoundError, UnknownGlossWarning
from lexicon.procedures.spi import Backend

_SQLSTATES: dict[type[Error], str] = {InputError: "22023", NotFoundError: "42704"}
_handles: dict[str, Handle] = {}


@contextmanager
def _dictionary(name: str) -> Iterator[Dictionary]:
    """The dictionary, with Lexicon's errors and warnings turned into the server's."""
    handle = _handles.get(name) or Handle(Backend(), name)
    try:
        with warnings.catch_warnings(record=True, action="always", category=UnknownGlossWarning) as caught:
            yield Dictionary(handle)
    except Error as error:
        plpy.error(str(error), sqlstate=_SQLSTATES.get(type(error), "55000"))
    _handles[name] = handle
    for warning in caught or ():
        plpy.notice(str(warning.message))


def predict(dictionary: str | None, gloss: str | None, space: str | None, method: str | None) -> str | None:
    if dictionary is None or gloss is None:
        return None
    with _dictionary(dictionary) as found:
        vector = found.predict(gloss, space, method=method)
    return orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY).decode()
