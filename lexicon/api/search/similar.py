"""The words near a word in meaning."""

import shlex
import warnings
from dataclasses import replace

import numpy as np

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.api.search.nearest import nearest_words
from lexicon.api.search.suggest import unknown
from lexicon.checks import MAX_DESCRIPTION, check_count, check_name, check_word
from lexicon.errors import NotFittedError, NotFoundError, option
from lexicon.records import Floats, Match
from lexicon.search.filters import Filter, identity
from lexicon.store.read import vectors
from lexicon.store.read.catalog import ENCODED, TRAINED, Space
from lexicon.store.read.query import Snapshot
from lexicon.store.read.search import headwords_of
from lexicon.text.aliases import FORM_STEP

_MOST_SENSES = 3
_MOST_UNSTORED = 500


def similar(handle: Handle, word: str, space: str | None, n: int, wanted: Filter) -> list[Match]:
    check_word(word)
    n = check_count(n)
    with handle.snapshot() as snapshot:
        header = snapshot.header
        chosen = header.space(space) if check_name(space, "space") or header.whole_spaces else None
        is_trained = chosen is not None and chosen.origin == TRAINED
        if chosen and (start := _vector_of(handle, snapshot, word, chosen)):
            own, vector = start
            numbers, unstored = _unstored(handle, snapshot, chosen)
            cosines = dict(zip(numbers, (unstored @ vector / np.linalg.norm(vector)).tolist(), strict=True))
            # A trained space also has the words that glosses merely use, and headwords that have since gone.
            found = nearest_words(handle, snapshot, chosen, vector, n + len(own), wanted, is_trained, cosines)
        elif chosen and space is not None:
            remedy = (
                f"Train it again, with {option('replace')}"
                if is_trained
                else f"Choose another {option('space')}"
            )
            raise NotFoundError(f"{word!r} has no vector in the space {chosen.name!r}. {remedy}.")
        else:
            own, found = _by_gloss(handle, snapshot, word, n, wanted)
        if not found:
            from lexicon.api.search.descriptions import explain_nothing

            explain_nothing(snapshot, wanted)
    return [replace(m, dictionary=handle.name) for m in found if identity(m.word) not in own][:n]


def _vector_of(handle: Handle, snapshot: Snapshot, word: str, space: Space) -> tuple[set[str], Floats] | None:
    """The headwords that a word leads to, and the mean direction of its vectors, if it has any."""
    from lexicon.arrays import unit

    own = {identity(word.strip())}
    found = entry = headwords_of(snapshot, word, space)
    if not found.hits or found.hits[0].step > FORM_STEP:
        entry = headwords_of(snapshot, word, None)
    # The vector of `ice cream` does not stand in for a missing one of `cream`.
    if found.hits and (not entry.hits or found.hits[0].step <= max(entry.hits[0].step, FORM_STEP)):
        matrix = vectors.gather(snapshot.executor, space, [hit.vector for hit in found.hits])[0]
    elif not entry.hits:
        raise unknown(handle, snapshot, word)
    elif space.origin == ENCODED:  # it was added after `embed`
        found, matrix = entry, _encoded(handle, snapshot, space, [hit.sense for hit in entry.hits])
    else:
        return None
    if found.hits[0].step:  # they are aliases
        own.update(identity(sense.word) for sense in snapshot.senses([found])[0].values())
    else:
        own.update(identity(hit.form) for hit in found.hits)
    directions = unit(matrix)
    mean: Floats = directions.mean(axis=0)
    return own, mean if mean.any() else directions[0]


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


def _unstored(handle: Handle, snapshot: Snapshot, space: Space) -> tuple[list[int], Floats]:
    """The senses that came after `embed` filled a space, if they are few, and their vectors."""
    header = snapshot.header
    missing = header.senses - space.senses if space.origin == ENCODED else 0
    if missing > _MOST_UNSTORED:
        warnings.warn(
            f"{missing:,} senses have no vector in {space.name} yet. Run `lexicon embed`.", stacklevel=4
        )
    if not 0 < missing <= _MOST_UNSTORED:
        return [], np.empty((0, space.dimensions), np.float32)

    def encode() -> tuple[list[int], Floats]:
        numbers = [n for (n,) in snapshot.executor.run("senses_without_vector", header.number, space.number)]
        return numbers, _encoded(handle, snapshot, space, numbers)

    return handle.cache.get(Slot("unstored", space.name), header.revision, encode)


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
