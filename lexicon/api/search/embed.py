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
from lexicon.store.read import vectors
from lexicon.store.read.catalog import ENCODED, Header, Space
from lexicon.store.read.query import Snapshot
from lexicon.store.write.changes import Changes

_BATCH = 4_096
_SAME_COSINE = 0.98  # a quantised model's vectors vary a little with their batch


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
    if encoder is not None and encoding.encoder_name(handle, encoder) == encoding.NO_ENCODER:
        raise InputError(
            f"`embed` stores an encoder's vectors, so it needs one. Leave out {option('encoder', 'none')}."
        )
    with handle.snapshot() as snapshot:
        language = encoding.gloss_language(handle, snapshot)
        name, space = _choose(snapshot.header, encoder and encoders.canonical(encoder), space, language)
    encoded = fill(handle, name, space)
    # Other callers turn to this encoder only when its index is there.
    with handle.snapshot() as snapshot:
        indexing.searcher(handle, snapshot, name, is_thorough=True)
    with handle.changes() as changes:
        target = _target(changes, space, encoding.load_encoder(handle, name))
        turn = max(other.settings.get("finished", 0) for other in embedded_spaces(changes.header)) + 1
        changes.spaces[space].amend({"finished": turn})
    index_spaces(handle)
    with handle.snapshot() as snapshot:
        indexing.searcher(handle, snapshot, None)
    return EmbeddingSummary(
        space, name, target.dimensions, target.senses, encoded, time.perf_counter() - started
    )


def fill(handle: Handle, name: str, space: str) -> int:
    """Encode the senses that lack a vector, or all if the encoder's files have changed, and count them."""
    loaded = encoding.load_encoder(handle, name)
    with handle.snapshot() as snapshot:
        language, old = encoding.gloss_language(handle, snapshot), snapshot.header.spaces.get(space)
        is_kept = old is not None and _is_made_by(snapshot, old, loaded, language)
    with handle.changes() as changes:
        settings = {"encoder": name, "fingerprint": loaded.fingerprint}
        now = changes.header.spaces.get(space)
        if now is None or (old and old.number == now.number and not is_kept):
            turn = {"finished": now.settings["finished"]} if now and "finished" in now.settings else {}
            changes.create_space(space, loaded.dimensions, ENCODED, settings | turn)
        elif is_kept:
            changes.spaces[space].amend(settings)
        number = _target(changes, space, loaded).number
        missing = [n for (n,) in changes.writer.run("senses_without_vector", changes.header.number, number)]

    encoded = 0
    with track("Embedding", len(missing), " senses") as advance:
        for batch in batched(missing, _BATCH):
            with handle.snapshot() as snapshot:
                texts = encoding.sense_texts(snapshot, batch, language)
            matrix = loaded.encode([text for _, text in texts.values()], advance)
            # Each batch is committed, so an interruption loses one at most. The lock is held only to write.
            with handle.changes() as changes:
                number = _target(changes, space, loaded).number
                current = encoding.sense_texts(Snapshot(changes.writer, changes.header), batch, language)
                done = {n for (n,) in changes.writer.run("senses_with_vector", number, number_array(batch))}
                kept = {n: row for row, n in enumerate(texts) if current.get(n) == texts[n] and n not in done}
                changes.spaces[space].add_senses(list(kept), matrix[list(kept.values())])
            encoded += len(kept)
    return encoded


def lacks_vectors(handle: Handle, header: Header, space: Space) -> bool:
    fingerprint = encoding.fingerprint(handle, space.settings["encoder"])
    return space.senses < header.senses or fingerprint not in (None, space.settings.get("fingerprint"))


def _is_made_by(snapshot: Snapshot, space: Space, encoder: encoders.Encoder, language: str) -> bool:
    """A space that has no fingerprint is judged by some of its vectors."""
    if "fingerprint" in space.settings:
        return bool(space.settings["fingerprint"] == encoder.fingerprint)
    numbers, stored = vectors.fetch(
        snapshot.executor, space, vectors.all_names(snapshot.executor, space)[:16]
    )
    texts = encoding.sense_texts(snapshot, numbers.tolist(), language)
    made = encoder.encode([texts[number][1] for number in numbers.tolist()])
    is_alike = made.shape == stored.shape and (made * stored).sum() >= _SAME_COSINE * len(made)
    return bool(is_alike) and not encoder.prompts.document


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
    encoder = encoder or encoding.usual_encoder(language)
    if (space := space or PurePath(encoder).name) in header.spaces:
        raise InputError(f"The space {space!r} holds other vectors. Give {option('space')} another name.")
    return encoder, space


def _target(changes: Changes, name: str, encoder: encoders.Encoder) -> Space:
    if name not in changes.spaces:
        raise NotFoundError(f"The space {name!r} was dropped while it was being filled. Run `embed` again.")
    space = changes.spaces[name].space
    made_by = space.settings.get("encoder"), space.settings.get("fingerprint", encoder.fingerprint)
    if space.origin != ENCODED or made_by != (encoder.name, encoder.fingerprint):
        raise InputError(f"The space {name!r} holds other vectors. Give {option('space')} another name.")
    return space
