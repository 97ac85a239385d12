"""Searching."""

from lexicon.api.handle import Handle


class Searching:
    _handle: Handle
