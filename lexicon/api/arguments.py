"""What several calls take alike."""

from collections.abc import Iterable
from typing import Any

from lexicon.errors import InputError
from lexicon.formats.checks import check_text
from lexicon.store.query import Snapshot

_USUAL_POS = ("noun", "verb", "adjective", "adverb")
_MOST_LISTED = 30
_LONGEST_WORD = 10_000


def one_or_many(given: object) -> tuple[list[Any], bool]:
    """The items, still to be checked, and whether one was given bare."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(given), False
    return [given], True


def check_word(word: object) -> None:
    check_text(word, "the word", "", _LONGEST_WORD)


def check_pos(snapshot: Snapshot, pos: str | None) -> None:
    """Refuse what can only be a slip. This reads every sense, so it is for a call that has found nothing."""
    if pos is not None and pos not in _USUAL_POS:
        tags = [tag for (tag,) in snapshot.executor.run("parts_of_speech", snapshot.header.number)]
        if pos.lower() not in map(str.lower, tags):
            raise InputError(
                f"The dictionary {snapshot.header.name!r} has no part of speech {pos[:40]!r}."
                f" It has: {', '.join(tags[:_MOST_LISTED]) or 'none'}."
            )
