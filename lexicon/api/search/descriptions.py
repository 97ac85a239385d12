"""Finding words from a description."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterable, Sequence
from contextlib import nullcontext

from lexicon.api import encoding
from lexicon.api.encoding import NO_ENCODER
from lexicon.api.handle import Handle
from lexicon.api.search import index as indexing
from lexicon.api.search.by_prediction import by_prediction, predicted_words
from lexicon.api.search.index import Searcher
from lexicon.checks import (
    check_count,
    check_description,
    check_name,
    check_pos,
    one_or_many,
)
from lexicon.cores import mapped
from lexicon.errors import EncoderError, InputError, Note, option
from lexicon.progress import track
from lexicon.records import Floats, Indices, Match, Sense
from lexicon.search.filters import Filter, identity
from lexicon.search.index import commonest
from lexicon.search.ranking import Description
from lexicon.search.terms import lemmas_of, words_of
from lexicon.store.read import search as store
from lexicon.store.read.catalog import ENCODED
from lexicon.store.read.query import Snapshot
from lexicon.text.pos import USUAL_PARTS

_LONGEST_HEADWORD = 1_000
_CHUNK = 256


def search(
    handle: Handle, text: str | Iterable[str], n: int, wanted: Filter, space: str | None, encoder: str | None
) -> list[Match] | list[list[Match]]:
    texts, single = one_or_many(text)
    for place, description in enumerate(texts):
        check_description(description, "" if single else f"Description {place + 1}")
    if single and not texts[0].strip():
        raise InputError("The description is empty. Say what the word means.")
    n, encoder = check_count(n), None if encoder is None else encoding.encoder_name(handle, encoder)
    found: list[list[Match]] = []
    with handle.snapshot() as snapshot:
        chosen = None if space is None else snapshot.header.space(check_name(space, "space"))
        if chosen and chosen.origin == ENCODED:
            if encoder not in (None, own := chosen.settings["encoder"]):
                raise InputError(
                    f"The space {chosen.name!r} belongs to the encoder {own}. Leave out {option('encoder')}."
                )
            chosen, encoder = None, own
        searcher = None if chosen else indexing.searcher(handle, snapshot, encoder)
        with track("Searching", len(texts), " descriptions") if not single else nullcontext() as advance:
            for start in range(0, len(texts), _CHUNK):
                chunk = texts[start : start + _CHUNK]
                ranked: Iterable[list[Match]]
                if searcher:
                    ranked = by_index(handle, snapshot, searcher, chunk, n, wanted)
                else:
                    assert chosen
                    ranked = by_prediction(handle, snapshot, chosen, encoder, chunk, n, wanted)
                named = snapshot.lookups([t.strip() if len(t) <= _LONGEST_HEADWORD else "" for t in chunk])
                for description, senses, matches in zip(chunk, named, ranked, strict=True):
                    found.append(
                        distinct([*_named(senses, wanted), *matches])[:n] if description.strip() else []
                    )
                    if advance:
                        advance(1)
        if not any(found):
            explain_nothing(snapshot, wanted)
    return found[0] if single else found


def explain_nothing(snapshot: Snapshot, wanted: Filter) -> None:
    """Refuse a part of speech that can only be a slip. It reads every sense: call it on no results."""
    if wanted.pos is not None and wanted.pos not in USUAL_PARTS:
        check_pos(wanted.pos, store.parts_of_speech(snapshot), snapshot.header.name)


def distinct(matches: Iterable[Match]) -> list[Match]:
    first: dict[str, Match] = {}
    for match in matches:
        first.setdefault(identity(match.word), match)
    return list(first.values())


def _named(senses: list[Sense], wanted: Filter) -> list[Match]:
    """The words that a description is itself a headword or an alias of."""
    allowed = (sense for sense in senses if sense.word and wanted.allows(sense.word, sense.pos))
    return [Match(sense.word, sense.id, sense.pos, sense.gloss, 1.0) for sense in allowed]


def describe(
    handle: Handle, snapshot: Snapshot, searcher: Searcher, texts: Sequence[str]
) -> list[Description]:
    words = words_of(texts)
    lemmas = lemmas_of(words, lambda keys: searcher.lemmatise(snapshot, keys))
    if searcher.encoder == NO_ENCODER:
        predicted = predicted_words(handle, snapshot, texts)
        return [Description(its, lemmas, None, near) for its, near in zip(words, predicted, strict=True)]
    encoder = encoding.load_encoder(handle, searcher.encoder).for_queries
    # One at a time: with a quantised model, a batch would change each description's answer a little.
    vectors = mapped(lambda text: encoder.encode([text])[0], texts, handle.threads)
    return [Description(its, lemmas, vector) for its, vector in zip(words, vectors, strict=True)]


def encode_senses(handle: Handle, snapshot: Snapshot, searcher: Searcher, numbers: Indices) -> Floats:
    texts = encoding.sense_texts(snapshot, numbers.tolist(), searcher.gloss_language)
    return encoding.load_encoder(handle, searcher.encoder).encode([texts[n][1] for n in numbers.tolist()])


def by_index(
    handle: Handle, snapshot: Snapshot, searcher: Searcher, texts: Sequence[str], n: int, wanted: Filter
) -> list[list[Match]]:
    ranker, one_at_a_time = searcher.ranker, threading.Lock()

    def encode(numbers: Indices) -> Floats:
        with one_at_a_time:  # the threads share a connection
            return encode_senses(handle, snapshot, searcher, numbers)

    described = describe(handle, snapshot, searcher, texts)
    ranked = mapped(
        lambda description: ranker.rank(description, n, wanted, encode), described, handle.threads
    )
    found = [zip(ranker.index.named(pairs), scores.tolist(), strict=True) for pairs, scores in ranked]
    return store.matches(snapshot.executor, list(map(dict, found)))


def words(handle: Handle, n: int, wanted: Filter) -> list[Match]:
    n = check_count(n)
    with handle.snapshot() as snapshot:
        index = indexing.any_searcher(handle, snapshot).ranker.index
        if not len(pairs := commonest(index, wanted, n)):
            explain_nothing(snapshot, wanted)
        scores = index.commonness[index.pair_terms[pairs]].tolist()
        return store.matches(snapshot.executor, [dict(zip(index.named(pairs), scores, strict=True))])[0]


def fit(handle: Handle, force: bool = False, encoder: str | None = None) -> str:
    """Build what `search`, `similar` and `words` would build at first use, and say what is now there."""
    encoder = None if encoder is None else encoding.encoder_name(handle, encoder)
    with handle.snapshot() as snapshot:
        try:
            searcher = indexing.searcher(handle, snapshot, encoder, force)
            if searcher.encoder != NO_ENCODER:
                encoding.load_encoder(handle, searcher.encoder)
        except EncoderError as error:
            if encoder is not None:
                raise
            warnings.warn(Note(f"{error.message} The index for that was built instead."), stacklevel=2)
            searcher = indexing.searcher(handle, snapshot, NO_ENCODER, force)
        # A search fits the predictors that it uses, and compiles its kernels.
        by_index(handle, snapshot, searcher, ["a"], 1, Filter(pattern="*"))
    return f"search index ({searcher.encoder})"
