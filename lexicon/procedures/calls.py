"""Each procedure: SQL's values in, a method of `Dictionary`, and SQL's values out."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import plpy

from lexicon.api.dictionary import Dictionary, search_all
from lexicon.api.handle import Handle
from lexicon.api.plain import to_json
from lexicon.checks import check_dictionaries
from lexicon.errors import Error, InputError, Note, NotFoundError, UnavailableError
from lexicon.procedures.spi import Backend
from lexicon.store.write.inserts import literal

_SQLSTATES: dict[type[Error], str] = {InputError: "22023", NotFoundError: "42704"}


@lru_cache(maxsize=8)
def _open(name: str) -> Dictionary:
    """A handle checks what it remembers against the database at each call, so it outlives rollbacks."""
    return Dictionary(Handle(Backend(), name))


@contextmanager
def _dictionary(name: str | None) -> Iterator[Dictionary]:
    with _reporting():
        if name is None:
            raise InputError("The dictionary is null. Give a name from the view lexicon.dictionaries.")
        yield _open(name)


@contextmanager
def _reporting() -> Iterator[None]:
    """Turn Lexicon's errors and warnings into the server's."""
    try:
        with warnings.catch_warnings(record=True, action="always", category=Note) as caught:
            yield
    except Error as error:
        raise _for_server(error) from None
    except ImportError as error:
        lack = UnavailableError(
            f"The server's Python lacks a module ({error}). If Lexicon was moved or reinstalled, run"
            " `lexicon db status` and open a new connection."
        )
        raise _for_server(lack) from None
    for warning in caught or ():
        plpy.notice(str(warning.message))


def _for_server(error: Error) -> Exception:
    """PL/Python always starts a message with its exception's class, so that is named as in Python."""
    state = next((code for kind, code in _SQLSTATES.items() if isinstance(error, kind)), "55000")
    named = type(type(error).__name__, (plpy.Error,), {"__module__": "lexicon", "sqlstate": state})
    raised: Exception = named(str(error))
    return raised


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def predict(dictionary: str | None, gloss: str | None, **options: Any) -> str | None:
    if dictionary is None or gloss is None:
        return None
    with _dictionary(dictionary) as found:
        return literal(found.predict(gloss, **_given(options)))


def predict_all(
    dictionary: str | None, glosses: list[str | None] | None, **options: Any
) -> list[str | None] | None:
    if dictionary is None or glosses is None:
        return None
    with _dictionary(dictionary) as found:
        vectors = iter(found.predict([gloss for gloss in glosses if gloss is not None], **_given(options)))
    return [None if gloss is None else literal(next(vectors)) for gloss in glosses]


def explain(dictionary: str | None, gloss: str | None, **options: Any) -> list[Any]:
    if dictionary is None or gloss is None:
        return []
    with _dictionary(dictionary) as found:
        return list(found.explain(gloss, **_given(options)))


def search(dictionary: str | list[str] | None, description: str | None, **options: Any) -> list[Any]:
    if dictionary is None or description is None:
        return []
    with _reporting():
        return search_all(
            [_open(name) for name in check_dictionaries(dictionary)], description, **_given(options)
        )


def annotate(dictionary: str | None, document: str | None, **options: Any) -> list[Any]:
    if dictionary is None or document is None:
        return []
    with _dictionary(dictionary) as found:
        mentions = found.annotate(document, **_given(options))
    return [
        (m.start, m.end, m.text, m.id, m.word, m.pos, m.gloss, m.score, to_json(m.alternatives).decode())
        for m in mentions
    ]


def similar_words(dictionary: str | None, word: str | None, **options: Any) -> list[Any]:
    if dictionary is None or word is None:
        return []
    with _dictionary(dictionary) as found:
        return found.similar(word, **_given(options))


def add_sense(
    dictionary: str | None,
    word: str | list[str],
    gloss: str,
    vectors: str | None,
    extra: str | None,
    **options: Any,
) -> str:
    with _dictionary(dictionary) as found:
        return found.add(word, gloss, vectors=_by_space(vectors), set=_fields(extra), **_given(options)).id


def _by_space(vectors: str | None) -> dict[str, Any]:
    """`jsonb_build_object` writes a value of the type vector as a string, in which -0 is a float."""
    try:
        given = json.loads(vectors or "{}").items()
        return {space: json.loads(v, parse_int=float) if isinstance(v, str) else v for space, v in given}
    except (AttributeError, ValueError, RecursionError):
        raise InputError('The vectors must be an object, such as {"sgns": [0.1, 0.2]}.') from None


def _fields(extra: str | None) -> dict[str, Any]:
    with suppress(RecursionError):
        if isinstance(given := json.loads(extra or "{}"), dict):
            return given
    raise InputError('The fields to set must be an object, such as {"Owner": "Ann"}.')


def _id(id: str | None) -> str:
    if id is None:
        raise InputError("The id is null. Give one from the view lexicon.senses.")
    return id


def edit_sense(
    dictionary: str | None, id: str | None, words: list[str] | None, extra: str | None, **options: Any
) -> None:
    with _dictionary(dictionary) as found:
        if words is not None and options["word"] is not None:
            raise InputError("Give word, for the first headword, or words, for all of them; not both.")
        found.edit(_id(id), set=_fields(extra), **_given(options) | _given({"word": words}))


def remove_sense(dictionary: str | None, id: str | None, **options: Any) -> None:
    with _dictionary(dictionary) as found:
        found.remove(_id(id), **options)


def revert(dictionary: str | None, change: int, **options: Any) -> int:
    with _dictionary(dictionary) as found:
        return found.revert(change, **options).change


def diff(dictionary: str | None, change: int, id: str | None) -> list[Any]:
    def jsonb(value: object) -> str | None:
        return None if value is None else to_json(value).decode()

    with _dictionary(dictionary) as found:
        return [replace(d, before=jsonb(d.before), after=jsonb(d.after)) for d in found.diff(change, id=id)]


def version() -> str:
    from importlib import metadata

    return metadata.version("lexicon-db")
