"""Storing an encoder's vector for every sense."""

import time
from dataclasses import dataclass
from pathlib import PurePath

from lexicon import encoders
from lexicon.api import encoding
from lexicon.api.encoding import embedded_spaces
from lexicon.api.handle import Handle
from lexicon.api.search import index as indexing
from lexicon.api.search.nearest import index_spaces
from lexicon.checks import check_name
from lexicon.errors import InputError, NotFoundError, option
from lexicon.progress import track
from lexicon.store.batches import batched
from lexicon.store.connection.executor import number_array
from lexicon.store.models import to_json
from lexicon.store.read.catalog import ENCODED, Header, Space
from lexicon.store.read.query import Snapshot
from lexicon.store.write.changes import Changes

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 4_096


@dataclass(frozen=True)
class EmbeddingSummary:
    """What `embed` did. `senses` have a vector now, and `encoded` of them got it in this call."""

    space: str
    encoder: str
    dimensions: int
    senses: int
    encoded: int
    seconds: float


def embed(handle: Handle, encoder: str | None, space: str | None) -> EmbeddingSummary:
    started = time.perf_counter()
    check_name(space, "space")
    if encoder is not None and encoding.encoder_name(encoder) == encoding.NO_ENCODER:
        raise InputError(
            f"`embed` stores an encoder's vectors, so it needs one. Leave out {option('encoder', 'none')}."
        )
    with handle.snapshot() as snapshot:
        language = encoding.gloss_language(handle, snapshot)
        name, space = _choose(snapshot.header, encoder and encoders.canonical(encoder), space, language)
    loaded = encoding.load_encoder(handle, name)
    with handle.changes() as changes:
        if space not in changes.spaces:
            changes.create_space(space, loaded.dimensions, ENCODED, {"encoder": name})
        number = _target(changes, space, loaded).number
        missing = [n for (n,) in changes.writer.run("senses_without_vector", changes.header.number, number)]

    encoded = 0
    with track("Embedding", len(missing), " senses") as advance:
        for batch in batched(missing, _BATCH):
            with handle.snapshot() as snapshot:
                texts = encoding.sense_texts(snapshot, batch, language)
            vectors = loaded.encode([text for _, text in texts.values()], advance)
            # Each batch is committed, so an interruption loses one at most. The lock is held only to write.
            with handle.changes() as changes:
                number = _target(changes, space, loaded).number
                now = encoding.sense_texts(Snapshot(changes.writer, changes.header), batch, language)
                done = {n for (n,) in changes.writer.run("senses_with_vector", number, number_array(batch))}
                kept = {n: row for row, n in enumerate(texts) if now.get(n) == texts[n] and n not in done}
                changes.spaces[space].add_senses(list(kept), vectors[list(kept.values())])
            encoded += len(kept)

    # Other callers turn to this encoder only when its index is there.
    with handle.snapshot() as snapshot:
        indexing.searcher(handle, snapshot, name, is_thorough=True)
    with handle.changes() as changes:
        target = _target(changes, space, loaded)
        turn = max(other.settings.get("finished", 0) for other in embedded_spaces(changes.header)) + 1
        changes.writer.run("amend_space", target.number, to_json({"finished": turn}))
    index_spaces(handle)
    with handle.snapshot() as snapshot:
        indexing.searcher(handle, snapshot, None)
    return EmbeddingSummary(
        space, name, target.dimensions, target.senses, encoded, time.perf_counter() - started
    )


def _choose(header: Header, encoder: str | None, space: str | None, language: str) -> tuple[str, str]:
    """What is not given continues an earlier `embed`, an unfinished one first, or suits the glosses."""
    if space in header.spaces:
        old = header.spaces[space]
        if old.origin != ENCODED or encoder not in (None, old.settings["encoder"]):
            raise InputError(f"The space {space!r} holds other vectors. Give {option('space')} another name.")
        return old.settings["encoder"], old.name
    earlier = sorted(embedded_spaces(header, encoder), key=lambda old: "finished" not in old.settings)
    if earlier:
        return earlier[-1].settings["encoder"], space or earlier[-1].name
    encoder = encoder or (encoders.DEFAULT if language == "en" else MULTILINGUAL)
    if (space := space or PurePath(encoder).name) in header.spaces:
        raise InputError(f"The space {space!r} holds other vectors. Give {option('space')} another name.")
    return encoder, space


def _target(changes: Changes, name: str, encoder: encoders.Encoder) -> Space:
    if name not in changes.spaces:
        raise NotFoundError(f"The space {name!r} was dropped while it was being filled. Run `embed` again.")
    space = changes.spaces[name].space
    if (space.origin, space.settings.get("encoder"), space.dimensions) != (
        ENCODED,
        encoder.name,
        encoder.dimensions,
    ):
        raise InputError(f"The space {name!r} holds other vectors. Give {option('space')} another name.")
    return space
