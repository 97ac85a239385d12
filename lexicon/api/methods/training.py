"""Training."""

from lexicon.api.handle import Handle


class Training:
    _handle: Handle
