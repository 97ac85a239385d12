"""The errors that Lexicon raises. Each message names the cause and, where there is one, the remedy.

A message names an option through `option`, and each interface words it: `--word-column` on the command line
is `word_column` in Python, SQL and HTTP.
"""

import warnings
from collections.abc import Callable

Wording = Callable[[str, str], str]
"""From an option's name as an argument, and its value or an empty text, to what a person reads."""

_MARK = "\ufdd0"  # Unicode sets it aside for a program's own use


def option(name: str, value: str = "") -> str:
    """What stands for an option in a message, until an interface words it."""
    return f"{_MARK}{name} {value}{_MARK}"


def as_argument(name: str, value: str) -> str:
    return f"`{name}={value!r}`" if value else f"`{name}`"


def worded(message: str, wording: Wording) -> str:
    parts = message.split(_MARK)
    parts[1::2] = [wording(*part.partition(" ")[::2]) for part in parts[1::2]]
    return "".join(parts)


class Message(Exception):
    """An error or a warning that reads as Python's users expect. `message` has its options still unworded."""

    def __init__(self, message: str = "") -> None:
        super().__init__(worded(message, as_argument))
        self.message = message


class Error(Message):
    """The base of every error that Lexicon raises."""


class InputError(Error, ValueError):
    """A file, a text or an option cannot be used as given."""


class ConflictError(InputError):
    """An update or a revert would lose something that people wrote, so nothing was written."""


class NotFoundError(Error, LookupError):
    """A dictionary, a space or a sense does not exist."""


class NotFittedError(Error):
    """A model is needed that is not stored, and the caller may not build it."""


class EncoderError(Error):
    """A pretrained encoder cannot be downloaded, found or run."""


class DatabaseError(Error):
    """The database refused a statement, or its schema does not fit this version."""


class UnavailableError(DatabaseError):
    """The server cannot be installed, started or reached."""


class Note(Message, UserWarning):
    """Something that the caller should know of a call that went on."""


class UnknownGlossWarning(Note):
    """No word of a gloss is known, so its prediction says nothing about it."""


def tell(text: str, stacklevel: int = 1) -> None:
    """Give a `Note`, which each interface shows in its own way."""
    warnings.warn(Note(text), stacklevel=stacklevel + 1)
