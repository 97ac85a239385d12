"""Which encoder annotates, and the stored model that goes with its search index."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from lexicon import encoders
from lexicon.annotate.model import Model, Uses, build
from lexicon.api.cache import Slot
from lexicon.api.encoding import NO_ENCODER, encoder_name, load_encoder
from lexicon.api.handle import Handle
from lexicon.api.models import Recipe, model
from lexicon.api.search import index as indexing
from lexicon.errors import EncoderError, NotFittedError
from lexicon.records import Arrays
from lexicon.store.read import mentions
from lexicon.store.read.query import Snapshot

KIND = "annotation"
_FORMAT = 1
_FEWEST_WIDE = 2_000  # senses


@dataclass(frozen=True)
class Annotator:
    model: Model
    encoder: str
    is_glossary: bool

    @property
    def is_narrow(self) -> bool:
        return self.is_glossary or self.model.index.senses < _FEWEST_WIDE


def annotator(handle: Handle, snapshot: Snapshot, encoder: str | None, force: bool = False) -> Annotator:
    searcher = _searcher(handle, snapshot, encoder)
    index, name, header = searcher.ranker.index, searcher.encoder, snapshot.header

    def make(stale: Callable[[], Arrays | None]) -> Arrays:
        uses = Uses.of(index, mentions.examples(snapshot), snapshot.read)
        reader = None if name == NO_ENCODER else load_encoder(handle, name)
        return build(index, uses, partial(mentions.candidates, snapshot), reader, stale())

    recipe = Recipe[Arrays](
        KIND,
        _FORMAT,
        {"index": str(index.token), "rules": header.rules},
        make,
        dict,
        {"encoder": name},
        is_fresh=lambda then, now: now.items() <= then.items(),
        options="" if encoder is None else f"--encoder {shlex.quote(name)}",
        fingerprint=lambda: searcher.fingerprint,
    )
    arrays = model(handle, snapshot, recipe, force)

    def joined() -> Annotator:
        both = Model(arrays, index)
        is_glossary = both.is_glossary(searcher.gloss_language != header.language)
        return Annotator(both, name if "codes" in arrays else NO_ENCODER, is_glossary)

    # What is kept holds both objects, so no other can take their ids.
    return handle.cache.get(Slot[Annotator](KIND, name), header.revision, joined, (id(arrays), id(index)))


def fit(handle: Handle, force: bool = False, encoder: str | None = None) -> str:
    """Build what `annotate` would build at first use, and say what is now there."""
    with handle.snapshot() as snapshot:
        return f"annotation model ({annotator(handle, snapshot, encoder, force).encoder})"


def _searcher(handle: Handle, snapshot: Snapshot, encoder: str | None) -> indexing.Searcher:
    """Search reads the glosses' language, and annotation that of the headwords too."""
    if encoder is not None:
        return indexing.searcher(handle, snapshot, encoder_name(handle, encoder))
    usual = indexing.searcher(handle, snapshot, None)
    if usual.encoder == encoders.DEFAULT and snapshot.header.language != "en":
        with suppress(EncoderError, NotFittedError):
            return indexing.searcher(handle, snapshot, encoders.MULTILINGUAL)
    return usual
