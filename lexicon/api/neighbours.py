"""The words near a word: in meaning, and in spelling."""

import shlex
import warnings

import numpy as np

from lexicon.api.arguments import check_pos
from lexicon.api.handle import Handle, check_name
from lexicon.api.nearest import nearest_words
from lexicon.errors import NotFoundError
from lexicon.formats.checks import check_text
from lexicon.records import Floats, Match
from lexicon.search import spelling
from lexicon.search.filters import Filter, check_count, identity
from lexicon.store import vectors
from lexicon.store.catalog import ENCODED, TRAINED, Space
from lexicon.store.executor import key_array
from lexicon.store.query import Snapshot
from lexicon.store.search import headwords_of
from lexicon.text.aliases import FORM_STEP
from lexicon.text.spelling import normalized

_LONGEST_WORD = 10_000
_MOST_SENSES = 3
_MOST_UNSTORED = 500
_SPELLINGS = 500


def similar(handle: Handle, word: str, space: str | None, n: int, wanted: Filter) -> list[Match]:
    check_text(word, "the word", "", _LONGEST_WORD)
    n = check_count(n)
    with handle.snapshot() as snapshot:
        header = snapshot.header
        chosen = (
            None if space is None and not header.whole_spaces else header.space(check_name(space, "space"))
        )
        if chosen and (start := _vector_of(handle, snapshot, word, chosen)):
            own, vector = start
            numbers, unstored = _unstored(handle, snapshot, chosen)
            cosines = dict(zip(numbers, (unstored @ vector / np.linalg.norm(vector)).tolist(), strict=True))
            # A trained space also has the words that glosses merely use, and headwords that have since gone.
            is_trained = chosen.origin == TRAINED
            found = nearest_words(handle, snapshot, chosen, vector, n + len(own), wanted, is_trained, cosines)
        elif chosen and space is not None:
            remedy = (
                "Train it again, with --replace" if chosen.origin == TRAINED else "Choose another --space"
            )
            raise NotFoundError(f"{word!r} has no vector in the space {chosen.name!r}. {remedy}.")
        else:
            own, found = _by_gloss(handle, snapshot, word, n, wanted)
        if not found:
            check_pos(snapshot, wanted.pos)
    return [match for match in found if identity(match.word) not in own][:n]


def _vector_of(handle: Handle, snapshot: Snapshot, word: str, space: Space) -> tuple[set[str], Floats] | None:
    """The headwords that a word leads to, and the mean direction of its vectors, if it has any."""
    from lexicon.predict.unit import unit

    own = {identity(word.strip())}
    found = entry = headwords_of(snapshot, word, space)
    if not found.hits or found.hits[0][1] > FORM_STEP:
        entry = headwords_of(snapshot, word, None)
    # The vector of `ice cream` does not stand in for a missing one of `cream`.
    if found.hits and (not entry.hits or found.hits[0][1] <= max(entry.hits[0][1], FORM_STEP)):
        matrix = vectors.gather(snapshot.executor, space, [hit[6] for hit in found.hits])[0]
    elif not entry.hits:
        raise _unknown(handle, snapshot, word)
    elif space.origin == ENCODED:  # it was added after `embed`
        found, matrix = entry, _encoded(handle, snapshot, space, [hit[4] for hit in entry.hits])
    else:
        return None
    if found.hits[0][1]:  # they are aliases
        own.update(identity(sense.word) for sense in snapshot.senses([found])[0].values())
    else:
        own.update(identity(hit[2]) for hit in found.hits)
    directions = unit(matrix)
    mean: Floats = directions.mean(axis=0)
    return own, mean if mean.any() else directions[0]


def _encoded(handle: Handle, snapshot: Snapshot, space: Space, numbers: list[int]) -> Floats:
    from lexicon.api import encoding

    texts = encoding.sense_texts(snapshot, numbers, encoding.gloss_language(handle, snapshot))
    return encoding.load_encoder(handle, space.settings["encoder"]).encode([texts[n][1] for n in numbers])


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

    return handle.remembered(("unstored", space.number), header.revision, encode)


def _by_gloss(
    handle: Handle, snapshot: Snapshot, word: str, n: int, wanted: Filter
) -> tuple[set[str], list[Match]]:
    """Without a vector, the words that its first glosses describe."""
    from lexicon.api import indexing, searching

    if not (senses := snapshot.lookup(word)):
        raise _unknown(handle, snapshot, word)
    first = [sense for sense in senses if sense.word == senses[0].word and sense.pos == senses[0].pos]
    text = f"{senses[0].word}: " + "; ".join(sense.gloss for sense in first[:_MOST_SENSES])
    own = {identity(sense.word) for sense in senses}
    if indexing.stored_encoders(snapshot):
        searcher = indexing.any_searcher(handle, snapshot)
    else:
        searcher = indexing.searcher(handle, snapshot, None)
    texts = [text[: searching.LONGEST_DESCRIPTION]]
    return own, searching.by_index(handle, snapshot, searcher, texts, n + len(own), wanted)[0]


def _unknown(handle: Handle, snapshot: Snapshot, word: str) -> NotFoundError:
    near = _spellings(handle, snapshot, word, 5)
    remedy = (
        f"Did you mean: {', '.join(near)}?" if near else f"Try `lexicon search {shlex.quote(word[:80])}`."
    )
    return NotFoundError(f"The dictionary {snapshot.header.name!r} has no word {word[:80]!r}. {remedy}")


def suggest(handle: Handle, word: str, n: int) -> list[str]:
    check_text(word, "the word", "", _LONGEST_WORD)
    n = check_count(n)
    with handle.snapshot() as snapshot:
        return _spellings(handle, snapshot, word, n)


def _spellings(handle: Handle, snapshot: Snapshot, word: str, n: int) -> list[str]:
    """By edits; then by having the same letters, and the same first one; then by commonness."""
    key, run, dictionary = normalized(word), snapshot.executor.run, snapshot.header.number
    if not 0 < len(key) <= spelling.LONGEST:
        return []
    edits = handle.remembered(
        "spellings",
        snapshot.header.revision,
        lambda: spelling.Spellings(run("key_lines", dictionary, 2 * spelling.LONGEST)[0][0]),
    ).near(key)
    rows = run("words_of_keys", dictionary, key_array(list(edits)[: max(n, _SPELLINGS)]))
    rows.sort(key=lambda r: (edits[r[0]], set(r[0]) != set(key), r[0][0] != key[0], -r[2], -r[3], r[1]))
    words: dict[str, str] = {}
    for _, form, *_ in rows:
        words.setdefault(identity(form), form)
    return list(words.values())[:n]
