"""The errors that Lexicon raises. Each message names the cause and, where there is one, the remedy.

A message names an option by its flag. Every option is an argument of the same name in Python, SQL and HTTP,
so outside the command line `--word-column` reads `word_column`.
"""

import keyword
import re

on_command_line = False

_SHORT = {"-d": "dictionary", "-n": "n", "-o": "output"}
# What stands in quotes is the user's own text, or a whole command for a shell.
_FLAG = r"""(?<!\w)(['"`]).*?\1(?!\w)|(?<!\S)(--[a-z]+(?:-[a-z]+)*|-[dno])"""
_VALUE = r"(?: ([A-Z]{2,}|en|none|maxids))?(?=[.,:;]?(?:\s|$))"


def with_arguments(message: str) -> str:
    """The message, with the name of an argument in place of each flag."""

    def argument(match: re.Match[str]) -> str:
        if not (flag := match[2]):
            return match[0]
        name = _SHORT.get(flag) or flag[2:].replace("-", "_")
        value = f"={match[3]!r}" if match[3] else ""
        return f"`{name}{'_' * keyword.iskeyword(name)}{value}`"

    return re.sub(_FLAG + _VALUE, argument, message)


class Error(Exception):
    """The base of every error that Lexicon raises."""

    def __str__(self) -> str:
        return super().__str__() if on_command_line else with_arguments(super().__str__())


class InputError(Error, ValueError):
    """A file, a text or an option cannot be used as given."""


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


class UnknownGlossWarning(UserWarning):
    """No word of a gloss is known, so its prediction says nothing about it."""
