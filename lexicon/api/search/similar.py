"""The words near a word in meaning."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.api.search.nearest import DEMANDS, Demand, neighbours
from lexicon.api.search.suggest import unknown
from lexicon.arrays import unit
from lexicon.checks import MAX_DESCRIPTION, check_count, check_name, check_word
from lexicon.errors import NotFittedError, NotFoundError, option, tell
from lexicon.records import Floats, Match
from lexicon.search.filters import Filter, identity
from lexicon.store.read.catalog import ENCODED, TRAINED, Space
from lexicon.store.read.nearest import Neighbours
from lexicon.store.read.query import Snapshot
from lexicon.text.aliases import FORM_STEP
from lexicon.text.matching import Word

_MOST_SENSES = 3
_MOST_UNSTORED = 500


class _Start(NamedTuple):
    """The headwords that a word leads to, and the mean direction of its vectors."""

    own: set[str]
    vector: Floats


def similar(handle: Handle, word: str, space: str | None, n: int, wanted: Filter) -> list[Match]:
    check_word(word)
    n = check_count(n)
    check_name(space, "space")
    if not wanted and (found := handle.recall(DEMANDS, partial(_from_copy, word, space, n))):
        return found
    with handle.snapshot() as snapshot:
        header = snapshot.header
        chosen = header.space(space) if space or header.whole_spaces else None
        near = chosen and neighbours(handle, snapshot, chosen)
        if near and (start := _spelled(near, word) or _start_of(handle, near, word)):
            found = _near(near, start, n, wanted, _unstored(handle, snapshot, near.space, start.vector))
            own = start.own
        elif chosen and space is not None:
            remedy = (
                f"Train it again, with {option('replace')}"
                if chosen.origin == TRAINED
                else f"Choose another {option('space')}"
            )
            raise NotFoundError(f"{word!r} has no vector in the space {chosen.name!r}. {remedy}.")
        else:
            own, found = _by_gloss(handle, snapshot, word, n, wanted)
            found = [replace(match, dictionary=handle.name) for match in found]
        if not found:
            from lexicon.api.search.descriptions import explain_nothing

            explain_nothing(snapshot, wanted)
    return _others(found, own, n)


def _from_copy(
    word: str, space: str | None, n: int, snapshot: Snapshot, demands: Mapping[str, Demand]
) -> list[Match] | None:
    """The same, where the handle's copy of the space has all that it takes."""
    chosen = snapshot.header.space(space)
    near = Neighbours(snapshot, chosen, demands[chosen.name].held)
    start = _spelled(near, word)
    return _others(_near(near, start, n, Filter(), {}), start.own, n) if start else None


def _near(
    near: Neighbours, start: _Start, n: int, wanted: Filter, unstored: Mapping[int, float]
) -> list[Match]:
    # A trained space also has the words that glosses merely use, and headwords that have since gone.
    return near.words(start.vector, n + len(start.own), wanted, near.space.origin == TRAINED, unstored)


def _others(found: list[Match], own: set[str], n: int) -> list[Match]:
    return [match for match in found if identity(match.word) not in own][:n]


def _spelled(near: Neighbours, word: str) -> _Start | None:
    """What `_start_of` would give, for a word whose own vector the copy knows."""
    name = near.held.spelled(word) if near.held else None
    return (
        None if name is None else _Start({identity(word.strip()), identity(word)}, near.directions([name])[0])
    )


def _start_of(handle: Handle, near: Neighbours, word: str) -> _Start | None:
    """None if the word has no vector."""
    snapshot, space, own = near.snapshot, near.space, {identity(word.strip())}
    found = entry = _headwords_of(snapshot, word, space)
    if not found.hits or found.hits[0].step > FORM_STEP:
        entry = _headwords_of(snapshot, word, None)
    # The vector of `ice cream` does not stand in for a missing one of `cream`.
    if found.hits and (not entry.hits or found.hits[0].step <= max(entry.hits[0].step, FORM_STEP)):
        directions = near.directions(sorted({hit.vector for hit in found.hits}))
    elif not entry.hits:
        raise unknown(handle, snapshot, word)
    elif space.origin == ENCODED:  # it was added after `embed`
        found, directions = entry, unit(_encoded(handle, snapshot, space, [hit.sense for hit in entry.hits]))
    else:
        return None
    if found.hits[0].step:  # they are aliases
        own.update(identity(sense.word) for sense in snapshot.senses([found])[0].values())
    else:
        own.update(identity(hit.form) for hit in found.hits)
    mean: Floats = directions.mean(axis=0)
    return _Start(own, mean if mean.any() else directions[0])


def _headwords_of(snapshot: Snapshot, text: str, space: Space | None) -> Word:
    """A word with its best readings. In a space of words alone, none is as good as its very spelling."""
    [word] = snapshot.words([text], space)
    best = [each for each in word.readings if each[:2] == word.readings[0][:2]]
    same = [each for each in word.readings if each.hit.form == text and not each.hit.step]
    return replace(word, readings=same if same and space and not space.senses else best)


def _encoded(handle: Handle, snapshot: Snapshot, space: Space, numbers: list[int]) -> Floats:
    from lexicon.api import encoding

    encoder = encoding.load_encoder(handle, space.settings["encoder"])
    if encoder.fingerprint != space.settings.get("fingerprint"):
        raise NotFittedError(
            f"The space {space.name!r} was not made with the present files of {encoder.name}."
            f" Run `lexicon fit -d {shlex.quote(handle.name)}`."
        )
    texts = encoding.sense_texts(snapshot, numbers, encoding.gloss_language(handle, snapshot))
    return encoder.encode([texts[n][1] for n in numbers])


def _unstored(handle: Handle, snapshot: Snapshot, space: Space, vector: Floats) -> dict[int, float]:
    """The senses that came after `embed` filled a space, if they are few, and their cosines with a vector."""
    header = snapshot.header
    missing = header.senses - space.senses if space.origin == ENCODED else 0
    if missing > _MOST_UNSTORED:
        tell(f"{missing:,} senses have no vector in {space.name} yet. Run `lexicon embed`.", stacklevel=4)
    if not 0 < missing <= _MOST_UNSTORED:
        return {}

    def encode() -> tuple[list[int], Floats]:
        numbers = [n for (n,) in snapshot.executor.run("senses_without_vector", header.number, space.number)]
        return numbers, _encoded(handle, snapshot, space, numbers)

    numbers, matrix = handle.cache.get(Slot("unstored", space.name), header.revision, encode)
    return dict(zip(numbers, (matrix @ vector / np.linalg.norm(vector)).tolist(), strict=True))


def _by_gloss(
    handle: Handle, snapshot: Snapshot, word: str, n: int, wanted: Filter
) -> tuple[set[str], list[Match]]:
    """Without a vector, the words that its first glosses describe."""
    from lexicon.api.search import index as indexing
    from lexicon.api.search.by_index import by_index

    if not (senses := snapshot.lookup(word)):
        raise unknown(handle, snapshot, word)
    first = [sense for sense in senses if sense.word == senses[0].word and sense.pos == senses[0].pos]
    text = f"{senses[0].word}: " + "; ".join(sense.gloss for sense in first[:_MOST_SENSES])
    own = {identity(sense.word) for sense in senses}
    if indexing.stored_encoders(snapshot):
        searcher = indexing.any_searcher(handle, snapshot)
    else:
        searcher = indexing.searcher(handle, snapshot, None)
    texts = [text[:MAX_DESCRIPTION]]
    return own, by_index(handle, snapshot, searcher, texts, n + len(own), wanted)[0]
