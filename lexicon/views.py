"""The public views as SQLAlchemy tables, to be selected from and joined with an application's own.

They have a `MetaData` of their own, so an application's `create_all` and migrations never see them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from pgvector.sqlalchemy import VECTOR
from sqlalchemy import BigInteger, Boolean, Column, DateTime, Integer, MetaData, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

metadata = MetaData(schema="lexicon")


class Vector(VECTOR):
    """pgvector's column type, with its distances, whose values come back as float32 arrays."""

    cache_ok = True

    def result_processor(self, dialect: Any, coltype: Any) -> Callable[[Any], Any]:
        parsed = super().result_processor(dialect, coltype)
        return lambda value: None if value is None else np.asarray(parsed(value), np.float32)


_TYPES: dict[str, Any] = {
    **dict.fromkeys(("senses", "added", "changed", "removed"), BigInteger),
    **dict.fromkeys(("dimensions", "change"), Integer),
    "at": DateTime(timezone=True),
    **dict.fromkeys(("derived", "guessed"), Boolean),
    "extra": JSONB,
    "embedding": Vector,
}


def _view(name: str, columns: str) -> Table:
    return Table(name, metadata, *(Column(column, _TYPES.get(column, Text)) for column in columns.split()))


dictionaries = _view("dictionaries", "name language senses source license")
spaces = _view("spaces", "dictionary space dimensions origin")
senses = _view("senses", "dictionary id word pos gloss extra")
wordforms = _view("wordforms", "dictionary word normalized")
aliases = _view("aliases", "dictionary alias word via guessed")
roots = _view("roots", "dictionary root word id derived")
vectors = _view("vectors", "dictionary space id word embedding")
examples = _view("examples", "dictionary id example")
relations = _view("relations", "dictionary id relation target")
links = _view("links", "dictionary id target_dictionary target")
history = _view("history", "dictionary change at author message added changed removed")
sense_history = _view("sense_history", "dictionary id change at author message action")
last_changes = _view("last_changes", "dictionary id at")
