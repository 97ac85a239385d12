"""A dictionary service on PostgreSQL and pgvector that computes the meaning of a gloss.

with lexicon.connect() as db:
    ar = db.import_file("ar.train.json", name="ar")
    ar.predict("حيوان أليف يموء", space="sgns")
"""

from importlib import import_module

from lexicon.errors import (
    ConflictError,
    DatabaseError,
    EncoderError,
    Error,
    InputError,
    NotFittedError,
    NotFoundError,
    UnavailableError,
    UnknownGlossWarning,
)

TYPE_CHECKING = False  # a Ctrl-C while `typing` loads would come before the command can handle it
if TYPE_CHECKING:
    from lexicon import views
    from lexicon.api.database import Lexicon, connect
    from lexicon.api.dictionary import Dictionary
    from lexicon.api.prediction.explain import Explanation
    from lexicon.api.prediction.score import score
    from lexicon.records import Change, Difference, Match, Mention, Sense, WholeSense

__all__ = [
    "Change",
    "ConflictError",
    "DatabaseError",
    "Dictionary",
    "Difference",
    "EncoderError",
    "Error",
    "Explanation",
    "InputError",
    "Lexicon",
    "Match",
    "Mention",
    "NotFittedError",
    "NotFoundError",
    "Sense",
    "UnavailableError",
    "UnknownGlossWarning",
    "WholeSense",
    "connect",
    "score",
    "views",
]

# Resolved at first use: the command line's help must not wait for NumPy and the database drivers.
_MODULES = {
    "Change": "records",
    "Dictionary": "api.dictionary",
    "Difference": "records",
    "Explanation": "api.prediction.explain",
    "Lexicon": "api.database",
    "Match": "records",
    "Mention": "records",
    "Sense": "records",
    "WholeSense": "records",
    "connect": "api.database",
    "score": "api.prediction.score",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "views":
            return import_module("lexicon.views")
        if name not in _MODULES:
            raise AttributeError(f"module 'lexicon' has no attribute {name!r}")
        return getattr(import_module(f"lexicon.{_MODULES[name]}"), name)
