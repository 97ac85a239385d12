"""Finding words from a description, in one dictionary or in several."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain

from lexicon.api.encoding import NO_ENCODER, encoder_name, load_encoder
from lexicon.api.handle import Handle
from lexicon.api.search import index as indexing
from lexicon.api.search import language_model
from lexicon.api.search.by_index import by_index, corrected
from lexicon.api.search.by_prediction import by_prediction
from lexicon.checks import (
    check_count,
    check_description,
    check_name,
    check_pos,
    check_score,
    one_or_many_texts,
)
from lexicon.errors import InputError, option
from lexicon.progress import track
from lexicon.records import Match, Sense
from lexicon.search.filters import Filter, identity
from lexicon.search.questions import asked_about
from lexicon.store.batches import batched
from lexicon.store.read import search as store
from lexicon.store.read.catalog import ENCODED
from lexicon.store.read.query import Snapshot
from lexicon.text.aliases import INDIRECT
from lexicon.text.pos import USUAL_PARTS

_LONGEST_HEADWORD = 1_000
_CHUNK = 64


@dataclass(frozen=True)
class Options:
    space: str | None = None
    encoder: str | None = None
    language_model: str | None = None
    quick: bool = False
    min_score: float | None = None

    def __post_init__(self) -> None:
        check_name(self.space, "space")
        check_score(self.min_score)


def search(
    handles: Sequence[Handle], text: str | Iterable[str], n: int, wanted: Filter, options: Options
) -> list[Match] | list[list[Match]]:
    texts, single = one_or_many_texts(text)
    for place, description in enumerate(texts):
        check_description(description, "" if single else f"Description {place + 1}")
    if single and not texts[0].strip():
        raise InputError("The description is empty. Say what the word means.")
    n, steps = check_count(n), len(texts) * len(handles)
    with nullcontext(None) if single else track("Searching", steps, " descriptions") as advance:
        by_dictionary = [list(_search(handle, texts, n, wanted, options, advance)) for handle in handles]
    if not any(chain.from_iterable(by_dictionary)):
        _explain_nothing_anywhere(handles, wanted)
    found = []
    for lists in zip(*by_dictionary, strict=True):
        best = sorted(chain.from_iterable(lists), key=lambda match: -match.score)[:n]
        found.append([m for m in best if options.min_score is None or m.score >= options.min_score])
    return found[0] if single else found


def _search(
    handle: Handle,
    texts: Sequence[str],
    n: int,
    wanted: Filter,
    options: Options,
    advance: Callable[[int], object] | None,
) -> Iterator[list[Match]]:
    encoder = None if options.encoder is None else encoder_name(handle, options.encoder)
    with handle.snapshot() as snapshot:
        space = None if options.space is None else snapshot.header.space(options.space)
        if space and space.origin == ENCODED:
            if encoder not in (None, own := space.settings["encoder"]):
                raise InputError(
                    f"The space {space.name!r} belongs to the encoder {own}. Leave out {option('encoder')}."
                )
            space, encoder = None, own
        if space is None:
            searcher, given = indexing.searcher(handle, snapshot, encoder), options.language_model
            guesser = None if options.quick else language_model.guesser(handle, snapshot, searcher, given)
        for typed in batched(texts, _CHUNK):
            ranked: Iterable[list[Match]]
            if space:
                meant, ranked = typed, by_prediction(handle, snapshot, space, encoder, typed, n, wanted)
            else:
                meant = [corrected(snapshot, searcher, text) for text in typed]
                ranked = by_index(handle, snapshot, searcher, meant, n, wanted, guesser, options.quick)
            named = snapshot.lookups([asked_about(t) if len(t) <= _LONGEST_HEADWORD else "" for t in meant])
            for original, text, senses, matches in zip(typed, meant, named, ranked, strict=True):
                found = distinct([*_named(senses, wanted), *matches])[:n] if text.strip() else []
                correction = None if text == original else text
                yield [replace(match, dictionary=handle.name, corrected=correction) for match in found]
            if advance:
                advance(len(typed))


def explain_nothing(snapshot: Snapshot, wanted: Filter) -> None:
    """Refuse a part of speech that can only be a slip. It reads every sense: call it on no results."""
    if wanted.pos is not None and wanted.pos not in USUAL_PARTS:
        check_pos(wanted.pos, store.parts_of_speech(snapshot), snapshot.header.name)


def _explain_nothing_anywhere(handles: Sequence[Handle], wanted: Filter) -> None:
    refusals = []
    for handle in handles:
        with handle.snapshot() as snapshot:
            try:
                return explain_nothing(snapshot, wanted)
            except InputError as error:
                refusals.append(error.message)
    raise InputError(" ".join(refusals))


def distinct(matches: Iterable[Match]) -> list[Match]:
    first: dict[str, Match] = {}
    for match in matches:
        first.setdefault(identity(match.word), match)
    return list(first.values())


def _named(senses: list[Sense], wanted: Filter) -> list[Match]:
    """The words that a description is itself a headword or an alias of, or asks about."""
    own = (sense for sense in senses if sense.word and sense.via not in INDIRECT)
    allowed = (sense for sense in own if wanted.allows(sense.word, sense.pos))
    return [Match(sense.word, sense.id, sense.pos, sense.gloss, 1.0) for sense in allowed]


def fit(
    handle: Handle, force: bool = False, encoder: str | None = None, chosen: str | None = None
) -> list[str]:
    """Build what `search`, `similar` and `words` would build at first use, and say what is now there.

    A language model that is `chosen` becomes the dictionary's own.
    """
    encoder, chosen = (None if name is None else encoder_name(handle, name) for name in (encoder, chosen))
    with handle.snapshot() as snapshot:
        searcher = indexing.searcher(handle, snapshot, encoder, force)
        if searcher.encoder != NO_ENCODER:
            load_encoder(handle, searcher.encoder)
        guesser = language_model.guesser(handle, snapshot, searcher, chosen, force)
        if chosen is not None:
            language_model.choose(handle, snapshot, chosen)
        # A search compiles the kernels of patterns.
        by_index(handle, snapshot, searcher, ["a"], 1, Filter(pattern="*"), guesser)
    return [
        f"search index ({searcher.encoder})",
        *([f"language model ({guesser.model.name})"] if guesser else []),
    ]
