"""The errors that Lexicon raises. Each message names the cause and, where there is one, the remedy."""


class Error(Exception):
    """The base of every error that Lexicon raises."""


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
