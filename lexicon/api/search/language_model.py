"""Which language model a search uses, and the dictionary's headwords as that model's tokens."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from contextlib import suppress

from lexicon import encoders
from lexicon.api.cache import Slot
from lexicon.api.encoding import NO_ENCODER, encoder_name
from lexicon.api.handle import Handle
from lexicon.api.models import Basis, Recipe, find_stored, model
from lexicon.api.search.index import Searcher
from lexicon.errors import EncoderError, NotFittedError, option, tell
from lexicon.records import Arrays
from lexicon.search import language
from lexicon.search.language import Guesser
from lexicon.store.read import search
from lexicon.store.read.query import Snapshot

KIND, _CHOICE = "language", "choice of language model"
_FORMAT = 3
_MOST_DRIFT = 0.1


def choose(handle: Handle, snapshot: Snapshot, name: str) -> None:
    """Make it the one that the dictionary is searched with, in every interface."""
    model(handle, snapshot, Recipe(_CHOICE, _FORMAT, {"name": name}, lambda _: {}, dict))


def usual(snapshot: Snapshot, searcher: Searcher) -> str:
    """That which `fit` was given, else the default where it helps: in a general English dictionary."""
    if chosen := find_stored(snapshot, _CHOICE, {}):
        return str(chosen.basis["name"])
    is_english = searcher.gloss_language == snapshot.header.language == "en"
    helps = is_english and searcher.encoder != NO_ENCODER and searcher.ranker.index.is_general
    return encoders.LANGUAGE_MODEL if helps else NO_ENCODER


def guesser(
    handle: Handle, snapshot: Snapshot, searcher: Searcher, given: str | None, force: bool = False
) -> Guesser | None:
    """For the model that is given, or else for the usual one, which a caller does without if it must."""
    name = usual(snapshot, searcher) if given is None else encoder_name(handle, given)
    if name == NO_ENCODER:
        return None
    try:
        return _guesser(handle, snapshot, searcher, name, force)
    except (EncoderError, NotFittedError) as error:
        if given is not None:
            raise
        remedy = f"{option('quick')} leaves it out without this note."
        tell(f"Searching without a language model. {error.message} {remedy}", stacklevel=2)
        return None


def _guesser(handle: Handle, snapshot: Snapshot, searcher: Searcher, name: str, force: bool) -> Guesser:
    header, index, download = snapshot.header, searcher.ranker.index, not handle.is_passive

    def fingerprint() -> str | None:
        with suppress(EncoderError):
            return encoders.fingerprint(name, download=False, quantised=True)
        return None

    def load() -> encoders.LanguageModel:
        return encoders.load_language_model(name, download=download, threads=handle.threads)

    def completed(known: Arrays | None) -> Arrays:
        return language.tokenised(index, known, load(), lambda numbers: search.headwords(snapshot, numbers))

    def build(stale: Callable[[], Arrays | None]) -> Arrays:
        return completed(stale())

    if download:
        load().prefix(language.EXAMPLES)  # so that a failure comes before anything is stored
    options = "" if name == encoders.LANGUAGE_MODEL else f"--language-model {shlex.quote(name)}"
    basis = {"changes": header.changes, "senses": header.senses}
    recipe = Recipe[Arrays](
        KIND, _FORMAT, basis, build, dict, {"name": name}, None, _is_close, options, fingerprint=fingerprint
    )
    stored, loaded = model(handle, snapshot, recipe, force), load()
    slot, version = Slot[language.Words](KIND, (name, searcher.encoder)), (index.token, loaded.fingerprint)
    words = handle.cache.get(slot, header.revision, lambda: language.Words(index, completed(stored)), version)
    return Guesser(loaded, words)


def _is_close(built: Basis, now: Basis) -> bool:
    """Words that came since are tokenised in memory."""
    return bool(abs(now["changes"] - built["changes"]) <= _MOST_DRIFT * built["senses"])
